import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.core.conventions import BREAK, MEMORY
from skipner_spacy.features.columns.cues import CUES
from skipner_spacy.features.columns.runs import RUNS
from skipner_spacy.features.extractor import Extractor
from skipner_spacy.features.memory import Memory
from skipner_spacy.features.resources import Resources
from skipner_spacy.features.templates import window
from skipner_spacy.pipeline.tables import docs_to_table

NLP = spacy.blank("en")
NAMES = [name for name in (*RUNS, *CUES) if name != "signs"]
EXTRACTOR = Extractor([window(name, "word") for name in NAMES], Resources().columns())
WORDS = "my postcode phone number how much ok 4 one oh a m for mother , uh 1985 may com".split()  # noqa: SIM905


def view_of(*docs):
    tokens, rows = docs_to_table(docs).tokens(1)
    return EXTRACTOR.read(tokens)[0], np.flatnonzero(rows >= 0)


def codes(*docs):
    view, places = view_of(*docs)
    return np.column_stack([view[name][places] for name in NAMES]).tolist()


def at_last_word(text, name):
    view, places = view_of(NLP(text.replace(" // ", BREAK)))
    return view.describe(name, places[-1]) if view[name][places[-1]] else None


@pytest.mark.parametrize(
    "text",
    [
        "4155550119",
        "415-555-0119",
        "four one five five five five oh one nineteen",
        "Four fifteen, uh, triple 5, zero one one nine",
        "forty one double five double five oh 119",
    ],
)
def test_a_run_is_the_same_in_words_and_in_digits(text):
    expected = "word is in a run of about 10 digits and 0 letters"
    assert at_last_word(f"it is {text}", "run").startswith(expected)


@pytest.mark.parametrize("text", ["mb12", "m b 1 2", "m for mother, b as in boy, twelve"])
def test_an_example_word_is_part_of_its_letter(text):
    assert at_last_word(text, "run") == "word is in a run of about 2 digits and 2 letters"


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("your email address // ann", "an email"),
        ("your birth date // 1", "a birth"),
        ("your mobile number // 415 // ok // 555 // yes // 0134", "a phone"),
        ("your mobile number // 415 // and how much // 12", "an amount"),
        ("your postcode // " + "well " * 40 + "12", None),
    ],
)
def test_a_cue_holds_over_turns_until_other_talk_comes(text, topic):
    assert at_last_word(text, "cue") == (topic and f"the talk is about {topic}")


@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1).map(" ".join), min_size=1, max_size=5))
def test_a_call_reads_the_same_whole_turn_by_turn_and_after_another(turns):
    whole, memory, live = NLP(BREAK.join(turns)), Memory(), []
    for turn in map(NLP, turns):
        turn.user_data[MEMORY] = memory
        live += codes(turn)
    assert live == codes(whole)
    assert codes(whole, whole) == live + live


def test_every_attribute_can_be_described():
    view, places = view_of(
        NLP(f"my email address and card{BREAK}is 4111 1111, or a 12, ann dot lee")
    )
    for name in NAMES:
        described = [view.describe(name, i) for i in places if view[name][i]]
        assert described
        assert all(described)
