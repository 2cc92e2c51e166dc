"""The JSON rows of Prodigy, Doccano, Label Studio and Hugging Face, brought to one shape."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from skipner_spacy.formats.labelled.label_studio import (
    Task,
    count_quotes,
    is_task,
    read_task,
    task_fields,
)
from skipner_spacy.formats.labelled.labels import tidy_label
from skipner_spacy.formats.labelled.problems import Problems
from skipner_spacy.formats.labelled.tags import CHUNK_TAGS, has_roles, split_tag

# With a limit on its length, pydantic also refuses a string that holds half a surrogate pair.
Text = Annotated[str, Field(min_length=0)]
Label = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1),
    AfterValidator(tidy_label),
]

_SPAN_KEYS = ("spans", "entities", "label", "labels")
_TAG_KEYS = ("ner_tags", "tags", "labels")
# Prodigy's screens: those that ask yes or no about a span, all that ask about spans, and those
# that may hold any other.
_BINARY_VIEWS = ("ner", "spans")
_ENTITY_VIEWS = (*_BINARY_VIEWS, "ner_manual", "spans_manual", "relations")
_MIXED_VIEWS = ("blocks", "review", "pages")


class RowSpan(BaseModel):
    start: int = Field(validation_alias=AliasChoices("start", "start_offset"))
    end: int = Field(validation_alias=AliasChoices("end", "end_offset"))
    labels: list[Label] = Field(min_length=1)
    text: Text | None = None
    answer: str = "accept"

    @model_validator(mode="before")
    @classmethod
    def _name_fields(cls, span: Any) -> Any:
        if isinstance(span, list):
            span = dict(zip(("start", "end", "label"), span, strict=False))
        if not isinstance(span, dict):
            raise ValueError("an entity needs a start, an end and a label")
        return {"labels": [span["label"]], **span} if "label" in span else span


class RowToken(BaseModel):
    start: int
    end: int


class SpanRow(BaseModel):
    """A text with entities as offsets."""

    text: Text
    spans: list[RowSpan]
    tokens: list[RowToken] | None = None
    # The tool's mark of a text, which all the answers about it share.
    text_id: str | None = None
    # Whether the tokens outside the spans are unknown.
    is_partial: bool = False
    counts_utf16: bool = False
    conversation: str | int | None = None
    marked_labels: list[Text] | None = None
    unknown_tokens: list[int] = []
    sentence_starts: list[int] = []


class TagRow(BaseModel):
    """Tokens with a tag for each."""

    tokens: list[Text]
    tags: list[Text | int]
    conversation: str | int | None = None


# A row, and its place in the file.
Placed = tuple[SpanRow | TagRow, str]


def read_export(values: Iterable[tuple[str, Any]], problems: Problems) -> list[Placed]:
    """Return a file's rows in their common shape, without those that teach nothing of entities."""
    found = []
    for place, value in values:
        with _naming_row(place):
            if (row := _read_row(value, place, problems)) is not None:
                found.append((row, place))
    n_quotes = count_quotes(row for row, _ in found if isinstance(row, Task))
    rows: list[Placed] = []
    for row, place in found:
        if isinstance(row, Task):
            with _naming_row(place):
                row = SpanRow.model_validate(task_fields(row, n_quotes, place))
        rows.append((row, place))
    _check_tags(rows)
    return rows


@contextmanager
def _naming_row(place: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise ValueError(f"{place}: {field}: {first['msg']}. Correct this row.") from error


def _read_row(row: Any, place: str, problems: Problems) -> SpanRow | TagRow | Task | None:
    if not isinstance(row, dict):
        raise ValueError(f"{place}: expected an object with a text and its entities.")
    row = {key.strip().lower(): value for key, value in row.items()}
    if row.get("answer") in ("reject", "ignore"):
        problems.add("Rejected and ignored examples were skipped", place)
        return None
    if is_task(row):
        return read_task(row, place, problems)
    tokens, tag_keys = row.get("tokens"), [key for key in _TAG_KEYS if key in row]
    if tag_keys and isinstance(tokens, list) and not any(isinstance(t, dict) for t in tokens):
        key = max(tag_keys, key=lambda key: key == "ner_tags" or _are_entity_tags(row[key]))
        return TagRow.model_validate({**row, "tags": row[key]})
    if _is_other_question(row):
        problems.add("Answers about categories, or anything else but entities, were skipped", place)
        return None
    return _read_spans(row, place, problems)


def _are_entity_tags(tags: Any) -> bool:
    """Whether a list is not one of POS tags or of phrase chunks."""
    texts = set(map(str, tags)) if isinstance(tags, list) else set()
    return ("O" in texts or has_roles(texts)) and CHUNK_TAGS.isdisjoint(texts)


def _check_tags(rows: list[Placed]) -> None:
    """Refuse a file of POS tags, which would pass for bare labels such as `PER`."""
    tagged = [(row, place) for row, place in rows if isinstance(row, TagRow)]
    tags = sorted({str(tag) for row, _ in tagged for tag in row.tags})
    # Numbers get a message of their own.
    if len(tags) > 1 and not (any(map(split_tag, tags)) or tags[0].lstrip("-").isdecimal()):
        raise ValueError(
            f"{tagged[0][1]}: no row has tags such as O and B-PER, only {', '.join(tags):.80}. "
            "Put the entity tags under the key ner_tags."
        )


def _is_other_question(row: dict[str, Any]) -> bool:
    """Whether Prodigy asked about something else than entities."""
    if (view := row.get("_view_id")) in _ENTITY_VIEWS:
        return False
    if view not in (None, *_MIXED_VIEWS):
        return True
    if "answer" not in row:
        return False
    if isinstance(row.get("label"), str):  # Any spans only show why the category was suggested.
        return True
    return ("options" in row or "accept" in row) and "spans" not in row and "tokens" not in row


def _is_yes_or_no(row: dict[str, Any], spans: Any) -> bool:
    """Whether Prodigy asked about a model's suggestion, and nothing about the other tokens."""
    if (view := row.get("_view_id")) is not None:
        return view in _BINARY_VIEWS
    has_spans = "answer" in row and isinstance(spans, list) and bool(spans)
    return has_spans and all(isinstance(span, dict) and "score" in span for span in spans)


def _read_spans(row: dict[str, Any], place: str, problems: Problems) -> SpanRow:
    # Doccano exports the other keys of an imported row beside its own.
    keys = [key for key in _SPAN_KEYS if key in row]
    filled = [key for key in keys if row[key] and isinstance(row[key], list)]
    if len(filled) > 1:
        problems.add(f"Rows have both {filled[0]} and {filled[1]}; {filled[0]} was read", place)
    key = next(iter(filled or keys), None)
    # Prodigy leaves the key out where a text has no entity.
    if key is None and "answer" not in row:
        raise ValueError(
            f"{place}: no entities among the keys {', '.join(row):.200}. Expected text with spans "
            "(Prodigy) or label (Doccano), data with annotations (Label Studio), or tokens with "
            "ner_tags (Hugging Face)."
        )
    spans = (row[key] or []) if key else []
    is_doccano = key not in (None, "spans")
    text_id = row.get("id" if is_doccano else "_input_hash")
    # Some versions of Doccano call the text "data".
    fields = {"text": row["data"], **row} if "data" in row else row
    return SpanRow.model_validate(
        {
            **fields,
            "spans": spans,
            "text_id": None if text_id is None else str(text_id),
            "is_partial": _is_yes_or_no(row, spans),
            "counts_utf16": is_doccano,
        }
    )
