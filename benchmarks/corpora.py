"""The data of the benchmarks, fetched as the workflow fetches it."""

import functools
from pathlib import Path

import spacy
from spacy.tokens import Doc

from skipner_spacy.formats.labelled.speech import speech_form
from skipner_spacy.project.datasets import read_labelled_source, read_text_source

WORK = Path(__file__).parent.parent / "work"
DOWNLOADS = WORK / "downloads"


@functools.cache
def labelled(spec: str, *, speech: bool = True, all_labels: bool = False) -> list[Doc]:
    """Return a split such as `swne:train`. The docs are shared: copy one before changing it."""
    if speech:
        return list(map(speech_form, labelled(spec, speech=False, all_labels=all_labels)))
    return read_labelled_source(spec, DOWNLOADS, spacy.blank("en").vocab, all_labels=all_labels)


def conversations(source: str, n_words: int) -> list[list[str]]:
    """Return the turns of a source's first conversations, about `n_words` words in all."""
    found = []
    for passages in read_text_source(source, DOWNLOADS):
        found.append([passage.text for passage in passages])
        if (n_words := n_words - sum(passage.n_words for passage in passages)) <= 0:
            break
    return found
