"""Telling our own earlier results from transcripts, since users keep both in one folder."""

import re
from contextlib import suppress
from pathlib import Path

_N_BYTES = 8_192
_TEXT = rb'"(?:[^"\\]|\\.)*"'
_START = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:"
    rb"file[,;]conversation[,;]text[,;]label[,;]confidence"  # csv
    rb'|\{"file": %b, "conversation": .*"label": .*"start_char": '  # jsonl, and redaction's log
    rb'|\{"text": %b, "(?:spans|label)": \[.*"meta": \{"file": .*"certainty": '  # tasks
    rb"|-DOCSTART- -X- O O\n"  # conll
    rb"|[^\n]+\.\w+(?: \xc2\xb7 [^\n]+)?\n  (?:no names found\n|[^\n]*\[[^\n]+ [A-Z_]+\])"  # text
    rb")" % (_TEXT, _TEXT)
)


def is_result(path: Path) -> bool:
    """Whether a file starts like those that `skipner` writes, or is a table that is still empty."""
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:  # The reader will name the fault.
            start = file.read(_N_BYTES)
            return bool(_START.match(start)) if start else path.suffix in (".jsonl", ".csv")
    return False
