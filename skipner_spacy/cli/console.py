"""Messages and progress bars on standard error, and text for people on standard output."""

from collections.abc import Iterable
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

from skipner_spacy.formats.control_characters import replace_controls


class PlainConsole(Console):
    """Prints users' text and paths as they are: never as markup, nor as orders to the terminal."""

    def __init__(self, **options: Any) -> None:
        super().__init__(markup=False, emoji=False, highlight=False, **options)

    def render_str(self, text: str, **options: Any) -> Text:
        """Return the `Text` for a string. Rich calls this for messages and for cells of tables."""
        return super().render_str(replace_controls(text), **options)


console = PlainConsole(stderr=True, soft_wrap=True)


def show(text: str) -> None:
    """Print a result that may quote users' text."""
    print(replace_controls(text))


def track[Item](
    items: Iterable[Item], description: str, total: int | None = None
) -> Iterable[Item]:
    """The `Track` that draws a bar."""
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=console, redirect_stdout=False) as progress:
        yield from progress.track(items, total=total, description=replace_controls(description))
