"""Each feature through `nlp.pipe` and `nlp(text)`, tokenising included, beside the peer."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from linking import listed_names, write_catalogue
from spacy.language import Language
from spacy.tokens import Doc
from timing import (
    PEER_WORDS,
    count_words,
    first_words,
    in_rounds,
    load_ours,
    load_peer,
    podcasts,
    race,
    seconds,
    streaming,
)

from skipner_spacy import redact

N_WORDS, N_CALLS = 300_000, 3_000
Use = Callable[[Doc], Any]


def settings_and_uses() -> Iterator[tuple[str, dict[str, Any], Use]]:
    """Yield each feature's name, its settings, and what its user then does with a doc."""
    for label_set in ("names", "ontonotes", "personal", "all"):
        yield f"label_set {label_set}", {"label_set": label_set}, len
    yield "threshold and spans_key", {"threshold": 0.3, "spans_key": "likely"}, len
    yield "all, with each value", {"label_set": "all"}, lambda doc: [e._.value for e in doc.ents]
    yield "each ent._.entity", {}, lambda doc: [ent._.entity for ent in doc.ents]
    yield "a catalogue", {"catalogue": write_catalogue(sorted(listed_names()))}, len
    yield "personal, with redact(doc)", {"label_set": "personal", "threshold": 0.2}, redact


def features() -> None:
    """The texts are the turns of podcasts. Each interface gets a freshly loaded model."""
    warnings.filterwarnings("ignore", ".*repeat a name")
    turns = first_words([turn for turns in podcasts() for turn in turns], N_WORDS)
    peer, rounds = load_peer(), in_rounds(turns)
    samples = [first_words(texts, PEER_WORDS // 2 // len(rounds)) for texts in rounds]
    for name, settings, use in settings_and_uses():
        nlp = ready(settings, use)
        works = ((map(use, nlp.pipe(texts)), count_words(texts)) for texts in rounds)
        ours, theirs = race(works, streaming(peer, samples))
        work = partial(tag_and_use, ready(settings, use), use)
        own_times, peer_times = [], []
        for texts in in_rounds(turns[:N_CALLS]):
            own_times += [1000 * seconds(work, text) for text in texts]
            peer_times += [1000 * seconds(peer, text) for text in texts[::5]]
        median, of_peer = np.median(own_times), np.median(peer_times)
        print(
            f"{name}: nlp.pipe {ours:,.0f} words/s, {ours / theirs:.1f}x; "
            f"nlp(text), median {median:.3f} ms, {of_peer / median:.1f}x"
        )


def ready(settings: dict[str, Any], use: Use) -> Language:
    nlp = load_ours(**settings)
    use(nlp("My name is Ann Lee, that's l e e, and my number is four one five five five five."))
    return nlp


def tag_and_use(nlp: Language, use: Use, text: str) -> None:
    use(nlp(text))
