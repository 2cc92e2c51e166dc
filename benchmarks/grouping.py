"""How well `ent._.entity` agrees with GUM: `python benchmarks/grouping.py [GENRE]...`.

The mentions are GUM's own names, so this measures the grouping and not the tagger. Of all pairs
of them in a document, precision is the share of the joined ones that corefer. Pairs with the same
text are easy, so the others are also counted alone.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import spacy
from corpora import DOWNLOADS
from spacy.tokens import Doc

from skipner_spacy.formats.corpus.treebank import Word, parse_treebank
from skipner_spacy.formats.labelled.problems import Problems
from skipner_spacy.formats.labelled.speech import speech_form
from skipner_spacy.formats.labelled.tags import tagged_doc
from skipner_spacy.pipeline.grouping import register_entity
from skipner_spacy.project.datasets.gum import tag_names
from skipner_spacy.project.datasets.members import read_files

BRACKET = re.compile(r"\((\d+)-[^()|]*(\))?|(\d+)\)")


def chains(words: list[Word]) -> Iterator[str]:
    """Yield, for each name in a sentence, the id of the shortest mention that holds it."""
    opened: dict[str, list[int]] = {}
    mentions = []
    for i, word in enumerate(words):
        brackets = "".join(re.findall(r"Entity=([^|]*)", word.misc))
        for opens, is_single, closes in BRACKET.findall(brackets):
            if opens:
                opened.setdefault(opens, []).append(i)
            if opened.get(chain := closes or (is_single and opens)):
                mentions.append((range(opened[chain].pop(), i + 1), chain))
    tags = [*tag_names(words), "O"]
    for start in (i for i, tag in enumerate(tags) if tag.startswith("B-")):
        last = next(i for i in range(start, len(words)) if not tags[i + 1].startswith("I-"))
        yield min((len(span), chain) for span, chain in mentions if {start, last} <= {*span})[1]


def documents(genres: list[str]) -> Iterator[tuple[Doc, list[str]]]:
    vocab = spacy.blank("en").vocab
    for path, text in read_files("gum", DOWNLOADS):
        if path.name.startswith(tuple(f"GUM_{genre}_" for genre in genres)):
            sentences = [each.words for each in parse_treebank(text.split("\n"), path.name)]
            tagged = (
                [(word.text, tag, "") for word, tag in zip(words, tag_names(words), strict=True)]
                for words in sentences
            )
            doc = tagged_doc(vocab, tagged, Problems(), roles=True)
            yield doc, [chain for words in sentences for chain in chains(words)]


def main(genres: list[str]) -> None:
    register_entity()
    docs = list(documents(genres))
    for form, convert in (("cased", Doc.copy), ("speech form", speech_form)):
        counts: Counter[tuple[bool, bool, bool]] = Counter()
        for doc, ids in docs:
            ents = convert(doc).ents
            mentions = [(e._.entity, id, e.text.lower()) for e, id in zip(ents, ids, strict=True)]
            counts.update(
                (a[0] == b[0], a[1] == b[1], a[2] == b[2]) for a, b in combinations(mentions, 2)
            )
        for name, sames in (("all pairs", (True, False)), ("pairs that differ", (False,))):
            right, wrong, missed = (
                sum(counts[*kind, same] for same in sames)
                for kind in ((True, True), (True, False), (False, True))
            )
            print(
                f"{len(docs)} documents, {form}, {name}: {right + wrong:,} joined, precision "
                f"{right / (right + wrong):.1%}, recall {right / (right + missed):.1%}"
            )


if __name__ == "__main__":
    main(sys.argv[1:] or ["conversation", "interview"])
