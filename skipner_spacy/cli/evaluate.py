"""`skipner evaluate`: score a pipeline on labelled data."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Table

from skipner_spacy.cli.console import PlainConsole, show, track
from skipner_spacy.cli.options import (
    CatalogueOption,
    LabelMapOption,
    LabelSetOption,
    ModelOption,
    SpeechOption,
    parse_label_map,
)

if TYPE_CHECKING:
    from skipner_spacy.training.evaluation import Evaluation, Mistake


def evaluate(
    data: Annotated[Path, typer.Argument(help="A labelled file, or a folder of them.")],
    model: ModelOption = None,
    label_set: LabelSetOption = None,
    catalogue: CatalogueOption = None,
    speech: SpeechOption = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    errors: Annotated[bool, typer.Option("--errors", help="List the errors in context.")] = False,
    ignore_the: Annotated[
        bool, typer.Option("--ignore-the", help="Ignore a leading 'the' in entities.")
    ] = False,
    raw: Annotated[
        bool, typer.Option("--raw", help="Give the pipeline plain text with no breaks.")
    ] = False,
    label_map: LabelMapOption = None,
) -> None:
    """Score a pipeline on labelled data."""
    from skipner_spacy.conversations.settings import configure
    from skipner_spacy.formats.labelled import read_labelled
    from skipner_spacy.formats.labelled.speech import speech_form
    from skipner_spacy.pipeline.loading import load_pipeline
    from skipner_spacy.training import scoring

    labels = parse_label_map(label_map)
    nlp = load_pipeline(model)
    configure(nlp, {"label_set": label_set and label_set.value, "catalogue": catalogue})
    docs = read_labelled(data, nlp, label_map=labels)
    if speech:
        docs = [speech_form(doc) for doc in docs]
    evaluation = scoring.evaluate(
        nlp, docs, ignore_the=ignore_the, label_map=labels, raw=raw, track=track
    )
    if as_json:
        print(json.dumps(evaluation.to_json(errors=errors), indent=2))
        return
    for mistake in evaluation.errors if errors else []:
        show(_describe(mistake))
    print_scores(evaluation)


def print_scores(evaluation: "Evaluation", start: "Evaluation | None" = None) -> None:
    """Print a table of scores by label on standard output, with the F1 of a starting model."""
    table = Table("Label", box=box.SIMPLE, collapse_padding=bool(start))
    before = dict([*start.per_label.items(), (None, start.overall)] if start else [])
    headings = ["Precision", "Recall", "F1", *["Start F1"] * bool(start), "95% interval"]
    for heading in (*headings, "Gold", "Predicted"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.columns[0].overflow = "fold"
    for label, score in [*evaluation.per_label.items(), (None, evaluation.overall)]:
        interval = evaluation.interval(label)
        if label is None:
            table.add_section()
        table.add_row(
            label or "all",
            *(f"{100 * value:.1f}" for value in (score.p, score.r, score.f)),
            *[f"{100 * before[label].f:.1f}" if label in before else ""] * bool(start),
            "-".join(f"{100 * bound:.1f}" for bound in interval or ()),
            f"{score.n_gold:,}",
            f"{score.n_predicted:,}",
        )
    table.caption = f"Intervals of F1 from resampling {len(evaluation.counts):,} {evaluation.unit}s"
    PlainConsole().print(table)


def _describe(mistake: "Mistake") -> str:
    sides = [f"gold {mistake.gold.label}"] if mistake.gold else []
    sides += [f"found {entity.label} {entity.text!r}" for entity in mistake.predicted]
    return f"{mistake.kind:<14}  doc {mistake.document}: {mistake.context}  ({', '.join(sides)})"
