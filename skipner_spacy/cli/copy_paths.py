"""Choosing where each redacted copy goes, so that none replaces an input or another copy."""

from pathlib import Path

from skipner_spacy.cli.options import check_uncompressed
from skipner_spacy.cli.outputs import check_apart
from skipner_spacy.formats.inputs import STDIN, format_suffix


def plan_copies(
    paths: list[Path], output: str, log: Path | None, *, any_suffix: bool
) -> dict[Path, Path | None]:
    """Return the path of each transcript's copy; `None` is standard output."""
    from skipner_spacy.conversations.sources import find_transcripts

    is_folder = len(paths) > 1 or paths[0].is_dir() or Path(output).is_dir() or output[-1:] == "/"
    found = {path: find_transcripts([path], any_suffix=any_suffix) for path in paths}
    copies = _in_folder(found, output) if is_folder else {paths[0]: _one_copy(paths[0], output)}
    check_apart([*copies.values(), *filter(None, [log])], copies)
    taken: dict[Path, object] = {}
    if log:
        check_uncompressed(log)
        if log.is_dir() or log == STDIN:
            raise ValueError(f"--log {log}: give the name of a file.")
        taken[log.resolve()] = "the log"
    for file, copy in copies.items():
        if copy and (other := taken.setdefault(copy.resolve(), file)) != file:
            raise ValueError(
                f"Both {other} and {file} would be written to {copy}. Redact one at a time."
            )
    return copies


def _one_copy(path: Path, output: str) -> Path | None:
    from skipner_spacy.formats.transcripts.reading import SUFFIXES

    suffixes = {format_suffix(path), format_suffix(Path(output))}
    if len(suffixes.intersection(SUFFIXES) - {".txt"}) > 1:
        raise ValueError(
            f"{output}: a copy has the format of its source. End its name in {format_suffix(path)}."
        )
    return None if output == "-" else Path(output)


def _in_folder(found: dict[Path, list[Path]], output: str) -> dict[Path, Path | None]:
    folder = Path(output)
    if output == "-" or STDIN in found or folder.is_file():
        raise ValueError(
            "Give --output a folder for several files, and a file for standard input alone."
        )
    copies: dict[Path, Path | None] = {}
    inner = folder.resolve()
    for path, files in found.items():
        top = path.resolve()
        # Copies from an earlier run may lie below an input folder.
        has_copies = inner != top and inner.is_relative_to(top)
        for file in files:
            below = file.relative_to(path) if path.is_dir() else Path(file.name)
            if not (has_copies and (top / below).is_relative_to(inner)):
                copies[file] = (
                    folder / (top.name if len(found) > 1 and path.is_dir() else "") / below
                )
    if not copies:
        raise ValueError(f"All the transcripts lie in {folder}. Write somewhere else.")
    return copies
