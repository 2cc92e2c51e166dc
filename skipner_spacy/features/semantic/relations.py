"""Which verb each token is the subject or the object of, from a parser or from POS patterns."""

from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Bools, Ints
from skipner_spacy.core.hashing import hash_strings, index_of
from skipner_spacy.core.jit import inner_kernel, kernel
from skipner_spacy.features.columns.base import View
from skipner_spacy.features.semantic.word_classes import (
    ADJECTIVE,
    ADVERB,
    COMMA,
    DETERMINER,
    EDGE,
    MODAL,
    NOUN,
    PARTICIPLE,
    PARTICLE,
    PREPOSITION,
    PRONOUN,
    PROPER,
    VERB,
    word_classes,
)

SUBJECT, OBJECT = 1, 2
ROLE_NAMES = {SUBJECT: "subject", OBJECT: "object"}

_COPULAS = hash_strings("be am is are was were been being 'm 's 're".split())  # noqa: SIM905
# How far before its verb a subject is sought, which also keeps the time linear.
_MAX_DISTANCE = 20


class Relations(NamedTuple):
    """All the nouns of a compound or a name share its relation."""

    roles: Ints  # SUBJECT, OBJECT or 0
    verbs: Ints  # the verb's position, where there is a role


def parsed_relations(view: View) -> Relations:
    """Find each verb by its row in the doc, since tokens may have been dropped or repeated."""
    tokens = view.tokens
    documents = tokens.spread(tokens.documents).astype(np.uint64) + np.uint64(1) << np.uint64(32)
    verbs = index_of(documents + tokens.given["row"]).find(documents + tokens.given["verb_row"])
    return Relations(tokens.given["role"].astype(np.int32) * (verbs >= 0), verbs)


def matched_relations(view: View) -> Relations:
    """A group of verbs has its subject before it, and its object straight after its last verb."""
    classes = word_classes(view)
    relations = Relations(np.zeros_like(classes), np.zeros_like(classes))
    _match(classes, (view["word"][:, None] == _COPULAS).any(axis=1), *relations)
    return relations


@kernel
def _match(classes: Ints, is_copula: Bools, roles: Ints, verbs: Ints) -> None:
    """Every scan stops at the padding. A later subject overwrites an object: `said Kim left`."""
    i = 0
    while i < len(classes):
        if classes[i] not in (VERB, PARTICIPLE, MODAL):
            i += 1
            continue
        first = verb = i
        while classes[i] in (VERB, PARTICIPLE, MODAL, ADVERB):
            if classes[i] != ADVERB:
                verb = i
            i += 1
        if classes[first] != PARTICIPLE:
            _mark(classes, _find_subject(classes, first), SUBJECT, verb, roles, verbs)
        if not is_copula[verb]:
            _mark(classes, _find_object(classes, verb), OBJECT, verb, roles, verbs)


@inner_kernel
def _find_subject(classes: Ints, verb: int) -> int:
    """Go back past adverbs, an insert between commas, and phrases such as `of the team`."""
    i, limit = verb - 1, verb - _MAX_DISTANCE
    while classes[i] == ADVERB:
        i -= 1
    if classes[i] == COMMA:
        i -= 1
        while classes[i] not in (COMMA, EDGE) and i > limit:
            i -= 1
        if classes[i] != COMMA:
            return -1
        i -= 1
    head = i
    while classes[head] in (NOUN, PROPER):
        while classes[i] in (NOUN, PROPER, ADJECTIVE, DETERMINER) and i > limit:
            i -= 1
        if classes[i] != PREPOSITION or classes[i - 1] not in (NOUN, PROPER):
            break
        head = i = i - 1
    return head if classes[head] in (NOUN, PROPER, PRONOUN) else -1


@inner_kernel
def _find_object(classes: Ints, verb: int) -> int:
    """Return the last noun of the phrase after the verb."""
    i, head = verb + 1 + (classes[verb + 1] == PARTICLE), -1
    if classes[i] == PRONOUN:
        return i
    while classes[i] in (NOUN, PROPER, ADJECTIVE, DETERMINER):
        if classes[i] in (NOUN, PROPER):
            head = i
        i += 1
    return head


@kernel
def _mark(classes: Ints, head: int, role: int, verb: int, roles: Ints, verbs: Ints) -> None:
    for i in range(head, max(head - _MAX_DISTANCE, -1), -1):
        if i < head and (classes[head] == PRONOUN or classes[i] not in (NOUN, PROPER)):
            break
        roles[i], verbs[i] = role, verb
