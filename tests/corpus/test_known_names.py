import pytest
import spacy
from spacy.tokens import Span

from skipner_spacy.corpus.known_names import KnownNames
from skipner_spacy.knowledge.definitions import find_definition

PAIRS = [
    ("Home Alone", "film"),
    ("The Third Man", "film"),
    ("Logan", "film"),
    ("Red River", "film"),
    ("Red River", "river"),
    ("Ely, Nevada", "city"),
    ("Sugar Maple", "plant"),
]
CONCEPTS = {"MISC": ["film"], "LOC": ["city", "river"]}
NLP = spacy.blank("en")


def corrected(*docs, doubts_words=True):
    """Each doc is a text, and the label of each name in it."""
    made = []
    for text, labels in docs:
        doc = NLP(text)
        spans = [doc.char_span(text.index(n), text.index(n) + len(n)) for n in labels]
        doc.set_ents([Span(doc, span.start, span.end, labels[span.text]) for span in spans])
        made.append(doc)
    KnownNames(PAIRS, CONCEPTS, person="PER", hierarchy={}).correct(made, doubts_words=doubts_words)
    return [" ".join(token.ent_type_ or token.ent_iob_ or "?" for token in doc) for doc in made]


@pytest.mark.parametrize(
    ("text", "labels", "expected"),
    [
        ("We saw Home Alone twice", {"Home Alone": "ORG"}, "O O MISC MISC O"),
        ("We saw Home Alone twice", {}, "O O MISC MISC O"),
        ("We saw the Third Man", {"Man": "PER"}, "O O O MISC MISC"),
        ("I was home alone", {}, "O O O O"),
        ("at Home Alone Inc", {"Home Alone Inc": "ORG"}, "O ORG ORG ORG"),
        ("by the Red River", {"Red River": "LOC"}, "O O LOC LOC"),
        ("by the Red River", {"Red River": "ORG"}, "O O ? ?"),
        ("I met Logan", {"Logan": "PER"}, "O O PER"),
        ("We left Ely", {"Ely": "ORG"}, "O O ?"),
        ("We saw Gone with the Wind twice", {}, "O O ? ? ? ? O"),
        ("a Sugar Maple", {"Sugar Maple": "ORG"}, "O ORG ORG"),
    ],
)
def test_labels_are_corrected_or_made_unknown(text, labels, expected):
    assert corrected((text, labels)) == [expected]


def test_a_capitalised_word_that_is_never_a_name_stays_outside():
    assert set(corrected(*[("See you Monday", {})] * 5)) == {"O O O"}


def test_only_runs_of_capitals_are_doubted_on_request():
    assert corrected(("see Taken or Star Wars", {}), doubts_words=False) == ["O O O ? ?"]


def test_no_name_spans_two_docs():
    assert corrected(("go Home", {}), ("Alone again", {}))[0] == "O ?"


def test_each_label_has_a_list(tmp_path):
    KnownNames(PAIRS, CONCEPTS, person=None, hierarchy={}).write_lists(tmp_path)
    assert {path.stem: path.read_text().splitlines() for path in tmp_path.iterdir()} == {
        "LOC": ["ely", "red river"],
        "MISC": ["home alone", "logan", "red river", "third man"],
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Jaws is a 1975 American film directed by Steven Spielberg.", ("Jaws", "film")),
        ('"Blue Moon" is a popular song.', ("Blue Moon", "song")),
        ("Ann Lee ( born 1950 ) is an English actress .", ("Ann Lee", "actress")),
        ("Ely, a cathedral town, is a city in England.", ("Ely", "city")),
        ("Atomic mass is a quantity.", None),
        ("It rained all day.", None),
    ],
)
def test_an_opening_sentence_defines_a_name(text, expected):
    assert find_definition(text) == expected


@pytest.mark.parametrize(("sure", "expected"), [([], "DATE"), (["film"], "MISC")])
def test_a_word_that_is_no_name_to_the_pipeline_changes_only_if_it_is_sure(sure, expected):
    doc = NLP("We met at Logan")
    doc.ents = [Span(doc, 3, 4, "DATE")]
    known = KnownNames(PAIRS, CONCEPTS, person="PER", hierarchy={"MISC": ["MISC"]}, sure=sure)
    known.correct([doc], doubts_words=False)
    assert doc[3].ent_type_ == expected
