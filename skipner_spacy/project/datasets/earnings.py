"""Rev's earnings calls: what people transcribed, and what recognisers wrote."""

import csv
import re
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from skipner_spacy.project.datasets.members import read_files

_REFERENCES = "transcripts/nlp_references"
_TEST_LIST = "eval10-file-metadata.csv"
_NOT_SPEECH = re.compile(r"<[^<>]*>|\*")


def read_references(name: str, folder: Path, *, is_test: bool) -> dict[str, list[str]]:
    """Return the turns of each call as people transcribed it, by the call's id.

    The test calls are Earnings-21's subset Eval-10.
    """
    return _read_calls(name, folder, _REFERENCES, is_test)


def read_outputs(recogniser: str, folder: Path, *, is_test: bool) -> dict[str, list[str]]:
    """Return the same for what a recogniser, such as `rev/kaldi`, made of Earnings-21."""
    return _read_calls("earnings21", folder, f"output/{recogniser}", is_test)


def _read_calls(name: str, folder: Path, place: str, is_test: bool) -> dict[str, list[str]]:
    test_calls, texts = set(), {}
    for path, text in read_files(name, folder):
        if path.name == _TEST_LIST:
            test_calls = {row["file_id"] for row in csv.DictReader(text.splitlines())}
        elif path.is_relative_to(f"{name}/{place}"):
            texts[path.stem] = text
    return {call: _turns(text) for call, text in texts.items() if (call in test_calls) == is_test}


def _turns(text: str) -> list[str]:
    rows = csv.DictReader(text.splitlines(), delimiter="|", quoting=csv.QUOTE_NONE, restval="")
    return [
        " ".join(word + row["punctuation"] for row in turn if (word := _word(row["token"])))
        for _, turn in groupby(rows, key=itemgetter("speaker"))
    ]


def _word(token: str) -> str:
    return _NOT_SPEECH.sub("", token)
