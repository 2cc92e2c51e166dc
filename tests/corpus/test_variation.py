from itertools import islice
from pathlib import Path
from random import Random

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.corpus.name_pool import NamePool
from skipner_spacy.corpus.templates import Templates, generate, read_templates
from skipner_spacy.corpus.turns import Chunk, doc_to_turns, turns_to_doc
from skipner_spacy.corpus.variation import (
    add_disfluencies,
    name_pronouns,
    say_numbers,
    swap_others,
    swap_people,
)

NLP = spacy.blank("en")
PAIRS = [("Ines", "given name"), ("Otto", "given name"), ("Varga", "surname")]
POOL = NamePool([*PAIRS, ("St Ely", "city"), ("Acme 7", "brand")], ["li na"], {"otto"})
WORDS = st.sampled_from(["let", "me", "okay", "Boston", "Ann", "&", "12", ",", "a"])
CHUNKS = st.one_of(
    st.builds(Chunk, st.lists(WORDS, min_size=1, max_size=1), st.sampled_from(["", None])),
    st.builds(Chunk, st.lists(WORDS, min_size=1, max_size=3), st.sampled_from(["PERSON", "ORG"])),
)
TURNS = st.lists(CHUNKS, min_size=1, max_size=8)


def generated(templates, n):
    dialogues = islice(generate(templates, POOL, str.split, Random(0)), n)
    return [turns_to_doc(turns, NLP.vocab) for turns in dialogues]


@given(st.lists(TURNS, max_size=3))
def test_turns_survive_a_doc(turns):
    assert doc_to_turns(turns_to_doc(turns, NLP.vocab)) == turns


@given(TURNS, st.integers(0, 10_000))
def test_disfluencies_keep_each_entity_with_its_first_and_last_word(turn, seed):
    def outline(turn):
        edges = [(words[0], words[-1], label) for words, label in turn if label]
        return str(edges).replace("'and'", "'&'")

    assert outline(add_disfluencies(turn * 20, Random(seed))) == outline(turn * 20)


def test_fillers_come_inside_names_and_stutters_before_them():
    said = add_disfluencies([Chunk(["Blue", "Cross"], "ORG")] * 500, Random(0))
    assert Chunk(["Blue", "uh", "Cross"], "ORG") in said and Chunk(["Bl-"]) in said


def test_numbers_are_said_and_keep_their_labels():
    turn = [Chunk(["Ann"], "PERSON"), Chunk(["7", "%"], "PERCENT")]
    name, (words, label) = say_numbers(turn, Random(0))
    assert name == turn[0] and (words[0], label) == ("seven", "PERCENT")


def test_only_people_are_swapped_and_never_for_a_name_that_is_left_out():
    turns = [[Chunk(["Hi"]), Chunk(["Bo"], "PERSON"), Chunk(["Ely"], "GPE")], [Chunk(["Yes"])]]
    swapped = swap_people(turns * 300, POOL, str.split, Random(0))
    assert len(swapped) == 300 and {str(turn[::2]) for turn in swapped} == {str(turns[0][::2])}
    names = {" ".join(turn[1].words) for turn in swapped}
    assert {"Ines", "Li", "Varga"} < names and not {"Otto", "Bo"} & names


def test_a_name_takes_the_place_of_a_pronoun_that_is_in_no_entity():
    turn = [Chunk(["Ask"]), Chunk(["him"]), Chunk(["He"], "ORG")]
    (named,) = name_pronouns([turn, turn[::2]], "PER", POOL, str.split, Random(0))
    assert named[::2] == turn[::2] and named[1].label == "PER" and named[1].words != ["him"]


def test_other_names_are_swapped_for_those_of_their_concept():
    turn = [Chunk(["Bo"], "PERSON"), Chunk(["Rye"], "GPE")]
    swapped = swap_others([turn, turn[:1]], {"GPE": "city"}, POOL, str.split, Random(0))
    assert swapped == [[turn[0], Chunk(["St", "Ely"], "GPE")]]


def test_a_template_gives_labelled_turns_in_which_a_slot_has_one_value():
    pattern = "<ask> // [{city}]GPE or [{city:spelt}]? [{brand}]ORG"
    docs = generated(Templates(patterns=[pattern], rules={"ask": ["(where|which)"]}), 40)
    assert {doc[0].text for doc in docs} == {"Where", "Which"}
    assert {doc[2:].text for doc in docs} == {
        f"St Ely or {gap.join('STELY')} Acme 7" for gap in "- "
    }
    assert {str([(e.text, e.label_) for e in doc.ents]) for doc in docs} == {
        "[('St Ely', 'GPE'), ('Acme 7', 'ORG')]"
    }
    assert all(doc[5].ent_iob_ == "" for doc in docs)


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("<b>", "uses <b>, which is not a rule"), ("<a>", "for ever"), ("{drug}", "no 'drug'")],
)
def test_a_broken_template_is_named(pattern, cause):
    with pytest.raises(ValueError, match=cause):
        generated(Templates(patterns=[pattern], rules={"a": ["<a>"]}), 1)


def test_the_english_templates_leave_no_markup():
    templates = read_templates(Path(__file__).parents[2] / "configs/english/dialogues.yml")
    assert not set("".join(doc.text for doc in generated(templates, 3_000))) & set("<>()[]{}|/")
