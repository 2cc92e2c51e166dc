"""Hierarchies of labels, and models with parts, on toy data."""

import pickle

import numpy as np
import pytest
import spacy
from spacy.tokens import Span
from spacy.training import Example

from skipner_spacy.core.conventions import MARKED_LABELS

PLACES = {"LOC": ["GPE", "LOC", "FAC"], "PER": ["PERSON"]}
NAMES = [
    *("we flew to [dallas|GPE] today", "we flew to [leeds|GPE] today", "ask [maria|PERSON] today"),
    *("we flew to [lake erie|LOC] today", "we flew to [heathrow|FAC] today", "ask [may|PERSON]"),
    *("see you in may", "we paid five dollars", "ask about it"),
]
NUMBERS = [
    "see you in [may|DATE]",
    "we paid [five dollars|MONEY]",
    "ask [may|DATE]",
    "at [six|TIME]",
]
NUMBERS += ["we flew to dallas today", "ask maria"]
TEXT = "we flew to dallas today\n\nask may\n\nwe paid five dollars"


@pytest.fixture(scope="module")
def saved(blank, labelled):
    nlp, pipe = blank(hierarchy=PLACES)
    docs = [labelled(nlp, text) for text in NAMES * 8]
    for doc in docs:
        doc.user_data[MARKED_LABELS] = ["GPE", "LOC", "FAC", "PERSON"]
    model = pipe.fit(docs).entity_model
    hierarchy = {"WHEN": ["DATE", "TIME"], "AMOUNT": ["MONEY"]}
    _, numbers = blank(hierarchy=hierarchy, features="numbers")
    model.parts["numbers"] = numbers.fit([labelled(nlp, t) for t in NUMBERS * 8]).entity_model
    return pipe.to_bytes()


@pytest.fixture
def load(blank, saved):
    def make(**settings):
        nlp, pipe = blank(**{"label_set": "ontonotes"} | settings)
        return nlp, pipe.from_bytes(saved)

    return make


def test_each_set_has_its_labels_and_names_win_over_numbers(load, found):
    nlp, pipe = load()
    assert found(nlp(TEXT)) == [("dallas", "GPE"), ("may", "PERSON"), ("five dollars", "MONEY")]
    assert pipe.labels == ("DATE", "FAC", "GPE", "LOC", "MONEY", "PERSON", "TIME")
    pipe.cfg["label_set"] = "names"
    assert found(nlp(TEXT)) == [("dallas", "LOC"), ("may", "PER")]
    assert pipe.labels == ("LOC", "PER")


def test_the_fine_probabilities_of_a_span_sum_to_the_coarse_one(load):
    nlp, pipe = load(spans_key="all", spans_threshold=0.001)
    doc = nlp(TEXT)
    group = doc.spans["all"]
    fine = [
        p
        for span, p in zip(group, group.attrs["scores"], strict=True)
        if span.text == "dallas" and span.label_ in PLACES["LOC"]
    ]
    pipe.cfg["label_set"] = "names"
    assert len(fine) == 3 and sum(fine) == pytest.approx(nlp(TEXT).ents[0]._.confidence, abs=1e-5)


def test_a_threshold_applies_to_the_confidence_of_the_fine_label(load, found):
    nlp, pipe = load()
    confidence = nlp(TEXT).ents[0]._.confidence
    for step, is_found in ((-1e-4, True), (1e-4, False)):
        pipe.cfg["threshold"] = confidence + step
        assert (("dallas", "GPE") in found(nlp(TEXT))) == is_found


def test_presets_stay_and_label_map_comes_after_the_set(load, found):
    nlp, pipe = load(label_map={"GPE": None, "MONEY": "PRICE"})
    doc = nlp.make_doc(TEXT)
    doc.ents = [doc.char_span(TEXT.index("may"), TEXT.index("may") + 3, "DATE")]
    assert found(pipe(doc)) == [("may", "DATE"), ("five dollars", "PRICE")]
    assert doc.ents[1]._.value == "5 USD"


@pytest.mark.parametrize("against", [None, "O"])
def test_an_explanation_agrees_with_the_confidence_and_adds_up(load, against):
    nlp, pipe = load()
    for ent in nlp(TEXT).ents:
        for span in (ent, Span(ent.doc, ent.start, ent.end)):
            explained = pipe.explain(span, against=against)
            assert (explained.label, explained.found) == (ent.label_, True)
            assert explained.probability == pytest.approx(ent._.confidence, abs=1e-6)
            assert sum(r.weight for r in explained.reasons) == pytest.approx(
                explained.margin, abs=1e-3
            )


def test_two_fine_labels_are_set_against_each_other_by_their_odds(load):
    nlp, pipe = load()
    doc = nlp(TEXT)
    town, airport = (pipe.explain(Span(doc, 3, 4, label)) for label in ("GPE", "FAC"))
    assert not airport.found and airport.rival == '"dallas" as GPE'
    assert airport.margin == pytest.approx(np.log(airport.probability / town.probability))
    assert pipe.explain(doc.ents[0], against="FAC").margin == pytest.approx(-airport.margin)


def test_a_span_that_an_earlier_part_took_is_not_found_by_a_later(load):
    nlp, pipe = load()
    doc = nlp("ask may")
    assert not pipe.explain(Span(doc, 1, 2, "DATE")).found
    with pytest.raises(ValueError, match="different parts"):
        pipe.explain(doc.ents[0], against="DATE")


def test_parts_survive_disk_pickle_and_resuming(load, labelled, results, found, tmp_path):
    nlp, pipe = load()
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert results(copy(TEXT)) == results(nlp(TEXT))
    before = pipe.labels
    pipe.fit([labelled(nlp, "we flew to [gatwick|FAC] today")] * 30, resume=True)
    assert found(nlp("we flew to gatwick today\n\nat six")) == [("gatwick", "FAC"), ("six", "TIME")]
    assert pipe.labels == before


def test_a_model_that_lacks_a_set_says_so(load, trained):
    for nlp, _ in (load(label_set="all"), trained(label_set="ontonotes")):
        with pytest.raises(ValueError, match=r'does not have the label set "\w+". It has names'):
            nlp("hello")


@pytest.mark.parametrize("door", ["fit", "update"])
def test_coarse_and_fine_data_train_one_model(blank, labelled, found, door):
    nlp, pipe = blank(hierarchy=PLACES)
    fine = ["we saw [elm city|GPE] and [oak lake|LOC]", "[oak city|GPE] or [elm bridge|FAC]"]
    # Were these taken for the fine label LOC, they would outvote the cities above.
    coarse = ["it rains in [ash city|LOC]", "it rains in [fir city|LOC]", "ask [bo|PER]"] * 3
    docs = [labelled(nlp, text) for text in (fine + coarse) * 5]
    if door == "fit":
        pipe.fit(docs)
    else:
        examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
        nlp.initialize(lambda: examples)
        for _ in range(30):
            nlp.update(examples)
    assert found(nlp("it rains in ash city\n\nask bo")) == [("ash city", "GPE"), ("bo", "PERSON")]


@pytest.mark.parametrize(
    "hierarchy", [{"A": []}, {"A": ["x"], "B": ["x"]}, {"A": ["B"], "B": ["c"]}]
)
def test_a_hierarchy_with_a_label_in_two_places_is_refused(blank, hierarchy):
    with pytest.raises(ValueError, match="occur nowhere else"):
        blank(hierarchy=hierarchy)
