"""The factory. spaCy imports this at every start-up, so it imports nothing slow."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language

from skipner_spacy.model.settings import Settings

FACTORY = "skipner_crf"


@Language.factory(
    FACTORY,
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    default_config={
        **{name: field.default for name, field in Settings.model_fields.items()},
        "scorer": {"@scorers": "spacy.ner_scorer.v1"},
    },
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_skipner_crf(
    nlp: Language,
    name: str,
    features: str,
    lexicons: list[str] | None,
    names: list[str],
    pos: str | None,
    semantics: bool,
    wordnet: str | None,
    senses: str,
    upstream: list[str],
    scheme: str | None,
    trainer: str,
    epochs: int | None,
    rho1: float,
    rho2: float | None,
    learn_rate: float | None,
    margin: float | None,
    dropout: float | None,
    min_count: int,
    augment: bool | None,
    seed: int,
    decoding: str,
    threshold: float | None,
    label_map: dict[str, str | None],
    overwrite: bool,
    confidence_attr: str | None,
    spans_key: str | None,
    spans_threshold: float,
    scorer: Callable[..., Any] | None,
) -> Any:
    # spaCy reads a factory's settings off its signature, so it cannot take `**settings`.
    arguments = dict(locals())
    from skipner_spacy.pipeline.component import SkipNerCRF

    return SkipNerCRF(**arguments)
