"""The list of commands, and the one place where an error becomes a message."""

import gc
import logging
import signal
import sys
import warnings
from typing import Annotated

import typer

from skipner_spacy.cli.compile import compile_kernels
from skipner_spacy.cli.console import console
from skipner_spacy.cli.convert import convert
from skipner_spacy.cli.evaluate import evaluate
from skipner_spacy.cli.explain import explain
from skipner_spacy.cli.lexicon import lexicon
from skipner_spacy.cli.project import fetch, step
from skipner_spacy.cli.redact import redact
from skipner_spacy.cli.report import report
from skipner_spacy.cli.tag import tag
from skipner_spacy.cli.train import train
from skipner_spacy.cli.tune import tune

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (tag, redact, explain, train, tune, evaluate, convert, fetch, step, report):
    app.command()(command)
app.command("compile")(compile_kernels)
app.add_typer(lexicon, name="lexicon")


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print("skipner-spacy", version("skipner-spacy"))
        raise typer.Exit


@app.callback()
def skipner(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the release and exit.")
    ] = False,
) -> None:
    """Find names in conversations."""


class _ConsoleHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        console.print(self.format(record))


def main() -> None:
    # Results are UTF-8 in any locale. A path that is not keeps its own bytes.
    sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # type: ignore[union-attr]
    warnings.showwarning = lambda message, *_, **__: console.print(
        f"Warning: {message}", style="yellow"
    )
    # joblib replaces a worker whose memory has grown, as ours do when they load a model.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
    logger = logging.getLogger("skipner_spacy")
    logger.addHandler(_ConsoleHandler())
    logger.setLevel(logging.INFO)
    # Readers make millions of small objects without cycles, which need no frequent collection.
    gc.set_threshold(100_000)
    # An exception lets each command remove its drafts and scratch files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="skipner")
    except (ValueError, OSError) as error:
        console.print(f"Error: {error}", style="red")
        sys.exit(1)
    except MemoryError:
        console.print("Error: there is too little memory for this job.", style="red")
        sys.exit(1)
