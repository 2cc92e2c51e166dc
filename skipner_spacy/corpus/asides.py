"""Setting labelled turns amid real talk. Templates alone have too few words, and short turns."""

import re
from collections.abc import Callable, Iterable, Sequence
from random import Random

from skipner_spacy.corpus.turns import Chunk, Turn

_CLAUSE = re.compile(r"[^\W\d_][^.,;?!]*[.,;?!]")
_MAX_CLAUSE_CHARS = 70
# How often a turn gains a clause at each end, or a turn before it, and runs on from the last turn.
_CLAUSE_RATE, _TURN_RATE, _RUN_ON_RATES = 0.2, 0.12, (0, 0, 0.3, 1)


def find_clauses(texts: Iterable[str]) -> list[str]:
    """Return the short stretches between marks of punctuation."""
    clauses = (clause for text in texts for clause in _CLAUSE.findall(text))
    return [clause for clause in clauses if len(clause) <= _MAX_CLAUSE_CHARS]


def add_asides(
    turns: list[Turn], clauses: Sequence[str], tokenise: Callable[[str], list[str]], random: Random
) -> list[Turn]:
    """Return the turns with clauses in and between them. Some turns are joined into one."""

    def aside(rate: float) -> Turn:
        words = tokenise(random.choice(clauses)) if random.random() < rate else []
        return [Chunk([word]) for word in words]

    padded = [aside(0.5) + aside(0.5)]
    for turn in turns:
        padded += [aside(_TURN_RATE), aside(_CLAUSE_RATE) + turn + aside(_CLAUSE_RATE)]
    padded.append(aside(0.5) + aside(0.5))
    joined: list[Turn] = []
    run_on_rate = random.choice(_RUN_ON_RATES)
    for turn in filter(None, padded):
        if joined and random.random() < run_on_rate:
            joined[-1] += turn
        else:
            joined.append(turn)
    return joined
