"""Why one tag sequence outscores another, feature by feature."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Ints
from skipner_spacy.crf.weights import Weights
from skipner_spacy.features.columns.base import View
from skipner_spacy.features.extractor import Extractor
from skipner_spacy.features.templates import Template
from skipner_spacy.features.tokens import Tokens

_NEAR_WORDS = {-1: "previous word", 0: "word", 1: "next word"}


class Evidence(NamedTuple):
    position: int
    feature: str
    weight: float


def weigh_evidence(
    extractor: Extractor, weights: Weights, tokens: Tokens, tags: Ints, rival_tags: Ints
) -> list[Evidence]:
    """Return what each feature adds to the score of `tags` less that of `rival_tags`.

    Features that read the same in words, such as the dimensions of a vector, are summed.
    """
    view, by_type, by_token = extractor.read(tokens)
    sums: dict[tuple[int, str], float] = defaultdict(float)
    for slots, sheet, items in (
        (extractor.type_slots, by_type, view.types),
        (extractor.token_slots, by_token, np.arange(len(tokens))),
    ):
        rows, values, _ = slots.look_up(sheet, weights)
        for position in np.flatnonzero(tags != rival_tags).tolist():
            for offset in range(-extractor.reach, extractor.reach + 1):
                item = items[position + offset]
                for slot, (template, index) in enumerate(slots.owners):
                    if rows[item, slot] < 0 or not template.first <= offset <= template.last:
                        continue
                    row = weights.emissions[rows[item, slot] + template.last - offset]
                    gain = float(row[tags[position]]) - float(row[rival_tags[position]])
                    if gain := gain * float(values[item, slot]):
                        sums[position, _describe(view, template, index, position, offset)] += gain
    return [Evidence(position, feature, weight) for (position, feature), weight in sums.items()]


def _describe(view: View, template: Template, slot: int, position: int, offset: int) -> str:
    parts = []
    for column, shift in template.parts:
        distance = offset + shift
        far = f"word {abs(distance)} {'before' if distance < 0 else 'after'}"
        word = _NEAR_WORDS.get(distance, far)
        if view.tokens.orths[position + distance]:
            text = view.describe(column, position + distance, slot)
            parts.append(word + text.removeprefix("word") if text.startswith("word ") else text)
        else:
            parts.append(f"no {word}")
    return " and ".join(dict.fromkeys(parts))
