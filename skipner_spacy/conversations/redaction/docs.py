"""Redacting a doc in Python."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from spacy.attrs import ORTH, SPACY
from spacy.language import Language
from spacy.tokens import Doc

from skipner_spacy.conversations.context import register_extensions
from skipner_spacy.conversations.history import find_history
from skipner_spacy.conversations.redaction.policy import Policy, load_finder
from skipner_spacy.conversations.redaction.redactor import Redactor, apply_removals, list_found
from skipner_spacy.core.conventions import MEMORY, SPEAKERS
from skipner_spacy.features.memory import Memory
from skipner_spacy.pipeline.builtin import LANGUAGE

_shipped_finder = lru_cache(maxsize=8)(load_finder)


def redact(
    doc: Doc,
    *,
    style: str = "label",
    also: Iterable[str] = (),
    keep: Iterable[str] = (),
    threshold: float | None = None,
    search: bool = True,
) -> str:
    """Return a doc's text without its personal data. The doc is not changed.

    The doc's own entities with personal labels go, at every mention. With `search`, so does what
    the shipped model finds at `threshold` in an English doc, whichever labels its pipeline has.
    `style` is `label`, `mask` or `surrogate`; `also` and `keep` add and take away labels. The
    turns of a `LiveConversation` share their placeholders.
    """
    if not isinstance(doc, Doc):
        raise TypeError(f"redact takes a Doc, such as nlp(text), not {type(doc).__name__}.")
    register_extensions()
    policy = Policy.from_options(style, also, keep)
    is_searched = search and doc.vocab.lang == LANGUAGE
    finder = _shipped_finder(policy.labels, threshold) if is_searched else None
    state = _State(Redactor(policy), finder)
    if live := find_history(doc):
        history, number = live
        state = history.readers.setdefault((policy, finder), state)
        for earlier in history.docs(state.n_turns, number):
            state.note(earlier, earlier.text)
        state.n_turns = max(state.n_turns, number + 1)
    start_char = state.note(doc, text := doc.text)
    found = state.redactor.noted(start_char, len(text))
    state.redactor.drop(start_char + len(text))
    return apply_removals(text, state.redactor.redact_talk(text, found))


@dataclass
class _State:
    """The redaction of one conversation, so far."""

    redactor: Redactor
    finder: Language | None
    memory: Memory = field(default_factory=Memory)
    n_turns: int = 0
    n_chars: int = 0

    def note(self, doc: Doc, text: str) -> int:
        """Take the next doc and its text, and return the offset that it is noted at."""
        labels = self.redactor.policy.labels
        speakers = doc.user_data.get(SPEAKERS, [])
        found = list_found(doc, text, labels)
        if self.finder is not None:
            orths, spaces = doc.to_array([ORTH, SPACY]).T
            bare = Doc(doc.vocab, orths.tolist(), spaces.astype(bool).tolist())
            bare.user_data |= {SPEAKERS: speakers, MEMORY: self.memory}
            found += set(list_found(self.finder(bare), text, labels)) - set(found)
        start_char = self.n_chars
        self.n_chars += len(text) + 1
        self.redactor.note(start_char, found, speakers)
        return start_char
