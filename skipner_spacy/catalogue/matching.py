"""Choosing the runs of words that mention a catalogue's names."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from skipner_spacy.catalogue.catalogue import Catalogue
from skipner_spacy.catalogue.entries import Entry
from skipner_spacy.catalogue.evidence import Candidates, weigh_candidates
from skipner_spacy.catalogue.forms import continues_number, is_number, keeps_codes, plain_words
from skipner_spacy.catalogue.words import RARITY, WordCache, Words, look_up
from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.crf.lattice import Lattice
from skipner_spacy.crf.odds import likely_tokens, span_odds
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.lexicon.lexicon import Lexicon

DEFAULT_THRESHOLD = 0.5
# A token is suspected of being in a name if its odds or its rarity are above these.
_SUSPECT_ODDS, _SUSPECT_RARITY = -1.5, 14.5


class Match(NamedTuple):
    """A mention of an entry, at some positions of the tokens."""

    start: int
    end: int
    entry: Entry
    probability: float
    label: int  # the CRF's likeliest
    is_name: bool  # whether the CRF finds that likelier than no entity


class Weighing(NamedTuple):
    """All that the choice among candidates rests on."""

    candidates: Candidates
    features: Floats
    logits: Floats


class Choice(NamedTuple):
    """The matches in some tokens, in order, and what they were chosen from."""

    matches: list[Match]
    weighing: Weighing | None
    # Why a candidate with good odds is no match, by its number.
    refusals: dict[int, str]


class Linker:
    """Finds a catalogue's names in the tokens that one model reads.

    `person` is that model's number for people's names, or -1.
    """

    def __init__(self, catalogue: Catalogue, lexicon: Lexicon | None, person: int) -> None:
        self.catalogue, self.forms, self.person = catalogue, catalogue.forms, person
        self._words = WordCache(lexicon)
        # That of the rarest word in each form, once it has been a candidate.
        self._rarities = np.zeros(len(self.forms.texts))

    def weigh(self, tokens: Tokens, lattice: Lattice, is_fixed: Bools | None) -> Weighing | None:
        """Return the candidates among the tokens that are not fixed, if there are any."""
        words = self._words.read(tokens)
        if is_fixed is not None:
            words.types[is_fixed] = -1
        rows, distances = self.forms.index.search(words, _suspects(words, lattice))
        if not len(rows):
            return None
        candidates = Candidates(rows, distances, span_odds(lattice, rows))
        documents = tokens.documents.take(tokens.bounds[:, 1].searchsorted(rows[:, 1]))
        cells = tokens.word_table("catalogue", 2 * len(rows))
        rarities = self._rarities_of(rows[:, 2])
        weighed = weigh_candidates(
            candidates, words, self.forms, rarities, self.person, documents, cells
        )
        return Weighing(candidates, *weighed)

    def _rarities_of(self, forms: Ints) -> Floats:
        if len(new := forms[self._rarities.take(forms) == 0]):
            phrases = [self.forms.texts[form].split() for form in new.tolist()]
            rarities, _ = look_up([x for words in phrases for x in words], self._words.lexicon)
            lengths = self.forms.n_words.take(new)
            self._rarities[new] = np.maximum.reduceat(rarities, lengths.cumsum() - lengths)
        return self._rarities.take(forms)

    def choose(
        self,
        tokens: Tokens,
        lattice: Lattice,
        is_fixed: Bools | None,
        threshold: float | None,
        is_barred: Callable[[int, int, Entry], bool] | None = None,
    ) -> Choice:
        """Return the matches whose probability reaches the threshold, and that are not barred.

        The candidate that accounts for the most letters goes first. One that is less likely than
        not must also be likelier than the CRF's own name there.
        """
        if (weighing := self.weigh(tokens, lattice, is_fixed)) is None:
            return Choice([], None, {})
        (rows, distances, odds), _, logits = weighing
        floor = DEFAULT_THRESHOLD if threshold is None else threshold
        likely = np.flatnonzero(probabilities(logits) >= min(floor, 0.2))
        own, rows, logits = odds[0].take(likely, axis=0), rows.take(likely, axis=0), logits[likely]
        errors = distances[likely, 0]
        sizes = (self.forms.index.n_letters[rows[:, 2]] - errors) * probabilities(logits)
        table = zip(
            (-sizes).tolist(), likely.tolist(), rows.tolist(), logits.tolist(), errors.tolist(),
            self.forms.entries[rows[:, 2]].tolist(), own.argmax(axis=1).tolist(),
            own.max(axis=1).tolist(), strict=True,
        )  # fmt: skip
        fitting, refusals = [], {}
        # The odds of each entry that some run is near to. They share its probability.
        rivals: dict[tuple[int, int], dict[int, float]] = {}
        for _, number, (start, end, form), logit, error, entry, label, name in sorted(table):
            if not self._has_codes(tokens, start, end, form, is_exact=not error):
                refusals[number] = "its numbers or single letters differ"
                continue
            if is_barred and is_barred(start, end, self.catalogue.entries[entry]):
                refusals[number] = "these words are read as personal data"
                continue
            fitting.append((number, start, end, logit, error, entry, label, name))
            rivals.setdefault((start, end), {}).setdefault(entry, math.exp(logit))
        matches, taken = [], bytearray(len(tokens))
        for number, start, end, logit, error, entry, label, name in fitting:
            total = sum(rivals[start, end].values()) if error else 0
            probability = math.exp(logit) / (1 + max(total, math.exp(logit)))
            if any(taken[start:end]):
                refusals[number] = "a better match has these words"
            elif probability < floor:
                if 1 / (1 + math.exp(-logit)) >= floor:
                    refusals[number] = "another listed name fits as well"
            elif probability < DEFAULT_THRESHOLD and name > logit:
                refusals[number] = "a name that is not listed is likelier"
            else:
                taken[start:end] = b"\1" * (end - start)
                listed = self.catalogue.entries[entry]
                matches.append(Match(start, end, listed, probability, label, name > 0))
        return Choice(sorted(matches), weighing, refusals)

    def _has_codes(self, tokens: Tokens, start: int, end: int, form: int, is_exact: bool) -> bool:
        text = self.forms.texts[form]
        if is_exact and not is_number(text.rpartition(" ")[2]):
            return True
        *said, following = map(plain_words, tokens.texts(tokens.orths[start : end + 1]))
        if following and continues_number(text.rpartition(" ")[2], following[0]):
            return False
        return is_exact or keeps_codes([word for words in said for word in words], text.split())


def probabilities(logits: Floats) -> Floats:
    """Return the probabilities that have these log odds."""
    return 1 / (1 + np.exp(-logits))


def _suspects(words: Words, lattice: Lattice) -> Bools:
    is_rare = words.traits.take(words.types, axis=0)[:, RARITY] > _SUSPECT_RARITY
    return likely_tokens(lattice, _SUSPECT_ODDS) | is_rare
