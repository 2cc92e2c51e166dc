"""How often people of each origin are found in lower case: `python benchmarks/people.py [MODEL]`.

The recipe english leaves these names out of its swapping, templates and lists, and has none of
these sentences. A language model wrote both. A name counts if just its words are a person.
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

from spacy.language import Language

from skipner_spacy.knowledge.taxonomy import read_taxonomy
from skipner_spacy.pipeline.loading import load_pipeline

NAMES = Path(__file__).parent.parent / "configs" / "english" / "held-out-names.tsv"
SENTENCES = [
    "good afternoon my name is {} and i'm ringing about a parcel",
    "hello it's {} returning your message",
    "okay {} i've put that through for you now",
    "last week {} showed me how the new system works",
    "would you mind letting {} know that we're ready",
    "the engineer who came out was called {}",
    "i sat next to {} on the train home",
    "i really appreciate it {} have a lovely weekend",
    "we're still waiting to hear back from {} about the dates",
    "my cousin {} is getting married in the spring",
    "so {} and i put the presentation together",
    "i'm going to hand you over to {} now",
    "honestly i thought {} was joking at first",
    "do you know if {} has picked up the keys",
]


def recall_by_origin(nlp: Language, sentences: Sequence[str] = SENTENCES) -> dict[str, float]:
    """Each given name fills each sentence alone, and again with a surname."""
    listed = defaultdict(list)
    for name, concept in read_taxonomy("columns", NAMES):
        listed[concept].append(name.lower())
    recalls = {}
    for origin in (c.removesuffix(" surname") for c in listed if c.endswith(" surname")):
        given = listed[f"{origin} given name"]
        names = [*given, *map(" ".join, zip(given, cycle(listed[f"{origin} surname"])))]
        cases = [(sentence.format(name), name) for sentence in sentences for name in names]
        n_found = sum(
            any(ent.text == name and ent.label_ in ("PER", "PERSON") for ent in doc.ents)
            for doc, name in nlp.pipe(cases, as_tuples=True)
        )
        recalls[origin] = 100 * n_found / len(cases)
    return recalls


if __name__ == "__main__":
    for origin, recall in recall_by_origin(load_pipeline(*sys.argv[1:2])).items():
        print(f"{origin}: {recall:.1f}%")
