"""Finding a name and its concept in the first sentence of an encyclopedia article."""

import re

from skipner_spacy.knowledge.taxonomy import Pair

_MAX_CHARS = 400
_MAX_NAME_WORDS = 8
_DEFINITION = re.compile(
    r"""
    "?\ ? (?P<name> [A-Z0-9][^(),;"]{0,70}? ) \ ?"?
    (?: \ ?\([^()]*\) )?  # (born 1950)
    (?: \ ?,[^,.]{0,80}, )?  # , also known as Jim,
    \ (?:is|was|are|were) \ (?:an?|the) \ (?P<kind> [^,.;(]+? )
    (?: \ ?[,.;(]
      | \ (?: of|in|on|at|by|for|from|to|with|about|that|which|who|whose
            | written|made|known|starring|set|held|built
            | \w+(?:ed|ing) \ (?:by|in|for|on|at|as|to|and|from|of|the)
          )\b
    )
    """,
    re.VERBOSE,
)


def find_definition(text: str) -> Pair | None:
    """Return `("Jaws", "film")` for `Jaws is a 1975 American film by…`, or else `None`."""
    match = _DEFINITION.match(text[:_MAX_CHARS])
    if match is None:
        return None
    words = match["name"].split()
    # `Atomic mass is a…` defines no name.
    if len(words) > _MAX_NAME_WORDS or words[-1][0].islower():
        return None
    return match["name"], match["kind"].rpartition(" ")[2].lower()
