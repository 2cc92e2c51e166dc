"""Getting docs and examples ready for training and for scoring."""

import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.pipeline.references import marked_labels
from skipner_spacy.pipeline.upstream import COMPONENTS


def check_labelled(items: Iterable[Doc | Example]) -> list[Doc | Example]:
    """Return the training data as a list, or raise if it is empty or of another type."""
    items = list(items)
    for item in items:
        if not isinstance(item, Doc | Example):
            raise TypeError(f"Give a list of Docs or Examples, not of {type(item).__name__}.")
    if not items:
        raise ValueError("The training data has no docs.")
    return items


def model_inputs(items: Sequence[Doc | Example]) -> list[Doc]:
    """Return the docs that the model reads. A doc with entities is its own reference."""
    return [item if isinstance(item, Doc) else item.predicted for item in items]


def with_upstream(docs: list[Doc], model: EntityModel, nlp: Language, pipe: object) -> list[Doc]:
    """Replace each doc that lacks what the model reads with a copy that earlier components have
    annotated. spaCy runs none on training examples unless they are `annotating_components`."""
    needs = [COMPONENTS[kind].has_run for kind in model.resources.upstream]
    if model.reads_upstream_pos:
        needs.append(lambda doc: doc.has_annotation("TAG") or doc.has_annotation("POS"))
    lacking = sorted({i for has_run in needs for i, doc in enumerate(docs) if not has_run(doc)})
    copies = [docs[i].copy() for i in lacking]
    # Those that are disabled run too, since `select_pipes` is the usual way to train only one.
    for _, earlier in nlp.components:
        if earlier is pipe or not copies:
            break
        copies = list(earlier.pipe(copies) if hasattr(earlier, "pipe") else map(earlier, copies))
    annotated = dict(zip(lacking, copies, strict=True))
    return [annotated.get(i, doc) for i, doc in enumerate(docs)]


def as_scored(eg: Example, label_map: Mapping[str, str | None]) -> Example:
    """Return the example with its gold labels as the component would write them, and without the
    predictions that its annotators did not look for."""
    predicted, reference = eg.predicted, eg.reference
    if label_map:
        reference = reference.copy()
        ents = [(ent, label_map.get(ent.label_, ent.label_)) for ent in reference.ents]
        reference.set_ents(
            [Span(reference, ent.start, ent.end, label) for ent, label in ents if label],
            outside=[ent for ent, label in ents if not label],
            default="unmodified",
        )
    if (marked := marked_labels(reference)) is not None:
        written = {label_map.get(label, label) for label in marked}
        if any(ent.label_ not in written for ent in predicted.ents):
            predicted = predicted.copy()
            predicted.set_ents([ent for ent in predicted.ents if ent.label_ in written])
    return eg if predicted is eg.predicted and not label_map else Example(predicted, reference)


def warn_of_unscored(examples: Sequence[Example], labels: Collection[str]) -> None:
    """Name the labels that the model writes, and that annotated examples never show."""
    references = [eg.reference for eg in examples if eg.reference.has_annotation("ENT_IOB")]
    lacking = set(labels) - {ent.label_ for doc in references for ent in doc.ents}
    if references and lacking:
        warnings.warn(
            f"The evaluation data has no entities labelled {', '.join(sorted(lacking))}, so the "
            "scores do not say how well those are found.",
            stacklevel=3,
        )
