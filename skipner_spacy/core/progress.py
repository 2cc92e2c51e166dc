"""The interface through which a long job reports its progress."""

from collections.abc import Iterable
from typing import Protocol


class Track(Protocol):
    """Passes `items` through, counting them under a description."""

    def __call__[Item](
        self, items: Iterable[Item], description: str, total: int | None = None
    ) -> Iterable[Item]: ...


def quietly[Item](
    items: Iterable[Item], description: str, total: int | None = None
) -> Iterable[Item]:
    """The `Track` that shows nothing."""
    return items
