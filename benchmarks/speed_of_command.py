"""`skipner tag` as users run it: in a process of its own, from captions to JSON Lines."""

import atexit
import functools
import html
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from timing import PEER_WORDS, count_words, first_words, load_peer, podcasts, race, show, streaming

from skipner_spacy.core.conventions import BREAK

N_WORDS = 10_000_000
WORDS_AN_HOUR = 10_000
CUE_CHARS = 42  # The usual limit for a line of subtitles.
N_STARTS = 3

# A child's peak memory starts from its parent's, so this small process stands between the two.
_MEASURING = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    megabytes: float  # of the largest process

    def __str__(self) -> str:
        return "{:.1f} s on the clock, {:.1f} s of CPU, {:.0f} MB".format(*self)


def run_python(*arguments: str | Path, **environment: str) -> Cost:
    command = [sys.executable, "-c", _MEASURING, sys.executable, *arguments]
    return Cost(*map(float, subprocess.check_output(command, env=os.environ | environment).split()))


def run_tag(path: Path, *options: str, **environment: str) -> Cost:
    output = ("--output", path.with_suffix(".jsonl"))
    return run_python("-m", "skipner_spacy", "tag", path, *output, *options, **environment)


def command() -> None:
    peer, conversations = load_peer(), podcasts(N_WORDS)
    samples = [[BREAK.join(first_words(turns, PEER_WORDS // 10))] for turns in conversations[:10]]
    [before] = race(streaming(peer, samples[:5]))
    cost = _tag_podcasts(n_process=1)
    [after] = race(streaming(peer, samples[5:]))
    n_words = sum(map(count_words, conversations))
    ours, theirs = n_words / cost.cpu_seconds, (before + after) / 2
    show(f"skipner tag on {n_words:,} words of captions", ours, theirs, "words/s")
    print(f"  {cost}")


def cores() -> None:
    one, two = _tag_podcasts(n_process=1), _tag_podcasts(n_process=2)
    print(f"A second process: {one.wall_seconds / two.wall_seconds:.2f}x as fast\n  {two}")


def start() -> None:
    hour = _folder() / "hour.vtt"
    hour.write_text("".join(format_captions(_an_hour())), encoding="utf-8")
    cache = str(_folder() / "kernels")
    print(f"An hour's captions, the first run ever: {run_tag(hour, NUMBA_CACHE_DIR=cache)}")
    blank = "import spacy; spacy.blank('en')"
    runs = [
        (run_tag(hour, NUMBA_CACHE_DIR=cache), run_python("-c", blank)) for _ in range(N_STARTS)
    ]
    names = "An hour's captions, later runs", "  Starting spaCy alone"
    for name, costs in zip(names, zip(*runs, strict=True), strict=True):
        print(f"{name}: {Cost(*map(median, zip(*costs, strict=True)))}")


def _an_hour() -> list[str]:
    return first_words([turn for turns in podcasts(WORDS_AN_HOUR) for turn in turns], WORDS_AN_HOUR)


@functools.cache
def _tag_podcasts(n_process: int) -> Cost:
    folder = _folder() / "podcasts"
    if not folder.exists():
        folder.mkdir()
        for number, turns in enumerate(podcasts(N_WORDS)):
            (folder / f"{number}.vtt").write_text("".join(format_captions(turns)), encoding="utf-8")
    return run_tag(folder, "--n-process", str(n_process))


def format_captions(turns: Iterable[str]) -> Iterator[str]:
    """Yield WebVTT with a line to a cue, in which two speakers take turns."""
    yield "WEBVTT\n\n"
    now = 0.0
    for number, turn in enumerate(turns):
        for line in re.findall(rf"\S(?:.{{0,{CUE_CHARS - 1}}}|\S*)(?= |$)", turn):
            began, now = now, now + len(line.split()) * 3600 / WORDS_AN_HOUR
            text = html.escape(line, quote=False)
            yield f"{_clock(began)} --> {_clock(now)}\n<v Speaker {1 + number % 2}>{text}\n\n"


def _clock(seconds: float) -> str:
    seconds, thousandths = divmod(round(1000 * seconds), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{thousandths:03}"


@functools.cache
def _folder() -> Path:
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    return Path(folder)
