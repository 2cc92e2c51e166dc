"""The category nodes and the topic of each synset.

A synset's *chain* follows first hypernyms up to a root, and its *members* are the synsets whose
chains pass through it. Going down a chain, a synset is a category node if it is neither too rare to
learn from, nor too general to be useful, nor nearly the same class as the category node above it.
"""

from collections import Counter
from collections.abc import Mapping

from skipner_spacy.knowledge.wordnet import HYPERNYMS, Key, Synset

N_LEVELS = 4
MIN_MEMBERS = 10
MAX_SHARE_OF_PART = 1 / 6
MAX_SHARE_OF_PARENT = 2 / 3

# What an adjective pertains to, is a value of or is derived from; an adverb's adjective.
_SOURCES = ("\\", "=", "+")
_SIMILAR, _TOPIC = "&", ";c"

Synsets = Mapping[Key, Synset]
Chains = Mapping[Key, tuple[Key, ...]]


def find_chains(synsets: Synsets) -> Chains:
    """Return each synset's chain, root first. Adjectives and adverbs take their noun's."""
    chains: dict[Key, tuple[Key, ...]] = {}
    for start in synsets:
        below: list[Key] = []
        key = start if start[0] in ("noun", "verb") else _find_noun(synsets, start)
        # WordNet 3.0 has a loop among its verbs.
        while key and key not in chains and key not in below:
            below.append(key)
            key = next(iter(synsets[key].targets(*HYPERNYMS)), None)
        chain = chains.get(key, ()) if key else ()
        for key in reversed(below):
            chains[key] = chain = (*chain, key)
        chains[start] = chain
    return chains


def find_categories(chains: Chains) -> dict[Key, list[Key]]:
    """Return up to `N_LEVELS` category nodes for each synset, from the top of its chain."""
    n_members = Counter(node for key, chain in chains.items() if key in chain for node in chain)
    n_in_part = Counter(part for part, _ in chains)
    categories: dict[Key, list[Key]] = {}
    for key, chain in chains.items():
        nodes = categories.setdefault(key, [])
        for node in chain:
            limit = (
                MAX_SHARE_OF_PARENT * n_members[nodes[-1]]
                if nodes
                else MAX_SHARE_OF_PART * n_in_part[node[0]]
            )
            if MIN_MEMBERS <= n_members[node] <= limit and len(nodes) < N_LEVELS:
                nodes.append(node)
    return categories


def find_topics(synsets: Synsets, chains: Chains) -> dict[Key, Key]:
    """Return the topic of the synsets that have one.

    It is the nearest topic domain that the synset or its chain is filed under, or is. A domain
    stands for the widest domain above it, as `baseball` does for `sport`.
    """
    filed = {key: found[0] for key, each in synsets.items() if (found := each.targets(_TOPIC))}
    n_filed = Counter(filed.values())
    domains = {domain for domain, count in n_filed.items() if count >= MIN_MEMBERS}
    widest = {
        domain: next((node for node in chains[domain] if node in domains), None)
        for domain in n_filed
    }
    topics = {}
    for key, chain in chains.items():
        for node in (key, *reversed(chain)):
            if topic := widest.get(filed.get(node, node)):
                topics[key] = topic
                break
    return topics


def _find_noun(synsets: Synsets, key: Key) -> Key | None:
    """Find the related noun by way of an adverb's adjective, or the head of its cluster."""
    key = next((to for to in synsets[key].targets("\\") if to[0] == "adj"), key)
    for adjective in (key, *synsets[key].targets(_SIMILAR)[:1]):
        for symbol in _SOURCES:
            for target in synsets[adjective].targets(symbol):
                if target[0] == "noun":
                    return target
    return None
