"""All the figures of docs/speed.md: `python benchmarks/speed.py [ROW]...`.

Each side gets one core. Each text is tagged once, and none that was used for warming up.
"""

import one_thread  # noqa: F401

# isort: split
import subprocess
import sys
from functools import partial
from pathlib import Path

import speed_in_python
import speed_of_command
import speed_of_features
import stages
import worst_cases


def run_script(name: str) -> None:
    subprocess.run([sys.executable, Path(__file__).with_name(name)], check=True)


ROWS = {
    "pipe": speed_in_python.pipe,
    "all": speed_in_python.pipe_all,
    "stream": speed_in_python.stream,
    "call": speed_in_python.call,
    "features": speed_of_features.features,
    "stages": stages.stages,
    "start": speed_of_command.start,
    "command": speed_of_command.command,
    "cores": speed_of_command.cores,
    "explain": worst_cases.explain,
    "evaluate": worst_cases.evaluate,
    "saving": worst_cases.saving,
    "labels": worst_cases.labels,
    "fitting": partial(run_script, "fitting.py"),
    "vectors": partial(run_script, "vectors.py"),
}


def main(names: list[str]) -> None:
    if unknown := [name for name in names if name not in ROWS]:
        sys.exit(f"There is no row {unknown[0]!r}. The rows are: {', '.join(ROWS)}.")
    for name in names:
        ROWS[name]()
        sys.stdout.flush()


if __name__ == "__main__":
    main(sys.argv[1:] or list(ROWS))
