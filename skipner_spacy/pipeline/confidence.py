"""The span extension that holds confidences, which another package may have too."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span

from skipner_spacy.formats.extensions import extension_key


def forget_confidences(doc: Doc, attr: str) -> None:
    """Remove the confidences of the doc's entities."""
    for ent in doc.ents:
        doc.user_data.pop(extension_key(attr, ent), None)


def register_confidence(attr: str) -> None:
    """Register the extension. Another package's getter stays, for the spans that are not ours."""
    if not Span.has_extension(attr):
        Span.set_extension(attr, default=None)
    _, method, getter, setter = Span.get_extension(attr)
    if method is not None:
        raise ValueError(
            f"Another package has made Span._.{attr} a method. Set confidence_attr to a free name."
        )
    if getter is not None and not isinstance(getter, _OursOrTheirs):
        Span.set_extension(attr, getter=_OursOrTheirs(attr, getter), setter=setter, force=True)


@dataclass(frozen=True)
class _OursOrTheirs:
    attr: str
    their_getter: Callable[[Span], Any]

    def __call__(self, span: Span) -> Any:
        ours = span.doc.user_data.get(extension_key(self.attr, span))
        return self.their_getter(span) if ours is None else ours
