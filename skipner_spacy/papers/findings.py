"""What a report holds. Its JSON has the fields of these classes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Verdict = Literal["held", "within noise", "did not hold", "for the reader"]


@dataclass(frozen=True)
class Difference:
    """Points of F1, with their 95% interval."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:+z.1f} ({self.low:+z.1f} to {self.high:+z.1f})".replace("-", "−")


Cell = str | int | float | Difference | None


@dataclass(frozen=True)
class Table:
    """A table of results."""

    header: list[str]
    rows: list[list[Cell]]
    caption: str = ""


@dataclass(frozen=True)
class Plot:
    """An image, with its description in words."""

    file: str  # a PNG beside the JSON
    description: str


@dataclass(frozen=True)
class Claim:
    """A claim of a paper, with our verdict on it."""

    text: str
    verdict: Verdict
    evidence: str


@dataclass(frozen=True)
class Section:
    """The results of one experiment."""

    title: str
    about: str
    tables: list[Table]
    claims: list[Claim] = field(default_factory=list)
    plot: Plot | None = None


@dataclass(frozen=True)
class Chapter:
    """The experiments of one paper."""

    title: str
    sections: list[Section]


def all_positive(text: str, differences: Mapping[str, Difference]) -> Claim:
    """Judge the claim that each of some differences is above zero, by the weakest of them."""
    name, weakest = min(differences.items(), key=lambda item: (item[1].mean > 0, item[1].low))
    verdict: Verdict = "did not hold"
    if weakest.mean > 0:
        verdict = "held" if weakest.low > 0 else "within noise"
    start = f"The weakest of {len(differences)}, " if len(differences) > 1 else ""
    return Claim(text, verdict, f"{start}{name}: {weakest}")


def as_large_as(text: str, size: float, name: str, difference: Difference) -> Claim:
    """Judge the claim that a gain has at least some size."""
    verdict: Verdict = "did not hold"
    if difference.high >= size and difference.mean > 0:
        verdict = "held" if difference.mean >= size and difference.low > 0 else "within noise"
    return Claim(text, verdict, f"{name}: {difference}")


def judged(text: str, holds: bool, evidence: str) -> Claim:
    """Return a claim that held or did not, with no interval to judge it by."""
    return Claim(text, "held" if holds else "did not hold", evidence)
