"""Silver data: a sample of cased text, labelled by another pipeline."""

import re
from collections.abc import Iterator
from pathlib import Path

from joblib import Parallel, delayed
from spacy.tokens import Doc, DocBin, Span
from threadpoolctl import threadpool_limits

from skipner_spacy.core.cache import Cache, digest_path
from skipner_spacy.core.conventions import BREAK
from skipner_spacy.core.files import replacing
from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.corpus.teacher import identify_teacher, load_teacher
from skipner_spacy.formats.corpus.shards import Passage, group_passages, read_shard

MAX_RUN_WORDS = 1_500
# Whoever types this share of their passages carelessly leaves many names in lower case as well.
_CARELESS_SHARE = 0.1
_CARELESS = re.compile(r"^[a-z]| i[ '’]")


def label_silver(
    shards: list[Path],
    folder: Path,
    *,
    teacher: str,
    n_words: int,
    label_map: dict[str, str],
    n_jobs: int,
    track: Track = quietly,
) -> list[Path]:
    """Label about `n_words` words of the shards, and return a `.spacy` file for each shard.

    `teacher` is the name or path of a spaCy pipeline. Its labels are renamed by `label_map`, and
    those not in it are dropped. A file is named for all that it depends on, so a rerun keeps it.
    """
    version = identify_teacher(teacher)
    n_bytes = sum(shard.stat().st_size for shard in shards)
    paths, jobs = [], {}
    for shard in shards:
        quota = round(n_words * shard.stat().st_size / n_bytes)
        path = Cache(folder).path(
            "silver", [digest_path(shard), version, quota, label_map], ".spacy"
        )
        paths.append(path)
        if not path.exists():
            jobs[path] = delayed(_label_shard)(shard, path, teacher, version, quota, label_map)
    finished = Parallel(n_jobs=n_jobs, return_as="generator_unordered")(jobs.values())
    for _ in track(finished, "Labelling silver data", len(jobs)):
        pass
    return paths


def _trim_entity(ent: Span) -> Span:
    """Return it without a leading `the` or a final `'s` or punctuation, where corpora disagree."""
    start, end = int(ent[0].text == "the"), len(ent)
    while end > start and (ent[end - 1].is_punct or ent[end - 1].lower_ in ("'s", "’s")):
        end -= 1
    return ent[start:end]


def _label_shard(
    shard: Path, path: Path, teacher: str, version: str, n_words: int, label_map: dict[str, str]
) -> None:
    nlp = load_teacher(teacher, version)
    runs = list(_sample(read_shard(shard), n_words))
    texts = (
        text if tags is None else Doc(nlp.vocab, words=text.split(" "))
        for run in runs
        for text, tags in run
    )
    docs = DocBin(attrs=["ORTH", "SPACY", "ENT_IOB", "ENT_TYPE"])
    with threadpool_limits(1):
        labelled = nlp.pipe(texts, batch_size=64)
        for run in runs:
            docs.add(_join([next(labelled) for _ in run], label_map))
    with replacing(path) as draft:
        docs.to_disk(draft)


def _sample(documents: list[list[Passage]], n_words: int) -> Iterator[list[Passage]]:
    """Yield properly cased runs at even steps, about `n_words` words in all."""
    groups = (run for document in documents for run in group_passages(document, MAX_RUN_WORDS))
    runs = list(filter(None, map(_cased, groups)))
    sizes = [sum(passage.n_words for passage in run) for run in runs]
    n_available = sum(sizes)
    n_seen = n_taken = 0
    for run, size in zip(runs, sizes, strict=True):
        n_seen += size
        if n_taken + size / 2 <= n_words * n_seen / n_available:
            n_taken += size
            yield run


def _cased(run: list[Passage]) -> list[Passage]:
    """Return the passages that mix upper and lower case; none if the run was typed carelessly."""
    if sum(bool(_CARELESS.search(text)) for text, _ in run) >= _CARELESS_SHARE * len(run):
        return []
    return [passage for passage in run if not (passage.text.islower() or passage.text.isupper())]


def _join(passages: list[Doc], label_map: dict[str, str]) -> Doc:
    words: list[str] = []
    spaces: list[bool] = []
    entities = []
    for passage in passages:
        if words:
            words.append(BREAK)
            spaces.append(False)
        for ent in passage.ents:
            if ent.label_ in label_map and (name := _trim_entity(ent)):
                offset = len(words)
                entities.append((offset + name.start, offset + name.end, label_map[ent.label_]))
        words += [token.text for token in passage]
        spaces += [bool(token.whitespace_) for token in passage]
    doc = Doc(passages[0].vocab, words=words, spaces=spaces)
    doc.set_ents([Span(doc, *entity) for entity in entities])
    return doc
