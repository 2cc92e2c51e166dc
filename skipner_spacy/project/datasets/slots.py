"""Service dialogues whose slots are marked. Their labels are the slots' own names."""

import csv
import json
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from spacy.lang.en import English
from spacy.tokens import Doc
from spacy.util import filter_spans
from spacy.vocab import Vocab

from skipner_spacy.formats.labelled.problems import Problems
from skipner_spacy.formats.labelled.tags import tagged_doc

# A restaurant's guest gives a first name and a last name, which are one entity.
_NAME_SLOTS = ("first_name", "last_name")


def read_multidogo(files: dict[str, str], splits: list[str], vocab: Vocab) -> Iterator[Doc]:
    """Yield each conversation's customer turns, without those that have more labels than words."""
    for path, text in files.items():
        if path.rpartition("/")[2].removesuffix(".tsv") in splits:
            rows = csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
            for _, turns in groupby(rows, key=itemgetter("conversationId")):
                pairs = [(row["utterance"].split(), row["slot-labels"].split()) for row in turns]
                sequences = (
                    [(word, tag, path) for word, tag in zip(words, tags, strict=True)]
                    for words, tags in pairs
                    if len(words) == len(tags)
                )
                if len(doc := tagged_doc(vocab, sequences, Problems(), roles=False)):
                    yield doc


def read_restaurants(files: dict[str, str], splits: list[str], vocab: Vocab) -> Iterator[Doc]:
    """Yield each turn, with the labels name, date, time and people. There is no dev split."""
    tokenizer = English(vocab).tokenizer
    for path, text in files.items():
        if path.rpartition("/")[2].removesuffix(".json").removesuffix("_0") in splits:
            for row in json.loads(text):
                doc = tokenizer(row["userInput"].get("text", ""))
                slots: list[tuple[int, int, str]] = []
                for start, end, slot in sorted(map(_read_slot, row.get("labels", ()))):
                    if slots and slots[-1][2] == slot == "name" and start <= slots[-1][1] + 1:
                        start = slots.pop()[0]
                    slots.append((start, end, slot))
                spans = (doc.char_span(*slot, alignment_mode="expand") for slot in slots)
                doc.set_ents(filter_spans([span for span in spans if span]))
                if len(doc):
                    yield doc


def _read_slot(label: dict[str, Any]) -> tuple[int, int, str]:
    span, slot = label["valueSpan"], label["slot"]
    return span.get("startIndex", 0), span["endIndex"], "name" if slot in _NAME_SLOTS else slot
