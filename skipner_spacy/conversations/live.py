"""Following a call turn by turn."""

import datetime
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc

from skipner_spacy.conversations.context import Context, register_extensions
from skipner_spacy.conversations.history import History
from skipner_spacy.conversations.sources import format_date
from skipner_spacy.formats.inputs import errors_at
from skipner_spacy.formats.tokenizer import TurnTokenizer
from skipner_spacy.formats.transcripts.cues import Cue, to_name

_TOKENIZERS: WeakKeyDictionary[Language, tuple[tuple[object, ...], TurnTokenizer]] = (
    WeakKeyDictionary()
)
_TOKENIZER_PARTS = ("prefix_search", "suffix_search", "infix_finditer", "token_match", "url_match")


def _shared_tokenizer(nlp: Language) -> TurnTokenizer:
    """Return one tokenizer for all calls, so that a new call knows the words of the others."""
    rules = dict(getattr(nlp.tokenizer, "rules", None) or {})
    setup = nlp.tokenizer, rules, *(getattr(nlp.tokenizer, part, None) for part in _TOKENIZER_PARTS)
    if nlp not in _TOKENIZERS or _TOKENIZERS[nlp][0] != setup:
        _TOKENIZERS[nlp] = setup, TurnTokenizer(nlp)
    return _TOKENIZERS[nlp][1]


class LiveConversation:
    """Tags each turn of one conversation in the light of the earlier turns.

    Its memory and its time for a turn stay flat. Many conversations may share one `nlp`.
    `date` is the day of the call, which a word such as `tomorrow` needs for its value.
    `any_language` lets a call pass that is not in the language of `nlp`.
    """

    def __init__(
        self,
        nlp: Language,
        *,
        name: str | None = None,
        date: datetime.date | str | None = None,
        any_language: bool = False,
    ) -> None:
        register_extensions()
        self._nlp = nlp
        self._context = Context(nlp, "", name, date=format_date(date), any_language=any_language)
        self._tokenize = _shared_tokenizer(nlp).any_text
        self._history = History(self._tokenize)

    def add(
        self,
        text: str,
        *,
        speaker: str | None = None,
        start_seconds: float | None = None,
        end_seconds: float | None = None,
    ) -> Doc:
        """Return the tagged doc of the next turn. Its text is the one given."""
        if not isinstance(text, str):
            raise TypeError(f"A turn's text must be a string, not {type(text).__name__}.")
        if len(text) > self._nlp.max_length:
            raise ValueError(
                f"A turn has {len(text):,} characters, and nlp.max_length is "
                f"{self._nlp.max_length:,}. Add it in parts."
            )
        cue = Cue(text, start_seconds, end_seconds, to_name(speaker), opens_turn=True)
        with errors_at("The live conversation"):
            doc = self._context.make_doc([cue], self._tokenize, is_last=False)
        doc = self._nlp(doc)
        self._history.add(doc, cue, self._context.finish(doc))
        return doc
