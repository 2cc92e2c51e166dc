"""Bringing together the cues of each conversation, and those of its channels by their time."""

import time
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter, itemgetter
from typing import Any

from skipner_spacy.formats.sorting import Sorter
from skipner_spacy.formats.transcripts.cues import Cue
from skipner_spacy.formats.transcripts.source import Source
from skipner_spacy.formats.transcripts.turns import Turns

# The cues of this many characters of the file are sorted in memory.
MAX_HELD_CHARS = 8_000_000
# On a pipe, a conversation that has been silent for this many seconds has ended its turn.
TURN_TIMEOUT = 1.0

_get_conversation = attrgetter("conversation")
# The arguments of `Cue` up to `index`. While it is sorted, a cue's `record` is its key.
_get_row = attrgetter(*Cue.__slots__[:14])  # type: ignore[attr-defined]


def order_file(cues: Iterable[Cue], source: Source) -> Iterator[Cue]:
    """Yield the spoken cues, conversation by conversation, as `Turns` marks them."""
    cues, turns = iter(cues), Turns()
    first: list[Cue] = []

    def until_sorting_is_needed() -> Iterator[Cue]:
        for cue in cues:
            if cue.conversation is not None or cue.channel is not None:
                first.append(cue)
                return
            yield cue

    marked = _sort_and_mark(chain(first, cues), source, turns)
    return chain(turns.mark(until_sorting_is_needed()), chain.from_iterable(marked))


def _sort_and_mark(cues: Iterable[Cue], source: Source, unnamed: Turns) -> Iterator[Iterator[Cue]]:
    order = _Order()
    sorter = Sorter(attrgetter("record"), _get_row, Cue)
    run: list[Cue] = []
    limit = source.n_chars_read + MAX_HELD_CHARS
    for cue in cues:
        cue.record, cue.position = order.key(cue), None
        run.append(cue)
        if source.n_chars_read > limit or len(run) > MAX_HELD_CHARS // 32:
            sorter.spill(run)
            limit = source.n_chars_read + MAX_HELD_CHARS
    for name, group in groupby(sorter.merge(run), _get_conversation):
        yield (unnamed if name is None else Turns()).mark(group, order.has_channels(name))


def order_pipe(cues: Iterable[Cue | None], source: Source) -> Iterator[Cue]:
    """Yield what `order_file` would of the cues between each pause and the next.

    An empty cue ends the turn of a conversation that has fallen silent. At the end of the input
    each open turn gets one too, without `opens_turn`.
    """
    talking: dict[str | None, tuple[Turns, float]] = {}
    for batch, is_paused in _batches(cues, source):
        order, now = _Order(), time.monotonic()
        keyed = sorted(zip(map(order.key, batch), batch, strict=True), key=itemgetter(0))
        for name, group in groupby(map(itemgetter(1), keyed), _get_conversation):
            turns = talking.pop(name)[0] if name in talking else Turns()
            talking[name] = turns, now
            # While the pipe is open, another channel may yet come.
            has_channels = order.has_channels(
                name, at_least=1 if is_paused or turns.has_channels else 2
            )
            yield from turns.mark(group, has_channels)
        if is_paused:
            for name in [name for name, (_, last) in talking.items() if now - last > TURN_TIMEOUT]:
                yield Cue("", opens_turn=True, conversation=name)
                del talking[name]
    yield from (Cue("", conversation=name) for name in talking)


def _batches(cues: Iterable[Cue | None], source: Source) -> Iterator[tuple[list[Cue], bool]]:
    batch: list[Cue] = []
    limit = MAX_HELD_CHARS
    for cue in cues:
        if cue:
            batch.append(cue)
        if cue is None or source.n_chars_read > limit or len(batch) > MAX_HELD_CHARS // 32:
            yield batch, cue is None
            batch, limit = [], source.n_chars_read + MAX_HELD_CHARS
    yield batch, False


class _Order:
    """Gives cues keys to sort by: the conversation's number, then the time if it has channels."""

    def __init__(self) -> None:
        # Each conversation's number, and the latest start on each of its channels.
        self._conversations: dict[str | None, tuple[int, dict[str | None, float]]] = {None: (0, {})}

    def key(self, cue: Cue) -> tuple[Any, ...]:
        if (known := self._conversations.get(cue.conversation)) is None:
            known = self._conversations[cue.conversation] = len(self._conversations), {}
        number, latest = known
        if cue.channel is None:
            return number, (cue.start or 0.0) if latest else 0.0
        # The time never goes back, so that each channel keeps its own order.
        start = latest.get(cue.channel, 0.0)
        latest[cue.channel] = start = cue.start if cue.start and cue.start > start else start
        return number, start

    def has_channels(self, name: str | None, *, at_least: int = 2) -> bool:
        return len(self._conversations[name][1]) >= at_least
