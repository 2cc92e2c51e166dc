"""Tagging the conversations of one file, piece by piece."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from skipner_spacy.conversations.context import Context, register_extensions
from skipner_spacy.conversations.pieces import Cutter, Piece
from skipner_spacy.conversations.sources import Reading, name_conversation
from skipner_spacy.core.batches import BATCH_TOKENS, in_batches
from skipner_spacy.core.conventions import MEMORY
from skipner_spacy.formats.tokenizer import TurnTokenizer
from skipner_spacy.formats.transcripts.docs import NOTE
from skipner_spacy.formats.transcripts.reading import read_source
from skipner_spacy.formats.transcripts.source import Source

# A pipe never says that a call is over, so only the most recent ones are remembered.
MAX_OPEN_CONVERSATIONS = 2_000


class FileTagger:
    """Tags transcripts of any length with one pipeline."""

    def __init__(self, nlp: Language, reading: Reading) -> None:
        register_extensions()
        self.nlp = nlp
        self.reading = reading
        self.tokenizer = TurnTokenizer(nlp)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker registers the extensions for itself."""
        return FileTagger, (self.nlp, self.reading)

    def tag(
        self, path: Path, refuse: Callable[[str], None], *, is_live: bool = False
    ) -> Iterator[tuple[Doc, int]]:
        """Yield the tagged doc of each piece, and the number of its entities.

        `refuse` gets a message for each conversation that is left out for its language.
        """
        source = self.reading.open(path)
        piped = source.is_pipe
        cutter = Cutter(self.find_spans, is_pipe=piped, is_live=piped and is_live)
        made = self._make_docs(cutter.cut_all(read_source(source)), source, refuse)
        for is_whole, run in groupby(made, lambda pair: MEMORY not in pair[0].user_data):
            for doc, context in self._run(run, is_whole=is_whole):
                yield doc, len(context.finish(doc))

    def _run(
        self, made: Iterable[tuple[Doc, Context]], *, is_whole: bool
    ) -> Iterable[tuple[Doc, Context]]:
        """A piece must be finished before the next is made, so only whole docs go in batches."""
        if not is_whole:
            yield from ((self.nlp(doc), context) for doc, context in made)
            return
        # A doc may be a long conversation, so spaCy's batch of a thousand would fill the memory.
        for batch in in_batches(made, lambda pair: len(pair[0]), BATCH_TOKENS):
            yield from self.nlp.pipe(batch, as_tuples=True)

    def find_spans(self, text: str) -> list[tuple[int, int]]:
        """Return the characters of each entity and each note in a stretch of talk."""
        ents = self.nlp(self.tokenizer(text.strip())).ents
        shift = text.startswith(" ")
        notes = [note.span() for note in NOTE.finditer(text)]
        return [(ent.start_char + shift, ent.end_char + shift) for ent in ents] + notes

    def _make_docs(
        self, pieces: Iterable[Piece], source: Source, refuse: Callable[[str], None]
    ) -> Iterator[tuple[Doc, Context]]:
        contexts: dict[str | None, Context] = {}
        recent: OrderedDict[str | None, Context] = OrderedDict()
        refused: set[str | None] = set()
        for name, language, cues, is_last in pieces:
            if name in refused:
                continue
            context = contexts.pop(name, None) or self.reading.context(
                self.nlp, source.path, name, language, source.dates
            )
            recent.pop(name, None)
            if not is_last:
                contexts[name] = recent[name] = context
                if len(recent) > MAX_OPEN_CONVERSATIONS:
                    recent.popitem(last=False)[1].forget()
            try:
                if not cues:
                    context.check_language("", is_last=True)
                    continue
                doc = context.make_doc(cues, self.tokenizer, is_last=is_last)
            except ValueError as error:
                refused.add(name)
                refuse(f"{name_conversation(source.path, name)}: {error}")
            else:
                yield doc, context
