"""The component, `nlp.pipe` and `nlp(text)`, beside the peer."""

import numpy as np
import spacy
from timing import (
    N_ROUNDS,
    PEER_WORDS,
    calls,
    first_words,
    in_rounds,
    load_ours,
    load_peer,
    piping,
    podcasts,
    race,
    seconds,
    show,
    streaming,
    utterances,
    warmed,
)

from skipner_spacy.core.conventions import BREAK


def pipe() -> None:
    peer = load_peer()
    for name, conversations in (("calls", calls()), ("podcasts", podcasts())):
        for n_words in (20_000, 1_000_000):
            rounds, samples = _rounds_and_samples(conversations, n_words)
            ours, plain, theirs = race(
                piping(load_ours(), rounds),
                piping(load_ours(confidence_attr=None), rounds),
                piping(peer, samples),
            )
            show(f"The pipe on {n_words:,} words of {name}", ours, theirs, "tokens/s")
            if n_words > PEER_WORDS:  # In short rounds, the first side after the peer is slower.
                print(f"  Confidences cost {1 - ours / plain:.0%} of the speed.")


def pipe_all() -> None:
    peer = load_peer()
    for name, conversations in (("calls", calls()), ("podcasts", podcasts())):
        rounds, samples = _rounds_and_samples(conversations, 1_000_000)
        ours, theirs = race(piping(load_ours(label_set="all"), rounds), piping(peer, samples))
        show(f"The pipe with all labels on 1,000,000 words of {name}", ours, theirs, "tokens/s")


def _rounds_and_samples(
    conversations: list[list[str]], n_words: int
) -> tuple[list[list[str]], list[list[str]]]:
    """Return our texts for each round, and the peer's."""
    rounds = in_rounds(first_words(list(map(BREAK.join, conversations)), n_words))
    share = min(PEER_WORDS, n_words) // len(rounds)
    return rounds, [[BREAK.join(first_words(texts[0].split(BREAK), share))] for texts in rounds]


def stream() -> None:
    ours, blank, peer = load_ours(), warmed(spacy.blank("en")), load_peer()
    rounds = in_rounds(first_words(utterances(), 500_000))
    speed, alone, theirs = race(
        streaming(ours, rounds),
        streaming(blank, rounds),
        streaming(peer, [first_words(texts, PEER_WORDS // N_ROUNDS) for texts in rounds]),
    )
    show("nlp.pipe on utterances", speed, theirs, "words/s")
    print(f"  spaCy's tokenizer takes {speed / alone:.0%} of the time.")


def call() -> None:
    """The shorter run meets new words far more often."""
    for n_utterances, peer_step in ((3_000, 1), (45_000, 15)):
        sides = (load_ours(), 1), (warmed(spacy.blank("en")), 1), (load_peer(), peer_step)
        times: list[list[float]] = [[] for _ in sides]
        for texts in in_rounds(utterances()[:n_utterances]):
            for (nlp, step), found in zip(sides, times, strict=True):
                found += [1000 * seconds(nlp, text) for text in texts[::step]]
        for name, percentile in (("median", 50), ("99th percentile", 99)):
            ours, alone, theirs = (np.percentile(found, percentile) for found in times)
            show(f"nlp(text) on {n_utterances:,} utterances, {name}", ours, theirs, "ms")
            print(f"  A blank pipeline takes {alone:.3f} ms, {alone / ours:.0%} of that.")
