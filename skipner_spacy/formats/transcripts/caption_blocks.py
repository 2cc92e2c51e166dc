"""The blocks of WebVTT, SRT and SBV: lines of text under a line with two times.

The libraries for these formats lose speakers, word times or, in silence, whole cues.
"""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from skipner_spacy.formats.errors import QUOTE, InputError
from skipner_spacy.formats.transcripts.source import Source
from skipner_spacy.formats.transcripts.times import to_seconds

# `(?:x|)` and `[0-9]` are matched much faster than `(?:x)?` and `\d`.
_TIME = r"([0-9]{1,4}(?::[0-9]{1,2}|)):([0-9]{1,2}(?:[.,][0-9]{1,9}|))"
TIMING = re.compile(rf"{_TIME}(?: --> |\s*(?:-+ ?>|[–—]>)\s*|(?<=\.\d{{3}}),){_TIME}($|\s.*)")
_BROKEN_TIMING = re.compile(
    r"\S{0,3}\d:\S+\s*-->|\S{0,20}\s*-->\s*\d+:|\d+:\d\d:\d\d[.,]\d{3}\W*(?:\d+:\d\d|$)"
)
_NOT_SPEECH = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)|::cue")
_LANGUAGE = re.compile(r"Language: *(\S{2,20})")

# A caption that no blank line has ended comes in parts: at this many lines, or pauses of a pipe.
_MAX_LINES = 1_000
_MAX_PAUSES = 5


@dataclass(slots=True)
class Caption:
    """One block. Times are in seconds, and `lines` are stripped and not blank."""

    start: float
    end: float
    lines: list[str]
    # The line of times: its number, and what follows the times on it.
    line: int
    settings: str
    identifier: str | None
    language: str | None
    is_indented: bool = False
    # How it names its speaker, if not in a voice tag or label: a key of `captions.NAME_LINES`, or
    # `"identifier"`.
    naming: str | None = None
    # Whether it was shown once for each word, with that word underlined.
    is_highlighted: bool = False


def parse_captions(source: Source) -> Iterator[Caption | None]:
    """Yield the captions. One with bad times is refused, or skipped where WebVTT says so."""
    caption: Caption | None = None
    body: list[str] = []  # The lines since the last times, without the blank ones.
    last_identifier = "0"
    language, is_vtt = None, source.format == "vtt"
    is_skipping = may_be_identifier = has_captions = False
    after_blank = True
    end, last_time = 0.0, ("", "")
    number = n_pauses = n_bad = first_bad = 0
    for raw in source.lines():
        if not raw or len(body) > _MAX_LINES:
            n_pauses += 1
            n_ready = len(body) - may_be_identifier
            if caption and n_ready > 0 and (raw or after_blank or n_pauses >= _MAX_PAUSES):
                yield replace(caption, lines=body[:n_ready])
                del body[:n_ready]
            elif raw:
                raise _no_times(source)
            if not raw:
                yield None
                continue
        number, n_pauses = number + 1, 0
        if not (line := raw.strip()):
            # YouTube begins a caption with a line of one space.
            after_blank = raw == "\n" or not caption or caption.line < number - 1
            may_be_identifier = False
        elif ":" in line and ((match := TIMING.match(line)) or _BROKEN_TIMING.match(line)):
            identifier = None
            if body and (
                may_be_identifier or (last_identifier and _counts_on(last_identifier, body[-1]))
            ):
                identifier = last_identifier = body.pop()
            elif not has_captions:
                last_identifier = ""  # This file does not number its captions.
            if caption and body:
                yield caption
            elif body and not has_captions and not is_skipping:
                _skip(source, len(body), "line(s) above the first caption")
            caption, body = None, []
            if match:
                first, second, third, fourth, settings = match.groups()
                # Most captions start as the one before ends.
                start = end if (first, second) == last_time else _read_time(first, second)
                end, last_time = _read_time(third, fourth), (third, fourth)
                caption = Caption(start, end, body, number, settings, identifier, language)
                has_captions = True
            elif not is_vtt:
                raise InputError(
                    f"{source.path}, line {number}: cannot read the times in {QUOTE}. "
                    "Write them as 00:01:02.500 --> 00:01:04.000.",
                    line,
                )
            elif is_skipping and not after_blank and not may_be_identifier:
                continue  # Times in a comment.
            else:
                first_bad, n_bad = first_bad or number, n_bad + 1
            is_skipping, after_blank, may_be_identifier = not match, False, False
        else:
            if after_blank and is_vtt and _NOT_SPEECH.match(line):
                if caption and body:
                    yield caption
                caption, is_skipping = None, True
                source.skipped["comments and style blocks"] += not line.startswith("WEBVTT")
            if is_skipping:  # Up to the next times, of which this line may be the identifier.
                body = []
                if not has_captions and (match := _LANGUAGE.fullmatch(line)):
                    language = match[1]
            elif caption and not body:
                caption.is_indented = raw[0] == " "
            body.append(line)
            after_blank, may_be_identifier = False, after_blank
    if caption and body:
        yield caption
    elif not has_captions and (n_bad or (body and not is_skipping)):
        raise _no_times(source)
    if n_bad:
        _skip(source, n_bad, "caption(s) with bad times", f", the first at line {first_bad}")


def _counts_on(identifier: str, line: str) -> bool:
    """Whether a line is the next number, and so an identifier even if blank lines are amiss."""
    return identifier.isdecimal() and line == str(int(identifier[-9:]) + 1)


def _skip(source: Source, count: int, kind: str, place: str = "") -> None:
    source.skipped[kind.replace("(s)", "s")] += count
    warnings.warn(f"{source.path}: skipped {count:,} {kind}{place}.", stacklevel=1)


def _no_times(source: Source) -> InputError:
    return InputError(
        f"{source.path}: there is text but no line of times such as 00:01:02.500 --> "
        "00:01:04.000. If this is plain text, end its name in .txt."
    )


def _read_time(minutes: str, seconds: str) -> float:
    """Return the seconds, to the millisecond, in the two halves of a time."""
    return (_minutes_in_ms(minutes) + round(1000 * float(seconds.replace(",", ".")))) / 1000


@lru_cache(maxsize=1024)
def _minutes_in_ms(text: str) -> float:
    return 1000 * (to_seconds(f"{text}:00") or 0)
