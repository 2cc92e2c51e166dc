"""Forming turns: the stretches of one speaker's speech that are decoded together."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from skipner_spacy.core.words import word_key
from skipner_spacy.formats.transcripts.cues import Cue

# The longest pause in seconds that a turn survives when another channel fills it with speech, and
# when it fills it with nothing but signs of listening.
MAX_PAUSE = 0.5
MAX_BACKCHANNEL_PAUSE = 1.5

_BACKCHANNEL = re.compile(
    r"\W*(?:(?:m+h*m*|h+m+|uh+|um+|huh|hum|ah|oh|yeah|yes|yep|ok|okay|right|sure)\b\W*){1,3}",
    re.IGNORECASE,
)
_SOUND = (
    r"music|laugh(?:s|ter|ing)?|chuckles?|applause|noise|silence|sil|pause|cough(?:s|ing)?|sighs?"
    r"|breath|inaudible|indistinct|unintelligible|crosstalk|blank_audio|spoken_noise|unk|eps"
)
# Sounds are taken out of the text, so that `new [noise] york` is still a name.
_SOUND_NOTE = re.compile(
    rf"\[(?:[\w-]* ){{0,2}}(?:[a-z]+-)?(?:{_SOUND})\b[\w :]{{0,20}}\]"
    rf"|[(<] ?(?:{_SOUND}|/?s(?=>)) ?[)>]|%hesitation|[♪♫\0]",
    re.IGNORECASE,
)
_MAY_HOLD_NOTE = re.compile(r"[\[(<%♪♫\0]")


def mark_turns(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Yield the spoken cues in reading order, with `opens_turn` set on the first of each turn.

    Their text is never empty, and its only whitespace is single spaces between words.
    """
    spoken = _clean(cues)
    if (first := next(spoken, None)) is None:
        return
    first.opens_turn = True
    spoken = chain([first], spoken)
    speaker = None
    for cue in spoken if first.channel is None else _untangle(list(spoken)):
        if cue.speaker != speaker:
            cue.opens_turn, speaker = True, cue.speaker
        yield cue


def _clean(cues: Iterable[Cue]) -> Iterator[Cue]:
    opens_turn = False
    spellings: dict[str, str] = {}
    # `Ann` and `ANN` are one speaker, who keeps the first spelling.
    respell = lru_cache(1024)(lambda name: name and spellings.setdefault(word_key(name), name))
    for cue in cues:
        text = _SOUND_NOTE.sub(" ", cue.text) if _MAY_HOLD_NOTE.search(cue.text) else cue.text
        opens_turn = opens_turn or cue.opens_turn
        if text := " ".join(text.split()):
            cue.text, cue.opens_turn, opens_turn = text, opens_turn, False
            cue.speaker = respell(cue.speaker)
            yield cue


def _untangle(cues: list[Cue]) -> Iterable[Cue]:
    """Form turns within each channel, then order them by the time at which they begin."""
    if len({cue.channel for cue in cues}) == 1:
        return cues
    for cue in cues:
        cue.speaker = cue.speaker or cue.channel
    if any(cue.start is None for cue in cues):
        return cues
    turns: list[list[Cue]] = []
    open_turns: dict[str | None, list[Cue]] = {}
    # The numbers of each channel's latest cue, and of the latest that was no sign of listening.
    latest: dict[str | None, int] = {}
    latest_speech = -1
    for i, cue in enumerate(sorted(cues, key=lambda cue: cue.start or 0)):
        turn, before = open_turns.get(cue.channel), latest.get(cue.channel, -1)
        max_pause = MAX_PAUSE if latest_speech > before else MAX_BACKCHANNEL_PAUSE
        if turn is None or (before < i - 1 and _pause(turn[-1], cue) > max_pause):
            cue.opens_turn = True
            turn = open_turns[cue.channel] = []
            turns.append(turn)
        turn.append(cue)
        latest[cue.channel] = i
        if not _BACKCHANNEL.fullmatch(cue.text):
            latest_speech = i
    return chain.from_iterable(turns)


def _pause(before: Cue, after: Cue) -> float:
    return (after.start or 0) - (before.end or before.start or 0)
