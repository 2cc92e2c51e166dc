"""Making the model that training starts from: a trained one, rearranged for the data's labels.

A label that a part finds brings that part's weights into the model's own CRF, so one pass still
tags the text. The labels that the data lacks stay as rivals, but need not be written: without
them, the model would give a town its second best label.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from skipner_spacy.core.arrays import Floats
from skipner_spacy.crf.scheme import PLAIN, Scheme
from skipner_spacy.features.columns.base import Words
from skipner_spacy.features.templates import window
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.matching import Match, Source, sources_of
from skipner_spacy.model.span_classifier import Hierarchy, SpanClassifier, fine_labels
from skipner_spacy.model.tagger import Tagger

# The bias against a new label's tags, if it copies another label and if it copies none.
_NEAR_HANDICAP, _FAR_HANDICAP = 1.0, 3.0


def usable_parts(model: EntityModel) -> dict[str | None, EntityModel]:
    """Return the model under `None`, and those of its parts that read only what it reads."""
    own = model.resources
    lexicons = {name: lexicon.to_bytes() for name, lexicon in own.lexicons.items()}
    return {None: model} | {
        name: part
        for name, part in model.parts.items()
        if part.columns <= own.columns().keys()
        and not part.resources.name_lists
        and all(lexicons.get(key) == x.to_bytes() for key, x in part.resources.lexicons.items())
    }


def written_labels(model: EntityModel, *, is_fine: bool) -> dict[Source, str]:
    """Return what the model's own CRF writes for each label that it or a part has, or "".

    Of a label that two have, such as PER, only the first is listed.
    """
    written = dict(zip(sources_of(model, None), model.written_as(is_fine=is_fine), strict=True))
    own = {name for source in written for name in source[1:]}
    for name, part in usable_parts(model).items():
        written |= {each: "" for each in sources_of(part, name) if own.isdisjoint(each[1:])}
        own.update(name for source in written for name in source[1:])
    return written


def starting_model(
    base: EntityModel, matches: Collection[Match], *, is_fine: bool, keeps_labels: bool
) -> EntityModel:
    """Return a model that writes the matched labels and, with `keeps_labels`, those of `base`.

    `is_fine` says whether `base` is writing its fine labels.
    """
    needed = {None, *(source.part for match in matches for source in match.sources)}
    parts = {name: part for name, part in usable_parts(base).items() if name in needed}
    before = {s: x for s, x in written_labels(base, is_fine=is_fine).items() if s.part in parts}
    written = before.copy() if keeps_labels else dict.fromkeys(before, "")
    new: dict[str, Match] = {}
    for match in matches:
        if match.is_new:
            name = match.label
            while any(name in source[1:] for source in before) or name in new:
                name += "'"
            new[name] = match
        elif not match.is_coarse:
            written |= dict.fromkeys(match.sources, match.label)

    families: dict[str, list[Source]] = {}
    for source in written:
        families.setdefault(source.coarse, []).append(source)
    hierarchy = {
        coarse: [source.fine for source in family]
        for coarse, family in families.items()
        if len({written[source] for source in family}) > 1
        or (keeps_labels and coarse in base.hierarchy)
    }
    renamed = dict(base.renamed) if keeps_labels else {}
    for source, name in written.items():
        finest = source.fine if source.coarse in hierarchy else source.coarse
        # The other label sets of a resumed model keep their own names for the rest.
        if name != (before[source] if keeps_labels else finest) or source.part:
            renamed[finest] = name
    renamed |= {name: match.label for name, match in new.items() if name != match.label}
    owners = {coarse: family[0].part for coarse, family in families.items()}
    return replace(
        base,
        tagger=_joined_tagger(parts, owners, new),
        classifier=_joined_classifier(list(parts.values()), hierarchy) if hierarchy else None,
        parts=base.parts if keeps_labels else {},
        renamed=renamed,
    )


def _joined_tagger(
    parts: Mapping[str | None, EntityModel],
    owners: Mapping[str, str | None],
    new: Mapping[str, Match],
) -> Tagger:
    """A path's score is the sum of its scores in the parts, to which the others' tags are O."""
    base = parts[None].tagger
    templates = [each for part in parts.values() for each in part.tagger.extractor.templates]
    tagger = Tagger(templates, base.resources, base.scheme.name, [*owners, *new])
    scheme = tagger.scheme
    for name, part in parts.items():
        numbers = {x: i for i, x in enumerate(part.labels) if x in owners and owners[x] == name}
        # Each label of the new model as a blend of the part's labels. The last row is O.
        blend = np.zeros((len(part.labels) + 1, len(tagger.labels)))
        for column, label in enumerate(tagger.labels):
            if label in numbers:
                blend[numbers[label], column] = 1
            for source, share in new[label].sources.items() if label in new else ():
                if source.part == name:
                    blend[numbers[source.coarse], column] += share
            blend[-1, column] = 1 - blend[:-1, column].sum()
            if label in new and name is None:
                # At zero, a new label would be far behind O on some tokens and close on others,
                # and what it takes to win a few examples would win many tokens that none shows.
                blend[-1, column] -= _unexplained(new[label]) / 2
        mixing = _mixing(blend, part.tagger.scheme, scheme)
        tagger.weights.add_weights(part.tagger.weights, mixing)
    padding, _ = tagger.extractor.read_types(Words([""]))
    (rows,) = tagger.extractor.type_slots.look_up(padding, tagger.weights).rows
    for row, (template, _) in zip(rows, tagger.extractor.type_slots.owners, strict=True):
        for label, match in new.items() if row >= 0 and template == window("bias") else ():
            handicap = _NEAR_HANDICAP + (_FAR_HANDICAP - _NEAR_HANDICAP) * _unexplained(match)
            tagger.weights.emissions[row, scheme.labels == tagger.labels.index(label)] -= handicap
    return tagger


def _unexplained(match: Match) -> float:
    return 1 - sum(match.sources.values())


def _mixing(blend: Floats, old: Scheme, new: Scheme) -> Floats:
    """Return what each old tag adds to each new one, [old.n_tags, new.n_tags]."""
    mixing = np.zeros((old.n_tags, new.n_tags), dtype=np.float32)
    mixing[0, 0] = 1
    mixing[0, new.tags] = blend[-1][:, None]
    # In BIO two roles share a tag, and only one of them may count.
    for role in np.unique(new.tags[0], return_index=True)[1]:
        mixing[np.ix_(old.tags[:, role], new.tags[:, role])] = blend[:-1]
    return mixing


def _joined_classifier(parts: Sequence[EntityModel], hierarchy: Hierarchy) -> SpanClassifier:
    labels = fine_labels(hierarchy, hierarchy)
    taggers = [part.classifier.tagger for part in parts if part.classifier]
    taggers = [tagger for tagger in taggers if not set(labels).isdisjoint(tagger.labels)]
    templates = [template for tagger in taggers for template in tagger.extractor.templates]
    joined = Tagger(templates, parts[0].resources, PLAIN, labels)
    for tagger in taggers:
        is_same = np.array(tagger.labels)[:, None] == np.array(labels)
        joined.weights.add_weights(tagger.weights, is_same.astype(np.float32))
    return SpanClassifier(hierarchy, joined)
