"""How likely it is that a run of words mentions the listed name that it is like.

The log odds are a weighted sum of features. `python benchmarks/linking.py --fit` gives the
weights for near matches. Those for exact matches are set so that a word that is mostly written with
a capital needs no more evidence, and an ordinary one needs the CRF to think it nearly a name.
"""

from typing import NamedTuple

import numpy as np

from skipner_spacy.catalogue.catalogue import Forms
from skipner_spacy.catalogue.words import CAPITALS, KIND, MARK, RARITY, STOP, UNKNOWN_RARITY, Words
from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.hashing import mix, probe
from skipner_spacy.core.jit import kernel


class Feature(NamedTuple):
    """One piece of evidence, with its weight where the letters are right and where they are not."""

    title: str
    exact: float
    near: float


FEATURES = {
    "bias": Feature("any such match", -3.0, -7.97),
    "term": Feature("it is listed as a term, in lower case", 10.0, 0.0),
    "size": Feature("the size of the catalogue", 0.0, -0.6),
    "length": Feature("the length of the name", 0.0, 2.8),
    "letters": Feature("the letters that differ", 0.0, -3.64),
    "sounds": Feature("the sounds that differ", 0.0, -3.98),
    "edits": Feature("the number of edits", 0.0, -0.99),
    "first": Feature("the first sound differs", 0.0, -1.34),
    "shorter": Feature("the words are shorter than the name", 0.0, -5.6),
    "ending": Feature("only the ending differs", 0.0, -2.01),
    "split": Feature("there are more words than in the name", -0.5, 0.81),
    "stop": Feature("there is punctuation among the words", -2.5, -0.02),
    "rarity": Feature("how rare the words are", 0.3, 0.27),
    "capitals": Feature("how often the words have capitals", 2.5, 0.99),
    "unknown": Feature("a word is unknown", 0.0, 0.62),
    "familiar": Feature("the listed name is in common words", 0.0, -0.21),
    "not_name": Feature("the CRF reads ordinary words here", -0.45, -0.1),
    "name": Feature("the CRF reads a name here", 0.45, 0.07),
    "part": Feature("the CRF reads a longer name here", -0.3, -0.15),
    "person": Feature("the CRF reads a longer name of a person", -1.5, -0.51),
    "same": Feature("the same words are a better match elsewhere", 1.5, 2.58),
    "others": Feature("the name is mentioned elsewhere, in other words", 1.5, 2.06),
}
WEIGHTS = np.array([[feature.exact, feature.near] for feature in FEATURES.values()]).T
(
    _BIAS, _TERM, _SIZE, _LENGTH, _LETTERS, _SOUNDS, _EDITS, _FIRST, _SHORTER, _ENDING, _SPLIT,
    _STOP, _RARITY, _CAPITALS, _UNKNOWN, _FAMILIAR, _NOT_NAME, _NAME, _PART, _PERSON, _SAME,
    _OTHERS,
) = range(len(FEATURES))  # fmt: skip
# The weights were fitted with about this many names. More give more matches by chance.
_USUAL_SIZE = 1600
# A cell holds a probability as a multiple of this.
_UNIT = 1e-6


class Candidates(NamedTuple):
    """Runs of words that are like a form, by their start. They may overlap."""

    rows: Ints  # [n_candidates, 3]: start, end and form
    distances: Floats  # [n_candidates, 2]: in letters and in sounds
    odds: Floats  # from `span_odds`


def weigh_candidates(
    candidates: Candidates,
    words: Words,
    forms: Forms,
    rarities: Floats,
    person: int,
    documents: Ints,
    cells: Hashes,
) -> tuple[Floats, Floats]:
    """Return each candidate's features and its log odds.

    `rarities` has that of the rarest word in each one's form. `person` is the CRF's number for that
    label, or -1. `cells` is a hash table of the mentions so far, to which these are added.
    """
    features = np.zeros((len(candidates.rows), len(FEATURES)))
    features[:, _SIZE] = np.log(max(forms.n_names / _USUAL_SIZE, 0.1))
    logits, keys = np.empty(len(features)), np.empty((len(features), 2), dtype=np.uint64)
    rows, distances, odds = candidates
    _describe_odds(odds, person, features)
    _describe_words(
        rows, distances, words.types, *words.spellings, words.traits, *forms.index.spellings,
        forms.is_term, forms.n_words, forms.entries, rarities, documents, keys, features,
    )  # fmt: skip
    _add_mentions(keys, distances, WEIGHTS, cells, features, logits)
    return features, logits


@kernel
def _describe_words(
    rows: Ints, distances: Floats, types: Ints, data: Ints, offsets: Ints,
    traits: Floats, listed: Ints, places: Ints, is_term: Ints, n_words: Ints, entries: Ints,
    rarities: Floats, documents: Ints, keys: Hashes, features: Floats,
) -> None:  # fmt: skip
    """`keys` gets the hash of the entry in its document, and of that with the words' letters."""
    for k in range(len(rows)):
        start, end, form = rows[k, 0], rows[k, 1], rows[k, 2]
        first, middle, last = places[3 * form], places[3 * form + 1], places[3 * form + 2]
        length = middle - first
        key = keys[k, 0] = mix(np.uint64(entries[form] + 1), np.uint64(documents[k]))
        n_said = n_letters = n_leading = 0
        rarity = capitals = 0.0
        for i in range(start, end):
            word = types[i]
            if traits[word, KIND] == STOP:
                features[k, _STOP] = 1
            if traits[word, KIND] >= MARK:
                continue
            if traits[word, RARITY] == UNKNOWN_RARITY:
                features[k, _UNKNOWN] = 1
            n_said, rarity = n_said + 1, rarity + traits[word, RARITY]
            capitals = max(capitals, traits[word, CAPITALS])
            for j in range(offsets[3 * word], offsets[3 * word + 1]):
                if n_leading == n_letters < length and listed[first + n_leading] == data[j]:
                    n_leading += 1
                key, n_letters = mix(key, np.uint64(data[j])), n_letters + 1
        keys[k, 1] = key
        opening, closing = offsets[3 * types[start] + 1], offsets[3 * types[start] + 2]
        features[k, _BIAS], features[k, _TERM] = 1, is_term[form]
        features[k, _LENGTH] = np.log(length)
        features[k, _LETTERS] = distances[k, 0] / length
        features[k, _SOUNDS] = distances[k, 1] / max(last - middle, 1)
        features[k, _EDITS] = distances[k, 1]
        features[k, _FIRST] = (
            last > middle and closing > opening and data[opening] != listed[middle]
        )
        features[k, _SHORTER] = max(1 - n_letters / length, 0)
        features[k, _ENDING] = n_leading == min(n_letters, length) and distances[k, 0] > 0
        features[k, _SPLIT] = min(max(n_said - n_words[form], 0), 2)
        features[k, _RARITY] = min(rarity, 30) if distances[k, 0] == 0 else rarity / n_said
        features[k, _CAPITALS] = capitals
        features[k, _FAMILIAR] = max(14 - rarities[k], 0)


@kernel
def _describe_odds(odds: Floats, person: int, features: Floats) -> None:
    for k in range(len(features)):
        own = longer = -np.inf
        for label in range(odds.shape[2]):
            own = max(own, odds[0, k, label])
            longer = max(longer, odds[1, k, label], odds[2, k, label])
        features[k, _NOT_NAME] = min(max(-own, 0), 12)
        features[k, _NAME] = min(max(own, 0), 6)
        is_person = person >= 0 and max(odds[1, k, person], odds[2, k, person]) == longer
        features[k, _PERSON if is_person else _PART] = min(max(longer - max(own, 0), 0), 5)


@kernel
def _add_mentions(
    keys: Hashes, distances: Floats, weights: Floats, cells: Hashes, features: Floats,
    logits: Floats,
) -> None:  # fmt: skip
    """The cell of a spelling has its best probability so far, and that of an entry their sum."""
    for k in range(len(keys)):
        kind, logits[k] = np.int64(distances[k, 0] > 0), 0
        for j in range(features.shape[1]):
            logits[k] += weights[kind, j] * features[k, j]
        units = np.uint64(1 / _UNIT / (1 + np.exp(-logits[k])))
        cell = probe(cells, keys[k, 1])
        if units > cells[cell, 1]:
            gain, cells[cell, 0], cells[cell, 1] = units - cells[cell, 1], keys[k, 1], units
            cell = probe(cells, keys[k, 0])
            cells[cell, 0], cells[cell, 1] = keys[k, 0], cells[cell, 1] + gain
    for k in range(len(keys)):
        kind = np.int64(distances[k, 0] > 0)
        total = cells[probe(cells, keys[k, 0]), 1] * _UNIT
        best = cells[probe(cells, keys[k, 1]), 1] * _UNIT
        features[k, _SAME] = max(best - 1 / (1 + np.exp(-logits[k])), 0)
        features[k, _OTHERS] = min(max(total - best, 0), 2)
        logits[k] += weights[kind, _SAME] * features[k, _SAME]
        logits[k] += weights[kind, _OTHERS] * features[k, _OTHERS]
