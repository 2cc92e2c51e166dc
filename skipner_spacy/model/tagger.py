"""A CRF with its templates and labels: the base of the entity model and the POS tagger."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from skipner_spacy.core.file_formats import FileFormat
from skipner_spacy.core.storage import Arrays, pack, require
from skipner_spacy.crf.lattice import Lattice, Transitions
from skipner_spacy.crf.scheme import Masks, Scheme
from skipner_spacy.crf.weights import Weights
from skipner_spacy.features.columns.base import View
from skipner_spacy.features.extractor import Extractor
from skipner_spacy.features.resources import Resources
from skipner_spacy.features.scorer import Scorer
from skipner_spacy.features.templates import Template
from skipner_spacy.features.tokens import Tokens

MAX_LABELS = 128


class Tagger:
    """Scores each tag at each token. It caches the scores of word types."""

    def __init__(
        self,
        templates: Sequence[Template],
        resources: Resources,
        scheme: str,
        labels: Iterable[str] = (),
    ) -> None:
        self.resources = resources
        self.extractor = Extractor(templates, resources.columns())
        self.labels: list[str] = []
        self.scheme = Scheme(scheme, 0)
        self.weights = Weights(self.scheme.n_tags)
        self.add_labels(labels)

    def add_labels(self, labels: Iterable[str]) -> None:
        """Give zero weights to those of the labels that are new."""
        labels = list(dict.fromkeys([*self.labels, *labels]))
        if len(labels) > MAX_LABELS:
            raise ValueError(
                f"There are {len(labels)} labels, and the limit is {MAX_LABELS}. "
                f"The last are {labels[-3:]}"
            )
        if labels != self.labels:
            self.labels = labels
            self.scheme = Scheme(self.scheme.name, len(labels))
            self.weights.add_tags(self.scheme.n_tags)
            self.weights_changed()

    @functools.cached_property
    def _decoder(self) -> tuple[Scorer, Transitions]:
        transitions = Transitions(self.weights.transitions, self.scheme)
        return Scorer(self.extractor, self.weights), transitions

    def weights_changed(self) -> None:
        """Drop the caches. A trainer calls this after it has changed the weights in place."""
        vars(self).pop("_decoder", None)

    def lattice(self, tokens: Tokens, masks: Masks | None = None) -> tuple[Lattice, View]:
        """Return the scored paths through the tokens that the masks allow, and their columns."""
        scorer, transitions = self._decoder
        scores, view = scorer(tokens)
        return Lattice(scores, tokens.bounds, transitions, masks), view

    def soften(self, temperature: float) -> None:
        """Divide the weights. The best path stays, and above 1 the probabilities fall."""
        self.weights.emissions /= temperature
        self.weights.transitions /= temperature
        self.weights_changed()

    def copy(self, templates: Sequence[Template], resources: Resources) -> "Tagger":
        """Return a tagger with these labels and weights, which reads further templates too."""
        templates = [*self.extractor.templates, *templates]
        tagger = Tagger(templates, resources, self.scheme.name, self.labels)
        tagger.weights = self.weights.pruned()
        return tagger

    def compact(self) -> None:
        """Round the weights and drop the smallest, so that the file is a fraction of the size."""
        self.weights = self.weights.pruned(step=1 / 32, floor=1 / 16)
        self.weights_changed()

    def to_bytes(self, kind: FileFormat, **header: Any) -> bytes:
        """Return a file, whose header also holds the given values."""
        header |= {
            "labels": self.labels,
            "scheme": self.scheme.name,
            "templates": self.extractor.templates,
        }
        return pack(kind, header, self.weights.pruned().to_arrays())

    @classmethod
    def unpack(cls, header: Mapping[str, Any], arrays: Arrays, resources: Resources) -> "Tagger":
        """Return the tagger in a file that `to_bytes` made."""
        labels = header["labels"]
        require(all(isinstance(label, str) and label for label in labels), "a label is not text")
        "".join(labels).encode()  # JSON can spell half a character.
        templates = [Template.from_json(template) for template in header["templates"]]
        tagger = cls(templates, resources, header["scheme"], labels)
        tagger.weights = Weights.from_arrays(arrays, tagger.scheme.n_tags)
        return tagger
