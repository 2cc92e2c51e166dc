"""`skipner train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from skipner_spacy.cli.console import console, track
from skipner_spacy.cli.evaluate import print_scores
from skipner_spacy.cli.options import (
    LabelMapOption,
    LangOption,
    SettingsOption,
    SpeechOption,
    language_code,
    parse_label_map,
    parse_settings,
)

if TYPE_CHECKING:
    from skipner_spacy.training.from_files import Outcome


def train(
    data: Annotated[
        list[Path], typer.Argument(metavar="TRAIN...", help="Labelled files or folders.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the model.")],
    dev: Annotated[
        Path | None,
        typer.Option(help="Labelled data to score on.", show_default="a tenth of TRAIN"),
    ] = None,
    lang: LangOption = "en",
    lexicon: Annotated[
        list[str] | None,
        typer.Option(
            metavar="builtin|none|DIR", help="A lexicon; repeat to stack.", show_default="builtin"
        ),
    ] = None,
    names: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A list of names, one on each line.")
    ] = None,
    features: Annotated[
        str | None, typer.Option(metavar="PRESET", help="The feature set.", show_default="default")
    ] = None,
    trainer: Annotated[
        str, typer.Option(metavar="online|crfsuite", help="Our trainer, or CRFsuite's L-BFGS.")
    ] = "online",
    resume: Annotated[
        bool, typer.Option("--resume", help="Keep the labels of the shipped model, or of --model.")
    ] = False,
    model: Annotated[
        str | None, typer.Option(help="The pipeline that --resume starts from.")
    ] = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="Each TRAIN marks only the labels that occur in it.")
    ] = False,
    speech: SpeechOption = False,
    label_map: LabelMapOption = None,
    settings: SettingsOption = None,
) -> None:
    """Train a pipeline on labelled files."""
    from skipner_spacy.training.from_files import train_on_files

    values: dict[str, Any] = {"trainer": trainer, "names": names or []}
    values["lexicons"] = [name for name in lexicon if name != "none"] if lexicon else None
    values |= ({"features": features} if features else {}) | parse_settings(settings)
    if model and not resume:
        raise ValueError("--model says where --resume starts from. Give both, or neither.")
    if resume and ("features" in values or "none" in (lexicon or ())):
        raise ValueError(
            "--resume keeps the model's features and lexicons. "
            "Leave out --features and --lexicon none, or train without --resume."
        )
    outcome = train_on_files(
        data,
        output,
        values,
        lang=language_code(lang),
        dev=dev,
        resume=resume,
        model=model,
        partial=partial,
        speech=speech,
        label_map=parse_label_map(label_map),
        track=track,
    )
    _print_outcome(outcome, has_dev=dev is not None)
    console.print(f"Saved the model to {output}.")


def _print_outcome(outcome: "Outcome", *, has_dev: bool) -> None:
    for line in str(outcome.report or "").splitlines():
        console.print(line)
    if outcome.evaluation is None:
        console.print("There is too little data to hold any out, so there are no scores.")
        return
    print_scores(outcome.evaluation, outcome.start_evaluation)
    if outcome.is_on_training_data:
        console.print(
            "There is too little data to hold any out, so that is on the training data itself."
        )
    elif not has_dev:
        console.print(
            f"That is on {outcome.n_scored_docs:,} held-out docs. "
            "The saved model was trained on all the data."
        )
