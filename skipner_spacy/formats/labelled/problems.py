"""Counting what is wrong in labelled data, so that each kind of problem is reported once."""

import warnings
from collections import defaultdict

NO_TEXT = "Files hold no labelled text"

_N_SHOWN = 3


class Problems:
    """The places where each kind of problem was met."""

    def __init__(self) -> None:
        self._places: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, problem: str, place: str) -> None:
        self._places[problem].append(place)

    def warn(self) -> None:
        """Give one warning for each kind, with its count and first places."""
        for problem, places in self._places.items():
            shown = "; ".join(places[:_N_SHOWN]) + ("; ..." if len(places) > _N_SHOWN else "")
            warnings.warn(f"{problem} ({len(places):,}): {shown}", stacklevel=3)
