"""Cutting conversations into pieces that are small enough to tag, and soon enough to be live."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from skipner_spacy.formats.transcripts.cues import Conversation, Cue

# About ten hours of talk, so that an ordinary conversation is one piece.
PIECE_CHARS = 500_000
# On a pipe, turns that come within this many seconds are tagged together, which is much faster.
MAX_WAIT_SECONDS = 0.25
# A turn that fills a piece is cut somewhere in this many of its last characters.
_WINDOW_CHARS = 2_000

# For a stretch of a turn, the characters that no cut may fall between.
FindSpans = Callable[[str], list[tuple[int, int]]]


class Piece(NamedTuple):
    """Some cues of a conversation. Only its last piece may have none."""

    name: str | None
    language: str | None
    cues: list[Cue]
    is_last: bool


@dataclass
class _Backlog:
    """The cues of a conversation that are in no piece yet."""

    name: str | None
    language: str | None
    cues: list[Cue] = field(default_factory=list)
    n_chars: int = 0
    since: float = field(default_factory=time.monotonic)

    def take(self, n_cues: int, *, is_last: bool = False) -> Piece:
        taken, self.cues = self.cues[:n_cues], self.cues[n_cues:]
        self.n_chars = sum(len(cue.text) for cue in self.cues)
        return Piece(self.name, self.language, taken, is_last)


class Cutter:
    """Cuts the conversations of one source into pieces, between turns where that can be done.

    On a pipe, conversations may take turns. `is_live` has a piece end with each turn that is slow
    to come, or that a cue with no text ends.
    """

    def __init__(
        self, find_spans: FindSpans, *, is_pipe: bool = False, is_live: bool = False
    ) -> None:
        self._find_spans = find_spans
        self._is_pipe = is_pipe
        self._is_live = is_live
        self._backlogs: dict[str | None, _Backlog] = {}

    def cut_all(self, conversations: Iterable[Conversation]) -> Iterator[Piece]:
        """Yield the pieces of each conversation in order."""
        for conversation in conversations:
            yield from self.cut(conversation)
        for held in self._backlogs.values():
            yield held.take(len(held.cues), is_last=True)

    def cut(self, conversation: Conversation) -> Iterator[Piece]:
        """Yield the pieces that are complete. On a pipe, the other cues wait for more."""
        name, cues, language = conversation
        held = self._backlogs.setdefault(name, _Backlog(name, language))
        is_live = self._is_live
        for cue in cues:
            if not cue.text:
                if is_live and held.cues:  # If no turn is to open, the input has ended.
                    yield held.take(len(held.cues), is_last=not cue.opens_turn)
                continue
            if is_live and cue.opens_turn:
                if held.cues and time.monotonic() - held.since > MAX_WAIT_SECONDS:
                    yield held.take(len(held.cues))
                if not held.cues:
                    held.since = time.monotonic()
            held.cues.append(cue)
            held.n_chars += len(cue.text)
            if held.n_chars > PIECE_CHARS:
                yield held.take(_find_cut(held.cues, self._find_spans))
        if not self._is_pipe:
            yield self._backlogs.pop(name).take(len(held.cues), is_last=True)


def _find_cut(cues: list[Cue], find_spans: FindSpans) -> int:
    """Return how many cues make a piece. To cut a long turn, one of them may be split in two."""
    n_chars = 0
    for first in range(len(cues) - 1, 0, -1):
        n_chars += len(cues[first].text)
        if n_chars > PIECE_CHARS // 2:
            break
        if cues[first].opens_turn:
            return first
    first, turn = len(cues) - 1, cues[-1].text
    while first and len(turn) < _WINDOW_CHARS and not cues[first].opens_turn:
        first -= 1
        turn = f"{cues[first].text} {turn}"
    window = turn[-_WINDOW_CHARS:]
    if (space := _find_space(window, find_spans(window))) is None:
        return len(cues)
    position = len(turn) - len(window) + space
    while position > len(cues[first].text):
        position -= len(cues[first].text) + 1
        first += 1
    cue = cues[first]
    if rest := cue.text[position + 1 :]:
        cues[first] = replace(cue, text=cue.text[:position])
        cues.insert(first + 1, replace(cue, text=rest, opens_turn=False))
    return first + 1


def _find_space(text: str, spans: list[tuple[int, int]]) -> int | None:
    """Return the space near the middle of a text that is farthest from any span."""

    def distance(position: int) -> int:
        gaps = (max(start - position - 1, position - end) for start, end in spans)
        return min(gaps, default=0)

    spaces = (i for i in range(len(text) // 4, 3 * len(text) // 4) if text[i] == " ")
    return max(spaces, key=distance, default=None)
