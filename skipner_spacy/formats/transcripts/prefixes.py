"""Speakers and times that are written into the text, as in `[00:01:02] Ann Lee: hello`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from skipner_spacy.formats.transcripts.cues import Cue
from skipner_spacy.formats.transcripts.labels import N_SAMPLE_LINES, TIMES, SpeakerLabels
from skipner_spacy.formats.transcripts.source import Source
from skipner_spacy.formats.transcripts.times import to_seconds, to_time_of_day

_TIME_PREFIX = re.compile(rf"(?:(?P<bracket>[\[(]) ?)?{TIMES}(?(bracket) ?[\])]|(?!\S))[\s:|-]*")
_NEW_SPEAKER = re.compile(r"((?:^|(?<=\s))>>+|^[-–](?=\s|[A-Z]|\[[A-Z])|\[SPEAKER_TURN\])")

_Times = tuple[float | None, float | None, datetime | None]
_NO_TIMES = None, None, None


def read_prefixes(
    lines: Iterable[Cue | None], source: Source, *, is_of_records: bool = False
) -> Iterator[Cue | None]:
    """Move the speakers and times at the start of lines into the cues' fields.

    Each holds for the following lines of its conversation until another is given. Lines come
    stripped. `is_of_records` is for `SpeakerLabels`.
    """
    labels = SpeakerLabels(is_of_records=is_of_records, is_live=source.is_pipe)
    times = _TimePrefixes(source)
    speaker = conversation = None
    held_times: _Times = _NO_TIMES
    after_heading = False
    for window in source.windows(lines):
        if not window:
            yield None
            continue
        window = _split_at_new_speakers(window)
        found_times = times.remove(window)
        for i, (cue, label) in enumerate(zip(window, labels.find(window), strict=True)):
            if cue.conversation != conversation:
                conversation, speaker, held_times = cue.conversation, None, _NO_TIMES
            if is_new_speaker := cue.speaker == "":
                cue.speaker = speaker = None
            if i in found_times:
                held_times = found_times[i]
            if label:
                _remove_label(cue, label)
                if label.lastgroup == "recipient":
                    source.skipped["recipients of messages"] += 1
                elif label.lastgroup != "name" and label.groupdict().get("start"):
                    held_times = _read_times(label, source)
            # A name says best whether the speaker changed, and blanks around a heading are layout.
            if cue.speaker or (not is_new_speaker and (after_heading or not cue.text)):
                cue.opens_turn = False
            after_heading = not cue.text
            cue.speaker = speaker = cue.speaker or speaker
            if cue.start is None and held_times is not _NO_TIMES:
                cue.start, cue.end, cue.timestamp = held_times
        yield from window


class _TimePrefixes:
    """Takes the times off the start of lines."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._n_lines = self._n_timed = 0

    def remove(self, lines: list[Cue]) -> dict[int, _Times]:
        matches = {
            i: match
            for i, cue in enumerate(lines)
            if cue.start is None and (match := _TIME_PREFIX.match(cue.text))
        }
        if self._n_lines < N_SAMPLE_LINES:
            self._n_lines += len(lines)
            self._n_timed += len(matches)
        is_timed = self._n_timed > 1 and self._n_timed * 20 >= self._n_lines
        found = {}
        for i, match in matches.items():
            # Unlike `[10:30]` and `00:10:30`, a bare `10:30` may be something that was said.
            if is_timed or match["bracket"] or match["date"] or match["start"].count(":") == 2:
                found[i], cue = _read_times(match, self._source), lines[i]
                cue.prefix = (cue.prefix[0] if cue.prefix else "") + match[0], "", ""
                cue.text = cue.text[match.end() :]
        return found


def _remove_label(cue: Cue, label: re.Match[str]) -> None:
    text, (start, end), label_end = cue.text, label.span("name"), label.end()
    after = text[label.end("recipient") if label.lastgroup == "recipient" else end : label_end]
    cue.prefix = (
        cue.prefix[0] + text[:start] if cue.prefix else text[:start],
        text[start:end],
        after,
    )
    cue.speaker, cue.text = text[start:end].strip("[]"), text[label_end:]


def _read_times(match: re.Match[str], source: Source) -> _Times:
    date, start, end = match.group("date", "start", "end")
    if not date:
        return to_seconds(start), to_seconds(end) if end else None, None
    seconds = to_time_of_day(start)
    return seconds, to_time_of_day(end or ""), source.dates.read(date, seconds)


def _split_at_new_speakers(lines: list[Cue]) -> list[Cue]:
    """Begin a turn at each `>>`, dialogue dash or mark of whisper.cpp's `--tinydiarize`.

    A speaker of `""` says that the new one is not known.
    """
    texts = "\n".join(["", *[cue.text for cue in lines]])
    if not any(mark in texts for mark in (">>", "[SPEAKER_T", "\n-", "\n–")):
        return lines
    cues = []
    for cue in lines:
        cues.append(cue)
        text = cue.text
        if ">>" in text or "[SPEAKER_T" in text or text.startswith(("-", "–")):
            first, *others = _NEW_SPEAKER.split(text)
            cue.text = first.strip()
            new = replace(cue, speaker=cue.speaker or "", opens_turn=True)
            for mark, text in zip(others[::2], others[1::2], strict=True):
                cues.append(replace(new, text=text.strip(), prefix=(f"{mark} ", "", "")))
    return cues
