"""The factory. spaCy imports this at every start-up, so it imports nothing slow."""

from inspect import Parameter, Signature
from typing import Any

from spacy.language import Language

from skipner_spacy.model.settings import Settings

FACTORY = "skipner_crf"


def make_skipner_crf(nlp: Language, name: str, **settings: Any) -> Any:
    """Return the component. It takes the fields of `Settings`, and `scorer`."""
    from skipner_spacy.pipeline.component import SkipNerCRF

    return SkipNerCRF(nlp, name, **settings)


# spaCy reads a factory's settings off its signature. `Settings` checks their values.
_DEFAULTS = {name: field.default for name, field in Settings.model_fields.items()}
_DEFAULTS["scorer"] = {"@scorers": "spacy.ner_scorer.v1"}
make_skipner_crf.__signature__ = Signature(  # type: ignore[attr-defined]
    [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in ("nlp", "name", *_DEFAULTS)]
)
Language.factory(
    FACTORY,
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    default_config=_DEFAULTS,
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
    func=make_skipner_crf,
)
