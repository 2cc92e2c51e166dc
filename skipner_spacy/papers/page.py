"""A report as JSON, and as one self-contained HTML page."""

import base64
import json
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

import jinja2

from skipner_spacy.core.files import replacing
from skipner_spacy.papers.findings import Cell, Chapter, Plot

JSON_FILE, PAGE_FILE = "report.json", "report.html"


def write_report(chapters: list[Chapter], name: str, n_seeds: int, folder: Path) -> None:
    """Write the JSON and the page into `folder`, which already holds the plots."""

    def embed(plot: Plot) -> str:
        return base64.b64encode((folder / plot.file).read_bytes()).decode()

    source = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, trim_blocks=True).render(
        chapters=chapters, name=name, n_seeds=n_seeds, embed=embed, show=_show
    )
    values = {"recipe": name, "n_seeds": n_seeds, "chapters": list(map(asdict, chapters))}
    for file, text in ((JSON_FILE, json.dumps(values, indent=1)), (PAGE_FILE, page)):
        with replacing(folder / file) as draft:
            draft.write_text(text, encoding="utf-8")


def _show(cell: Cell) -> str:
    match cell:
        case None:
            return "–"
        case int():
            return f"{cell:,}"
        case float():
            return f"{cell:.1f}"
    return str(cell)
