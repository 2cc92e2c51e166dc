"""A column for what the last utterance asked, which may be all that explains a bare answer."""

from collections.abc import Mapping

import numpy as np

from skipner_spacy.core.arrays import Hashes, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.features.columns.base import (
    Columns,
    Reader,
    TokenColumn,
    View,
    WordColumn,
    Words,
)

# A cue counts if it is among so many last tokens of an utterance.
_CUE_REACH = 12


def question_columns(name: str, topics: Mapping[str, str], max_answer: int) -> Columns:
    """Return the column `name`: in a sequence of up to `max_answer` tokens, the topic of the last.

    `topics` gives the cue words of each topic. Of several cues, that of the later topic wins.
    """
    codes = {cue: code for code, cues in enumerate(topics.values(), 1) for cue in cues.split()}
    cue_column = f"{name}_cue"

    def read_cues(words: Words) -> list[int]:
        return [codes.get(key, 0) for key in words.keys]

    def read(view: View, asked: Hashes) -> None:
        tokens = view.tokens
        latest = tokens.by_document(name, 1)
        _pass_on(view[cue_column], tokens.bounds, tokens.documents, max_answer, latest, asked)

    def describe(view: View, position: int) -> str:
        return f"word answers a question about {list(topics)[int(view[name][position]) - 1]}"

    return {
        cue_column: WordColumn(read_cues, lambda text, _: text),
        name: TokenColumn(Reader(read, needs=(cue_column,)), describe),
    }


@kernel
def _pass_on(
    cues: Hashes, bounds: Ints, documents: Ints, max_answer: int, latest: Ints, asked: Hashes
) -> None:
    """`latest` holds the topic of each document's last sequence."""
    for s in range(len(bounds)):
        start, end = bounds[s, 0], bounds[s, 1]
        if end - start <= max_answer:
            for i in range(start, end):
                asked[0, i] = latest[documents[s], 0]
        topic = np.uint64(0)
        for i in range(start, end):
            if cues[i] > topic and i >= end - _CUE_REACH:
                topic = cues[i]
        latest[documents[s], 0] = topic


# Saved models depend on these words and on their order.
QUESTIONS = question_columns(
    "asked",
    {
        "a place": "where city town country state destination",
        "a person": "who whom whose",
        "a name": "name names surname firstname lastname",
        "a company": "company employer bank airline insurer provider business organisation",
        "a spelling": "spell spelled spelt spelling",
    },
    max_answer=8,
)
