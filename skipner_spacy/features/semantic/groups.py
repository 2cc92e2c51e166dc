"""The groups of templates of Bergamaschi et al."""

from skipner_spacy.features.resources import Resources
from skipner_spacy.features.semantic.senses import CATEGORIES, VERB_CATEGORIES
from skipner_spacy.features.templates import Part, Template, bigrams, window


def standard(resources: Resources) -> list[Template]:
    templates = [
        window("bias"),
        window("word"),
        *(window(column, size=2) for column in ("form", "lemma", "shape")),
        *(window(column, size=1) for column in ("flags", "pattern")),
        bigrams("shape", size=2),
        Template((Part("shape", -1), Part("shape"), Part("shape", 1)), -1, 1),
        bigrams("word", size=1),
    ]
    if resources.has_pos:
        templates += [window("pos", size=2), bigrams("pos", size=1)]
    return templates


def meaning(resources: Resources) -> list[Template]:
    return [
        window("entry", "plain_case", size=1),
        *(window(category, size=2) for category in CATEGORIES),
        *(window(category, "entry") for category in CATEGORIES),
    ]


def relations(resources: Resources) -> list[Template]:
    return [window(category) for category in VERB_CATEGORIES]


def topic(resources: Resources) -> list[Template]:
    return [window("topic", "plain_case"), window("topic", CATEGORIES[0], "entry")]


def semantics(resources: Resources) -> list[Template]:
    """What a semantic network adds to any preset."""
    groups = () if resources.network is None else (meaning, relations, topic)
    return [template for group in groups for template in group(resources)]
