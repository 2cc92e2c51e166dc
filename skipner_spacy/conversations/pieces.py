"""Cutting conversations into pieces that are small enough to tag, and soon enough to be live."""

import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from skipner_spacy.formats.transcripts.cues import Conversation, Cue

# About ten hours of talk, so that an ordinary conversation is one piece.
PIECE_CHARS = 500_000
# A longer one is cut into pieces so many times smaller, which need less memory and are no slower.
_SHRINKING = 5
# On a pipe, turns that come within this many seconds are tagged together, which is much faster.
MAX_WAIT_SECONDS = 0.25
# On a pipe, so many pieces' worth of other conversations may wait for more.
_MAX_WAITING_PIECES = 20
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
    is_long: bool = False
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
        # The least recently heard first, and the characters of those that are not being read.
        self._backlogs: OrderedDict[str | None, _Backlog] = OrderedDict()
        self._n_waiting_chars = 0

    def cut_all(self, conversations: Iterable[Conversation]) -> Iterator[Piece]:
        """Yield the pieces of each conversation in order."""
        for conversation in conversations:
            yield from self.cut(conversation)
        for held in self._backlogs.values():
            yield held.take(len(held.cues), is_last=True)

    def cut(self, conversation: Conversation) -> Iterator[Piece]:
        """Yield the pieces that are complete. On a pipe, the other cues wait for more."""
        name, cues, language = conversation
        held = self._backlogs.pop(name, None) or _Backlog(name, language)
        self._n_waiting_chars -= held.n_chars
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
            if held.n_chars > (PIECE_CHARS // _SHRINKING if held.is_long else PIECE_CHARS):
                yield from self._cut_long(held)
        if not self._is_pipe:
            yield held.take(len(held.cues), is_last=True)
            return
        # A pipe that never pauses would have all its conversations wait.
        while self._n_waiting_chars > _MAX_WAITING_PIECES * PIECE_CHARS:
            _, oldest = self._backlogs.popitem(last=False)
            self._n_waiting_chars -= oldest.n_chars
            if oldest.cues:
                yield oldest.take(len(oldest.cues))
        self._backlogs[name] = held
        self._n_waiting_chars += held.n_chars

    def _cut_long(self, held: _Backlog) -> Iterator[Piece]:
        max_chars = PIECE_CHARS // _SHRINKING
        cues, held.cues, held.n_chars, held.is_long = held.cues, [], 0, True
        for cue in cues:
            held.cues.append(cue)
            held.n_chars += len(cue.text)
            if held.n_chars > max_chars:
                yield held.take(_find_cut(held.cues, max_chars // 2, self._find_spans))


def _find_cut(cues: list[Cue], max_rest_chars: int, find_spans: FindSpans) -> int:
    """Return how many cues make a piece. To cut a long turn, one of them may be split in two."""
    n_chars = 0
    for first in range(len(cues) - 1, 0, -1):
        n_chars += len(cues[first].text)
        if cues[first].opens_turn:
            return first
        if n_chars > max_rest_chars:
            break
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
