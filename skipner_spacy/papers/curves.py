"""Learning curves."""

import itertools
from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from skipner_spacy.core.files import replacing
from skipner_spacy.papers.findings import Cell, Plot, Table
from skipner_spacy.papers.trials import SHARES, Trial

# For each system, a trial for each of the `SHARES`.
Curves = Mapping[str, list[Trial]]


def curves_table(curves: Curves, *more: list[Cell]) -> Table:
    """Return each system's F1 at each share of the data, and then further rows."""
    rows: list[list[Cell]] = [[name, *map(Trial.f, trials)] for name, trials in curves.items()]
    return Table(["Training documents", *(f"{share:.0%}" for share in SHARES)], [*rows, *more])


def plot_curves(curves: Curves, data_name: str, path: Path) -> Plot:
    """Draw the learning curves as a PNG at `path`."""
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.add_subplot()
    percents = [100 * share for share in SHARES]
    # The legend has the order in which the curves end.
    by_score = sorted(curves.items(), key=lambda item: -item[1][-1].f())
    for (name, trials), marker in zip(by_score, itertools.cycle("os^Dvx"), strict=False):
        axes.plot(percents, list(map(Trial.f, trials)), marker=marker, ms=5, label=_plain(name))
    axes.set(xlabel="% of the training documents", ylabel=_plain(f"F1 on {data_name}"))
    axes.set_xticks(percents)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    with replacing(path) as draft:
        figure.savefig(draft, dpi=110)
    return Plot(path.name, "F1 against the amount of training data; the table has the values.")


def _plain(text: str) -> str:
    """matplotlib reads what lies between dollar signs as a formula."""
    return text.replace("$", r"\$")
