"""A shard of text as arrays, with its POS tags and the teacher's entities."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import batched, chain
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray

from skipner_spacy.core.arrays import Bools, Hashes, Ints, join_ranges
from skipner_spacy.core.file_formats import TAGGED_SHARD
from skipner_spacy.core.files import replacing
from skipner_spacy.core.progress import Track
from skipner_spacy.core.storage import pack, unpack_lines, unpacking
from skipner_spacy.core.tags import encode_tag, find_roles

# The padding between passages, which bounds the window of the vectors.
PADDING = 5
# A longer document may be many calls in one file. An hour of talk has about so many tokens.
MAX_CONVERSATION_TOKENS = 12_000
_TASKS_PER_JOB = 2


@dataclass(frozen=True)
class TaggedShard:
    """A shard whose tokens are indices of word types. Type 0, with the empty key, is padding."""

    key_text: NDArray[np.uint8]  # the types' keys, as lines
    key_hashes: Hashes  # [n_types]
    pieces: Hashes  # [n_types, 2], from `hash_pieces`
    types: Ints  # [n_tokens]
    document_starts: Ints  # [n_documents]: the first token of each
    cases: Ints  # [n_tokens]: the token's case where that is the writer's choice, else 0
    pos: Ints  # [n_tokens]: a number from 1 in `pos_names`, or 0
    taught: Bools  # [n_tokens]: whether the teacher read the token
    spans: Ints  # [n_spans, 3]: the teacher's entities, as (start, end, number in `label_names`)
    pos_names: list[str]
    label_names: list[str]

    @functools.cached_property
    def keys(self) -> list[str]:
        """The key of each word type."""
        return unpack_lines(self.key_text)

    def conversations(self) -> Ints:
        """Return the number of each token's conversation: its document, or a part of a long one."""
        is_start = np.zeros(len(self.types), dtype=bool)
        is_start[self.document_starts] = True
        n_read = np.cumsum(self.types > 0)
        places: Ints = n_read - np.maximum.accumulate(n_read * is_start)
        return np.cumsum((self.types > 0) & (places % MAX_CONVERSATION_TOKENS == 0))

    def tags(self, label_names: Sequence[str]) -> Ints:
        """Return each token's BILOU tag, or -1 if the teacher did not read it."""
        starts, ends, labels = self.spans.T
        labels = renumber(self.label_names, label_names)[labels]
        inside, lengths = join_ranges(starts, ends), ends - starts
        roles = find_roles(inside == starts.repeat(lengths), inside + 1 == ends.repeat(lengths))
        tags = self.taught.astype(np.int32) - 1
        tags[inside] = encode_tag(labels.repeat(lengths), roles)
        return tags

    def save(self, path: Path) -> None:
        """Write the shard to a file."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        header = {name: arrays.pop(name) for name in ("pos_names", "label_names")}
        with replacing(path) as draft:
            draft.write_bytes(pack(TAGGED_SHARD, header, arrays, compress=False))

    @classmethod
    def load(cls, path: Path) -> "TaggedShard":
        """Return the shard in a file."""
        with unpacking(TAGGED_SHARD, path.read_bytes(), str(path)) as (header, arrays):
            parts = {**header, **arrays}
            return cls(**{field.name: parts[field.name] for field in fields(cls)})


def renumber(names: Sequence[str], all_names: Sequence[str]) -> Ints:
    """Return the index of each of a shard's names among the whole corpus's."""
    return np.array([all_names.index(name) for name in names], dtype=np.int32)


@dataclass(frozen=True)
class TaggedCorpus:
    """Saved shards, over which a function can be mapped in parallel."""

    paths: list[Path]
    n_jobs: int
    track: Track

    def map(self, description: str, function: Callable[..., Any], *args: Any) -> Iterable[Any]:
        """Yield `function(shard, *args)` for each shard."""
        for results in self.map_groups(description, _each, function, *args):
            yield from results

    def map_groups(
        self, description: str, function: Callable[..., Any], *args: Any
    ) -> Iterable[Any]:
        """Yield `function(shards, *args)` for groups of shards, to send `args` less often."""
        size = min(6, -(-len(self.paths) // self.n_jobs))
        groups = list(batched(self.paths, size, strict=False))
        # Memory-mapped arguments would be read-only, and each kernel would compile again for them.
        parallel = Parallel(min(self.n_jobs, len(groups)), return_as="generator", max_nbytes=None)
        tasks = [delayed(_load_and_call)(function, group, args) for group in groups]
        # joblib does not wait for its reader, so tasks run in rounds to bound the waiting results.
        step = _TASKS_PER_JOB * self.n_jobs
        results = chain.from_iterable(map(parallel, batched(tasks, step, strict=False)))
        return self.track(results, description, len(groups))


def _load_and_call(function: Callable[..., Any], paths: list[Path], args: tuple[Any, ...]) -> Any:
    return function(map(TaggedShard.load, paths), *args)


def _each(shards: Iterable[TaggedShard], function: Callable[..., Any], *args: Any) -> list[Any]:
    return [function(shard, *args) for shard in shards]
