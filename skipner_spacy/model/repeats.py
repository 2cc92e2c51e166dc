"""Finding a name at all its mentions, once one of them is sure or a speaker has it.

The other mentions of its words get a bonus on the scores of its tags, and their sequences are
decoded again. The context can still overrule the bonus, as in `i will go` after `thanks will`.
"""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Hashes, Ints
from skipner_spacy.core.conventions import person_number
from skipner_spacy.core.hashing import hash_strings, probe
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.speakers import name_words
from skipner_spacy.core.tags import BEGIN, UNIT, decode_tag, encode_tag, role_at
from skipner_spacy.core.words import word_key
from skipner_spacy.crf.lattice import Lattice
from skipner_spacy.features.columns.base import View
from skipner_spacy.model.decoding import Spans, best_spans

_TABLE = "repeats"
_SURE = 0.7
_MAX_WORDS = 5
# No bonus is given to a tag that it leaves so far behind O, since it would change nothing.
_HOPELESS = 5.0
# A word's cell holds its tag, and above that how many words share the bonus: 0 for a speaker's.
_TAG_BITS = 16


def favour_repeats(
    lattice: Lattice,
    view: View,
    labels: Sequence[str],
    bonus: float,
    speakers: Mapping[int, Sequence[str]],
) -> Spans:
    """Add the bonus to the lattice's scores in place, and return the spans on its best path."""
    spans, probabilities = first = best_spans(lattice)
    tokens = view.tokens
    named = _name_hashes(tuple([(doc, *names) for doc, names in speakers.items()]))
    if not (len(spans) or len(named) or (tokens.memory and tokens.memory.has_words(_TABLE))):
        return first
    person = person_number(labels)
    named = named if person >= 0 else named[:0]
    cells = tokens.word_table(_TABLE, len(named) + _MAX_WORDS * len(spans))
    is_touched = np.zeros(len(tokens.bounds), dtype=bool)
    if not _add_bonus(
        view["word"], tokens.bounds, tokens.documents, spans, probabilities, named, person,
        lattice.transitions.scheme.tags, bonus, cells, lattice.scores, is_touched,
    ):  # fmt: skip
        return first
    second = best_spans(lattice.only(is_touched.nonzero()[0]))
    stays = ~is_touched[tokens.bounds[:, 1].searchsorted(spans[:, 0], side="right")]
    spans = np.concatenate([spans[stays], second.rows])
    order = spans[:, 0].argsort()
    return Spans(spans[order], np.concatenate([probabilities[stays], second.probabilities])[order])


@functools.lru_cache(maxsize=64)
def _name_hashes(speakers: tuple[tuple[Any, ...], ...]) -> Hashes:
    """Each item is the number of a doc and then its speakers."""
    pairs = [(doc, word) for doc, *names in speakers for name in names for word in name_words(name)]
    documents = np.array([doc for doc, _ in pairs], np.uint64)
    return hash_strings(word_key(word) for _, word in pairs) + documents


@kernel
def _add_bonus(
    words: Hashes,
    bounds: Ints,
    documents: Ints,
    spans: Ints,
    probabilities: Floats,
    named: Hashes,
    person: int,
    tags: Ints,
    bonus: float,
    cells: Hashes,
    scores: Floats,
    is_touched: Bools,
) -> bool:
    """`cells` is a hash table from a word in a document to its place in a sure name.

    Any word of a person's name may stand for it, so it gets the whole bonus in each role.
    """
    s = 0
    for k in range(len(spans)):
        start, end, label = spans[k, 0], spans[k, 1], spans[k, 2]
        while bounds[s, 1] <= start:
            s += 1
        for i in range(
            start, end if probabilities[k] >= _SURE and end - start <= _MAX_WORDS else start
        ):
            key, n_sharing = (
                words[i] + np.uint64(documents[s]),
                1 if label == person else end - start,
            )
            cell = probe(cells, key)
            cells[cell, 0] = key
            cells[cell, 1] = encode_tag(label, role_at(i, start, end)) + (n_sharing << _TAG_BITS)
    for key in named:
        cell = probe(cells, key)
        cells[cell, 0], cells[cell, 1] = key, encode_tag(person, UNIT)
    k, has_changed, n_own_tags = 0, False, (scores.shape[1] - 1) // len(tags)
    for s in range(len(bounds)):
        for i in range(bounds[s, 0], bounds[s, 1]):
            value = np.int64(cells[probe(cells, words[i] + np.uint64(documents[s])), 1])
            if value == 0:
                continue
            while k < len(spans) and spans[k, 1] <= i:
                k += 1
            label, role = decode_tag(value & (1 << _TAG_BITS) - 1)
            n_sharing = value >> _TAG_BITS
            is_sure = k < len(spans) and spans[k, 0] <= i and probabilities[k] >= _SURE
            if is_sure and (n_sharing or spans[k, 2] == person):
                continue
            gain = bonus / n_sharing if n_sharing else 1.5 * bonus
            for tag in range(tags[label, BEGIN], tags[label, BEGIN] + n_own_tags):
                is_favoured = label == person or tag == tags[label, role]
                if is_favoured and scores[i, tag] + gain + _HOPELESS > scores[i, 0]:
                    scores[i, tag] += gain
                    is_touched[s] = has_changed = True
    return has_changed
