"""`spacy train` against `skipner train` on SwNE: `python benchmarks/spacy_train.py [SEED...]`.

Both learn from nine tenths of the training calls, and get the other tenth as their dev set.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import spacy
from corpora import labelled

from skipner_spacy.formats.labelled import write_labelled
from skipner_spacy.training.holdout import hold_out
from skipner_spacy.training.scoring import evaluate

CONFIG = Path(__file__).resolve().parent.parent / "configs" / "train.cfg"
SEEDS = ("0", "1", "2")
MAX_GAP, MAX_SECONDS = 1.0, 120


def measure(arguments: list[str], folder: Path, model: str) -> tuple[float, float, float]:
    """Run a module. Return its wall time and CPU time in seconds, and its model's held-out F1."""
    start, before = time.perf_counter(), os.times()
    subprocess.run([sys.executable, "-m", *arguments], cwd=folder, stdout=sys.stderr, check=True)
    wall, after = time.perf_counter() - start, os.times()
    cpu = after.children_user + after.children_system
    cpu -= before.children_user + before.children_system
    return wall, cpu, 100 * evaluate(spacy.load(folder / model), labelled("swne:heldout")).overall.f


def spacy_train(folder: Path, seed: str) -> tuple[float, float, float]:
    options = f"--paths.train train.spacy --paths.dev dev.spacy --system.seed {seed} --output spacy"
    return measure(["spacy", "train", str(CONFIG), *options.split()], folder, "spacy/model-best")


def skipner_train(folder: Path, seed: str) -> tuple[float, float, float]:
    options = f"train.spacy --dev dev.spacy --set seed={seed} --output skipner"
    return measure(["skipner_spacy", "train", *options.split()], folder, "skipner")


def main(seeds: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part, docs in zip(("train", "dev"), hold_out(labelled("swne:train")), strict=True):
            write_labelled(docs, folder / f"{part}.spacy")
        runs = {
            "skipner train": [skipner_train(folder, seed) for seed in seeds],
            "spacy train": [spacy_train(folder, seed) for seed in seeds],
        }
    means = []
    for command, results in runs.items():
        wall, cpu, f1 = map(statistics.mean, zip(*results, strict=True))
        each = ", ".join(f"{result[2]:.1f}" for result in results)
        print(f"{command}: {wall:.0f} s ({cpu:.0f} s of CPU), held-out F1 {f1:.1f} ({each})")
        means.append((wall, f1))
    (_, reference), (wall, f1) = means
    verdict = "met" if f1 >= reference - MAX_GAP and wall <= MAX_SECONDS else "missed"
    print(f"Within {MAX_GAP:g} point of F1 and {MAX_SECONDS} s: {verdict} ({f1 - reference:+.1f})")


if __name__ == "__main__":
    main(sys.argv[1:] or list(SEEDS))
