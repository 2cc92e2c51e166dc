"""The settings of the component. `docs/component.md` and `docs/training.md` describe them."""

from typing import Literal

from pydantic import Field, field_validator

from skipner_spacy.core.validation import Checked

# The kinds of earlier component whose annotations a model can read.
Upstream = Literal["lemmatizer", "parser", "textcat"]


class TrainingSettings(Checked):
    """What a new model is made of, and how it learns. `None` leaves the choice to us."""

    features: Literal[
        "default", "paper", "baseline", "shape", "standard", "semantic", "numbers", "personal"
    ] = "default"
    start: Literal["shipped", "zero"] | None = None
    distance: Literal["none", "words", "near", "far"] | None = None
    trust_blanks: bool = False
    lexicons: list[str] | None = None
    names: list[str] = []
    pos: str | None = None
    semantics: bool = False
    wordnet: str | None = None
    senses: Literal["lesk", "frequent"] = "lesk"
    upstream: list[Upstream] = []
    scheme: Literal["BIO", "BILOU"] | None = None
    hierarchy: dict[str, list[str]] = {}
    mention_bonus: float = Field(default=0.0, ge=0, le=10)
    trainer: Literal["online", "crfsuite"] = "online"
    epochs: int | None = Field(default=None, ge=1)
    rho1: float = Field(default=0.0, ge=0)
    rho2: float | None = Field(default=None, ge=0)
    learn_rate: float | None = Field(default=None, gt=0, le=1)
    margin: float | None = Field(default=None, ge=0, le=10)
    dropout: float | None = Field(default=None, ge=0, lt=1)
    min_count: int = Field(default=1, ge=1)
    augment: bool | None = None
    seed: int = Field(default=0, ge=0)

    @field_validator("hierarchy")
    @classmethod
    def _has_two_levels(cls, hierarchy: dict[str, list[str]]) -> dict[str, list[str]]:
        for coarse, fines in hierarchy.items():
            others = {x for label, of in hierarchy.items() if label != coarse for x in (label, *of)}
            if not all([coarse, fines, *fines]) or len({*fines} - others) < len(fines):
                raise ValueError(f"give {coarse!r} one or more fine labels that occur nowhere else")
        return hierarchy


class Settings(TrainingSettings):
    """All the settings: those of training, and what is written on a doc."""

    label_set: Literal["names", "ontonotes", "personal", "all"] = "names"
    catalogue: str | None = Field(default=None, min_length=1)
    decoding: Literal["viterbi", "posterior"] = "viterbi"
    threshold: float | None = Field(default=None, ge=0.001, le=1)
    label_map: dict[str, str | None] = {}
    overwrite: bool = False
    split_tokens: bool = True
    confidence_attr: str | None = Field(default="confidence", min_length=1)
    spans_key: str | None = None
    spans_threshold: float = Field(default=0.05, ge=0.001, le=1)
