"""What the rest of a conversation says of a word: other mentions, speakers, questions, case."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.core.conventions import BREAK, MEMORY, SPEAKERS
from skipner_spacy.core.speakers import name_words
from skipner_spacy.features import memory
from skipner_spacy.features.memory import Memory

PEOPLE = ["ann", "bo", "cy", "di", "ed", "flo"]
THINGS = ["tea", "jam", "ink", "rye", "oil", "wax", "gum"]
TURNS = ["my name is zed", "i like zed", "and your name", "what now", "zed", "We met Zed.", "ok"]


@pytest.fixture(scope="module")
def pipeline(blank, labelled):
    nlp, pipe = blank(mention_bonus=3, dropout=0.7)
    frames = ["my name is {}", "i like {}", f"and your name{BREAK}{{}}", "We met {}."]
    texts = [frame.format(f"[{name}|PER]") for frame in frames for name in PEOPLE]
    texts += [
        f.format(x) for f in ("i like {}", "i like {}", f"what now{BREAK}{{}}") for x in THINGS
    ]
    pipe.fit([labelled(nlp, text) for text in texts * 3])
    return nlp, pipe


def tag(nlp, text, **user_data):
    doc = nlp.make_doc(text)
    doc.user_data.update(user_data)
    return nlp(doc)


def test_a_sure_name_is_found_at_its_other_mentions_but_not_in_other_docs(pipeline):
    nlp, pipe = pipeline
    both, alone = nlp.pipe([f"i like zed{BREAK}my name is zed", "i like zed"])
    assert [ent.start for ent in both.ents] == [2, 7] and not alone.ents
    explained = pipe.explain(both.ents[0])
    assert ("zed", "word is in a name elsewhere in the text", pytest.approx(3)) in explained.reasons
    assert explained.probability == pytest.approx(both.ents[0]._.confidence)
    assert sum(r.weight for r in explained.reasons) == pytest.approx(explained.margin, abs=1e-3)


@pytest.mark.parametrize(
    "settings", [{"threshold": 0.5}, {"decoding": "posterior"}, {"confidence_attr": None}]
)
def test_other_mentions_count_however_spans_are_chosen(pipeline, blank, settings):
    nlp, pipe = blank(**settings)
    pipe.from_bytes(pipeline[1].to_bytes())
    assert len(nlp(f"i like zed{BREAK}my name is zed").ents) == 2


def test_a_speakers_name_is_found_and_a_role_is_not(pipeline):
    nlp, _ = pipeline
    doc = tag(nlp, f"i like zed{BREAK}i like agent", **{SPEAKERS: ["Zed Quill", "Agent"]})
    assert [ent.text for ent in doc.ents] == ["zed"]


@pytest.mark.parametrize(
    ("speaker", "words"),
    [
        ("Dr. Ann O'Neil (Host)", ["Ann", "O'Neil"]),
        ("SPEAKER_01", []),
        ("Speaker B", []),
        ("Agent Li", ["Li"]),
    ],
)
def test_the_name_in_a_speakers_label(speaker, words):
    assert name_words(speaker) == words


def test_a_bare_answer_is_read_by_its_question(pipeline):
    nlp, pipe = pipeline
    asked, other = (pipe.explain(nlp(f"{x}{BREAK}zed")[-1:]) for x in ("and your name", "what now"))
    feature = "word answers a question about a name"
    assert [r.weight > 0 for r in asked.reasons if r.feature == feature] == [True]
    assert (
        feature not in [r.feature for r in other.reasons] and asked.probability > other.probability
    )


@given(st.lists(st.sampled_from(TURNS), min_size=1, max_size=5))
def test_with_a_memory_the_last_turn_is_read_as_in_the_whole_doc(pipeline, turns):
    nlp, _ = pipeline
    whole, remembered = nlp(BREAK.join(turns)), Memory()
    *_, last = (tag(nlp, turn, **{MEMORY: remembered}) for turn in turns)
    expected = whole[len(whole) - len(last) :].ents
    assert [ent.text for ent in last.ents] == [ent.text for ent in expected]


def test_docs_with_a_memory_may_come_in_one_batch(pipeline):
    nlp, _ = pipeline
    docs, remembered = list(map(nlp.make_doc, ["my name is zed", "i like zed"])), Memory()
    for doc in docs:
        doc.user_data[MEMORY] = remembered
    assert [len(doc.ents) for doc in nlp.pipe(docs)] == [1, 1]


def test_a_memory_does_not_grow_past_its_bound(pipeline, monkeypatch):
    monkeypatch.setattr(memory, "MAX_WORDS", 50)
    nlp, remembered = pipeline[0], Memory()
    for number in range(600):
        tag(nlp, f"my name is Zed{number} Quill{number}", **{MEMORY: remembered})
    assert max(len(cells) for cells, _ in remembered._tables.values()) <= 256


def test_title_case_is_read_as_lower_case_but_a_list_of_names_is_not(pipeline, results):
    nlp, _ = pipeline
    assert results(nlp("And My Name Is Zed")) == results(nlp("and my name is zed")) != []
    assert results(nlp("Ann Bo Cy Di")) != results(nlp("ann bo cy di"))
