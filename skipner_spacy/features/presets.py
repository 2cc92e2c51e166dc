"""The sets of templates that a model can be trained with."""

from collections.abc import Callable
from typing import NamedTuple

from skipner_spacy.features.columns.affixes import MAX_AFFIX
from skipner_spacy.features.resources import Resources
from skipner_spacy.features.semantic.groups import semantics, standard
from skipner_spacy.features.templates import Part, Template, bigrams, either_side, window

_AFFIXES = [f"{side}{n}" for side in ("prefix", "suffix") for n in range(1, MAX_AFFIX + 1)]


def table_2(resources: Resources) -> list[Template]:
    """The baseline of Ma et al. Their affixes of length 0 are the same everywhere: the bias."""
    templates = [window("bias"), *(window(affix, size=2) for affix in _AFFIXES)]
    for column in ["word", "pos"] if resources.has_pos else ["word"]:
        templates += [window(column, size=2), bigrams(column, size=2)]
    return templates


def table_1(resources: Resources) -> list[Template]:
    """The features that Ma et al. take from word vectors."""
    templates = []
    for prefix, lexicon in resources.lexicons.items():
        templates.append(window(f"{prefix}.bits", size=2))
        for size in lexicon.cluster_sizes:
            cluster = f"{prefix}.cluster{size}"
            templates += [window(cluster, size=2), bigrams(cluster, size=2), either_side(cluster)]
    return templates


def shapes(resources: Resources) -> list[Template]:
    """The pattern of capitals, digits and marks in each word."""
    return [window("shape", size=2), bigrams("shape", size=2)]


def spelling(resources: Resources) -> list[Template]:
    """Words, affixes and case, for text with or without capitals."""
    return [
        window("bias"),
        window("word", size=2),
        bigrams("word", size=2),
        *(window(affix) for affix in _AFFIXES),
        window("outline", size=2),
        window("case", size=1),
        bigrams("plain_case", size=2),
    ]


def context(resources: Resources) -> list[Template]:
    """The word's case elsewhere in its doc, what was last asked, and POS tags."""
    templates = [window("case_elsewhere", "plain_case"), window("asked")]
    if resources.has_pos:
        templates += [window("pos", size=2), bigrams("pos", size=1)]
    return templates


def knowledge(resources: Resources) -> list[Template]:
    """Real-valued vectors, clusters, priors and phrases from each lexicon."""
    templates = []
    for prefix, lexicon in resources.lexicons.items():
        templates += [
            window(f"{prefix}.vector", size=2),
            *(window(f"{prefix}.cluster{size}", size=1) for size in lexicon.cluster_sizes),
            window(f"{prefix}.tag_shares", size=2),
            window(f"{prefix}.case_shares", size=2),
            window(f"{prefix}.frequency"),
            window(f"{prefix}.usual_case", "plain_case", size=1),
            bigrams(f"{prefix}.usual_case", size=1),
            window(f"{prefix}.name", size=1),
            window(f"{prefix}.other_name"),
            window(f"{prefix}.name_strength"),
            window(f"{prefix}.name_elsewhere"),
        ]
    return templates


def numbers(resources: Resources) -> list[Template]:
    """Words and their kinds, which are the same for a number in words and in digits."""
    templates = [
        window("bias"),
        window("word", size=3),
        window("kind", size=3),
        window("suffix3"),
        bigrams("word", size=2),
        bigrams("kind", size=3),
        Template((Part("word", -1), Part("kind")), -1, 2),
        Template((Part("kind"), Part("word", 1)), -2, 1),
        Template((Part("word", -2), Part("word", -1), Part("kind")), 0, 2),
        Template((Part("kind", -1), Part("word"), Part("kind", 1)), -1, 1),
    ]
    for prefix, lexicon in resources.lexicons.items():
        templates.append(window(f"{prefix}.vector", size=2))
        templates += [window(f"{prefix}.cluster{n}", size=2) for n in lexicon.cluster_sizes[:1]]
    return templates


def personal(resources: Resources) -> list[Template]:
    """What is being dictated, and what the talk is about. It reads no capitals."""
    templates = [
        *(window(column) for column in ("bias", "suffix3", "outline")),
        window("word", size=2),
        *(window(column, size=3) for column in ("kind", "role", "cue_word")),
        bigrams("word", size=2),
        bigrams("role", size=2),
        *(
            window(column)
            for column in ("run", "run_length", "run_ahead", "before_run", "after_run")
        ),
        window("cue_place"),
        window("near_cue_word"),
        *(window(column, "role") for column in ("cue", "other_cue", "cue_ahead", "turn")),
        *(window(column, "run_size") for column in ("cue", "other_cue", "run_before", "turn")),
        window("near_cue", "run"),
        window("run_size", "kind"),
        window("cue", "turn"),
    ]
    for prefix, lexicon in resources.lexicons.items():
        templates += [
            *(
                window(f"{prefix}.{name}", size=1)
                for name in ("vector", "tag_shares", "usual_case")
            ),
            *(window(f"{prefix}.cluster{n}", size=1) for n in lexicon.cluster_sizes[:1]),
            window(f"{prefix}.frequency"),
            *(window(column, f"{prefix}.usual_case") for column in ("cue", "turn")),
        ]
    return templates


def listed_names(resources: Resources) -> list[Template]:
    """Matches with a user's lists of names."""
    return [window(f"{prefix}.name", size=1) for prefix in resources.name_lists]


class Preset(NamedTuple):
    """Groups of templates, with what they read."""

    groups: tuple[Callable[[Resources], list[Template]], ...]
    scheme: str
    reads_lexicons: bool = False
    reads_pos: bool = True
    reads_wordnet: bool = False
    # Whether training adds a copy of cased text in speech form, unless the settings say.
    augments: bool = False
    lowers_title_case: bool = False

    def templates(self, resources: Resources) -> list[Template]:
        """Return the templates for a model with these resources."""
        groups = (*self.groups, semantics, listed_names)
        return [template for group in groups for template in group(resources)]


PRESETS = {
    "default": Preset(
        (spelling, context, knowledge),
        "BILOU",
        reads_lexicons=True,
        reads_pos=False,
        augments=True,
        lowers_title_case=True,
    ),
    "numbers": Preset((numbers,), "BILOU", reads_lexicons=True, reads_pos=False, augments=True),
    "personal": Preset((personal,), "BIO", reads_lexicons=True, reads_pos=False, augments=True),
    "paper": Preset((table_2, table_1), "BIO", reads_lexicons=True),
    "baseline": Preset((table_2,), "BIO"),
    "shape": Preset((table_2, shapes), "BIO"),
    "standard": Preset((standard,), "BIO"),
    "semantic": Preset((standard,), "BIO", reads_wordnet=True),
}


def pos_templates() -> list[Template]:
    """Return the templates of the POS tagger."""
    return [
        window("bias"),
        window("word", size=2),
        bigrams("word", size=1),
        *(window(affix) for affix in _AFFIXES),
        window("suffix2", size=1),
        window("outline", size=1),
        window("plain_case", size=1),
    ]
