"""`skipner redact` beside Presidio: `python benchmarks/redaction_speed.py PRESIDIO_PYTHON`.

The argument is a Python with presidio-analyzer, presidio-anonymizer and en_core_web_lg. Each side
reads and writes files of text, one for each call. Our time is given with and without starting and
loading. The peer's is without, and it gets a sample, since its speed does not depend on how much
it has read.
"""

import one_thread  # noqa: F401

# isort: split
import subprocess
import sys
import tempfile
from pathlib import Path

from corpora import conversations
from speed_of_command import run_python
from timing import count_words, first_words, show

SOURCES = {"swda": 1_400_000, "changelog": 10_000_000}
N_PEER_FILES = 10
PEER_WORDS = 15_000

_PEER = """
import sys, time
from pathlib import Path
import tldextract
from presidio_analyzer import AnalyzerEngine
from presidio_anonymizer import AnonymizerEngine

# By default it would download the list of public suffixes.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
analyzer, anonymizer = AnalyzerEngine(), AnonymizerEngine()
analyzer.analyze("call Ann Lee on 415-555-0134", "en")
start = time.process_time()
for path in map(Path, sys.argv[1:]):
    text = path.read_text(encoding="utf-8")
    copy = anonymizer.anonymize(text, analyzer.analyze(text, "en")).text
    path.with_suffix(".out").write_text(copy, encoding="utf-8")
print(time.process_time() - start)
"""


def write_calls(folder: Path, calls: list[list[str]]) -> list[Path]:
    folder.mkdir()
    for number, turns in enumerate(calls):
        lines = (f"Speaker {1 + i % 2}: {' '.join(turn.split())}\n" for i, turn in enumerate(turns))
        (folder / f"{number}.txt").write_text("".join(lines), encoding="utf-8")
    return list(folder.iterdir())


def main(presidio_python: str, *options: str) -> None:
    for source, n_words in SOURCES.items():
        calls = conversations(source, n_words)
        samples = [first_words(turns, PEER_WORDS // N_PEER_FILES) for turns in calls[:N_PEER_FILES]]
        with tempfile.TemporaryDirectory() as name:
            ours, theirs, out = (Path(name, part) for part in ("ours", "theirs", "out"))
            write_calls(ours, calls)
            (hello := Path(name, "hello.txt")).write_text("hello")
            peer = [presidio_python, "-c", _PEER, *write_calls(theirs, samples)]
            before = float(subprocess.check_output(peer))
            cost = run_python("-m", "skipner_spacy", "redact", ours, "--output", out, *options)
            start = run_python("-m", "skipner_spacy", "redact", hello, *options)
            peer_seconds = (before + float(subprocess.check_output(peer))) / 2
        n_words = sum(map(count_words, calls))
        speeds = n_words / cost.cpu_seconds, sum(map(count_words, samples)) / peer_seconds
        show(f"skipner redact on {n_words:,} words of {source}", *speeds, "words/s")
        running = n_words / (cost.cpu_seconds - start.cpu_seconds)
        show(f"  Without {start.cpu_seconds:.1f} s of starting", running, speeds[1], "words/s")
        print(f"  {cost}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
