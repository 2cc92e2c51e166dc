"""Our part-of-speech tagger: a CRF with one tag for each label."""

from dataclasses import replace

import numpy as np
from spacy.strings import get_string_id

from skipner_spacy.core.arrays import Ints
from skipner_spacy.core.file_formats import POS_TAGGER
from skipner_spacy.core.hashing import index_of
from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.core.storage import require, unpacking
from skipner_spacy.crf.online import OnlineTrainer
from skipner_spacy.crf.optimiser import TrainerSettings
from skipner_spacy.crf.scheme import PLAIN, Masks, as_mask
from skipner_spacy.features.presets import pos_templates
from skipner_spacy.features.resources import Resources
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.model.augmentation import with_spoken_copies
from skipner_spacy.model.table import Table
from skipner_spacy.model.tagger import Tagger

_SETTINGS = TrainerSettings(rho1=0.4, rho2=0.01, learn_rate=0.2)
_N_EPOCHS = 6
_DROPOUT = 0.1


class PosTagger:
    """Gives each token a part-of-speech tag."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self.labels = tagger.labels
        self.reach = tagger.extractor.reach
        self._hashes = np.array([get_string_id(label) for label in self.labels], dtype=np.uint64)

    def predict(self, tokens: Tokens) -> Ints:
        """Return each position's number in `labels`; that of padding means nothing."""
        return self._tagger.lattice(tokens)[0].best_tags()

    def tag(self, tokens: Tokens) -> Tokens:
        """Return the tokens with the column `pos`."""
        tags = np.where(tokens.orths != 0, self._hashes[self.predict(tokens)], np.uint64(0))
        return replace(tokens, given={**tokens.given, "pos": tags})

    @classmethod
    def train(cls, table: Table, track: Track = quietly) -> "PosTagger":
        """Learn the table's column `pos`, on the text as it is and in speech form."""
        tags = np.unique(table.given["pos"][table.is_word]).tolist()
        labels = sorted(table.strings[tag] for tag in tags if tag)
        if not labels:
            raise ValueError("The data for the POS tagger has no POS tags.")
        trained = cls(tagger := Tagger(pos_templates(), Resources(), PLAIN, labels))
        tokens, _ = with_spoken_copies(table).tokens(trained.reach)
        inputs = tagger.extractor.training_inputs(tokens, tagger.weights, min_count=3)
        # An untagged token is found at -1, where the mask allows every tag.
        allowed = np.vstack([np.eye(len(labels), dtype=bool), np.ones(len(labels), dtype=bool)])
        masks = Masks(as_mask(allowed), index_of(trained._hashes).find(tokens.given["pos"]))
        trainer = OnlineTrainer(tagger.weights, _SETTINGS, n_tokens=tokens.n_words)
        for _ in track(range(_N_EPOCHS), "Training the POS tagger", _N_EPOCHS):
            trainer.update(inputs, masks, tagger.scheme, tagger.extractor.dropout(_DROPOUT))
        tagger.compact()
        return trained

    def to_bytes(self) -> bytes:
        """Return the tagger's file."""
        return self._tagger.to_bytes(POS_TAGGER)

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "PosTagger":
        """Return the tagger in a file, which messages call `name`."""
        with unpacking(POS_TAGGER, data, name) as (header, arrays):
            require(header["scheme"] == PLAIN and header["labels"], "it is not a POS tagger")
            return cls(Tagger.unpack(header, arrays, Resources()))
