"""Cutting off the marks that spaCy's tokenizer leaves on a name: `@Ann`, `Ann--`, `A-N-N.`."""

import re

from spacy.tokens import Doc

_MARKED = re.compile(r"(@?)([^\W\d_][^@]*?)(-{2,}|)")
_SPELT = re.compile(r"(?:[^\W\d_][- ]){2,}[^\W\d_]\.")
# Splitting a token would put these out of step.
_OTHERS_ANNOTATIONS = ("DEP", "TAG", "POS", "LEMMA")


def split_edges(doc: Doc, edges: list[tuple[int, int]]) -> dict[int, tuple[int, int]]:
    """Split the marks off the first and last tokens of some spans, where that is safe.

    Returns, for each token that was split, how many tokens now stand before and after its word.
    """
    pieces = {}
    for start, end in edges:
        first = doc[start].text
        last = doc[end - 1].text if end - start > 1 else first
        if first[0] == "@" or last[-1] in "-.":
            for i, text in ((start, first), (end - 1, last)):
                if (match := _MARKED.fullmatch(text)) and match[2] != text:
                    pieces[i] = match.groups()
            if len(last) == 2 and _SPELT.fullmatch(doc[start:end].text):
                pieces[end - 1] = "", last[0], "."
    if (
        not pieces
        or doc.spans
        or doc.tensor.size
        or any(map(doc.has_annotation, _OTHERS_ANNOTATIONS))
    ):
        return {}
    with doc.retokenize() as retokenizer:
        for i, texts in pieces.items():
            orths = list(filter(None, texts))
            retokenizer.split(doc[i], orths, heads=[(doc[i], k) for k in range(len(orths))])
    return {i: (bool(before), bool(after)) for i, (before, _, after) in pieces.items()}
