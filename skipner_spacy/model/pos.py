"""Our part-of-speech tagger: the same engine, with one tag for each label."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from spacy.attrs import POS, TAG
from spacy.strings import get_string_id
from spacy.tokens import Doc

from skipner_spacy.core.arrays import Hashes, Ints
from skipner_spacy.core.hashing import index_of
from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.core.storage import require, unpacking
from skipner_spacy.crf.online import OnlineTrainer, Schedule
from skipner_spacy.crf.scheme import PLAIN, Masks, as_mask
from skipner_spacy.features.presets import pos_templates
from skipner_spacy.features.resources import Resources
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.model.augmentation import with_spoken_copies
from skipner_spacy.model.table import read_docs
from skipner_spacy.model.tagger import Labeller

_SCHEDULE = Schedule(rho1=0.4, rho2=0.01, learn_rate=0.2)
_N_EPOCHS = 6
_DROPOUT = 0.1


def read_tags(docs: Sequence[Doc]) -> Hashes:
    """Return the hash of each token's fine tag or, where it has none, of its coarse one."""
    fine, coarse = np.concatenate([doc.to_array([TAG, POS]) for doc in docs]).T
    return np.where(fine != 0, fine, coarse)


class PosTagger:
    def __init__(self, labeller: Labeller) -> None:
        self.labeller = labeller
        self.labels = labeller.labels
        self._hashes = np.array([get_string_id(label) for label in self.labels], dtype=np.uint64)

    def predict(self, tokens: Tokens) -> Ints:
        """Return each position's number in `labels`; that of padding means nothing."""
        return self.labeller.lattice(tokens).best_tags()

    def tag(self, tokens: Tokens) -> Tokens:
        """Return the tokens with the column `pos`."""
        tags = np.where(tokens.orths != 0, self._hashes[self.predict(tokens)], np.uint64(0))
        return replace(tokens, given={**tokens.given, "pos": tags})

    @classmethod
    def train(cls, docs: Sequence[Doc], track: Track = quietly) -> "PosTagger":
        """Learn from `Token.tag_`, on the docs as they are and in speech form."""
        table = read_docs(docs, {"gold": read_tags(docs)})
        tags = np.unique(table.given["gold"][table.is_word]).tolist()
        labels = sorted(table.strings[tag] for tag in tags if tag)
        if not labels:
            raise ValueError("The data for the POS tagger has no POS tags.")
        tagger = cls(labeller := Labeller(pos_templates(), Resources(), PLAIN, labels))
        tokens, _ = with_spoken_copies(table).tokens(labeller.extractor.reach)
        inputs = labeller.extractor.training_inputs(tokens, labeller.weights, min_count=3)
        # An untagged token is found at -1, where the mask allows every tag.
        allowed = np.vstack([np.eye(len(labels), dtype=bool), np.ones(len(labels), dtype=bool)])
        masks = Masks(as_mask(allowed), index_of(tagger._hashes).find(tokens.given["gold"]))
        trainer = OnlineTrainer(labeller.weights, _SCHEDULE, n_tokens=tokens.n_words)
        for _ in track(range(_N_EPOCHS), "Training the POS tagger", _N_EPOCHS):
            trainer.update(inputs, masks, labeller.scheme, labeller.extractor.dropout(_DROPOUT))
        labeller.weights = labeller.weights.pruned(step=1 / 32, floor=1 / 16)
        return tagger

    def to_bytes(self) -> bytes:
        return self.labeller.to_bytes()

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "PosTagger":
        with unpacking(data, name) as (header, arrays):
            require(header["scheme"] == PLAIN and header["labels"], "it is not a POS tagger")
            return cls(Labeller.unpack(header, arrays, Resources()))
