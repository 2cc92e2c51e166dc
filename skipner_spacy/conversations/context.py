"""What a conversation carries from one piece, or one live turn, to the next."""

from collections.abc import Callable, Sequence

from spacy.language import Language
from spacy.tokens import Doc, Span

from skipner_spacy.conversations.language import MIN_LIVE_CHARS, check_spoken_language
from skipner_spacy.core.conventions import BREAK, CONVERSATION_DATE, MEMORY, SPEAKERS
from skipner_spacy.features.memory import Memory
from skipner_spacy.formats.transcripts.cues import Cue
from skipner_spacy.formats.transcripts.docs import make_transcript_doc, trim_entities
from skipner_spacy.formats.transcripts.timeline import TIMELINE, add_extensions, lay_out
from skipner_spacy.pipeline.grouping import Groups, name_entities, register_entity
from skipner_spacy.pipeline.values import register_value

# Past these counts the earlier ones are forgotten, so that the cost of a turn stays flat.
_MAX_SPEAKERS = 100
_MAX_NAMES = 50_000


def register_extensions() -> None:
    """Register the `._.` attributes of a conversation's docs, whichever pipeline tags them."""
    add_extensions()
    register_entity()
    register_value()


class Context:
    """Makes the docs of one conversation, each to be tagged in the light of those before it.

    Tag a doc and `finish` it before you make the next. `date` is for cues that have none, and
    `language` is the one that the source declares.
    """

    def __init__(
        self,
        nlp: Language,
        file: str,
        name: str | None,
        *,
        date: str | None = None,
        language: str | None = None,
        any_language: bool = False,
    ) -> None:
        self._nlp = nlp
        self._source = file, name
        self._date = date
        self._language = language
        # The text whose language is still to be checked; `None` once that is settled.
        self._unchecked: str | None = None if any_language else ""
        self._n_chars = 0
        self.forget()

    def forget(self) -> None:
        """Free the memory of what was said. Offsets still count from the first piece."""
        self._memory: Memory | None = None
        self._groups = Groups()
        self._speakers: list[str] = []

    def make_doc(self, cues: list[Cue], tokenize: Callable[[str], Doc], *, is_last: bool) -> Doc:
        """Return the doc of the next cues, or raise if the conversation is in another language."""
        is_whole = is_last and not self._n_chars
        gap = len(BREAK if cues[0].opens_turn else " ") if self._n_chars else 0
        data = lay_out(cues, *self._source, start_char=self._n_chars + gap)
        self.check_language(data["text"], is_last=is_last)
        self._n_chars += gap + len(data["text"])
        doc = make_transcript_doc(data, tokenize)
        speakers = dict.fromkeys(filter(None, self._speakers[-_MAX_SPEAKERS:] + data["speakers"]))
        doc.user_data[SPEAKERS] = self._speakers = list(speakers)
        if cues[0].timestamp is not None:
            self._date = cues[0].timestamp.date().isoformat()
        if self._date is not None:
            doc.user_data[CONVERSATION_DATE] = self._date
        if not is_whole:
            if self._memory is None:
                self._memory = Memory()
            doc.user_data[MEMORY] = self._memory
        return doc

    def check_language(self, text: str, *, is_last: bool) -> None:
        """Take more of the conversation's text, and raise once it is plainly foreign."""
        if self._unchecked is not None:
            self._unchecked = text = f"{self._unchecked[:MIN_LIVE_CHARS]} {text}"
            if is_last or len(text) > MIN_LIVE_CHARS:
                check_spoken_language(text, self._language, self._nlp)
                self._unchecked = None

    def finish(self, doc: Doc) -> Sequence[Span]:
        """Make a tagged doc fit to hand out and to save. Returns its entities."""
        doc.user_data.pop(MEMORY, None)
        if ents := trim_entities(doc, doc.user_data[TIMELINE]["text"]):
            if len(self._groups) > _MAX_NAMES:
                self._groups = Groups()
            name_entities(doc, ents, self._groups)
        return ents
