"""Running each kernel of tagging and redaction once, so that numba compiles and keeps it."""

from skipner_spacy.catalogue.catalogue import Catalogue
from skipner_spacy.catalogue.entries import Entry
from skipner_spacy.conversations.live import LiveConversation
from skipner_spacy.conversations.redaction.docs import redact
from skipner_spacy.pipeline.loading import find_pipe, load_pipeline

_TURNS = [
    "Hello, my name is Ann Lee, and I am calling about my account with Northwind Traders.",
    "can you spell that and give me your phone number",
    "it's l e e and the number is four one five five five five oh one seven three",
    "thanks ann north wind trader will call you in dallas on monday",
]


def warm_up() -> None:
    """Tag and redact a short call, with all labels and with a catalogue."""
    nlp = load_pipeline()
    pipe = find_pipe(nlp)
    pipe.set_catalogue(Catalogue([Entry("Northwind Traders", "ORG", "", ())], "sample"))
    for settings in ({"label_set": "all"}, {"decoding": "posterior"}):
        pipe.cfg.update(settings)
        call = LiveConversation(nlp)
        for turn in _TURNS:
            redact(call.add(turn, speaker="Ann Lee"))
