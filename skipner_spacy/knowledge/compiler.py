"""Compiling WordNet's files into a `Network`."""

import functools
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Ints
from skipner_spacy.core.garbage import building_tree
from skipner_spacy.core.storage import pack_lines
from skipner_spacy.core.words import phrase_piece, word_key
from skipner_spacy.knowledge.categories import N_LEVELS, find_categories, find_chains, find_topics
from skipner_spacy.knowledge.morphology import inflect
from skipner_spacy.knowledge.network import Network
from skipner_spacy.knowledge.wordnet import HYPERNYMS, PARTS, Key, WordNet, read_wordnet

# The synsets whose words and definitions extend a signature: hypernyms, wholes, topics, and the
# neighbours of adjectives and adverbs.
_RELATED = (*HYPERNYMS, "#p", "#m", ";c", "&", "\\", "+")
# So that `glasses` is spectacles before it is the plural of an equally frequent `glass`.
_INFLECTION_COST = 0.5


class _Candidate(NamedTuple):
    prior: float
    synset: Key
    is_name: bool
    lemma: str


def load_network(folder: Path, *, overlap: bool = True) -> Network:
    """Return the network of a WordNet folder. The last one is kept until its files change."""
    stamps = tuple((path, path.stat().st_mtime_ns) for path in folder.glob("*.*") if path.is_file())
    return _load_network(folder, stamps, overlap)


@functools.lru_cache(maxsize=1)
def _load_network(folder: Path, stamps: object, overlap: bool) -> Network:
    # Millions of small objects and no cycles: the collector's passes would double the time.
    with building_tree():
        return compile_network(read_wordnet(folder), overlap=overlap)


def compile_network(wordnet: WordNet, *, overlap: bool = True) -> Network:
    """Return WordNet as arrays. Without `overlap`, the synsets' signatures are empty."""
    numbers = {key: number for number, key in enumerate(wordnet.synsets)}
    by_form = _list_candidates(wordnet)
    forms = {form: number for number, form in enumerate(by_form)}
    stems = {form: forms[max(candidates).lemma] for form, candidates in by_form.items()}
    candidates = list(chain.from_iterable(by_form.values()))

    contested = {each.synset for group in by_form.values() if len(group) > 1 for each in group}
    signatures = _write_signatures(wordnet, contested if overlap else set(), stems)
    clues = np.fromiter(chain.from_iterable(signatures), dtype=np.int32)
    rarities = np.log((len(contested) + 1) / (np.bincount(clues, minlength=len(forms)) + 1))

    chains = find_chains(wordnet.synsets)
    categories, topics = find_categories(chains), find_topics(wordnet.synsets, chains)
    named = dict.fromkeys(chain(*categories.values(), topics.values()))
    lines: dict[Key | None, int] = {key: line for line, key in enumerate([None, *named])}
    return Network(
        forms=pack_lines(list(forms)),
        stems=np.array(list(stems.values()), dtype=np.int32),
        rarities=rarities.astype(np.float32),
        first_candidates=_find_starts(by_form.values()),
        synsets=np.array([numbers[each.synset] for each in candidates], dtype=np.int32),
        priors=np.array([each.prior for each in candidates], dtype=np.float32),
        are_names=np.array([each.is_name for each in candidates], dtype=bool),
        parts=np.array([PARTS.index(part) for part, _ in numbers], dtype=np.int32),
        categories=np.array(
            [[*map(lines.get, categories[key]), *[0] * N_LEVELS][:N_LEVELS] for key in numbers],
            dtype=np.int32,
        ),
        topics=np.array([lines[topics.get(key)] for key in numbers], dtype=np.int32),
        first_clues=_find_starts(signatures),
        clues=clues,
        names=pack_lines([wordnet.synsets[key].words[0] for key in named]),
    )


def _key(text: str) -> str:
    return phrase_piece(word_key(text))


def _list_candidates(wordnet: WordNet) -> dict[str, list[_Candidate]]:
    by_form = defaultdict(list)
    for (lemma, part), keys in wordnet.senses.items():
        if not (lemma_key := _key(lemma)):
            continue
        counts = wordnet.counts.get((lemma, part), [])
        forms = dict.fromkeys(map(_key, inflect(lemma, part, wordnet.irregular)))
        for rank, key in enumerate(keys):
            prior = math.log((counts[rank] if rank < len(counts) else 0) + 1 / (rank + 1))
            is_name = lemma not in wordnet.synsets[key].words
            by_form[lemma_key].append(_Candidate(prior, key, is_name, lemma_key))
            inflected = _Candidate(prior - _INFLECTION_COST, key, is_name, lemma_key)
            for form in forms:
                if form and form != lemma_key:
                    by_form[form].append(inflected)
    return by_form


def _write_signatures(
    wordnet: WordNet, wanted: Collection[Key], stems: Mapping[str, int]
) -> list[list[int]]:
    """Return for each synset the stems in the words and definitions of it and its relatives."""
    by_word = {form[1:]: stem for form, stem in stems.items()}

    @functools.cache
    def stems_in(key: Key) -> set[int]:
        synset = wordnet.synsets[key]
        words = _key(" ".join([*synset.words, synset.definition])).split()
        return {by_word[word] for word in words if word in by_word}

    return [
        sorted(stems_in(key).union(*map(stems_in, synset.targets(*_RELATED))))
        if key in wanted
        else []
        for key, synset in wordnet.synsets.items()
    ]


def _find_starts(groups: Iterable[Collection[object]]) -> Ints:
    return np.cumsum([0, *map(len, groups)], dtype=np.int32)
