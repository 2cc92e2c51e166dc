"""Plain text, with or without speakers and times."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from skipner_spacy.formats.transcripts.cues import Cue
from skipner_spacy.formats.transcripts.labels import NUMBERED_SPEAKER, looks_like_name
from skipner_spacy.formats.transcripts.prefixes import read_prefixes
from skipner_spacy.formats.transcripts.source import Source
from skipner_spacy.formats.transcripts.times import CLOCK
from skipner_spacy.formats.transcripts.turns import COLOUR_CODE
from skipner_spacy.formats.transcripts.word_pieces import join_word_pieces

_TIME = re.compile(CLOCK)
_WHISPER_CPP = re.compile(r"(\[[\d:.]{12}) --> ([\d:.]{12}\])  (.*)")

# The lines that Otter, Google Meet and Teams add to what was said.
_BOILERPLATE = re.compile(
    r"Transcribed by https://otter\.ai$|(?:Transcription|Meeting) ended after [\d:]+\W*$"
    r"|This editable transcript was computer generated"
    r"|(?:[A-Z]\S{0,40} ){1,4}(?:started|stopped) transcription$"
)


def read_plain(source: Source) -> Iterator[Cue | None]:
    """Yield a cue for each line. A blank line ends a turn; a single line end does not."""
    lines = split_lines(source.pieces(), source.skipped)
    lines = join_word_pieces(lines, source, _whisper_cpp_text, _join_whisper_cpp)
    sample, lines = source.sample(lines)
    above = [a.text for a, b in pairwise([Cue(""), *sample[:200]]) if _TIME.fullmatch(b.text)]
    has_headings = len(above) > (not source.is_pipe) and all(map(looks_like_name, above))
    return read_prefixes(_join_headings(lines) if has_headings else lines, source)


def split_lines(lines: Iterable[str], skipped: Counter[str] | None = None) -> Iterator[Cue | None]:
    """Yield the lines that hold text, joining the halves of a word that `read_lines` cut.

    A cue's `position` says whether a blank line is above it.
    """
    after_blank, rest, number = False, "", 1
    for line in lines:
        if not line:
            yield None
            continue
        line, rest, is_whole = rest + line, "", line[-1] == "\n"
        if not is_whole and len(line) > 1000 and " " in line:
            line, _, rest = line.rpartition(" ")
        if "\x1b" in line:
            line = COLOUR_CODE.sub("", line)
        # WhatsApp marks the direction of writing, and files that were joined have a BOM inside.
        if not (text := line.strip().lstrip("\u200e\ufeff")):
            after_blank = True
        elif ("ranscri" in text or "ended" in text) and _BOILERPLATE.match(text):
            if skipped is not None:
                skipped["lines that a meeting tool added"] += 1
        else:
            if len(text) < 20 and NUMBERED_SPEAKER.fullmatch(text):
                text += ":"
            yield Cue(text, None, None, None, None, after_blank, number, position=after_blank)
            after_blank = False
        number += is_whole
    if rest:
        yield Cue(rest, line=number)


def _join_headings(lines: Iterable[Cue | None]) -> Iterator[Cue | None]:
    """Make one line of a name and the time below it."""
    above: Cue | None = None
    for cue in lines:
        if above and cue and _TIME.fullmatch(cue.text):
            above.text, above.opens_turn, cue = f"{above.text}  {cue.text}", False, None
            yield above
        else:
            yield from [above] if above else []
            yield from [] if cue else [None]
        above = cue
    if above:
        yield above


def _whisper_cpp_text(cue: Cue) -> str:
    return match[3] if (match := _WHISPER_CPP.match(cue.text)) else ""


def _join_whisper_cpp(word: Cue, piece: Cue) -> Cue:
    end = _WHISPER_CPP.sub(r"\2", piece.text)
    word.text = _WHISPER_CPP.sub(rf"\1 --> {end}  \3", word.text) + _whisper_cpp_text(piece)
    return word
