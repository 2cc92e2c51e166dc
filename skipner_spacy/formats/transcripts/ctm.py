"""NIST's CTM: one timed word on a line."""

import math
from collections.abc import Iterator

from skipner_spacy.formats.errors import QUOTE, InputError
from skipner_spacy.formats.transcripts.cues import Cue
from skipner_spacy.formats.transcripts.source import Source

_MARKS = frozenset(("<ALT_BEGIN>", "<ALT>", "<ALT_END>", "@"))


def read_ctm(source: Source) -> Iterator[Cue | None]:
    """Yield a cue for each word, with the line as its record."""
    in_alternative = False  # Of the readings that a reference allows, the first is taken.
    number = 0
    for line in source.lines():
        if not line:
            yield None
            continue
        number += 1
        if not (fields := line.split()):
            continue
        if fields[0].startswith(";;"):
            source.skipped["comments"] += 1
        elif len(fields) > 4 and fields[4] in _MARKS:
            in_alternative = in_alternative if fields[4] == "@" else fields[4] == "<ALT>"
        elif in_alternative:
            source.skipped["alternative words"] += 1
        else:
            try:
                name, channel, start_text, duration, word = fields[:5]
                start = float(start_text.replace(",", "."))
                if not math.isfinite(end := start + float(duration.replace(",", "."))):
                    raise ValueError(end)
            except ValueError as error:
                raise InputError(
                    f"{source.path}, line {number}: expected `recording channel start duration "
                    f"word`, found {QUOTE}.",
                    line.strip(),
                ) from error
            yield Cue(word, start, round(end, 6), None, channel, False, number, line, name)
