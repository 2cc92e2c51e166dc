"""Named-entity recognition for conversations, as a spaCy component."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skipner_spacy.conversations.live import LiveConversation
    from skipner_spacy.conversations.redaction.docs import redact
    from skipner_spacy.conversations.sources import read_transcripts
    from skipner_spacy.formats.transcripts.timeline import Timeline, add_extensions

__all__ = ["LiveConversation", "Timeline", "add_extensions", "read_transcripts", "redact"]

# spaCy imports this package whenever it starts, so a name's module is loaded on first use.
_MODULES = {
    "LiveConversation": "conversations.live",
    "Timeline": "formats.transcripts.timeline",
    "add_extensions": "formats.transcripts.timeline",
    "read_transcripts": "conversations.sources",
    "redact": "conversations.redaction.docs",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
