"""Reading a labelled file or folder, whatever its format."""

import re
import warnings
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from skipner_spacy.core.conventions import MARKED_LABELS
from skipner_spacy.formats.inputs import check_size, find_files, format_suffix, read_text
from skipner_spacy.formats.labelled.conll import parse_conll
from skipner_spacy.formats.labelled.exports import Exports
from skipner_spacy.formats.labelled.labels import LabelMap, map_labels
from skipner_spacy.formats.labelled.problems import NO_TEXT, Problems
from skipner_spacy.formats.labelled.speech import speech_form

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_SUFFIXES = (
    ".spacy",
    *_JSON_SUFFIXES,
    ".conll",
    ".conllu",
    ".iob",
    ".iob2",
    ".bio",
    ".tsv",
    ".txt",
)
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^\n]*":')
_ADVICE = {
    ".zip": "Unpack it, and give the files inside.",
    ".csv": "Export the data as JSON, JSONL or CoNLL.",
    ".parquet": "Save the dataset with its to_json method.",
    ".arrow": "Save the dataset with its to_json method.",
}


def read_labelled(
    path: Path | str | list[Path], nlp: Language, *, label_map: LabelMap | None = None
) -> list[Doc]:
    """Return the docs of a labelled file, of all such files below a folder, or of a list of either.

    `nlp` gives the vocab, and the tokens where a file has none. Whatever is left out or made
    unknown is reported in one warning for each cause.
    """
    problems = Problems()
    exports = Exports(nlp, problems)
    paths = list(map(Path, path)) if isinstance(path, list) else [Path(path)]
    files = [_read_file(file, nlp, exports, problems) for file in find_files(paths, _SUFFIXES)]
    docs = [doc for file in files for doc in file]
    problems.warn()
    if not docs:
        raise ValueError(f"{', '.join(map(str, paths))}: found no labelled text.")
    if label_map:
        for doc in docs:
            map_labels(doc, label_map)
    return docs


def read_sets(
    groups: Sequence[list[Path]], nlp: Language, label_map: LabelMap, *, speech: bool
) -> list[list[Doc]]:
    """Return the docs of each group of paths, and warn of what the label map does not match."""
    sets = [read_labelled(paths, nlp) for paths in groups]
    docs = [doc for each in sets for doc in each] if label_map else []
    labels = {ent.label_ for doc in docs for ent in doc.ents}
    labels.update(*(doc.user_data.get(MARKED_LABELS, ()) for doc in docs))
    if unmatched := sorted(label_map.keys() - labels):
        warnings.warn(
            f"The label map has {', '.join(unmatched)}, which the data does not have. "
            f"Its labels are {', '.join(sorted(labels))}.",
            stacklevel=2,
        )
    for doc in docs:
        map_labels(doc, label_map)
    return [list(map(speech_form, each)) for each in sets] if speech else sets


def _read_file(path: Path, nlp: Language, exports: Exports, problems: Problems) -> Iterable[Doc]:
    suffix = format_suffix(path)
    if suffix in _ADVICE:
        raise ValueError(f"{path}: labels are not read from {suffix} files. {_ADVICE[suffix]}")
    if suffix == ".spacy":
        docs = _read_docbin(path, nlp, problems)
    elif _JSON_START.match(text := read_text(path)) or suffix in _JSON_SUFFIXES:
        return exports.add(text, str(path))
    else:
        docs = list(parse_conll(text.split("\n"), str(path), nlp.vocab, problems))
    if not docs:
        problems.add(NO_TEXT, str(path))
    return docs


def _read_docbin(path: Path, nlp: Language, problems: Problems) -> list[Doc]:
    _check_unpacked_size(path)
    try:
        docs = list(DocBin(store_user_data=True).from_disk(path).get_docs(nlp.vocab))
    except (ValueError, LookupError, TypeError) as error:
        raise ValueError(f"{path}: not a spaCy DocBin, or a damaged one. Save it again.") from error
    for i, doc in enumerate(docs, 1):
        if not doc.has_annotation("ENT_IOB"):
            problems.add("Docs never had doc.ents set, so they teach nothing", f"{path}, doc {i}")
    return docs


def _check_unpacked_size(path: Path) -> None:
    """A DocBin is one zlib stream, which spaCy inflates whole. It is left to report any damage."""
    inflater, n_bytes = zlib.decompressobj(), 0
    with path.open("rb") as file, suppress(zlib.error):
        while not inflater.eof and (block := file.read(2**13)):
            n_bytes += len(inflater.decompress(block))
            check_size(n_bytes, path)
