"""Building a lexicon from shards of text and taxonomies."""

import itertools
import os
import shutil
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from skipner_spacy.core.garbage import building_tree
from skipner_spacy.core.progress import Track
from skipner_spacy.corpus.annotators import Annotators
from skipner_spacy.corpus.corpus_pass import tag_corpus
from skipner_spacy.formats.corpus.shards import write_shards
from skipner_spacy.formats.corpus.text import read_documents
from skipner_spacy.knowledge.taxonomy import Pair, select_concepts
from skipner_spacy.lexicon.build import Statistics, count_corpus, learn_lexicon
from skipner_spacy.lexicon.lexicon import FILE_NAME, Lexicon
from skipner_spacy.lexicon.priors import ListedNames
from skipner_spacy.lexicon.settings import CountSettings, VectorSettings
from skipner_spacy.model.model_files import MODEL_FILE
from skipner_spacy.training.pipelines import check_output

_MIN_TAUGHT_SHARE = 0.5


def build_lexicon(
    paths: Sequence[Path],
    folder: Path,
    annotators: Annotators,
    taxonomies: Iterable[Iterable[Pair]],
    counts: CountSettings,
    vectors: VectorSettings,
    *,
    min_instances: int,
    n_jobs: int,
    track: Track,
) -> Lexicon:
    """Make a lexicon from files and folders of text, and save it in `folder`."""
    check_lexicon_output(folder)
    with _scratch_for(folder) as scratch:
        documents = (document for path in paths for document in read_documents(path))
        shards = write_shards(track(documents, "Reading the text"), scratch, prefix="text")
        statistics = count_text(
            shards, scratch, annotators, taxonomies, counts,
            min_instances=min_instances, n_jobs=n_jobs, track=track,
        )  # fmt: skip
        lexicon = learn_lexicon(statistics, vectors, n_jobs=n_jobs, track=track)
        lexicon.save(folder)
    return lexicon


@contextmanager
def _scratch_for(folder: Path) -> Iterator[Path]:
    """Yield a private folder for a copy of the text. After an error, tagged shards stay in it."""
    from filelock import FileLock, Timeout

    # Hidden, so that it is not read as text if it lies in one of the folders.
    scratch = folder.resolve().with_name(f".{folder.resolve().name}.scratch")
    scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
    scratch.chmod(0o700)  # An earlier release may have left it.
    try:
        lock = FileLock(scratch / "lock").acquire(timeout=0)
    except Timeout:
        raise ValueError(f"Another run is building {folder}. Wait for it to end.") from None
    is_kept = False
    with lock:
        try:
            yield scratch
        except Exception:
            if is_kept := any(scratch.glob("*.npz")):
                warnings.warn(
                    f"{scratch} keeps a copy of the text, tagged, for a rerun. "
                    "Delete it otherwise.",
                    stacklevel=4,
                )
            raise
        finally:
            if not is_kept:
                # Windows cannot remove the lock while it is held.
                shutil.rmtree(scratch, ignore_errors=os.name == "nt")


def check_lexicon_output(folder: Path) -> None:
    """Refuse a folder that holds anything but a lexicon of its own."""
    check_output(folder, [FILE_NAME], "lexicon")
    if (folder / MODEL_FILE).exists():
        raise ValueError(f"{folder} is part of a model, which needs the lexicon that it has.")


def count_text(
    shards: Sequence[Path],
    scratch: Path,
    annotators: Annotators,
    taxonomies: Iterable[Iterable[Pair]],
    settings: CountSettings,
    *,
    listed: ListedNames | None = None,
    min_instances: int,
    n_jobs: int,
    track: Track,
) -> Statistics:
    """Tag the text into the folder `scratch`, and count it."""
    with building_tree():
        pairs = list(itertools.chain.from_iterable(taxonomies))
        concepts = select_concepts(pairs, min_instances=min_instances)
    if pairs and not concepts:
        raise ValueError(
            f"No concept of the taxonomy has {min_instances} instances. Lower that minimum."
        )
    corpus = tag_corpus(shards, scratch, annotators, n_jobs=n_jobs, track=track)
    statistics = count_corpus(corpus, concepts, settings, listed)
    share = statistics.tallies.tags.sum() / statistics.vocabulary.counts.sum()
    if annotators.teacher_needs_case and share < _MIN_TAUGHT_SHARE:
        warnings.warn(
            f"A teacher that the recipe trains reads only text with case, which is {share:.0%} of "
            "this text. To have all of it read, name a teacher under `teacher.pipeline`.",
            stacklevel=2,
        )
    return statistics
