"""What to remove and how, and the pipeline that finds it."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

from spacy.language import Language

from skipner_spacy.conversations.context import register_extensions
from skipner_spacy.conversations.redaction.repeats import PERSON
from skipner_spacy.conversations.settings import configure
from skipner_spacy.core.conventions import PERSON_LABELS
from skipner_spacy.pipeline.builtin import LABELS
from skipner_spacy.pipeline.loading import load_pipeline

PERSONAL = frozenset(LABELS["personal"])
STYLES = ("label", "mask", "surrogate")
# A word that is removed in error costs less than one that is left.
THRESHOLD = 0.2
# What users' own models and catalogues call the personal labels.
_USUAL_NAMES = {
    name: label
    for label, names in {
        PERSON: "PER PERSON NAME PERSON_NAME FULL_NAME FIRST_NAME LAST_NAME SURNAME",
        "ADDRESS": "STREET_ADDRESS POSTCODE POSTAL_CODE ZIP_CODE",
        "PHONE": "PHONE_NUMBER TELEPHONE",
        "EMAIL": "EMAIL_ADDRESS",
        "BIRTH_DATE": "DATE_OF_BIRTH DOB",
        "CARD_NUMBER": "CREDIT_CARD CREDIT_CARD_NUMBER",
        "ID_NUMBER": "ACCOUNT_NUMBER SSN PASSWORD",
    }.items()
    for name in [label.replace("_", ""), *names.replace("_", "").split()]
}
_SHIPPED = frozenset(chain.from_iterable(LABELS.values()))


@lru_cache(maxsize=1024)
def plain_label(label: str) -> str:
    """Return the label that a placeholder shows: `PER` for `Person` or `first name`, and so on."""
    return _USUAL_NAMES.get("".join(filter(str.isalnum, label.upper())), label.upper())


@dataclass(frozen=True)
class Policy:
    """The labels to remove, as `plain_label` gives them, and the style of what replaces them."""

    labels: frozenset[str] = PERSONAL
    style: str = "label"

    @classmethod
    def from_options(cls, style: str, also: Iterable[str], keep: Iterable[str]) -> "Policy":
        """Return the policy for the options that users give."""
        if style not in STYLES:
            raise ValueError(f"{style!r} is not a style: use {', '.join(STYLES)}.")
        also, keep = ([labels] if isinstance(labels, str) else labels for labels in (also, keep))
        added = set(map(plain_label, also))
        # Not `plain_label`: whoever asks to keep `FIRST_NAME` must not get all names kept.
        kept = {PERSON if label in PERSON_LABELS else label for label in map(str.upper, keep)}
        if "LOC" in added:  # OntoNotes has three labels for places.
            added |= {"GPE", "FAC"}
        if unknown := kept - PERSONAL - added:
            raise ValueError(
                f"{min(unknown)} is not removed, so it cannot be kept. The labels that are: "
                f"{', '.join(sorted(PERSONAL | added))}."
            )
        return cls(frozenset((PERSONAL | added) - kept), style)


def load_finder(
    labels: frozenset[str],
    threshold: float | None,
    model: str | None = None,
    catalogue: str | None = None,
) -> Language:
    """Return a pipeline that is set to find some labels, and leans towards finding."""
    register_extensions()
    nlp = load_pipeline(model)
    needs_all = not labels.difference(LABELS["personal"]).isdisjoint(LABELS["ontonotes"])
    for pipe in configure(nlp, {"threshold": threshold, "catalogue": catalogue}):
        pipe.cfg["threshold"] = threshold or min(pipe.cfg["threshold"] or 1, THRESHOLD)
        _narrow_catalogue(pipe, labels, is_asked=catalogue is not None)
        own = pipe.cfg["label_set"]
        try:
            learnt = _learnt_labels(pipe) if model else set()
            pipe.cfg["label_set"] = "all" if needs_all or learnt & labels else "personal"
            nlp("hello")
            if left := sorted(learnt - labels - _SHIPPED):
                warnings.warn(
                    f"What the model has learnt to call {', '.join(left)} will stay in the copy, "
                    "even a person's name. To remove it, give --also LABEL.",
                    stacklevel=2,
                )
        except ValueError:
            if model is None:
                raise
            pipe.cfg["label_set"] = own  # A model that a user trained has labels of its own.
    return nlp


def _learnt_labels(pipe: Any) -> set[str]:
    """Return the labels of the model of names that the label set `personal` would leave out."""
    pipe.cfg["label_set"] = "names"
    renamed = pipe.cfg["label_map"]
    others = (label for label in pipe.label_data if label.upper() not in PERSON_LABELS)
    return {plain_label(renamed.get(label) or label) for label in others}


def _narrow_catalogue(pipe: Any, labels: frozenset[str], *, is_asked: bool) -> None:
    """Keep only the names to remove. A product called Jordan must not hide a caller's name."""
    if (listed := pipe.catalogue) is None:
        return
    renamed = pipe.cfg["label_map"]
    entries = [entry._replace(label=entry.label or PERSON) for entry in listed.entries]
    entries = [e for e in entries if plain_label(renamed.get(e.label) or e.label) in labels]
    pipe.set_catalogue(type(listed)(entries, listed.source) if entries else None)
    if is_asked and not entries:
        warnings.warn(
            f"{listed.source} has no name with a label that is removed. Give --also LABEL.",
            stacklevel=2,
        )


def check_labels(nlp: Language, policy: Policy) -> None:
    """Refuse a label that was asked for and cannot be found, and warn of any other."""
    known = set(map(plain_label, chain.from_iterable(nlp.pipe_labels.values())))
    missing = policy.labels - known - {"GPE", "FAC"}
    if (asked := missing - PERSONAL) or not policy.labels & known:
        raise ValueError(
            f"The model cannot find {', '.join(sorted(asked or missing)) or 'anything to remove'}. "
            f"Its labels are: {', '.join(sorted(known))}. Name those to remove with --also."
        )
    if missing:
        warnings.warn(
            f"The model cannot find {', '.join(sorted(missing))}, so those will stay in the copy.",
            stacklevel=2,
        )
