"""Finding the rows of a labelled file that nobody has reviewed.

Labelling tools export such a row just like one in which there was nothing to mark. But together
they hold far more sure names than a model finds by mistake.
"""

from collections.abc import Collection, Sequence

import numpy as np

from skipner_spacy.core.arrays import Bools, Ints
from skipner_spacy.model.gold import span_texts
from skipner_spacy.model.matching import SURE, Found, Match
from skipner_spacy.model.table import Table

_N_EXAMPLES, _N_SHOWN_WORDS = 3, 8
# The share of a model's sure names that may lie in reviewed rows without entities.
_ERROR_RATE = 0.25
_SIGNIFICANCE = 0.02


def unreviewed_tokens(
    table: Table,
    is_blank: Bools,
    findings: Sequence[Found],
    matches: Sequence[Match],
    marked_labels: Sequence[Collection[str] | None],
) -> Bools:
    """Return the tokens to leave out, of those that lie in rows without entities.

    A row is a sequence of the table. Only the names of the labels that its doc marks count.
    """
    same = [match for match in matches if not match.is_new]
    # One label that is not known by name may just be narrower than ours, as TEAM is than ORG.
    if len(same) == 1 and same[0].by == "overlap":
        return np.zeros_like(is_blank)
    labels = {source: match.label for match in same for source in match.sources}
    sequences: Ints = np.cumsum(table.breaks, dtype=np.int64)
    is_labelled = np.bincount(sequences, table.ent_types != 0) > 0
    starts, names = [], []
    for found in findings:
        sure = found.spans[found.probabilities >= SURE]
        for (start, _, number), name in zip(sure.tolist(), span_texts(table, sure), strict=True):
            label, marked = labels.get(found.sources[number]), marked_labels[table.documents[start]]
            is_known = is_blank[start] or is_labelled[sequences[start]]
            if label and is_known and (marked is None or label in marked):
                starts.append(start)
                names.append(name)
    return is_blank & _unreviewed_rows(~is_labelled, sequences[starts], names)[sequences]


def describe_rows(table: Table, is_chosen: Bools) -> tuple[int, str]:
    """Return how many rows some tokens lie in, and the first few of those in words."""
    sequences = np.cumsum(table.breaks)
    numbers = np.unique(sequences[is_chosen & table.is_word])
    shown = []
    for number in numbers[:_N_EXAMPLES]:
        rows = np.flatnonzero((sequences == number) & table.is_word)
        words = [table.strings[orth] for orth in table.orths[rows[:_N_SHOWN_WORDS]].tolist()]
        shown.append(f"{' '.join(words)!r} in doc {table.documents[rows[0]] + 1}")
    return len(numbers), "; ".join(shown)


def _unreviewed_rows(is_blank: Bools, rows: Ints, names: Sequence[object]) -> Bools:
    """Return the blank rows to leave out, given the row and the text of each sure name.

    Each run of blank rows is tested, and then the rest together. A name counts once, since a model
    repeats its mistakes.
    """
    from scipy.special import bdtrc  # slow to import

    runs = np.where(is_blank, np.cumsum(~is_blank), -1)
    in_runs: dict[int, set[object]] = {}
    for run, name in zip(runs[rows].tolist(), names, strict=True):
        in_runs.setdefault(run, set()).add(name)
    in_labelled = in_runs.pop(-1, set())
    n_runs = np.count_nonzero(~is_blank) + 1
    odd = [
        run for run, held in in_runs.items() if n_runs * _ERROR_RATE ** len(held) < _SIGNIFICANCE
    ]
    rest = set().union(*(held for run, held in in_runs.items() if run not in odd))
    # The chance of so many or more, by the binomial distribution.
    if bdtrc(len(rest) - 1, len(rest) + len(in_labelled), _ERROR_RATE) < _SIGNIFICANCE:
        return is_blank
    return np.isin(runs, odd)
