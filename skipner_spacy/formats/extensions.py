"""Reading spans' `._.` attributes quickly, whichever package has registered them."""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Span


def extension_key(name: str, span: Span) -> Any:
    """Return where `Span._` keeps a value in `Doc.user_data`. Going through it is slower."""
    return "._.", name, span.start_char, span.end_char


def attribute_reader(name: str) -> Callable[[Span], Any]:
    """Return a function that gives `span._.name`, or `None` where there is no such value."""
    _, _, getter, _ = Span.get_extension(name) or (None,) * 4
    return getter or (lambda span: span.doc.user_data.get(extension_key(name, span)))
