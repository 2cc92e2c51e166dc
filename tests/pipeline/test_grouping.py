import re

import pytest
import spacy
from spacy.tokens import Span

from skipner_spacy.core.conventions import SPEAKERS
from skipner_spacy.pipeline.grouping import register_entity
from skipner_spacy.pipeline.values import register_value

nlp = spacy.blank("en")
register_entity()
register_value()


def marked(text, label="PER"):
    """Return the doc of a text whose entities are in braces, as in `{leeds|LOC}`."""
    plain, spans = "", []
    for i, part in enumerate(re.split("[{}]", text)):
        words, _, own = part.partition("|")
        spans += [(len(plain), len(plain) + len(words), own or label)] * (i % 2)
        plain += words
    doc = nlp(plain)
    doc.ents = [doc.char_span(*span) for span in spans]
    return doc


def entities(doc):
    return [ent._.entity for ent in doc.ents]


@pytest.mark.parametrize(
    ("text", "label", "name"),
    [
        ("{sarah} or {johnson} is {sarah johnson}", "PER", "sarah johnson"),
        ("{john} is {john kennedy} or {j. kennedy} or {John F. Kennedy}", "PER", "John F. Kennedy"),
        ("{m e y e r} , {M-E-Y-E-R} , {meyer} , {m for mother e y e r}", "PER", "meyer"),
        ("{ann m e y e r} and {meyer} and {ann meyer}", "PER", "ann meyer"),
        ("{dr lee} and mrs {lee} and {ann uh lee} and {ann's}", "PERSON", "ann lee"),
        ("{jose} and {José} and {JOSE}", "PER", "José"),
        ("{b b c} and {the bbc} and {B.B.C.} and {BBC} and {bbc's}", "ORG", "B.B.C."),
        ("{b b c} and {bbc}", "ORG", "bbc"),
        ("{at&t} and {a t and t}", "ORG", "at&t"),
        ("{mcdonalds} and {mcdonald's}", "ORG", "mcdonald's"),
        ("{555-0134} or {five five five oh one three four}", "PHONE", "5550134"),
    ],
)
def test_the_mentions_of_one_entity_share_its_fullest_name(text, label, name):
    assert set(entities(marked(text, label))) == {name}


@pytest.mark.parametrize(
    "text",
    [
        "{sarah lee} and {sarah johnson} and {sarah}",
        "{george washington} in {washington|LOC}",
        "{new york|LOC} and {york|LOC}",
        "{mr smith} and {mrs smith}",
        "{james lee} and mr {james}",
        "mr {tom lee} and mrs {lee}",
        "{c|MISC} and {c++|MISC} and {c#|MISC}",
    ],
)
def test_different_entities_stay_apart(text):
    names = entities(marked(text))
    assert len(set(names)) == len(names)


@pytest.mark.parametrize(
    ("speakers", "name"),
    [(["Johnson, Sarah (Guest)", "Agent 1"], "Sarah Johnson"), (["Sarah A", "Sarah"], "sarah")],
)
def test_a_speakers_full_name_counts(speakers, name):
    doc = marked("thanks {sarah}")
    doc.user_data[SPEAKERS] = speakers
    assert entities(doc) == [name]


def test_a_catalogues_name_comes_first():
    doc = marked("{sails force} and {Sales Force} and {Sails Force}", "ORG")
    doc.set_ents([Span(doc, 0, 2, "ORG", kb_id="p1")], default="unmodified")
    doc.user_data["._.", "catalogue_name", 0, 11] = "Salesforce"
    assert entities(doc) == ["Salesforce"] * 3


def test_a_span_that_is_no_entity_has_none():
    assert marked("hi {tom}")[:1]._.entity is None
