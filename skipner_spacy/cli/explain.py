"""`skipner explain`."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from skipner_spacy.cli.console import show
from skipner_spacy.cli.options import CatalogueOption, LabelSetOption, ModelOption

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span


def explain(
    text: Annotated[str, typer.Argument(help="An utterance.")],
    span: Annotated[
        str | None,
        typer.Option(help="The words to explain, found or not.", show_default="each entity"),
    ] = None,
    label: Annotated[
        str | None, typer.Option(help="The label to try.", show_default="the likeliest")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The rival label, or O for no entity.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many features to show on each side.")] = 8,
    model: ModelOption = None,
    label_set: LabelSetOption = None,
    catalogue: CatalogueOption = None,
) -> None:
    """Show the features for and against an entity."""
    from spacy.tokens import Span

    from skipner_spacy.conversations.settings import configure
    from skipner_spacy.formats.long_chunks import tokenize
    from skipner_spacy.pipeline.loading import find_pipe, load_pipeline

    nlp = load_pipeline(model)
    configure(nlp, {"label_set": label_set and label_set.value, "catalogue": catalogue})
    pipe, doc = find_pipe(nlp), nlp(tokenize(nlp.tokenizer, text))
    spans = _find(doc, span) if span else [ent for ent in doc.ents if ent.label_ in pipe.labels]
    if not spans:
        show("No entities were found. Give --span to see why some words are not one.")
    for number, found in enumerate(spans):
        tried = Span(doc, found.start, found.end, label or found.label_)
        show("\n" * bool(number) + pipe.explain(tried, against=against).format(top))


def _find(doc: "Doc", words: str) -> list["Span"]:
    pattern = r"\s+".join(map(re.escape, words.split()))
    spans = (doc.char_span(*match.span()) for match in re.finditer(pattern, doc.text, re.I))
    if found := [span for span in spans if span]:
        return found
    raise ValueError(f"--span {words!r}: the text does not have these as whole words.")
