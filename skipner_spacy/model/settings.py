"""The settings of the component. `docs/component.md` and `docs/training.md` describe them."""

import reprlib
from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError


class Checked(BaseModel):
    """Settings that refuse unknown names and never change."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class TrainingSettings(Checked):
    """What a new model is made of, and how it learns. `None` leaves the choice to us."""

    features: Literal["default", "paper", "baseline", "shape", "standard", "semantic"] = "default"
    lexicons: list[str] | None = None
    names: list[str] = []
    pos: str | None = None
    semantics: bool = False
    wordnet: str | None = None
    senses: Literal["lesk", "frequent"] = "lesk"
    upstream: list[Literal["lemmatizer", "parser", "textcat"]] = []
    scheme: Literal["BIO", "BILOU"] | None = None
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


class Settings(TrainingSettings):
    """All the settings: those of training, and what is written on a doc."""

    decoding: Literal["viterbi", "posterior"] = "viterbi"
    threshold: float | None = Field(default=None, ge=0.001, le=1)
    label_map: dict[str, str | None] = {}
    overwrite: bool = False
    confidence_attr: str | None = Field(default="confidence", min_length=1)
    spans_key: str | None = None
    spans_threshold: float = Field(default=0.05, ge=0.001, le=1)


Kind = TypeVar("Kind", bound=BaseModel)

# With YAML's aliases, a few lines make a value that is too large to print.
_BRIEF = reprlib.Repr()
_BRIEF.maxlevel, _BRIEF.maxstring = 2, 80


def check(kind: type[Kind], values: Mapping[str, Any], source: str) -> Kind:
    """Return the settings, or raise an error that names `source` and each wrong one."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            place = ".".join(map(str, problem["loc"]))
            if problem["type"] == "extra_forbidden":
                problems.append(f"there is no setting {place}")
            elif problem["type"] == "missing":
                problems.append(f"{place} is missing")
            elif place:
                problems.append(f"{place} = {_BRIEF.repr(problem['input'])}: {problem['msg']}")
            else:
                problems.append(problem["msg"].removeprefix("Value error, "))
        raise ValueError(f"{source}: {'; '.join(problems)}.") from None
