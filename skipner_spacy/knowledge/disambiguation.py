"""Choosing a sense for each content word, by its frequency and by Lesk's overlap.

A candidate scores its prior, plus `OVERLAP_WEIGHT` times the rarity of each nearby content word
that its signature holds, less a cost if its part of speech or its capital does not suit the token.
"""

from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.core.jit import inner_kernel, kernel
from skipner_spacy.core.tags import BEGIN, INSIDE, LAST, UNIT
from skipner_spacy.knowledge.network import Network

# What a token is: an index in `wordnet.PARTS`, or one of the last three.
NOUN, VERB, ADJECTIVE, ADVERB, FUNCTION_WORD, SEPARATOR, EDGE = range(7)

OVERLAP_WEIGHT = 1.0
_N_NEIGHBOURS = 12  # on each side
_PART_COST, _CAPITAL_COST = 20.0, 30.0


class Senses(NamedTuple):
    """For each token, the entry that it is part of."""

    synsets: Ints  # -1 for none
    roles: Ints  # BEGIN, INSIDE, LAST or UNIT
    are_names: Bools


def disambiguate(
    network: Network, matches: Ints, kinds: Ints, capitals: Ints, weight: float
) -> Senses:
    """Take from left to right the longest entry that suits its tokens, in its best sense.

    `matches` has the rows (start, end, form), by start and then by end. `capitals` is 1 where a
    token looks like a name, -1 where it does not, and 0 where that is unknown.
    """
    starts, ends, forms = matches.T
    is_content = (ends == starts + 1) & (kinds[starts] < FUNCTION_WORD)
    stems = np.full(len(kinds), -1, dtype=np.int32)
    stems[starts[is_content]] = network.stems[forms[is_content]]
    senses = Senses(np.full_like(stems, -1), np.zeros_like(stems), np.zeros(len(stems), dtype=bool))
    _choose(
        matches, kinds, capitals, stems, weight, network.rarities, network.first_candidates,
        network.synsets, network.priors, network.are_names, network.parts, network.first_clues,
        network.clues, np.empty(2 * _N_NEIGHBOURS, dtype=np.int32), *senses,
    )  # fmt: skip
    return senses


@kernel
def _choose(
    matches: Ints,
    kinds: Ints,
    capitals: Ints,
    stems: Ints,
    weight: float,
    rarities: Floats,
    first_candidates: Ints,
    synsets: Ints,
    priors: Floats,
    are_names: Bools,
    parts: Ints,
    first_clues: Ints,
    clues: Ints,
    context: Ints,
    chosen: Ints,
    roles: Ints,
    chosen_names: Bools,
) -> None:
    """A longer match at the same start comes later, and overwrites the shorter one."""
    taken_start, taken_end = -1, 0
    for m in range(len(matches)):
        start, end, form = matches[m, 0], matches[m, 1], matches[m, 2]
        if taken_start < start < taken_end or not _may_be_entry(kinds, start, end):
            continue
        first, stop = first_candidates[form], first_candidates[form + 1]
        n_context = _gather_context(kinds, stems, start, end, context) if stop > first + 1 else 0
        best, best_score = -1, -np.inf
        for c in range(first, stop):
            synset, part = synsets[c], parts[synsets[c]]
            head = start if part == VERB else end - 1
            is_other_part = part != kinds[head] and (end == start + 1 or part != ADVERB)
            is_other_case = capitals[head] == (-1 if are_names[c] else 1)
            if end > start + 1 and (is_other_part or is_other_case):
                continue
            score = priors[c] - _PART_COST * is_other_part - _CAPITAL_COST * is_other_case
            low, high = first_clues[synset], first_clues[synset + 1]
            for k in range(n_context):
                if _holds(clues, low, high, context[k]):
                    score += weight * rarities[context[k]]
            if score > best_score:
                best, best_score = c, score
        if best >= 0:
            taken_start, taken_end = start, end
            for i in range(start, end):
                chosen[i], roles[i], chosen_names[i] = synsets[best], INSIDE, are_names[best]
            roles[start] = BEGIN
            roles[end - 1] = UNIT if end == start + 1 else LAST


@inner_kernel
def _may_be_entry(kinds: Ints, start: int, end: int) -> bool:
    has_content = False
    for i in range(start, end):
        if kinds[i] == SEPARATOR:
            return False
        has_content = has_content or kinds[i] < FUNCTION_WORD
    return has_content


@inner_kernel
def _gather_context(kinds: Ints, stems: Ints, start: int, end: int, context: Ints) -> int:
    n_found = 0
    for origin, step in ((start - 1, -1), (end, 1)):
        for i in range(origin, origin + step * _N_NEIGHBOURS, step):
            if not 0 <= i < len(kinds) or kinds[i] == EDGE:
                break
            if stems[i] >= 0 and stems[i] != stems[start]:
                context[n_found] = stems[i]
                n_found += 1
    return n_found


@kernel
def _holds(values: Ints, low: int, high: int, value: int) -> bool:
    """Binary search in `values[low:high]`, which are sorted."""
    while low < high:
        middle = (low + high) >> 1
        if values[middle] == value:
            return True
        if values[middle] < value:
            low = middle + 1
        else:
            high = middle
    return False
