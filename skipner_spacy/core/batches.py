"""Gathering a stream of items into batches of about one size."""

import math
from collections.abc import Callable, Iterable, Iterator

# Enough to spread the cost of a call to a model, and little enough to stay in the CPU's cache.
BATCH_TOKENS = 32_000
# More docs than this, alive at once, make Python's garbage collector scan all its objects often.
BATCH_DOCS = 128


def in_batches[Item](
    items: Iterable[Item], size_of: Callable[[Item], int], size: int, max_items: float = math.inf
) -> Iterator[list[Item]]:
    """Yield the items in lists, each of which ends as soon as it has `size` or `max_items`."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size_of(item)
        if total >= size or len(batch) >= max_items:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
