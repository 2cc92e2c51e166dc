"""Coarse classes of words, from Penn Treebank or Universal POS tags."""

import functools

import numpy as np
from spacy.strings import get_string_id

from skipner_spacy.core.arrays import Ints
from skipner_spacy.core.hashing import HashTable
from skipner_spacy.features.columns.base import View

(
    OTHER, EDGE, NOUN, PROPER, PRONOUN, VERB, PARTICIPLE, MODAL, ADJECTIVE, ADVERB, DETERMINER,
    PREPOSITION, PARTICLE, COMMA, MARK,
) = range(N_CLASSES := 15)  # fmt: skip

_TAGS = {
    NOUN: "NN NNS NOUN",
    PROPER: "NNP NNPS PROPN",
    PRONOUN: "PRP WP WDT EX PRON",
    VERB: "VB VBD VBP VBZ VERB",
    PARTICIPLE: "VBG VBN",
    MODAL: "MD AUX",
    ADJECTIVE: "JJ JJR JJS ADJ",
    ADVERB: "RB RBR RBS ADV",
    DETERMINER: "DT PDT PRP$ CD POS HYPH $ DET NUM",
    PREPOSITION: "IN ADP",
    PARTICLE: "RP",
    COMMA: ",",
    MARK: ". : `` '' -LRB- -RRB- ( )",
}


@functools.cache
def _classes_of_tags() -> HashTable:
    pairs = [(get_string_id(tag), code) for code, tags in _TAGS.items() for tag in tags.split()]
    table = HashTable()
    table.add(*np.array(pairs, dtype=np.uint64).T.copy())
    return table


def word_classes(view: View) -> Ints:
    def compute() -> Ints:
        classes = np.maximum(_classes_of_tags().find(view["pos"]), OTHER)
        classes[view.tokens.orths == 0] = EDGE
        return classes

    return view.once("word classes", compute)
