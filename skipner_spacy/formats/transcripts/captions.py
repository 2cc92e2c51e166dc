"""What was said in captions, by whom and when."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise

from skipner_spacy.formats.transcripts.caption_blocks import Caption, parse_captions
from skipner_spacy.formats.transcripts.cues import Cue, to_name
from skipner_spacy.formats.transcripts.labels import looks_like_name
from skipner_spacy.formats.transcripts.prefixes import read_prefixes
from skipner_spacy.formats.transcripts.source import Source
from skipner_spacy.formats.transcripts.times import CLOCK, to_seconds, write_clock
from skipner_spacy.formats.transcripts.word_pieces import join_word_pieces

# A speaker's name on the first line of each caption: from Google Meet, and from Teams.
NAME_LINES = {"parentheses": re.compile(r"\(([^<>]{0,150})\)"), "line": re.compile(r"([^<>]+)")}

_STYLING = re.compile(
    r"</?(?:[cibus]|ruby|lang|font|span|em|strong)(?:[.\s][^<>]*)?>|</v>|<rt>[^<]*(?:</rt>)?"
    r"|\{\\[^{}]*\}",
    re.IGNORECASE,
)
_VOICE_OR_TIME = re.compile(rf"<v(?:\.[^\s<>]*)?(?:\s([^<>]*))?>|<({CLOCK})>")
_WEBEX_IDENTIFIER = re.compile(r'\d+ "([^<>]*)" \(\d+\)')

Captions = Iterable[Caption | None]


def read_captions(source: Source) -> Iterator[Cue | None]:
    """Yield a cue for each new line of a caption, or for each word where words have times."""
    captions = join_word_pieces(parse_captions(source), source, _first_line, _join_piece)
    sample, captions = source.sample(captions)
    if any(_shows_again(a, b) for a, b in pairwise(sample[:100])):
        captions = _join_highlights(captions, source)
    naming = _find_naming(sample[:50], source)
    return read_prefixes(_to_cues(captions, naming, source), source)


def _first_line(caption: Caption) -> str:
    return " " * caption.is_indented + caption.lines[0]


def _join_piece(word: Caption, piece: Caption) -> Caption:
    word.lines[-1:] = word.lines[-1] + piece.lines[0], *piece.lines[1:]
    word.end = piece.end
    return word


def _shows_again(before: Caption, caption: Caption) -> bool:
    """Whether only the underline has moved, as with Whisper's `--highlight_words`."""
    if "<u>" not in caption.lines[0] and "<u>" not in caption.lines[-1]:
        return False
    return caption.lines != before.lines and _plain_text(caption) == _plain_text(before)


def _plain_text(caption: Caption) -> str:
    return "\n".join(caption.lines).replace("<u>", "").replace("</u>", "")


def _join_highlights(captions: Captions, source: Source) -> Iterator[Caption | None]:
    """Make one caption, with a time before each word, of those that underline its words in turn."""
    for text, run in groupby(captions, lambda caption: _plain_text(caption) if caption else None):
        if text is None:
            yield from run
            continue
        shown: list[Caption] = []
        starts: dict[int, float] = {}
        for caption in filter(None, run):
            offset = "\n".join(caption.lines).find("<u>")
            if starts and 0 <= offset <= next(reversed(starts)):  # The line was said again.
                yield _time_words(shown, text, starts)
                shown, starts = [], {}
            source.skipped["repeated lines"] += len(caption.lines) * bool(shown)
            shown[1:] = [caption]
            if offset >= 0:
                starts[offset] = caption.start
        yield _time_words(shown, text, starts)


def _time_words(shown: list[Caption], text: str, starts: dict[int, float]) -> Caption:
    for offset, start in reversed(list(starts.items())[1:]):
        text = f"{text[:offset]}<{write_clock(start)}>{text[offset:]}"
    caption = shown[0]
    caption.lines, caption.end, caption.is_highlighted = text.split("\n"), shown[-1].end, True
    return caption


def _find_naming(sample: list[Caption], source: Source) -> str | None:
    """Return the way in which nearly every caption has a name as its first line, if any."""
    pairs = [caption.lines for caption in sample if len(caption.lines) > 1]
    n_needed = max(0.8 * len(sample), 1 if source.is_pipe else 2)
    in_parentheses = [
        match[1] for name, *_ in pairs if (match := NAME_LINES["parentheses"].fullmatch(name))
    ]
    if sum(not name.islower() or " " in name for name in in_parentheses) >= n_needed:
        return "parentheses"
    pairs = [lines for lines in pairs if len(lines) == 2 and looks_like_name(lines[0])]
    if (
        len(pairs) < n_needed
        or len({name for name, _ in pairs}) > max(len(sample) // 2, 3)
        or all(text.istitle() or text.isupper() for _, text in pairs)
    ):
        return None
    return "line"


def _to_cues(captions: Captions, naming: str | None, source: Source) -> Iterator[Cue | None]:
    shown: tuple[Caption | None, list[str], str | None] = None, [], None
    n_captions = n_rolled = 0
    for window in source.windows(captions):
        parsed = []
        for caption in window:
            # Markup is slow to read, and most captions have none but for a voice around the whole.
            speaker, text = None, "\n".join(caption.lines)
            if text[:3] == "<v " and ">" in caption.lines[0]:
                tag, _, text = text.partition(">")
                speaker, text = _read_voice(tag[3:]), text.removesuffix("</v>").strip()
            elif naming or '"' in (caption.identifier or ""):
                speaker, text = _take_speaker(caption, text, naming)
            lines = words = text.split("\n")
            if has_markup := "<" in text or "&" in text or "{" in text:
                lines = [_STYLING.sub("", line) for line in lines]
                words = [_VOICE_OR_TIME.sub("", line).strip() for line in lines]
            n_repeated = 0
            if words[0] in shown[1] and shown[0] and speaker in (None, shown[2]):
                n_repeated = _count_repeated(shown[0], shown[1], caption, words)
                n_rolled += bool(n_repeated) * (1 + _is_flash(shown[0], caption))
            shown = caption, words, speaker
            parsed.append((caption, speaker, lines, has_markup, n_repeated))
        # In captions that roll, lines come again all the time. In others they were said again.
        n_captions += len(window)
        rolls = n_rolled >= max(2, n_captions / 10)
        for caption, speaker, lines, has_markup, n_repeated in parsed:
            number = caption.line
            if n_repeated and rolls:
                source.skipped["repeated lines"] += n_repeated
                lines, number = lines[n_repeated:], number + n_repeated
            if has_markup:
                yield from _split_markup(lines, number, caption, speaker)
                continue
            for line in lines:
                number += 1
                yield Cue(
                    line, caption.start, caption.end, speaker, None, False, number, caption, None,
                    caption.language,
                )  # fmt: skip
        if not window:
            yield None


def _take_speaker(caption: Caption, text: str, naming: str | None) -> tuple[str | None, str]:
    """Return the speaker in a caption's first line or identifier, and its text without the name."""
    if naming and "\n" in text and (match := NAME_LINES[naming].fullmatch(caption.lines[0])):
        caption.naming = naming
        return _read_voice(match[1]), text.partition("\n")[2]
    identifier = caption.identifier
    if identifier and (match := _WEBEX_IDENTIFIER.fullmatch(identifier)):
        caption.naming = "identifier"
        return _read_voice(match[1]), text
    return None, text


@lru_cache(maxsize=1024)
def _read_voice(annotation: str) -> str | None:
    """Return a speaker's name. Rev writes `-` where it has none."""
    name = to_name(html.unescape(annotation))
    return None if name in ("-", "–") else name


def _is_flash(before: Caption, caption: Caption) -> bool:
    return min(caption.end - caption.start, before.end - before.start) < 0.05


def _count_repeated(before: Caption, shown: list[str], caption: Caption, lines: list[str]) -> int:
    """Count the lines at the top of a caption that may only have rolled up from the one before."""
    if caption.start - before.end > 1 or (lines == shown and not _is_flash(before, caption)):
        return 0  # It was said again.
    sizes = range(min(len(shown), len(lines), 4), 0, -1)
    return next((size for size in sizes if shown[-size:] == lines[:size]), 0)


def _split_markup(
    lines: list[str], number_above: int, caption: Caption, speaker: str | None
) -> list[Cue]:
    """Cut a caption's lines at voice tags and word times."""
    cues: list[Cue] = []
    start: float | None = caption.start
    for number, line in enumerate(lines, number_above + 1):
        parts = [None, None, *_VOICE_OR_TIME.split(line)]
        in_word = False
        for voice, time, part in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            text = html.unescape(part or "")
            if voice is not None:
                speaker, in_word = _read_voice(voice), False
            if in_word and not text[:1].isspace():  # A time for a syllable.
                cues[-1].text += text.rstrip()
            else:
                if time:
                    start = to_seconds(time)
                    if cues:
                        cues[-1].end = start
                if text.strip():
                    cue = Cue(text.strip(), start, caption.end, speaker, None, False, number)
                    cue.record, cue.language = caption, caption.language
                    cues.append(cue)
            in_word = not text[-1].isspace() if text else in_word
    return cues
