"""`skipner lexicon build`, `import`, `similar` and `export`."""

from pathlib import Path
from typing import Annotated

import typer

from skipner_spacy.cli.console import console, show, track
from skipner_spacy.cli.options import (
    JobsOption,
    LangOption,
    SchedulerOption,
    SettingsOption,
    check_uncompressed,
    count_jobs,
    language_code,
    parse_settings,
    workers,
)

lexicon = typer.Typer(no_args_is_help=True, help="Make a lexicon, and look into one.")

OutputOption = Annotated[Path, typer.Option("--output", "-o", help="The folder for the lexicon.")]
LexiconOption = Annotated[
    str, typer.Option("--lexicon", metavar="builtin|DIR", help="The lexicon to read.")
]


@lexicon.command()
def build(
    text: Annotated[list[Path], typer.Argument(help="Text or transcripts: files, folders or -.")],
    output: OutputOption,
    lang: LangOption = "en",
    teacher: Annotated[
        str | None,
        typer.Option(
            metavar="builtin|none|MODEL",
            help="The pipeline that marks the names in the text.",
            show_default="builtin for English",
        ),
    ] = None,
    teacher_words: Annotated[
        int, typer.Option(min=1, help="How many words a teacher other than ours reads.")
    ] = 2_000_000,
    taxonomy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[KIND=]PATH",
            help="KIND is columns (the default), wordnet, conceptnet or dbpedia.",
        ),
    ] = None,
    min_instances: Annotated[int, typer.Option(min=1, help="Smaller concepts are left out.")] = 100,
    min_count: Annotated[
        int, typer.Option(min=1, help="Words and names in fewer conversations are left out.")
    ] = 5,
    settings: SettingsOption = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Make a lexicon from unlabelled text."""
    from skipner_spacy.core.validation import check
    from skipner_spacy.corpus.annotators import Annotators, builtin_for
    from skipner_spacy.corpus.lexicon_job import build_lexicon
    from skipner_spacy.knowledge.taxonomy import KINDS, read_taxonomy
    from skipner_spacy.lexicon.settings import CountSettings, VectorSettings

    values = {"min_count": min_count, "min_phrase_count": min_count} | parse_settings(settings)
    counting = {name: values.pop(name) for name in CountSettings.model_fields if name in values}
    lang = language_code(lang)
    annotators = Annotators(
        lang=lang,
        tagger=builtin_for(lang),
        teacher=None if teacher == "none" else teacher or builtin_for(lang),
        max_taught_words=teacher_words,
    )
    with workers(jobs, scheduler) as n_jobs:
        built = build_lexicon(
            text,
            output,
            annotators,
            [read_taxonomy(*_parse_taxonomy(entry, KINDS)) for entry in taxonomy or ()],
            check(CountSettings, counting, "--set"),
            check(VectorSettings, values, "--set"),
            min_instances=min_instances,
            n_jobs=n_jobs,
            track=track,
        )
    console.print(f"Saved {len(built.words):,} words and {len(built.phrases):,} names to {output}.")


def _parse_taxonomy(entry: str, kinds: tuple[str, ...]) -> tuple[str, Path]:
    kind, _, path = entry.partition("=")
    return (kind, Path(path)) if kind in kinds and path else ("columns", Path(entry))


@lexicon.command("import")
def import_(
    source: Annotated[
        str, typer.Argument(help="A text file in word2vec's or GloVe's format, or a pipeline.")
    ],
    output: OutputOption,
    max_words: Annotated[int, typer.Option(min=1, help="How many words to keep.")] = 200_000,
    jobs: JobsOption = None,
) -> None:
    """Make a lexicon from vectors that were trained elsewhere."""
    from skipner_spacy.corpus.lexicon_job import check_lexicon_output
    from skipner_spacy.corpus.pretrained_vectors import open_vectors
    from skipner_spacy.lexicon.imported import import_vectors
    from skipner_spacy.lexicon.settings import VectorSettings

    check_lexicon_output(output)
    entries, n_jobs = open_vectors(source), count_jobs(jobs)
    made = import_vectors(
        entries, VectorSettings(), max_words=max_words, n_jobs=n_jobs, track=track
    )
    made.save(output)
    console.print(f"Saved {len(made.words):,} words to {output}.")


@lexicon.command()
def similar(
    words: Annotated[list[str], typer.Argument(help="The words to look up.")],
    name: LexiconOption = "builtin",
    top: Annotated[int, typer.Option(min=1, help="How many neighbours to show.")] = 8,
) -> None:
    """Show the words whose vectors are nearest."""
    from skipner_spacy.pipeline.builtin import open_lexicon

    opened = open_lexicon(name)
    for word in words:
        neighbours = (f"{other} {cosine:.2f}" for other, cosine in opened.similar(word, top))
        show(f"{word}: {', '.join(neighbours)}")


@lexicon.command()
def export(
    output: Annotated[Path, typer.Argument(help="The file to write.")],
    name: LexiconOption = "builtin",
) -> None:
    """Write the vectors as word2vec text, which `spacy init vectors` reads."""
    from skipner_spacy.formats.corpus.vector_files import write_vectors
    from skipner_spacy.pipeline.builtin import open_lexicon

    if output.is_dir() or output.suffix == ".npz":
        raise ValueError(
            f"{output}: give a text file to write, such as vectors.txt. "
            "The lexicon to read goes after --lexicon."
        )
    check_uncompressed(output)
    opened = open_lexicon(name)
    write_vectors(opened.words, opened.vectors, output)
    console.print(f"Wrote {len(opened.words):,} vectors to {output}.")
