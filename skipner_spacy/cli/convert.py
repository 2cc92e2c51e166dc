"""`skipner convert`: write labelled files in another format."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from skipner_spacy.cli.console import console, track
from skipner_spacy.cli.options import (
    LabelMapOption,
    LangOption,
    SpeechOption,
    blank_pipeline,
    parse_label_map,
)


def convert(
    inputs: Annotated[list[Path], typer.Argument(help="Labelled files, or folders of them.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The .spacy, .conll or .jsonl file to write.")
    ],
    speech: SpeechOption = False,
    label_map: LabelMapOption = None,
    lang: LangOption = "en",
) -> None:
    """Write labelled files as one file in another format."""
    from skipner_spacy.formats.labelled import write_labelled
    from skipner_spacy.formats.labelled.reading import read_sets

    for path in inputs:
        if output.resolve().is_relative_to(path.resolve()):
            raise ValueError(f"{output} is, or lies in, the input {path}. Choose another output.")
    labels = parse_label_map(label_map)
    [docs] = read_sets([inputs], blank_pipeline(lang), labels, speech=speech)
    write_labelled(track(docs, "Writing", len(docs)), output)
    counts = Counter(ent.label_ for doc in docs for ent in doc.ents)
    entities = ", ".join(f"{n:,} {label}" for label, n in counts.most_common()) or "none"
    console.print(f"Wrote {len(docs):,} document(s) to {output}. Entities: {entities}.")
