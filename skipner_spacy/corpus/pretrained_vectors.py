"""Opening vectors that were trained elsewhere: a text file, or a spaCy pipeline's."""

from collections.abc import Iterator
from pathlib import Path

import spacy

from skipner_spacy.core.cache import digest_path
from skipner_spacy.formats.corpus.vector_files import read_vectors
from skipner_spacy.lexicon.imported import Entry
from skipner_spacy.pipeline.loading import load_pipeline


def identify_vectors(source: str) -> str:
    """Return a string that changes when the vectors do."""
    _check_source(source)
    if Path(source).exists():
        return digest_path(Path(source))
    return f"{source} {spacy.util.get_package_version(source)}"


def open_vectors(source: str) -> Iterator[Entry]:
    """Yield the words in the order of their rows, which is usually that of their frequency."""
    _check_source(source)
    if Path(source).is_file():
        return read_vectors(Path(source))
    vocab = load_pipeline(source).vocab
    rows = vocab.vectors.key2row
    if not rows:
        raise ValueError(f"{source} has no table of word vectors. Choose a pipeline that does.")
    keys = sorted(rows, key=rows.__getitem__)
    return ((vocab.strings[key], vocab.vectors[key]) for key in keys if key in vocab.strings)


def _check_source(source: str) -> None:
    if not Path(source).exists() and source not in spacy.util.get_installed_models():
        raise ValueError(
            f"{source} is neither a file of vectors, nor a pipeline's folder or installed name. "
            f"If it is one of spaCy's, run: python -m spacy download {source}"
        )
