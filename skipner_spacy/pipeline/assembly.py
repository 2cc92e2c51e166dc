"""Putting together an untrained model, or one to train further, from the settings."""

from collections.abc import Collection
from pathlib import Path

from skipner_spacy.features.presets import PRESETS
from skipner_spacy.features.resources import Resources
from skipner_spacy.formats.inputs import read_text
from skipner_spacy.knowledge.compiler import load_network
from skipner_spacy.knowledge.network import Network
from skipner_spacy.knowledge.wordnet import locate_wordnet
from skipner_spacy.lexicon.phrases import Phrases
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.settings import TrainingSettings
from skipner_spacy.pipeline.builtin import (
    BUILTIN,
    LANGUAGE,
    open_lexicon,
    open_tagger,
    shipped_model,
)
from skipner_spacy.pipeline.saving import hide_folder
from skipner_spacy.pipeline.upstream import COMPONENTS


def check_language(settings: TrainingSettings, lang: str) -> None:
    """Refuse the shipped English resources for another language."""
    if lang == LANGUAGE:
        return
    if BUILTIN in (settings.lexicons or ()):
        raise ValueError(
            f'The "builtin" lexicon is English, and the language is "{lang}". Leave it out, '
            f"or make your own with `skipner lexicon build --lang {lang}`."
        )
    if _wants_semantics(settings):
        raise ValueError(
            f'The semantic columns are for English, and the language is "{lang}". '
            "Train without them."
        )
    if settings.pos == BUILTIN:
        raise ValueError(
            f'The "builtin" POS tagger is English, and the language is "{lang}". '
            'Set pos to "none", or to "upstream" with a tagger earlier in the pipeline.'
        )


def model_to_train(
    settings: TrainingSettings, lang: str, resumed: EntityModel | None, held: Collection[str]
) -> EntityModel:
    """Return the model for training to change: a copy of `resumed` or of the shipped one, or a new
    one. `held` names the lexicons and lists that `resumed` has."""
    check_language(settings, lang)
    if resumed is not None:
        return resumed_model(resumed, _without_held(settings, held))
    if starts_from_shipped(settings, lang):
        return resumed_model(shipped_model(), _without_held(settings, [BUILTIN]))
    return new_model(settings, lang)


def new_model(settings: TrainingSettings, lang: str) -> EntityModel:
    """Return a model with no labels and zero weights."""
    preset = PRESETS[settings.features]
    is_english = lang == LANGUAGE
    lexicons = settings.lexicons
    if lexicons is None:
        lexicons = [BUILTIN] if is_english and preset.reads_lexicons else []
    if lexicons and not preset.reads_lexicons:
        raise ValueError(f'The features "{settings.features}" read no lexicon. Give none.')
    reads_pos = preset.reads_pos or _wants_semantics(settings)
    pos = settings.pos or (BUILTIN if is_english and reads_pos else "none")
    resources = Resources(
        _numbered("lexicon", [open_lexicon(name) for name in lexicons]),
        _numbered("names", [read_names(Path(name)) for name in settings.names]),
        has_pos=pos != "none",
        network=_open_network(settings),
        upstream=tuple(sorted(set(settings.upstream))),
        lowers_title_case=preset.lowers_title_case,
    )
    pos_tagger = None if pos in ("none", "upstream") else open_tagger(pos)
    return _check_upstream(EntityModel.untrained(settings, resources, pos_tagger))


def starts_from_shipped(settings: TrainingSettings, lang: str) -> bool:
    """Whether training that does not resume starts from the shipped model, and not from zero."""
    obstacles = {
        f'the language "{lang}"': lang != LANGUAGE,
        f'features = "{settings.features}"': settings.features != "default",
        'lexicons without "builtin"': BUILTIN not in (settings.lexicons or ())
        and settings.lexicons is not None,
        f'pos = "{settings.pos}"': settings.pos not in (None, "none"),
        "semantics": settings.semantics or bool(settings.upstream),
        'scheme = "BIO"': settings.scheme == "BIO",
        "a hierarchy": bool(settings.hierarchy),
        "CRFsuite": settings.trainer == "crfsuite",
    }
    obstacle = next((name for name, holds in obstacles.items() if holds), None)
    if obstacle and settings.start == "shipped":
        raise ValueError(
            f'Training cannot start from the shipped model with {obstacle}. Set start to "zero".'
        )
    return not obstacle and settings.start != "zero"


def _without_held(settings: TrainingSettings, held: Collection[str]) -> TrainingSettings:
    """Leave out the lexicons and lists of which a model has a copy, if the original is gone or
    is the package's own, which an upgrade may have changed."""

    def still_wanted(names: list[str]) -> list[str]:
        return [
            name
            for name in names
            if (name != BUILTIN and Path(name).exists())
            or {name, hide_folder(name)}.isdisjoint(held)
        ]

    lexicons, names = still_wanted(settings.lexicons or []), still_wanted(settings.names)
    return settings.model_copy(update={"lexicons": lexicons, "names": names})


def resumed_model(base: EntityModel, settings: TrainingSettings) -> EntityModel:
    """Return a copy of a model that also reads the lexicons and lists that the settings add."""
    if settings.scheme not in (None, base.scheme):
        raise ValueError(f"The model has the scheme {base.scheme}, which resuming cannot change.")
    if settings.hierarchy not in ({}, base.hierarchy):
        raise ValueError("Resuming cannot change a model's hierarchy. Leave it unset.")
    old_pos = (
        "none" if not base.resources.has_pos else "upstream" if base.pos_tagger is None else None
    )
    new_pos = settings.pos if settings.pos in ("none", "upstream") else None
    if settings.pos and new_pos != old_pos and not _wants_semantics(settings):
        raise ValueError(f'The model was not trained with pos = "{settings.pos}". Leave it unset.')
    lexicons = {lexicon.to_bytes(): lexicon for lexicon in base.resources.lexicons.values()}
    name_lists = {names.text.tobytes(): names for names in base.resources.name_lists.values()}
    for lexicon in map(open_lexicon, settings.lexicons or ()):
        lexicons.setdefault(lexicon.to_bytes(), lexicon)
    for names in (read_names(Path(name)) for name in settings.names):
        name_lists.setdefault(names.text.tobytes(), names)
    network, tagger = base.resources.network or _open_network(settings), base.pos_tagger
    if network and not base.resources.has_pos and settings.pos != "upstream":
        tagger = open_tagger(settings.pos or BUILTIN)
    resources = Resources(
        _numbered("lexicon", list(lexicons.values())),
        _numbered("names", list(name_lists.values())),
        base.resources.has_pos or network is not None,
        network,
        tuple(sorted({*base.resources.upstream, *settings.upstream})),
        base.resources.lowers_title_case,
    )
    model = base.extended(PRESETS[settings.features], resources, tagger)
    model.mention_bonus = settings.mention_bonus or base.mention_bonus
    return _check_upstream(model)


def _wants_semantics(settings: TrainingSettings) -> bool:
    return settings.semantics or PRESETS[settings.features].reads_wordnet


def _open_network(settings: TrainingSettings) -> Network | None:
    if not _wants_semantics(settings):
        return None
    if settings.pos == "none":
        raise ValueError('The semantic columns need POS tags. Set pos to "builtin" or "upstream".')
    return load_network(locate_wordnet(settings.wordnet), overlap=settings.senses == "lesk")


def _check_upstream(model: EntityModel) -> EntityModel:
    for component in model.resources.upstream:
        if COMPONENTS[component].column not in model.columns:
            raise ValueError(
                f'The setting upstream has "{component}", which none of these features read. '
                'Leave it out, or use the features "semantic".'
            )
    return model


def read_names(path: Path) -> Phrases:
    """Read a list with one name on each line. Explanations call it by the file's name."""
    names = Phrases.from_names(path.stem, read_text(path).splitlines())
    if not len(names):
        raise ValueError(f"{path} holds no names. Put one on each line.")
    return names


def _numbered[Resource](stem: str, resources: list[Resource]) -> dict[str, Resource]:
    return {f"{stem}{i + 1 if i else ''}": resource for i, resource in enumerate(resources)}
