"""Service dialogues whose slots are marked. Their labels are the slots' own names."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from random import Random
from typing import Any

from spacy.lang.en import English
from spacy.tokens import Doc
from spacy.util import filter_spans
from spacy.vocab import Vocab

from skipner_spacy.formats.labelled.problems import Problems
from skipner_spacy.formats.labelled.tags import UNKNOWN_TAG, tagged_doc
from skipner_spacy.spoken.vocabulary import words_of

# A restaurant's guest gives a first name and a last name, which are one entity.
_NAME_SLOTS = ("first_name", "last_name")
_LONG = re.compile(r"\d{4}")

# The words of an answer that say nothing of the caller.
EVI_CARRIERS = words_of(
    """of the and for my is it's its name postcode post code date birth first last surname as in was
    born on um uh er sorry that's"""
)
_EVI_CARRIER_TOKENS = frozenset([*EVI_CARRIERS, "it", "that", "'s"])
_EVI_ITEMS = {
    "name": ("name", "full name", "first and last name"),
    "postcode": ("postcode", "post code", "postal code"),
    "dob": ("date of birth", "birth date", "birthday"),
}
_QUESTIONS = (
    *("what's your {}", "can i take your {} please", "and your {}", "please tell me your {}"),
    *("could you confirm the {} on the account", "sorry can you repeat your {} for me"),
)


def read_multidogo(files: dict[str, str], splits: list[str], vocab: Vocab) -> Iterator[Doc]:
    """Yield each conversation's customer turns, without those that have more labels than words.

    Some marks are missing, so an unmarked number of four digits or more is unknown.
    """
    for path, text in files.items():
        if path.rpartition("/")[2].removesuffix(".tsv") in splits:
            for _, turns in groupby(_read_table(text), key=itemgetter("conversationId")):
                pairs = [(row["utterance"].split(), row["slot-labels"].split()) for row in turns]
                sequences = (
                    [
                        (word, UNKNOWN_TAG if tag == "O" and _LONG.match(word) else tag, path)
                        for word, tag in zip(words, tags, strict=True)
                    ]
                    for words, tags in pairs
                    if len(words) == len(tags)
                )
                if len(doc := tagged_doc(vocab, sequences, Problems(), roles=False)):
                    yield doc


def read_evi_answers(files: dict[str, str], splits: list[str]) -> Iterator[list[tuple[str, str]]]:
    """Yield each call's answers, each with what was asked for: name, postcode or dob."""
    rows = _read_table(files["data/dialogues.en.tsv"])
    for (_, speaker), turns in groupby(rows, key=itemgetter("dialogue_id", "speaker_id")):
        if ("test" if speaker[-1] in "01234567" else "train") in splits:
            yield [(row["item"], row["transcription"]) for row in turns]


def read_evi(files: dict[str, str], splits: list[str], vocab: Vocab) -> Iterator[Doc]:
    """Yield each call. The corpus has no agent and no spans, so each answer gets a question before
    it, and is marked from its first to its last word that is not one of `EVI_CARRIERS`."""
    tokenizer, random = English(vocab).tokenizer, Random(0)

    def tag(text: str, label: str) -> list[tuple[str, str, str]]:
        words = [token.text for token in tokenizer(" ".join(text.split()))]
        kept = [i for i, word in enumerate(words) if word.lower() not in _EVI_CARRIER_TOKENS]
        span = range(kept[0], kept[-1] + 1) if kept else ()
        return [(word, label if i in span else "O", "evi") for i, word in enumerate(words)]

    for answers in read_evi_answers(files, splits):
        turns = []
        for item, answer in answers:
            question = random.choice(_QUESTIONS).format(random.choice(_EVI_ITEMS[item]))
            turns += [tag(question, "O"), tag(answer, item)] if answer.strip() else []
        if turns:
            yield tagged_doc(vocab, turns, Problems(), roles=False)


def read_sgd(files: dict[str, str], splits: list[str], vocab: Vocab) -> Iterator[Doc]:
    """Yield each dialogue, with both sides. All of it is the split train."""
    tokenizer = English(vocab).tokenizer

    def tag(turn: dict[str, Any]) -> list[tuple[str, str, str]]:
        labels = ["O"] * len(turn["utterance"])
        for slot in (slot for frame in turn["frames"] for slot in frame["slots"]):
            start, end = slot["start"], slot["exclusive_end"]
            labels[start:end] = [slot["slot"]] * (end - start)
        tokens = tokenizer(turn["utterance"])
        return [(token.text, labels[token.idx], "sgd") for token in tokens if not token.is_space]

    for path, text in files.items():
        if "train" in splits and not path.endswith("schema.json"):
            for dialogue in json.loads(text):
                yield tagged_doc(vocab, map(tag, dialogue["turns"]), Problems(), roles=False)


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


def _read_table(text: str) -> Iterator[dict[str, str]]:
    return csv.DictReader(io.StringIO(text, newline=""), delimiter="\t")
