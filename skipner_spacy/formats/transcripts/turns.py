"""Forming turns: the stretches of one speaker's speech that are decoded together."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache

from skipner_spacy.core.words import word_key
from skipner_spacy.formats.transcripts.cues import Cue

# The longest pause in seconds that a turn survives when another channel fills it with speech, and
# when it fills it with nothing but signs of listening.
MAX_PAUSE = 0.5
MAX_BACKCHANNEL_PAUSE = 1.5
# The longest silence in a turn, and the longest step between starts where ends are not known.
MAX_SILENCE = 10
MAX_STEP = 30
# A turn on one channel is cut when this many cues of the others wait for it to end.
_MAX_WAITING = 10_000
_MAX_SPELLINGS = 10_000

_BACKCHANNEL = re.compile(
    r"\W*(?:(?:m+h*m*|h+m+|uh+|um+|huh|hum|ah|oh|yeah|yes|yep|ok|okay|right|sure)\b\W*){1,3}",
    re.IGNORECASE,
)
SOUND = (
    r"music|laugh(?:s|ter|ing)?|chuckles?|applause|noise|silence|sil|pause|cough(?:s|ing)?|sighs?"
    r"|breath|inaudible|indistinct|unintelligible|crosstalk|blank_audio|spoken_noise|unk|eps"
)
# Sounds are taken out of the text, so that `new [noise] york` is still a name.
SOUND_NOTE = re.compile(
    rf"\[(?:[\w-]* ){{0,2}}(?:[a-z]+-)?(?:{SOUND})\b[\w :]{{0,20}}\]"
    rf"|[(<] ?(?:{SOUND}|/?s(?=>)) ?[)>]|%hesitation|[♪♫\0]",
    re.IGNORECASE,
)
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # In what a recogniser printed to a terminal.
_MAY_HOLD_NOTE = re.compile(r"[\[(<%♪♫\0]").search


def clean_text(text: str) -> str:
    """Return a text without sounds, and with single spaces between words as its only whitespace."""
    has_no_note = text.isascii() and not ("[" in text or "(" in text or "<" in text or "%" in text)
    if has_no_note and text.isprintable() and "  " not in text:
        return text.strip()
    text = COLOUR_CODE.sub("", text) if "\x1b" in text else text
    return " ".join((SOUND_NOTE.sub(" ", text) if _MAY_HOLD_NOTE(text) else text).split())


class Turns:
    """Marks the turns of one conversation, whose cues may be given in several runs."""

    def __init__(self) -> None:
        self.has_channels = False
        self._last: Cue | None = None
        self._opens_turn = True
        # `Ann` and `ANN` are one speaker, who keeps the first spelling.
        self._by_key: dict[str, str] = {}
        self._spellings: dict[str, str] = {}

    def mark(self, cues: Iterable[Cue], has_channels: bool = False) -> Iterator[Cue]:
        """Yield the spoken cues in reading order, with `opens_turn` set on the first of each turn.

        Their text is as `clean_text` gives it, and never empty. With `has_channels`, they must come
        in the order of their starts, and a channel stands for a speaker who is not known.
        """
        self.has_channels = has_channels
        spoken = self._clean(cues)
        last = self._last
        for cue in _untangle(spoken) if has_channels else spoken:
            if last is None or cue.speaker != last.speaker or cue.channel != last.channel:
                cue.opens_turn = True
            elif cue.start is not None and last.start is not None:
                if last.end is None or cue.start < last.start:
                    cue.opens_turn |= abs(cue.start - last.start) > MAX_STEP
                elif cue.start - last.end > MAX_SILENCE:
                    cue.opens_turn = True
            yield (last := cue)
        self._last = last

    def _clean(self, cues: Iterable[Cue]) -> Iterator[Cue]:
        opens_turn, spellings = self._opens_turn, self._spellings
        for cue in cues:
            if not cue.text.isalpha():
                if not (text := clean_text(cue.text)):
                    opens_turn = opens_turn or cue.opens_turn
                    continue
                cue.text = text
            if opens_turn:
                cue.opens_turn, opens_turn = True, False
            if name := cue.speaker:
                cue.speaker = spellings.get(name) or self._spell(name)
            elif self.has_channels:
                cue.speaker = cue.channel
            yield cue
        self._opens_turn = opens_turn

    def _spell(self, name: str) -> str:
        if len(self._spellings) >= _MAX_SPELLINGS:
            return name
        return self._spellings.setdefault(name, self._by_key.setdefault(word_key(name), name))


def _untangle(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Form turns within each channel, and give them whole in the order in which they begin."""
    # The turns that are not over, or wait for one that is not: their channel and their held cues.
    turns: deque[tuple[str | None, list[Cue]]] = deque()
    # Each channel's latest turn, cue and number of that cue.
    latest: dict[str | None, tuple[list[Cue], Cue, int]] = {}
    latest_speech = -1  # The number of the latest cue that was no sign of listening.
    n_waiting = 0
    for i, cue in enumerate(cues):
        turn, before, number = latest.get(cue.channel, (None, cue, i))
        if turn is None or (number < i - 1 and _is_over(before, cue, latest_speech > number)):
            cue.opens_turn |= i > 0
            turns.append((cue.channel, turn := []))
        latest[cue.channel] = turn, cue, i
        if len(cue.text) > 60 or not _is_word_of_listening(cue.text):
            latest_speech = i
        if turn is turns[0][1]:
            yield cue
            continue
        turn.append(cue)
        n_waiting += 1
        while True:
            channel, first = turns[0]
            if first:
                yield from first
                n_waiting -= len(first)
                first.clear()
            if first is turn:
                break
            newest, before, number = latest[channel]
            if newest is first:
                if n_waiting < _MAX_WAITING and not _is_over(before, cue, latest_speech > number):
                    break
                del latest[channel]
            turns.popleft()
    for _, turn in turns:
        yield from turn


@lru_cache(maxsize=4096)
def _is_word_of_listening(text: str) -> bool:
    return bool(_BACKCHANNEL.fullmatch(text))


def _is_over(before: Cue, now: Cue, has_other_spoken: bool) -> bool:
    if now.start is None or before.start is None:
        return True
    pause = now.start - (before.end or before.start)
    return pause > (MAX_PAUSE if has_other_spoken else MAX_BACKCHANNEL_PAUSE)
