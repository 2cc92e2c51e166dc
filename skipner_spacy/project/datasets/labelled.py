"""The sources with entities or POS tags, in the benchmark's labels."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from skipner_spacy.core.conventions import BREAK, MARKED_LABELS
from skipner_spacy.formats.corpus.treebank import Word, parse_treebank
from skipner_spacy.formats.labelled import map_labels
from skipner_spacy.formats.labelled.conll import parse_conll
from skipner_spacy.formats.labelled.docs import make_doc
from skipner_spacy.formats.labelled.problems import Problems
from skipner_spacy.formats.labelled.tags import UNKNOWN_TAG, tagged_doc
from skipner_spacy.project.datasets.gum import tag_names
from skipner_spacy.project.datasets.members import check_choice, read_files
from skipner_spacy.project.datasets.slots import (
    read_evi,
    read_multidogo,
    read_restaurants,
    read_sgd,
)

# A reader takes a source's files and the splits to read.
Files = dict[str, str]
Reader = Callable[[Files, list[str], Vocab], Iterator[Doc]]

_SPLITS = ["train", "dev", "test"]
_CORE_LABELS = ["PER", "LOC", "ORG"]
_SWNE_SPLITS = ["train", "train", "train", "dev", "test"]
# The labels that these corpora do not call as OntoNotes does.
_ONTONOTES_NAMES = {
    **{"PER": "PERSON", "WOA": "WORK_OF_ART", "PROD": "PRODUCT", "REL": "NORP", "LANG": "LANGUAGE"},
    **{"CARD": "CARDINAL", "QUAN": "QUANTITY", "cardinal number": "CARDINAL", "group": "NORP"},
    **{"ordinal number": "ORDINAL", "organization": "ORG", "geopolitical area": "GPE"},
    **{"location": "LOC", "facility": "FAC", "work of art": "WORK_OF_ART"},
}
_FINE_SOURCES = ("swne", "slue")
# The benchmark's four labels, by those of OntoNotes. It drops dates and numbers.
NAME_LABELS = {
    "PERSON": "PER",
    "ORG": "ORG",
    **dict.fromkeys(["GPE", "LOC", "FAC"], "LOC"),
    **dict.fromkeys(["NORP", "WORK_OF_ART", "PRODUCT", "EVENT", "LANGUAGE", "LAW"], "MISC"),
    **dict.fromkeys(["DATE", "TIME", "CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY"], ""),
}
# The genres whose text may feed the shipped model.
_OPEN_GUM = re.compile(
    r"GUM_(?:academic|bio|conversation|court|interview|news|speech|textbook|vlog|voyage)_\w+"
)


def read_labelled_source(
    spec: str, folder: Path, vocab: Vocab, *, all_labels: bool = False
) -> list[Doc]:
    """Return the docs of `name:split`, or all those of `name`, with gold tokens and their case.

    With `all_labels`, SwNE and SLUE keep their fine labels, dates and numbers.
    """
    name, has_split, split = spec.partition(":")
    check_choice(name, LABELLED_SOURCES, "a labelled source")
    if has_split and name == "wikigold":
        raise ValueError(f"{name} has no splits. Write {name}, not {spec}.")
    splits = {split: [split] for split in _SPLITS}
    if name == "swne":
        splits["heldout"] = ["dev", "test"]
    if has_split:
        check_choice(split, splits, f"a split of {name}")
    files = {str(path): text for path, text in read_files(name, folder)}
    docs = list(LABELLED_SOURCES[name](files, splits.get(split, _SPLITS), vocab))
    for doc in docs if name in _FINE_SOURCES and not all_labels else ():
        map_labels(doc, NAME_LABELS)
    return docs


def _ontonotes_name(label: str) -> str:
    return _ONTONOTES_NAMES.get(label, label.upper())


def _read_swne(files: Files, splits: list[str], vocab: Vocab) -> Iterator[Doc]:
    for path, text in files.items():
        if _SWNE_SPLITS[int(path.split("_")[1]) % len(_SWNE_SPLITS)] in splits:
            call = json.loads(text)
            entities = [
                (sentence, start, end, _ontonotes_name(label))
                for sentence, start, end, label in call["named_entities_exc"]
            ]
            yield make_doc(vocab, call["sentences_exc"], entities)


def _read_slue(files: Files, splits: list[str], vocab: Vocab) -> Iterator[Doc]:
    for split in splits:
        path = f"data/transcript-en-{split.replace('dev', 'validation')}-ann-slue.jsonl"
        for utterance in map(json.loads, files[path].splitlines()):
            entities = [
                (0, ent["position"][0], ent["position"][-1] + 1, _ontonotes_name(ent["type"]))
                for ent in utterance["annotation"]
            ]
            yield make_doc(vocab, [[word.strip() for word in utterance["input"]]], entities)


def _read_conll2003(files: Files, splits: list[str], vocab: Vocab) -> Iterator[Doc]:
    suffixes = {"train": "train", "dev": "testa", "test": "testb"}
    for path in (f"corpus/CoNLL-2003/eng.{suffixes[split]}" for split in splits):
        yield from parse_conll(files[path].split("\n"), path, vocab)


def _read_wikigold(files: Files, splits: list[str], vocab: Vocab) -> Iterator[Doc]:
    for path, text in files.items():
        yield from parse_conll(text.split("\n"), path, vocab)


def _read_uner(files: Files, splits: list[str], vocab: Vocab) -> Iterator[Doc]:
    for path in (f"en_ewt-ud-{split}.iob2" for split in splits):
        for doc in parse_conll(files[path].split("\n"), path, vocab):
            doc.set_ents([ent for ent in doc.ents if ent.label_ in _CORE_LABELS])
            yield _mark_core_labels(doc)


def _read_btc(files: Files, splits: list[str], vocab: Vocab) -> Iterator[Doc]:
    sections = {"train": "abeg", "dev": "h", "test": "f"}
    for section in "".join(sections[split] for split in splits):
        for tweet in re.split(r"\n *\n", files[f"{section}.conll"].replace("\r", "")):
            if tokens := [(word, tag, section) for word, tag in _tag_tweet(tweet)]:
                yield _mark_core_labels(tagged_doc(vocab, [tokens], Problems(), roles=True))


def _tag_tweet(tweet: str) -> Iterator[tuple[str, str]]:
    """Yield words and tags without `@`. An unlabelled handle is unknown: one section has many."""
    is_handle = False
    for line in tweet.split("\n"):
        word, _, tag = line.rpartition("\t")
        is_handle |= word.startswith("@")
        if word := word.lstrip("@").strip():
            if is_handle:
                tag = UNKNOWN_TAG if tag == "O" else f"B{tag[1:]}"
            yield word, tag
            is_handle = False


def _read_multiconer(files: Files, splits: list[str], vocab: Vocab) -> Iterator[Doc]:
    for path in filter(files.__contains__, (f"data/EN-English/en_{name}.conll" for name in splits)):
        for sentence in files[path].strip().split("\n\n"):
            rows = (line.split() for line in sentence.strip().splitlines()[1:])
            tokens = [(word, _multiconer_tag(tag), path) for word, *_, tag in rows]
            yield _mark_core_labels(tagged_doc(vocab, [tokens], Problems(), roles=True))


def _multiconer_tag(tag: str) -> str:
    """Its products are unknown, since many of them are common nouns."""
    label = {"GRP": "ORG", "CORP": "ORG", "CW": "MISC"}.get(tag[2:], tag[2:])
    return UNKNOWN_TAG if label == "PROD" else tag[:2] + label


def _read_gum(files: Files, splits: list[str], vocab: Vocab) -> Iterator[Doc]:
    listings = dict(part.split(maxsplit=1) for part in files["splits.md"].split("\n## ")[1:])
    for name in _OPEN_GUM.findall(" ".join(listings[split] for split in splits)):
        sentences = _read_sentences(files, f"dep/{name}.conllu")
        tokens = (
            [(word.text, tag, name) for word, tag in zip(words, tag_names(words), strict=True)]
            for words in sentences
        )
        doc = tagged_doc(vocab, tokens, Problems(), roles=True)
        yield _mark_core_labels(_set_pos(doc, sentences))


def _read_ewt(files: Files, splits: list[str], vocab: Vocab) -> Iterator[Doc]:
    for split in splits:
        for path in files[f"not-to-release/file-lists/files.{split}"].split():
            sentences = _read_sentences(files, f"not-to-release/sources/{path}")
            doc = make_doc(vocab, [[word.text for word in words] for words in sentences], [])
            doc.set_ents([], default="missing")
            yield _set_pos(doc, sentences)


def _read_sentences(files: Files, path: str) -> list[list[Word]]:
    return [sentence.words for sentence in parse_treebank(files[path].split("\n"), path)]


def _set_pos(doc: Doc, sentences: list[list[Word]]) -> Doc:
    tokens = (token for token in doc if token.text != BREAK)
    for token, word in zip(tokens, (word for words in sentences for word in words), strict=True):
        token.tag_ = word.xpos
    return doc


def _mark_core_labels(doc: Doc) -> Doc:
    doc.user_data[MARKED_LABELS] = list(_CORE_LABELS)
    return doc


LABELLED_SOURCES: dict[str, Reader] = {
    "swne": _read_swne,
    "slue": _read_slue,
    "conll2003": _read_conll2003,
    "wikigold": _read_wikigold,
    "uner_ewt": _read_uner,
    "btc": _read_btc,
    "gum": _read_gum,
    "ewt": _read_ewt,
    "multiconer": _read_multiconer,
    "multidogo": read_multidogo,
    "restaurant8k": read_restaurants,
    "evi": read_evi,
    "sgd": read_sgd,
}
