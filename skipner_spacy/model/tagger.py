"""A CRF together with its templates and labels: the engine of both taggers."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from skipner_spacy.core.storage import Arrays, pack, require
from skipner_spacy.crf.lattice import Lattice, Transitions
from skipner_spacy.crf.scheme import Masks, Scheme
from skipner_spacy.crf.weights import Weights
from skipner_spacy.features.extractor import Extractor
from skipner_spacy.features.resources import Resources
from skipner_spacy.features.scorer import Scorer
from skipner_spacy.features.templates import Template
from skipner_spacy.features.tokens import Tokens

MAX_LABELS = 128


class Labeller:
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
            self.forget()

    @functools.cached_property
    def _decoder(self) -> tuple[Scorer, Transitions]:
        transitions = Transitions(self.weights.transitions, self.scheme)
        return Scorer(self.extractor, self.weights), transitions

    def forget(self) -> None:
        """Drop what was derived from the weights. Call it whenever they change."""
        vars(self).pop("_decoder", None)

    def lattice(self, tokens: Tokens, masks: Masks | None = None) -> Lattice:
        scorer, transitions = self._decoder
        return Lattice(scorer(tokens), tokens.bounds, transitions, masks)

    def to_bytes(self, **header: Any) -> bytes:
        header |= {
            "labels": self.labels,
            "scheme": self.scheme.name,
            "templates": self.extractor.templates,
        }
        return pack(header, self.weights.pruned().to_arrays())

    @classmethod
    def unpack(cls, header: Mapping[str, Any], arrays: Arrays, resources: Resources) -> "Labeller":
        labels = header["labels"]
        require(all(isinstance(label, str) and label for label in labels), "a label is not text")
        "".join(labels).encode()  # JSON can spell half a character.
        templates = [Template.from_json(template) for template in header["templates"]]
        labeller = cls(templates, resources, header["scheme"], labels)
        labeller.weights = Weights.from_arrays(arrays, labeller.scheme.n_tags)
        return labeller
