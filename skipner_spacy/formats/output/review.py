"""Pre-labelled passages for Prodigy and Doccano, the least certain first."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import itemgetter
from typing import Any

from spacy.tokens import Doc

from skipner_spacy.formats.labelled.offsets import count_utf16_units
from skipner_spacy.formats.output.passages import Passage, find_passages
from skipner_spacy.formats.output.tables import format_json_line
from skipner_spacy.formats.transcripts.timeline import Timeline

# The key in `doc.spans` of the spans that the model weighed, with `attrs["scores"]`.
CANDIDATES = "skipner_candidates"

# A passage's certainty, and its line of JSON.
Task = tuple[float, str]


def render_prodigy(doc: Doc) -> list[Task]:
    tasks = []
    for passage, meta in _describe(doc):
        spans = [{"start": a, "end": b, "label": label} for a, b, label, *_ in passage.mentions]
        row = {"text": passage.text, "spans": spans, "meta": meta}
        tasks.append((meta["certainty"], format_json_line(row)))
    return tasks


def render_doccano(doc: Doc) -> list[Task]:
    tasks = []
    for passage, meta in _describe(doc):
        units = count_utf16_units(passage.text)
        spans = [(units[a], units[b], label) for a, b, label, *_ in passage.mentions]
        # Doccano puts the rows in a data frame, where a key that some of them lack becomes NaN.
        row = {"text": passage.text, "label": spans, "meta": meta}
        tasks.append((meta["certainty"], format_json_line(row)))
    return tasks


def join_tasks(parts: Iterable[list[Task]]) -> Iterator[str]:
    for _, line in sorted(chain.from_iterable(parts), key=itemgetter(0)):
        yield line


def _describe(doc: Doc) -> Iterator[tuple[Passage, dict[str, Any]]]:
    """Yield each passage with its source and its certainty: that of its most doubtful decision."""
    timeline = Timeline(doc)
    misses = _near_misses(doc)
    for passage in find_passages(doc):
        first = bisect_left(misses, (passage.start_char,))
        last = bisect_left(misses, (passage.start_char + len(passage.text),))
        certainties = [1 - score for _, score in misses[first:last]]
        certainties += [m.confidence for m in passage.mentions if m.confidence is not None]
        meta = {
            "file": timeline.file,
            "conversation": timeline.conversation,
            **dict(zip(("speaker", "start", "end"), passage.said, strict=True)),
            "certainty": round(min(certainties, default=1.0), 4),
        }
        yield passage, {key: value for key, value in meta.items() if value is not None}


def _near_misses(doc: Doc) -> list[tuple[int, float]]:
    """Return the start character and the score of each candidate that is not an entity, sorted."""
    if not (candidates := doc.spans.get(CANDIDATES)):
        return []
    ents = {(ent.start, ent.end, ent.label) for ent in doc.ents}
    return sorted(
        (span.start_char, float(score))
        for span, score in zip(candidates, candidates.attrs["scores"], strict=True)
        if (span.start, span.end, span.label) not in ents
    )
