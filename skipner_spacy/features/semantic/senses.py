"""Columns that come from a semantic network: senses, their verbs' senses and the doc's topic."""

import functools
from collections.abc import Callable

import numpy as np

from skipner_spacy.core.arrays import Hashes, Ints
from skipner_spacy.core.storage import unpack_lines
from skipner_spacy.core.tags import ROLE_VERBS
from skipner_spacy.core.words import LOWER
from skipner_spacy.features.columns.base import Columns, Reader, TokenColumn, View
from skipner_spacy.features.columns.casing import chosen_cases
from skipner_spacy.features.semantic import word_classes as classes
from skipner_spacy.features.semantic.relations import (
    ROLE_NAMES,
    Relations,
    matched_relations,
    parsed_relations,
)
from skipner_spacy.knowledge import disambiguation as kinds
from skipner_spacy.knowledge.categories import N_LEVELS
from skipner_spacy.knowledge.disambiguation import OVERLAP_WEIGHT, Senses, disambiguate
from skipner_spacy.knowledge.network import Network
from skipner_spacy.lexicon.phrases import Matcher

CATEGORIES = [f"category{level + 1}" for level in range(N_LEVELS)]
VERB_CATEGORIES = [f"verb_{name}" for name in CATEGORIES]

_KINDS = np.full(classes.N_CLASSES, kinds.FUNCTION_WORD, dtype=np.int32)
_KINDS[[classes.NOUN, classes.PROPER]] = kinds.NOUN
_KINDS[[classes.VERB, classes.PARTICIPLE]] = kinds.VERB
_KINDS[[classes.ADJECTIVE, classes.ADVERB]] = kinds.ADJECTIVE, kinds.ADVERB
_KINDS[[classes.COMMA, classes.MARK, classes.EDGE]] = kinds.SEPARATOR, kinds.SEPARATOR, kinds.EDGE
_PART_NAMES = ("a noun", "a verb", "an adjective", "an adverb")
# The codes of `entry` for padding and for a word with no sense. The others follow.
_NO_ENTRY = ("edge of the utterance", "word has no sense in WordNet")
_NEEDS = ("pieces", "case", "word", "pos")


class Meanings:
    """Reads the senses of tokens, once for all the columns."""

    def __init__(self, network: Network, *, is_parsed: bool = False) -> None:
        self.network = network
        self._find_relations = parsed_relations if is_parsed else matched_relations

    @functools.cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.network.forms)

    @functools.cached_property
    def _names(self) -> list[str]:
        return ["none", *unpack_lines(self.network.names)]

    def choose_senses(self, view: View, overlap_weight: float) -> Senses:
        tags, cases = classes.word_classes(view), chosen_cases(view["case"])
        # Where case says nothing, the tagger's proper nouns stand in for capitals.
        capitals = np.where(cases == LOWER, -1, (cases > LOWER) | (tags == classes.PROPER))
        matches = self._matcher.find(view["pieces"])
        return disambiguate(self.network, matches, _KINDS[tags], capitals, overlap_weight)

    def senses(self, view: View) -> Senses:
        return view.once("senses", lambda: self.choose_senses(view, OVERLAP_WEIGHT))

    def relations(self, view: View) -> Relations:
        return view.once("relations", lambda: self._find_relations(view))

    def columns(self) -> Columns:
        columns = {
            "entry": _column(self._read_entries, self._describe_entry),
            "topic": _column(self._read_topics, self._describe_topic),
        }
        for level in range(N_LEVELS):
            columns[CATEGORIES[level]] = _column(
                functools.partial(self._read_categories, level), self._describe_category
            )
            columns[VERB_CATEGORIES[level]] = _column(
                functools.partial(self._read_verbs, level), self._describe_verb
            )
        return columns

    def _read_entries(self, view: View) -> Ints:
        synsets, roles, are_names = self.senses(view)
        return 1 + np.where(synsets >= 0, 2 + 2 * roles + are_names, view.tokens.orths != 0)

    def _describe_entry(self, code: int) -> str:
        if code <= len(_NO_ENTRY):
            return _NO_ENTRY[code - 1]
        role, is_name = divmod(code - 1 - len(_NO_ENTRY), 2)
        return f"word {ROLE_VERBS[role]} {'a name' if is_name else 'a common entry'} in WordNet"

    def _read_categories(self, level: int, view: View) -> Ints:
        """A category node joined with the part of speech, which tells `Peruvian` from `Peru`."""
        synsets = self.senses(view).synsets
        nodes = self.network.categories[synsets, level] * (synsets >= 0)
        return (4 * nodes + self.network.parts[synsets]) * (nodes > 0)

    def _describe_category(self, code: int) -> str:
        return f'word is {_PART_NAMES[code % 4]} of the category "{self._names[code // 4]}"'

    def _read_verbs(self, level: int, view: View) -> Ints:
        """The verb's category node, with the role in place of the part of speech."""
        roles, verbs = self.relations(view)
        codes = self._read_categories(level, view)[verbs]
        return (codes - kinds.VERB + roles) * ((roles > 0) & (codes % 4 == kinds.VERB))

    def _describe_verb(self, code: int) -> str:
        role, name = ROLE_NAMES[code % 4], self._names[code // 4]
        return f'word is the {role} of a verb of the category "{name}"'

    def _read_topics(self, view: View) -> Ints:
        """One more than the topic that most of the doc's distinct senses have."""
        tokens, synsets = view.tokens, self.senses(view).synsets
        documents, n_synsets = tokens.spread(tokens.documents), len(self.network.topics)
        voting = np.flatnonzero((synsets >= 0) & (self.network.topics[synsets] > 0))
        voters, senses = np.divmod(
            np.unique(documents[voting] * n_synsets + synsets[voting]), n_synsets
        )
        n_names = len(self._names)
        pairs, n_votes = np.unique(
            voters * n_names + self.network.topics[senses], return_counts=True
        )
        best = np.zeros(documents[-1] + 1, dtype=np.int64)
        np.maximum.at(best, pairs // n_names, n_votes * n_names + pairs % n_names)
        return (1 + best % n_names)[documents] * (tokens.orths != 0)

    def _describe_topic(self, code: int) -> str:
        return (
            f'the text is about "{self._names[code - 1]}"' if code > 1 else "the text has no topic"
        )


def _column(read: Callable[[View], Ints], describe: Callable[[int], str]) -> TokenColumn:
    def fill(view: View, codes: Hashes) -> None:
        codes[0] = read(view)

    return TokenColumn(
        Reader(fill, needs=_NEEDS),
        lambda view, i: describe(int(view.once(read, lambda: read(view))[i])),
    )
