"""The POS tagger and the teacher that read unlabelled text.

Our own models read arrays, so no `Doc` is made unless the teacher is another kind of pipeline.
"""

import functools
import itertools
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from skipner_spacy.core.arrays import Bools, Hashes, Ints
from skipner_spacy.core.cache import digest_path
from skipner_spacy.corpus.teacher import identify_teacher, is_folder, load_teacher
from skipner_spacy.model.decoding import output_labels
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.label_sets import Cascade
from skipner_spacy.model.pos import PosTagger
from skipner_spacy.model.settings import Settings
from skipner_spacy.model.table import Table
from skipner_spacy.pipeline.builtin import BUILTIN, LANGUAGE, open_tagger, tagger_path
from skipner_spacy.pipeline.component import SkipNerCRF

_BATCH_TOKENS = 10_000


def builtin_for(lang: str) -> str | None:
    """Return the name of the shipped tagger and teacher, if they are for this language."""
    return BUILTIN if lang == LANGUAGE else None


@dataclass(frozen=True, kw_only=True)
class Annotators:
    """The POS tagger and the teacher. Without one, the lexicon lacks its features."""

    lang: str
    tagger: str | None
    teacher: str | None
    # A teacher that was trained on cased text should be given no other.
    teacher_needs_case: bool = False
    # A teacher other than `skipner_crf` is slow, so it reads a sample of about this size.
    max_taught_words: int = 2_000_000

    def __post_init__(self) -> None:
        if self.teacher == BUILTIN and not builtin_for(self.lang):
            raise ValueError(
                f"The builtin teacher is English. Give a pipeline for {self.lang}, or none."
            )
        # A wrong name fails here, before any text is read.
        _ = self.versions

    @functools.cached_property
    def versions(self) -> tuple[str, str]:
        """Two strings that change when the tagger and the teacher do."""
        return (
            digest_path(tagger_path(self.tagger)) if self.tagger else "",
            identify_teacher(self.teacher) if self.teacher else "",
        )

    def absolute(self) -> "Annotators":
        """Return the same annotators, under names that hold in any working directory."""
        tagger, teacher = self.tagger, self.teacher
        if tagger and tagger != BUILTIN:
            tagger = str(Path(tagger).absolute())
        if teacher and is_folder(teacher):
            teacher = str(Path(teacher).absolute())
        return replace(self, tagger=tagger, teacher=teacher)

    def taught_share(self, n_words: float) -> float:
        """Return how much of a text of this size the teacher reads."""
        if not self.teacher or _own_pipe(load_teacher(self.teacher, self.versions[1])):
            return 1.0
        return min(1.0, self.max_taught_words / n_words)

    def find_pos(self, table: Table) -> Hashes:
        """Return the hash of each token's POS tag, or 0. Tags that came with the text stay."""
        given = table.given["pos"]
        if not self.tagger or given.all():
            return given
        tagger = _load_tagger(self.tagger, self.versions[0])
        for label in tagger.labels:
            table.strings.add(label)  # type: ignore[attr-defined]
        tags = []
        for batch in _batches(table):
            tokens, rows = table.take(batch).tokens(tagger.reach)
            tags.append(tagger.tag(tokens).given["pos"][rows >= 0])
        return np.where(given, given, np.concatenate(tags))

    def find_names(self, table: Table, taught: Bools, pos: Hashes) -> tuple[Ints, list[str]]:
        """Return the entities in the `taught` passages as (start, end, label), and the labels.

        `pos` is what `find_pos` gave, which a teacher with the same tagger need not find again.
        """
        if not self.teacher:
            return np.zeros((0, 3), dtype=np.int64), []
        teacher = load_teacher(self.teacher, self.versions[1])
        if pipe := _own_pipe(teacher):
            model, given = pipe.entity_model, {}
            if not table.given["pos"].any() and self._is_tagger(model.pos_tagger):
                model, given = replace(model, pos_tagger=None), {"pos": pos}
            spans, labels = _predict_spans(replace(table, given=given), model, pipe.settings)
            return spans[taught[spans[:, 0]]], labels
        return _ask_teacher(table, teacher, taught)

    def _is_tagger(self, other: PosTagger | None) -> bool:
        if not self.tagger or other is None:
            return False
        return _are_same(_load_tagger(self.tagger, self.versions[0]), other)


_load_tagger = functools.lru_cache(maxsize=1)(lambda name, version: open_tagger(name))
_are_same = functools.lru_cache(maxsize=1)(lambda a, b: a.to_bytes() == b.to_bytes())


def _own_pipe(teacher: Language) -> SkipNerCRF | None:
    (_, pipe), *others = teacher.pipeline
    if others or not isinstance(pipe, SkipNerCRF):
        return None
    model = pipe.entity_model
    return None if model.reads_upstream_pos or model.resources.upstream else pipe


def _batches(table: Table) -> list[slice]:
    """Return runs of whole documents."""
    starts = np.flatnonzero(np.diff(table.documents, prepend=-1))
    cuts = starts[np.diff(starts // _BATCH_TOKENS, prepend=-1) > 0].tolist()
    return list(map(slice, cuts, [*cuts[1:], len(table.orths)]))


def _predict_spans(table: Table, model: EntityModel, settings: Settings) -> tuple[Ints, list[str]]:
    cascade = Cascade(model, settings.label_set)
    written = output_labels(cascade.labels, settings)
    names = sorted(set(filter(None, written)))
    numbers = np.array([names.index(label) if label else -1 for label in written])
    settings = settings.model_copy(
        update={"confidence_attr": None, "spans_key": None, "overwrite": True}
    )
    found = []
    for batch in _batches(table):
        starts, ends, labels = cascade.predict(table.take(batch), settings)[0].rows.T
        found.append(np.column_stack([starts + batch.start, ends + batch.start, numbers[labels]]))
    spans = np.concatenate(found)
    return spans[spans[:, 2] >= 0], names


def _ask_teacher(table: Table, teacher: Language, taught: Bools) -> tuple[Ints, list[str]]:
    cuts = [*np.flatnonzero(table.breaks).tolist(), len(taught)]
    chosen = [(start, end) for start, end in itertools.pairwise(cuts) if taught[start]]
    docs = (
        Doc(teacher.vocab, words=[table.strings[orth] for orth in table.orths[start:end].tolist()])
        for start, end in chosen
    )
    found = [
        (start + ent.start, start + ent.end, ent.label_)
        for (start, _), doc in zip(chosen, teacher.pipe(docs, batch_size=64), strict=True)
        for ent in doc.ents
    ]
    names = sorted({label for _, _, label in found})
    rows = [(start, end, names.index(label)) for start, end, label in found]
    return np.array(rows, dtype=np.int64).reshape(-1, 3), names
