"""Label Studio's JSON and JSON-MIN exports, of a text or of a dialogue in paragraphs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from pydantic import AliasChoices, BaseModel, Field

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.formats.labelled.offsets import count_utf16_units
from skipner_spacy.formats.labelled.problems import Problems

_LABEL_KEYS = frozenset(["labels", "paragraphlabels"])
# What JSON-MIN adds to the fields of a task.
_OWN_KEYS = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")


class _Result(BaseModel):
    type: str
    to_name: str = "text"
    value: dict[str, Any] = {}


class _Annotation(BaseModel):
    result: list[_Result]
    was_cancelled: bool = Field(False, validation_alias=AliasChoices("was_cancelled", "skipped"))
    ground_truth: bool = False
    updated_at: str | None = None


class _FullExport(BaseModel):
    data: dict[str, Any]
    annotations: list[_Annotation] = Field(
        [], validation_alias=AliasChoices("annotations", "completions")
    )


class _Region(BaseModel):
    """A labelled span of a dialogue. `start` and `end` number its paragraphs."""

    start: int
    end: int
    start_offset: int = Field(alias="startOffset")
    end_offset: int = Field(alias="endOffset")


@dataclass
class Task:
    """The fields of a task, and the spans of its annotation."""

    data: dict[str, Any]
    spans: list[Any]
    # The labelled element of the screen. It is often, but not always, named after its field.
    to_name: str = "text"

    def texts(self) -> dict[str, list[str]]:
        """Return the paragraphs of each field that may be the labelled text."""
        texts = {}
        for key, value in self.data.items():
            if isinstance(value, str):
                texts[key] = [value]
            elif _is_objects(value) and not _has_labels(value):
                for inner in {k: 0 for each in value for k in each if isinstance(each[k], str)}:
                    texts[f"{key}.{inner}"] = [str(each.get(inner) or "") for each in value]
        return texts


def is_task(row: dict[str, Any]) -> bool:
    """Whether a row comes from Label Studio."""
    is_full = isinstance(row.get("data"), dict)
    return is_full or "annotation_id" in row or any(map(_has_labels, row.values()))


def read_task(row: dict[str, Any], place: str, problems: Problems) -> Task | None:
    """Return a row's task, or `None` if nobody labelled it."""
    if isinstance(row.get("data"), dict):
        export = _FullExport.model_validate(row)
        if annotations := [each for each in export.annotations if not each.was_cancelled]:
            return _choose_annotation(export.data, annotations, place, problems)
    elif row.get("annotation_id", "unsaid"):
        # JSON-MIN has a list for each set of labels, named in the project's settings.
        spans = [span for value in row.values() if _has_labels(value) for span in value]
        return Task({key: row[key] for key in row if key not in _OWN_KEYS}, spans)
    problems.add("Tasks with no annotation were skipped", place)
    return None


def _choose_annotation(
    data: dict[str, Any], annotations: list[_Annotation], place: str, problems: Problems
) -> Task:
    if len(annotations) > 1:
        problems.add("Of several annotations, the ground truth or else the latest was read", place)
    chosen = max(annotations[::-1], key=lambda each: (each.ground_truth, each.updated_at or ""))
    task = Task(data, [])
    for result in chosen.result:
        if not _LABEL_KEYS.isdisjoint(result.value):
            task.spans.append(result.value)
            task.to_name = result.to_name
        elif result.type.endswith("labels"):
            raise ValueError(
                f"{place}: {result.type} cannot be read. Use Labels on a Text element, or "
                "ParagraphLabels on Paragraphs."
            )
    return task


def count_quotes(tasks: Iterable[Task]) -> Counter[str]:
    """Count, for each field, the spans whose own text stands in it at their offsets.

    An export does not say which field was labelled, so this is what shows it.
    """
    return Counter(
        key
        for task in tasks
        for key, paragraphs in task.texts().items()
        for span in task.spans
        if isinstance(span, dict) and _is_quoted(span, paragraphs)
    )


def _is_quoted(span: dict[str, Any], paragraphs: list[str]) -> bool:
    first: Any = span.get("start")
    place = (first, span["startOffset"]) if "startOffset" in span else (0, first)
    try:
        number, start = map(int, place)
        return bool(span["text"]) and paragraphs[number].startswith(span["text"], start)
    except (LookupError, OverflowError, TypeError, ValueError):
        return False  # The span has no text of its own, or a fault that is named later.


def task_fields(task: Task, n_quotes: Counter[str], place: str) -> dict[str, Any]:
    """Return the fields of a `SpanRow`. `n_quotes` is from `count_quotes` on the whole file."""
    texts = task.texts()
    usual = [key for key in (task.to_name, "text") if key in texts]
    usual += [key for key in texts if key.endswith(".text") or len(texts) == 1]
    keys = [*usual, *(key for key in texts if n_quotes[key])]
    if not keys:
        raise ValueError(
            f"{place}: cannot tell the labelled text among the fields {list(task.data)!r:.200}. "
            "Put it in a field named text."
        )
    paragraphs = texts[max(keys, key=n_quotes.__getitem__)]
    fields = {"text": BREAK.join(paragraphs), "conversation": task.data.get("conversation")}
    if not any(isinstance(span, dict) and "paragraphlabels" in span for span in task.spans):
        return fields | {"spans": task.spans}
    lengths = (count_utf16_units(paragraph)[-1] + len(BREAK) for paragraph in paragraphs[:-1])
    starts = dict(enumerate(accumulate(lengths, initial=0)))
    spans = []
    for span in task.spans:
        region = _Region.model_validate(span)
        if not {region.start, region.end} <= starts.keys():
            raise ValueError(f"{place}: a span lies outside the task's {len(starts)} paragraphs.")
        start, end = (
            starts[region.start] + region.start_offset,
            starts[region.end] + region.end_offset,
        )
        spans.append(span | {"start": start, "end": end, "labels": span.get("paragraphlabels")})
    return fields | {"spans": spans, "counts_utf16": True}


def _is_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _has_labels(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and not _LABEL_KEYS.isdisjoint(first)
