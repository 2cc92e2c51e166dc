"""Giving the words of a text the times of a list of words that is nearly the same."""

import re
from bisect import bisect_right
from itertools import accumulate

_NOT_LETTERS = re.compile(r"[\W_]+")
# After a difference, this many letters must agree again, no further ahead than this.
_MIN_AGREEMENT = 6
_MAX_SKIP = 200


def align_words(tokens: list[str], words: list[str]) -> list[range]:
    """Return, for each token, the indices of the words that spell it; none if it is not found.

    Case, punctuation and the places of spaces do not matter. The time is linear.
    """
    keys = [_letters(token) for token in tokens]
    spellings = [_letters(word) for word in words]
    said, ends = "".join(spellings), list(accumulate(map(len, spellings)))
    ranges = []
    position, is_lost = 0, False
    for i, key in enumerate(keys):
        start = position if key and said.startswith(key, position) else -1
        if key and (start < 0 or is_lost):
            ahead = "".join(keys[i : i + 2])
            if len(ahead) >= _MIN_AGREEMENT or i + 2 >= len(keys):
                start = max(start, said.find(ahead, position, position + _MAX_SKIP))
        if start < 0 and len(key) >= _MIN_AGREEMENT:
            start = said.find(key, position, position + _MAX_SKIP)
        if start < 0:
            is_lost = is_lost or bool(key)
            ranges.append(range(0))
        else:
            position, is_lost = start + len(key), False
            ranges.append(range(bisect_right(ends, start), bisect_right(ends, position - 1) + 1))
    return ranges


def _letters(text: str) -> str:
    return (text if text.isalnum() else _NOT_LETTERS.sub("", text)).casefold()
