"""How often a value agrees with NeMo's, and how long it takes: `python benchmarks/values.py`.

Each row is `spoken~written`. The spoken side goes to `read_value` with the label of its file and no
date. The written side is put in our format by the code here, which shares nothing with the reader,
and the two must be the same text. `None` counts as wrong. Add `--rows` to see each miss.
"""

import datetime
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from pathlib import PurePosixPath

import spacy
from corpora import DOWNLOADS

from skipner_spacy.project.fetch import fetch_source, read_members
from skipner_spacy.spoken.values import MAX_CHARS, read_value

CURRENCIES = {"$": "USD", "¥": "JPY", "₩": "KRW", "yuan": "CNY"}
SCALES = {None: 1, "million": 10**6, "billion": 10**9}
DATE_FORMATS = {
    "%B %d %Y": "%Y-%m-%d",
    "%d %B %Y": "%Y-%m-%d",
    "%B %d": "--%m-%d",
    "%d %B": "--%m-%d",
    "%B %Y": "%Y-%m",
    "%Y": "%Y",
}


def written_number(text: str) -> str | None:
    match = re.fullmatch(r"(-?\d+)(?:st|nd|rd|th)?", text)
    return match and match[1]


def written_date(text: str) -> str | None:
    if match := re.fullmatch(r"(\d{3})0s", text):
        return f"{match[1]}X"
    if match := re.fullmatch(r"q(\d) (\d{4})", text):
        return f"{match[2]}-Q{match[1]}"
    if match := re.fullmatch(r"(\d+)bc", text):
        return f"{1 - int(match[1]):05}"
    for theirs, ours in DATE_FORMATS.items():
        with suppress(ValueError):
            # `strptime` refuses a day without a year. A leap year allows every day.
            year, code = ("", "") if "%Y" in theirs else (" 2000", " %Y")
            return datetime.datetime.strptime(text + year, theirs + code).strftime(ours)
    return None


def written_time(text: str) -> str | None:
    match = re.fullmatch(r"(\d+):(\d+)(?: ([ap])\.m\.)?(?: est| gmt)?", text)
    if not match:
        return None
    hour = int(match[1]) % 12 + 12 * (match[3] == "p") if match[3] else int(match[1])
    return f"{hour:02}:{match[2]}"


def written_money(text: str) -> str | None:
    match = re.fullmatch(r"([$¥₩])?([\d.]+)(?: ([mb]illion))?(?: (yuan))?", text)
    if not match:
        return None
    whole, _, decimals = f"{Decimal(match[2]) * SCALES[match[3]]:f}".partition(".")
    decimals = decimals.rstrip("0")
    amount = f"{whole}.{decimals:0<2}" if decimals else whole
    return f"{amount} {CURRENCIES[match[1] or match[4]]}"


KINDS: dict[str, Callable[[str], str | None]] = {
    "cardinal": written_number,
    "ordinal": written_number,
    "date": written_date,
    "time": written_time,
    "money": written_money,
}


def rows() -> Iterator[tuple[str, str, str]]:
    """Yield the kind, the spoken text and the written text of each row, cased files included."""
    for path, content in read_members(fetch_source("nemo_itn", DOWNLOADS)):
        kind = PurePosixPath(path).stem.removeprefix("test_cases_").removesuffix("_cased")
        if kind in KINDS:
            for line in filter(str.strip, content.decode("utf-8").splitlines()):
                spoken, written = line.split("~")
                yield kind, spoken, written.strip().lower()


def report_agreement(*, show_rows: bool) -> None:
    right, scored, left_out = Counter(), Counter(), Counter()
    for kind, spoken, written in rows():
        expected, value = KINDS[kind](written), read_value(spoken, kind.upper())
        if expected is None:
            has_digits = any(map(str.isdigit, written))
            left_out["it is not one value" if has_digits else "it has no digits"] += 1
        else:
            scored.update([kind, "all"])
            right.update([kind, "all"] if value == expected else [])
        if show_rows and (expected is None or value != expected):
            print(f"{kind}: {spoken!r} gives {value}, against {expected} from {written!r}")
    for kind in [*KINDS, "all"]:
        print(f"{kind}: {right[kind]} of {scored[kind]}, {right[kind] / scored[kind]:.1%}")
    for reason, count in left_out.items():
        print(f"left out: {count} rows, by the written side: {reason}")


def microseconds(work: Callable[..., object], jobs: list[tuple[str, ...]]) -> float:
    start = time.process_time()
    for job in jobs:
        work(*job)
    return 1e6 * (time.process_time() - start) / len(jobs)


def report_speed() -> None:
    """Time a value against finding its span with spaCy's `ner`, and time the worst spans."""
    spans = [(spoken, kind.upper()) for kind, spoken, _ in rows()]
    ours = microseconds(read_value, spans * 10)
    peer = microseconds(spacy.load("en_core_web_sm", enable=["ner"]), [span[:1] for span in spans])
    print(f"a value: {ours:.0f} µs, {peer / ours:.0f} times as fast as tagging its span with ner")
    words = ("1 ", "1", "o ", "one ", "hundred ", "k ", "a ", "half a ", "one point ", "a.", "$")
    labels = ("CARDINAL", "QUANTITY", "MONEY", "DATE", "TIME", "ID_NUMBER", "EMAIL")
    worst = max(
        microseconds(read_value, [(word * (MAX_CHARS // len(word)), label)])
        for word in words
        for label in labels
    )
    print(f"the worst span of {MAX_CHARS} characters: {worst / 1000:.0f} ms")


if __name__ == "__main__":
    report_agreement(show_rows="--rows" in sys.argv)
    report_speed()
