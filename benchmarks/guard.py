"""Fails if accuracy on a fixed third of SwNE's training calls has fallen.

`python benchmarks/guard.py`. It leaves the held-out calls alone, so they stay fit for reporting.
"""

import sys

from accuracy import f1, fitted
from corpora import labelled

from skipner_spacy.pipeline.loading import load_pipeline

# Each is about a point and a half below what is measured, which is more than seeds differ by.
FLOORS = {"trained": 81.4, "zero-shot": 76.5}


def main() -> int:
    calls = labelled("swne:train")
    fold, rest = calls[::3], [call for i, call in enumerate(calls) if i % 3]
    scores = {
        "trained": f1(fitted(rest), fold),
        "zero-shot": f1(load_pipeline(), fold, ignore_the=True),
    }
    for name, score in scores.items():
        print(f"{name}: F1 {score:.1f}, and the floor is {FLOORS[name]}")
    return int(any(score < FLOORS[name] for name, score in scores.items()))


if __name__ == "__main__":
    sys.exit(main())
