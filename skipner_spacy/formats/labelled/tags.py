"""From one tag for each token, in any scheme, to entities."""

import re
from collections.abc import Iterable
from functools import lru_cache

from spacy.tokens import Doc
from spacy.vocab import Vocab

from skipner_spacy.formats.labelled.docs import make_doc
from skipner_spacy.formats.labelled.labels import tidy_label
from skipner_spacy.formats.labelled.problems import Problems

# spaCy's tag for a token whose label nobody knows.
UNKNOWN_TAG = "-"
# The commonest tags of phrase chunks, which look like those of entities.
CHUNK_TAGS = frozenset(["B-NP", "I-NP", "B-VP", "I-VP", "B-NC", "I-NC"])

_PREFIXED = re.compile(r"(?P<role>[BIMELSU])[-_](?P<label>\s*\S.*)", re.IGNORECASE)
_SUFFIXED = re.compile(r"(?P<label>\s*\S.*)-(?P<role>[BIMELSU])")

# A token's text, its tag and its place in the file.
Tagged = tuple[str, str, str]


@lru_cache(maxsize=1 << 12)
def split_tag(tag: str) -> tuple[str, str] | None:
    """Return a tag's role, such as B, and its label; `None` if it has neither and is not O."""
    if tag in ("O", "o", UNKNOWN_TAG):
        return "O", ""
    match = _PREFIXED.fullmatch(tag) or _SUFFIXED.fullmatch(tag)
    if match is None:
        return None
    label = tidy_label(match["label"])
    return ("O", "") if label == "O" else (match["role"].upper(), label)


def has_roles(tags: Iterable[str]) -> bool:
    """Whether tags are like `B-PER`, where the alternative is bare labels like `PER`."""
    return any(parts and parts[1] for parts in map(split_tag, set(tags)))


def tagged_doc(
    vocab: Vocab, sequences: Iterable[Iterable[Tagged]], problems: Problems, *, roles: bool
) -> Doc:
    """Return the doc of tagged sequences. Without `roles`, a run of one label is one entity."""
    words: list[list[str]] = []
    entities: list[tuple[int, int, int, str]] = []
    unknown = []
    n_tokens = 0
    for sequence in sequences:
        row: list[str] = []
        open_label = ""
        for word, tag, place in sequence:
            role, label = split_tag(tag) or _bare_label(tag, place, roles)
            continues = label == open_label and role in "IMEL"
            if not word.strip():
                problems.add("Blank tokens were left out", place)
                open_label = open_label if continues else ""
                continue
            if label:
                start = entities.pop()[1] if continues else len(row)
                entities.append((len(words), start, len(row) + 1, label))
            elif tag == UNKNOWN_TAG:
                unknown.append(n_tokens + len(row))
            open_label = label if role in "BIM" else ""
            row.append(word)
        if row:
            words.append(row)
            n_tokens += len(row) + 1
    doc = make_doc(vocab, words, entities)
    if unknown:
        doc.set_ents([], missing=[doc[i : i + 1] for i in unknown], default="unmodified")
    return doc


def _bare_label(tag: str, place: str, roles: bool) -> tuple[str, str]:
    if tag.lstrip("-").isdecimal():
        raise ValueError(
            f"{place}: the tag {tag:.20} is a number. Replace the numbers with their names, such "
            "as O and B-PER. A Hugging Face dataset has them in features['ner_tags'].feature.names."
        )
    if roles or tag in ("", "_", "B", "I"):
        raise ValueError(
            f"{place}: {tag!r:.80} is not a tag. Write tags such as O, B-PER and I-PER."
        )
    return "I", tidy_label(tag)
