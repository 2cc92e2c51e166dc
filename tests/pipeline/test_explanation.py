"""What an explanation says. The contract tests check its numbers."""

import pytest
import spacy
from spacy.tokens import Span


def test_a_found_entity_is_explained_in_words(trained):
    nlp, pipe = trained()
    ent = nlp("we flew to dallas today").ents[0]
    explanation = pipe.explain(ent)
    assert (explanation.label, explanation.found, explanation.rival) == ("LOC", True, "no entity")
    assert explanation.probability == pytest.approx(ent._.confidence)
    in_favour = {reason.feature for reason in explanation.reasons if reason.weight > 0}
    assert {'previous word = "to"', 'word = "dallas"', 'word 2 before = "flew"'} <= in_favour


def test_a_missed_span_is_set_against_what_was_found(trained):
    nlp, pipe = trained()
    explanation = pipe.explain(Span(nlp("it rains in new york"), 4, 5, "PER"))
    assert (explanation.found, explanation.rival) == (False, '"new york" as LOC')
    assert explanation.margin < 0
    assert "no next word" in {reason.feature for reason in explanation.reasons}


def test_a_span_with_no_label_is_tried_with_its_likeliest(trained):
    nlp, pipe = trained()
    assert pipe.explain(nlp.make_doc("acme hired me")[:1]).label == "ORG"


def test_the_short_form_still_adds_up(trained):
    nlp, pipe = trained()
    explanation = pipe.explain(nlp("ask omar khan").ents[0], against="LOC")
    lines = explanation.format(2).splitlines()
    assert lines[0].startswith('"omar khan" as PER: found')
    assert lines[1].startswith('Set against "omar khan" as LOC')
    shown = [float(line.split()[0]) for line in lines if line.startswith(" ")]
    assert len(shown) <= 6
    assert sum(shown) == pytest.approx(explanation.margin, abs=0.03)


def test_found_follows_the_threshold(trained):
    nlp, pipe = trained(threshold=1)
    assert not pipe.explain(nlp("it rains in dallas")[3:]).found


def test_labels_that_are_merged_on_output_are_explained_as_found(trained):
    nlp, pipe = trained(label_map={"LOC": "THING", "ORG": "THING"})
    town, firm = nlp("it rains in leeds\n\nacme hired me").ents
    for ent in (town, firm):
        explanation = pipe.explain(ent)
        assert (explanation.label, explanation.found) == ("THING", True)
        assert explanation.probability == pytest.approx(ent._.confidence)


def test_a_preset_neighbour_stays_fixed(trained):
    nlp, pipe = trained()
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "X", "pattern": "smith"}])
    john, _ = nlp("i met john smith today").ents
    assert pipe.explain(john).probability == pytest.approx(john._.confidence)


@pytest.mark.parametrize(
    ("start", "end", "label", "against", "message"),
    [
        (1, 4, "PER", None, "crosses a sentence start or a blank line"),
        (2, 3, "PER", None, "has no words"),
        (1, 2, "DATE", None, "no label 'DATE'. It has LOC, ORG, PER"),
        (1, 2, "PER", "DATE", "no label 'DATE'"),
    ],
)
def test_what_cannot_be_explained_says_why(trained, start, end, label, against, message):
    nlp, pipe = trained()
    with pytest.raises(ValueError, match=message):
        pipe.explain(Span(nlp("ask john\n\nsmith"), start, end, label), against=against)


@pytest.mark.parametrize("label_set", ["names", "all"])
def test_a_doc_of_whitespace_has_no_words_to_explain(label_set):
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("skipner_crf", config={"label_set": label_set})
    with pytest.raises(ValueError, match="has no words"):
        pipe.explain(nlp(" ")[:])
