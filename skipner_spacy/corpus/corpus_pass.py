"""The pass over unlabelled text: from each shard to a file of tagged tokens."""

import zlib
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

import numpy as np
import spacy
from joblib import Parallel, delayed
from spacy.vocab import Vocab
from threadpoolctl import threadpool_limits

from skipner_spacy.core.arrays import Hashes
from skipner_spacy.core.cache import Cache, digest_path
from skipner_spacy.core.distinct import number_distinct
from skipner_spacy.core.hashing import hash_strings
from skipner_spacy.core.progress import Track
from skipner_spacy.core.storage import pack_lines
from skipner_spacy.core.words import word_case, word_key
from skipner_spacy.corpus.annotators import Annotators
from skipner_spacy.features.columns.casing import case_codes, chosen_cases, is_cased
from skipner_spacy.features.privacy import with_shapes
from skipner_spacy.formats.corpus.shards import Passage, read_shard
from skipner_spacy.formats.tokenizer import TurnTokenizer
from skipner_spacy.lexicon.phrases import hash_pieces
from skipner_spacy.lexicon.tagged import PADDING, TaggedCorpus, TaggedShard
from skipner_spacy.model.table import Table
from skipner_spacy.model.tagger import MAX_LABELS

# Every pair of tags is a feature.
MAX_POS_TAGS = 1_000
_BYTES_PER_WORD = 6


def tag_corpus(
    shards: Sequence[Path], folder: Path, annotators: Annotators, *, n_jobs: int, track: Track
) -> TaggedCorpus:
    """Tag the shards into `folder`. A file is named for all it depends on, so a rerun keeps it."""
    if not shards:
        raise ValueError("There is no text to build a lexicon from.")
    # A cluster's workers have their own working directories.
    folder, annotators = folder.absolute(), annotators.absolute()
    share = annotators.taught_share(sum(shard.stat().st_size for shard in shards) / _BYTES_PER_WORD)
    settings = [annotators.lang, annotators.teacher_needs_case, annotators.versions, share]
    settings.append([field.name for field in fields(TaggedShard)])
    cache = Cache(folder)
    paths = [cache.path("tagged", [digest_path(shard), settings], ".npz") for shard in shards]
    cache.keep_only(paths, "*.npz")
    jobs = [
        delayed(_tag_file)(shard.absolute(), path, annotators, share)
        for shard, path in zip(shards, paths, strict=True)
        if not path.exists()
    ]
    parallel = Parallel(max(1, min(n_jobs, len(jobs))), return_as="generator_unordered")
    for _ in track(parallel(jobs), "Tagging the text", len(jobs)):
        pass
    return TaggedCorpus(paths, n_jobs, track)


def _tag_file(shard: Path, path: Path, annotators: Annotators, share: float) -> None:
    documents = read_shard(shard)
    table = _tokenise(documents, annotators.lang)
    tokens, rows = table.tokens(PADDING)
    tokens = with_shapes(tokens)
    positions = np.flatnonzero(rows >= 0)
    orths, types = number_distinct(tokens.orths)
    texts = tokens.texts(orths)
    keys = list(map(word_key, texts))
    codes = case_codes(tokens, np.array(list(map(word_case, texts)), dtype=np.uint64)[types])[0]

    taught = np.zeros(len(tokens), dtype=bool)
    if annotators.teacher:
        # A passage's own text decides, so the sample does not depend on the sharding.
        lots = np.array([zlib.crc32(p.text.encode()) for passages in documents for p in passages])
        taught[positions] = (lots < share * 2**32)[np.cumsum(table.breaks) - 1]
    if annotators.teacher_needs_case:
        taught &= is_cased(codes)

    pos = np.zeros(len(tokens), dtype=np.uint64)
    with threadpool_limits(1):
        pos[positions] = annotators.find_pos(table)
        spans, label_names = annotators.find_names(table, taught[positions], pos[positions])
    spans[:, 0], spans[:, 1] = positions[spans[:, 0]], positions[spans[:, 1] - 1] + 1
    pos_hashes, pos_numbers = number_distinct(pos)
    pos_names = tokens.texts(pos_hashes[1:])
    _check_count(pos_names, MAX_POS_TAGS, "POS tags")
    _check_count(label_names, MAX_LABELS, "labels from the teacher")
    TaggedShard(
        key_text=pack_lines(keys),
        key_hashes=hash_strings(keys),
        pieces=hash_pieces(keys),
        types=types,
        document_starts=tokens.bounds[np.diff(tokens.documents, prepend=-1) > 0, 0],
        cases=chosen_cases(codes),
        pos=pos_numbers.astype(np.uint16),
        taught=taught,
        spans=spans,
        pos_names=pos_names,
        label_names=label_names,
    ).save(path)


def _check_count(names: list[str], limit: int, kind: str) -> None:
    if len(names) > limit:
        raise ValueError(
            f"The text has {len(names):,} different {kind}, such as {names[-3:]}. "
            f"The limit is {limit:,}."
        )


def _tokenise(documents: list[list[Passage]], lang: str) -> Table:
    # A bare vocab computes no attributes for its words, which is most of the cost of a new word.
    vocab = Vocab()
    tokenizer = TurnTokenizer(spacy.blank(lang, vocab=vocab))
    passages = [passage for document in documents for passage in document]
    raw = iter(tokenizer.hash_tokens([text for text, tags in passages if tags is None]))

    def hashes(texts: Sequence[str]) -> Hashes:
        return np.array(list(map(vocab.strings.add, texts)), dtype=np.uint64)

    orths = [next(raw) if tags is None else hashes(text.split(" ")) for text, tags in passages]
    lengths = np.array(list(map(len, orths)))
    starts = np.cumsum(lengths) - lengths
    pos, unset = np.zeros((2, lengths.sum()), dtype=np.uint64)
    for start, (_, tags) in zip(starts.tolist(), passages, strict=True):
        if tags:
            pos[start : start + len(tags)] = hashes(tags)
    breaks = np.zeros(len(pos), dtype=bool)
    breaks[starts] = True
    numbers = np.arange(len(documents)).repeat(list(map(len, documents))).repeat(lengths)
    is_word = np.ones(len(pos), dtype=bool)
    return Table(
        np.concatenate(orths), is_word, breaks, numbers, unset, unset, {"pos": pos}, vocab.strings
    )
