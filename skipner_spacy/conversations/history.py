"""The latest turns of a live conversation, for a job such as redaction that may skip some."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

from skipner_spacy.core.conventions import SPEAKERS
from skipner_spacy.formats.transcripts.cues import Cue

MAX_TURNS = 200

# Kept beside the docs and not on them, so that a doc can still be saved.
_TURNS: WeakKeyDictionary[Doc, tuple["History", int]] = WeakKeyDictionary()


class History:
    """Holds turns as plain values, which take far less memory than their docs."""

    def __init__(self, tokenize: Callable[[str], Doc]) -> None:
        self._tokenize = tokenize
        self._turns: deque[tuple[Cue, list[tuple[int, int, str]]]] = deque(maxlen=MAX_TURNS)
        self._n_turns = 0
        # What each job keeps from one turn to the next, under a key of its own.
        self.readers: dict[Hashable, Any] = {}

    def add(self, doc: Doc, cue: Cue, ents: Sequence[Span]) -> None:
        """Note the next turn."""
        _TURNS[doc] = self, self._n_turns
        self._n_turns += 1
        self._turns.append((cue, [(ent.start_char, ent.end_char, ent.label_) for ent in ents]))

    def docs(self, start: int, end: int) -> Iterator[Doc]:
        """Yield again the docs of the turns with these numbers, as far as they are held."""
        first = self._n_turns - len(self._turns)
        for cue, ents in islice(self._turns, max(start - first, 0), max(end - first, 0)):
            doc = self._tokenize(cue.text)
            doc.user_data[SPEAKERS] = [cue.speaker] if cue.speaker else []
            doc.set_ents(list(filter(None, (doc.char_span(*ent) for ent in ents))))
            yield doc


def find_history(doc: Doc) -> tuple[History, int] | None:
    """Return the history that a live turn belongs to, and the turn's number."""
    return _TURNS.get(doc)
