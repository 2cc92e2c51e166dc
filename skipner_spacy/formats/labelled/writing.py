"""Writing labelled docs in the format that a file's suffix names."""

import json
from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc, DocBin

from skipner_spacy.core.files import replacing
from skipner_spacy.formats.labelled.conll import format_conll
from skipner_spacy.formats.labelled.exports import format_row

_FORMATTERS = {
    ".conll": format_conll,
    ".jsonl": lambda doc: json.dumps(format_row(doc), ensure_ascii=False) + "\n",
}


def write_labelled(docs: Iterable[Doc], path: Path | str) -> None:
    """Write docs as `.spacy`, `.conll` or Prodigy's `.jsonl`; `read_labelled` reads each back."""
    path = Path(path)
    suffix = path.suffix.lower()
    if path.is_dir() or (suffix != ".spacy" and suffix not in _FORMATTERS):
        raise ValueError(
            f"{path}: the output must be a file that ends in .spacy, .conll or .jsonl."
        )
    with replacing(path) as draft:
        if suffix == ".spacy":
            DocBin(store_user_data=True, docs=docs).to_disk(draft)
        else:
            with draft.open("w", encoding="utf-8", newline="\n") as stream:
                stream.writelines(map(_FORMATTERS[suffix], docs))
