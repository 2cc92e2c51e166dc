"""Telling a speaker's label from words that happen to stand before a colon.

`Ann: call them` and `Wells Fargo: they said no` look alike, so the file as a whole decides. When in
doubt, words stay speech.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter

from skipner_spacy.formats.transcripts.cues import Cue
from skipner_spacy.formats.transcripts.times import CLOCK, DATE, HALF_DAY

# The style is settled once this many lines have been seen. Only a pipe gives fewer at a time.
N_SAMPLE_LINES = 200
_MAX_NAMES = 10_000
_get_speaker = attrgetter("speaker")

_STAMP = rf"(?:{CLOCK}(?:\s?{HALF_DAY})?|\d{{1,6}}\.\d{{1,3}}s)"
TIMES = rf"(?:(?P<date>{DATE}),?[ T])?(?P<start>{_STAMP})(?: ?(?:-*>|-|–) ?(?P<end>{_STAMP}))?"
_WORD = r"[^\s:,*\[\]]{1,40}"
_NAME = (
    rf"(?P<name>\[[^\[\]]{{1,60}}\]"
    rf"|(?=[\w=<@+]){_WORD}(?:,? {_WORD}){{0,4}}?(?: \([^():]{{1,40}}\))?)"
)
# `Ann Lee: text`, `**Ann Lee:** text` and `Ann Lee (0:03): text`.
_LABEL = re.compile(
    rf"(?:\*\*)?{_NAME}(?: ?[\[(]{TIMES}[\])])?(?:\*\*)? ?:(?:\*\*)?(?:\s+|$|(?=[^\W\d]))"
)
# What people call themselves in a meeting, as in `Ann Lee (she/her) Acme / Sales: text`.
_LONG_LABEL = re.compile(r"(?P<name>[^\W\d_][^:!?]{1,150}?) ?:(?:\s+|$)")
# Zoom's chat.
_CHAT = re.compile(r"From +(?P<name>[^:]{1,150}?)(?P<recipient> +[Tt]o +[^:]{1,150}?)? *:(?:\s+|$)")
# `Ann Lee  0:03` and `[Ann Lee] 14:02:11` on a line of their own.
_HEADING = re.compile(rf"{_NAME}(?:\s+[|–-])?\s+[\[(]?{TIMES}[\])]?:?$")
# Those in which brackets or a wide gap tell them from `Yes at 10:30`.
_CLEAR_HEADING = re.compile(rf"(?=.*(?:  |\t|\] |[\[(])\d){_HEADING.pattern}")
# whisper.cpp's `--diarize`.
_IN_PARENTHESES = re.compile(r"\((?P<name>speaker [\d?]+)\)\s*")

NUMBERED_SPEAKER = re.compile(r"(?:speaker|spk)(?:[ _]?\d+|[ _][a-z])", re.IGNORECASE)
_ROLE = re.compile(
    r"agent|caller|customer|operator|interviewer|interviewee|host|moderator|assistant",
    re.IGNORECASE,
)
# What redaction leaves. Unlike other text in square brackets, it is a label only as a name is.
_PLACEHOLDER = re.compile(r"\[(?!SPEAKER_|SPK_)[A-Z_]+_\d+\]")
# A chat names those who are not among one's contacts by their numbers.
_PHONE = re.compile(r"\+\d[\d ()-]{7,20}|\[PHONE_\d+\]")
_NOT_A_NAME = re.compile(
    r"notes?|nb|ps|todo|re|date|time|title|subject|topic|agenda|duration|attendees|participants"
    r"|summary|transcript|reminder|warning|update|example|source|action items?"
    rf"|\d{{3,}}|(?!(?:{_PHONE.pattern})$)[\d\W]*\W[\d\W]*",
    re.IGNORECASE,
)
_NAME_PARTICLES = {"al", "bin", "da", "de", "del", "der", "di", "la", "le", "van", "von"}
_TITLE_PARTICLES = _NAME_PARTICLES | {"and", "at", "for", "from", "of"}


class SpeakerLabels:
    """Learns how one file labels its speakers, from the lines that it has been given so far.

    With `is_of_records`, lines come from rows that need not be one conversation, so that a label
    on each proves nothing.
    """

    def __init__(self, *, is_of_records: bool = False, is_live: bool = False) -> None:
        self._is_of_records, self._is_live = is_of_records, is_live
        self._sample: list[Cue] | None = []
        self._pattern = _LABEL
        self._counts: Counter[str] = Counter()
        self._has_speakers = self._labels_every_line = self._labels_blocks = False
        self._usual_kinds: set[tuple[bool, int]] = set()

    def find(self, lines: list[Cue]) -> list[re.Match[str] | None]:
        """Return, for each of the file's next lines, the match of its label if it has one."""
        if all(map(_get_speaker, lines)):
            return [None] * len(lines)
        if self._sample is None:
            matches = self._match(lines)
            if len(self._counts) > _MAX_NAMES:
                self._counts = Counter(dict(self._counts.most_common(_MAX_NAMES // 10)))
            self._counts.update([match["name"] for match in matches if match])
        else:
            matches = self._learn_more(self._sample, lines)
        speakers: set[str] = set()
        for i, match in enumerate(matches):
            if match and match["name"] not in speakers:
                is_one_line = i + 1 == len(lines) or bool(matches[i + 1])
                if self._is_speaker(match, is_one_line, _begins_block(lines, i)):
                    speakers.add(match["name"])
                else:
                    matches[i] = None
        return matches

    def _learn_more(self, earlier: list[Cue], lines: list[Cue]) -> list[re.Match[str] | None]:
        sample = earlier + [cue for cue in lines if cue.text and not cue.speaker]
        self._pattern = _choose_pattern([cue.text for cue in sample if ":" in cue.text])
        matches = self._match(sample)
        self._learn(sample, matches)
        new_copies = map(_copy, sample[len(earlier) :])
        self._sample = [*earlier, *new_copies] if len(sample) < N_SAMPLE_LINES else None
        new = iter(matches[len(earlier) :])
        return [next(new) if cue.text and not cue.speaker else None for cue in lines]

    def _match(self, lines: list[Cue]) -> list[re.Match[str] | None]:
        match = self._pattern.match
        return [
            None
            if cue.speaker or not cue.text
            else _IN_PARENTHESES.match(cue.text)
            if cue.text[0] == "("
            else match(cue.text) or self._match_long(cue.text)
            if ":" in cue.text
            else None
            for cue in lines
        ]

    def _match_long(self, text: str) -> re.Match[str] | None:
        match = _LONG_LABEL.match(text) if self._pattern is _LABEL else None
        return match if match and _looks_like_title(match["name"]) else None

    def _learn(self, lines: list[Cue], matches: Sequence[re.Match[str] | None]) -> None:
        names = {i: match["name"] for i, match in enumerate(matches) if match}
        others = set(filter(_NOT_A_NAME.fullmatch, set(names.values())))
        names = {i: name for i, name in names.items() if name not in others}
        self._counts = counts = Counter(names.values())
        if not names:
            self._has_speakers = False
            return
        repeated = [name for name, count in counts.items() if count > 1]
        self._usual_kinds = set(map(_kind, repeated)) or {
            kind for kind, n in Counter(map(_kind, counts)).items() if 2 * n >= len(counts)
        }
        if len(counts) == 2 and len(repeated) == 1:  # The one who speaks often speaks to someone.
            self._usual_kinds |= {_kind(name) for name in counts if looks_like_name(name)}
        is_heading = self._pattern in (_HEADING, _CLEAR_HEADING)
        share = len(names) * (1 + is_heading) / len(lines)
        self._labels_every_line = len(names) * (1 + is_heading) >= 0.9 * (len(lines) - min(names))
        blocks = [i for i in range(len(lines)) if _begins_block(lines, i)]
        n_opening = sum(i in names for i in blocks)
        self._labels_blocks = 1 < n_opening >= max(0.8 * len(blocks), 0.7 * len(names))
        if self._pattern in (_CHAT, _CLEAR_HEADING) and 0 in names:
            self._has_speakers = True
        elif repeated:
            self._has_speakers = (
                share > 0.1
                or (len(counts) > 1 and (0 in names or all(map(str.isupper, counts))))
                or sum(counts[name] > 2 for name in repeated) > 1
            )
        elif self._is_of_records:
            self._has_speakers = len({lines[i].line for i in names}) < len(names)
        elif len(names) > 1:
            n_names = sum(map(looks_like_name, counts))
            self._has_speakers = (
                self._labels_blocks
                or share >= (0.4 if n_names > 1 else 0.5)
                or (0 in names and (n_names > 2 or all(map(str.isupper, counts))))
            )
        else:
            is_name, n_words = _kind(names.get(0, "no first label"))
            is_short_file = len(lines) <= (2 if n_words == 1 else 1)
            is_name = is_name or (self._is_live and n_words == 1)
            self._has_speakers = is_name and (is_short_file or lines[0].prefix is not None)

    def _is_speaker(self, match: re.Match[str], is_one_line: bool, begins_block: bool) -> bool:
        name = match["name"]
        if match.re in (_CHAT, _IN_PARENTHESES) or _is_surely_speaker(name):
            return True
        if not self._has_speakers or _NOT_A_NAME.fullmatch(name):
            return False
        if name.startswith("[PER_") or _PHONE.fullmatch(name):
            return True
        is_name, n_words = kind = _kind(name)
        is_repeated = self._counts[name] > 1
        if kind in self._usual_kinds and (is_name or is_repeated or n_words < 3):
            return True
        if match.re is _CLEAR_HEADING or (is_name and (is_repeated or match.re is _HEADING)):
            return True
        # A label unlike the others counts only in a place where the file always has one.
        if self._labels_blocks:
            is_expected = begins_block
        else:
            is_expected = self._labels_every_line and (is_one_line or is_repeated)
        return is_expected and (is_name or n_words < 3) and match.re is not _HEADING


def looks_like_name(text: str) -> bool:
    """Whether `text` is short and capitalised as a name is."""
    words = text.partition(" (")[0].split()
    is_capitalised = all(not word[0].islower() or word in _NAME_PARTICLES for word in words)
    is_name = text[:1].isalnum() and is_capitalised and re.fullmatch(_NAME, text)
    return bool(is_name or _PLACEHOLDER.fullmatch(text))


def _looks_like_title(text: str) -> bool:
    words = re.sub(r"\(.*?\)", "", text).split()
    is_prose = any(w.isalpha() and w.islower() and w not in _TITLE_PARTICLES for w in words)
    return not is_prose and not text[0].islower() and words[-1] not in _TITLE_PARTICLES


def _is_surely_speaker(name: str) -> bool:
    if name[0] == "[":
        return not _PLACEHOLDER.fullmatch(name)
    return bool(NUMBERED_SPEAKER.fullmatch(name) or _ROLE.fullmatch(name))


@lru_cache(maxsize=1024)
def _kind(name: str) -> tuple[bool, int]:
    """Return whether a label is capitalised, and how many words it has before any parenthesis."""
    n_words = name.count(" ") + 1 if name[-1] != ")" else name.partition(" (")[0].count(" ") + 1
    return looks_like_name(name) or (name[0].isalpha() and _looks_like_title(name)), n_words


def _begins_block(lines: list[Cue], i: int) -> bool:
    """Whether a line follows a time or a mark, or is the first of a paragraph, caption or cell."""
    cue = lines[i]
    return not i or cue.opens_turn or bool(cue.prefix) or cue.record is not lines[i - 1].record


def _copy(cue: Cue) -> Cue:
    copy = Cue(cue.text[:400], None, None, None, None, cue.opens_turn, cue.line, cue.record)
    copy.prefix = cue.prefix
    return copy


def _choose_pattern(texts: list[str]) -> re.Pattern[str]:
    texts = texts[:N_SAMPLE_LINES]

    def count(pattern: re.Pattern[str], texts: list[str]) -> int:
        names = Counter([match["name"] for match in map(pattern.match, texts) if match])
        return sum(n for name, n in names.items() if not _NOT_A_NAME.fullmatch(name))

    n_chat = count(_CHAT, texts)
    if 2 * n_chat > len(texts) and (n_chat > 1 or re.search(" : | [Tt]o +Everyone ?:", texts[0])):
        return _CHAT
    ending_in_time = [text for text in texts if text.rstrip("):]. AaPpMms")[-1:].isdecimal()]
    n_headings, n_clear = count(_HEADING, ending_in_time), count(_CLEAR_HEADING, ending_in_time)
    pattern, n = (_CLEAR_HEADING, n_clear) if 2 * n_clear >= n_headings else (_HEADING, n_headings)
    return pattern if n and n > count(_LABEL, texts) else _LABEL
