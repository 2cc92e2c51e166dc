"""The statistics of labelled data."""

from collections import Counter

from skipner_spacy.papers.findings import Cell, Table
from skipner_spacy.papers.trials import Data

# A row's name, and its counts by column.
Counts = dict[str, dict[str, int]]


def count_labelled(sets: list[Data], papers: Counts) -> Table:
    """Return a row for each part of each set, and then the paper's rows."""
    rows: Counts = {}
    labels: set[str] = set()
    for data in sets:
        for part, docs in (("training", data.train), ("test", data.test)):
            entities = Counter(ent.label_ for doc in docs for ent in doc.ents)
            n_tokens = sum(not token.is_space for doc in docs for token in doc)
            name = data.name if part == "test" else f"Training for {data.name}"
            rows[name] = {"Documents": len(docs), "Tokens": n_tokens, "Entities": entities.total()}
            rows[name] |= entities
            labels.update(entities)
    columns = ["Documents", "Tokens", "Entities", *sorted(labels)]
    cells: list[list[Cell]] = [
        [name, *map(counts.get, columns)] for name, counts in (rows | papers).items()
    ]
    return Table(["Data", *columns], cells)
