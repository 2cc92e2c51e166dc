import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.language import Language
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from skipner_spacy.core.conventions import BREAK, MARKED_LABELS
from skipner_spacy.core.metrics import Score
from skipner_spacy.training.scoring import evaluate, score

vocab = Vocab()


def tagged(text):
    """Build a doc from `word/TAG` items; `|` is a break, and `word/` is unknown."""
    items = [item.partition("/") for item in text.split()]
    words = [BREAK if word == "|" else word for word, _, _ in items]
    return Doc(vocab, words=words, ents=[(tag or None) if mark else "O" for _, mark, tag in items])


def ruler(**patterns):
    nlp = spacy.blank("en")
    rules = [{"label": label, "pattern": text} for label, text in patterns.items()]
    nlp.add_pipe("entity_ruler").add_patterns(rules)
    return nlp


def from_labels(labels):
    before = ["O", *labels]
    tags = [
        label if label in ("O", None) else f"{'I' if label == before[i] else 'B'}-{label}"
        for i, label in enumerate(labels)
    ]
    return Doc(vocab, words=[f"w{i}" for i in range(len(tags))], ents=tags)


TOKEN_LABELS = st.tuples(st.sampled_from(["O", "A", "B", None]), st.sampled_from(["O", "A", "B"]))


@pytest.mark.filterwarnings("ignore:The data has no entities")
@given(st.lists(st.lists(TOKEN_LABELS, min_size=1, max_size=8), max_size=25))
def test_scores_agree_with_spacys(rows):
    gold = [from_labels([label for label, _ in row]) for row in rows]
    predicted = [from_labels([label for _, label in row]) for row in rows]
    expected = get_ner_prf(map(Example, predicted, gold))
    ours = score(gold, predicted).to_json()
    for label, scores in (expected.pop("ents_per_type") or {}).items():
        # spaCy also lists a label whose every prediction was ignored, with scores of 0.
        assert (ours["ents_per_type"] or {}).get(label, dict.fromkeys("prf", 0)) == pytest.approx(
            scores
        )
    assert {key: ours[key] for key in expected} == pytest.approx(expected)


def test_predictions_on_other_tokens_are_compared_by_characters():
    gold = tagged("at/O u/B-LOC s/I-LOC | ann/B-PER 's")
    assert score([gold], [tagged("at us/B-LOC ann's/B-PER")]).overall == Score(1, 2, 2)


def test_predictions_on_another_text_are_refused():
    with pytest.raises(ValueError, match="document 1 are on another text"):
        score([tagged("a/B-X")], [tagged("b")])


def test_a_label_that_the_doc_does_not_mark_is_ignored():
    gold = tagged("ann/B-PER speaks welsh")
    gold.user_data[MARKED_LABELS] = ["PER"]
    predicted = tagged("ann/B-PER speaks/B-PER welsh/B-MISC")
    assert score([gold], [predicted]).overall == Score(1, 2, 1)


@pytest.mark.parametrize(("ignore_the", "n_correct"), [(False, 1), (True, 3)])
def test_a_leading_the_can_be_ignored_on_both_sides(ignore_the, n_correct):
    gold = tagged("The/B-X alps/I-X the bbc/B-X the/B-X")
    predicted = tagged("The alps/B-X the/B-X bbc/I-X the/B-X")
    assert score([gold], [predicted], ignore_the=ignore_the).overall.n_correct == n_correct


def test_each_error_has_its_kind_and_context():
    gold = tagged("ann/B-PER , | in york/B-LOC ann/B-PER lee/I-PER so bob/B-PER")
    predicted = tagged("ann , | in york/B-ORG ann/B-PER lee/B-PER so/B-LOC bob/B-PER")
    errors = score([gold], [predicted]).errors
    assert [(error.kind, [entity.text for entity in error.predicted]) for error in errors] == [
        ("missed", []),
        ("wrong label", ["york"]),
        ("wrong boundary", ["ann", "lee"]),
        ("spurious", ["so"]),
    ]
    assert errors[1].context == "ann , / in [york] ann lee so bob"


def test_the_interval_agrees_with_resampling_documents_one_by_one():
    is_found = np.arange(200) < 120
    evaluation = score([tagged("a/B-X")] * 200, [tagged("a/B-X" if x else "a") for x in is_found])
    recall = np.random.default_rng(1).choice(is_found, (4000, 200)).mean(axis=1)
    expected = np.percentile(2 * recall / (1 + recall), [2.5, 97.5])
    assert evaluation.unit == "document"
    assert evaluation.interval() == pytest.approx(expected, abs=0.01)
    assert evaluation.interval() == evaluation.interval("X")


def test_sequences_are_resampled_where_documents_are_few():
    evaluation = score([tagged("a/B-X | b/B-X | c")], [tagged("a/B-X | b | c/B-X")])
    assert evaluation.counts[:, 0].tolist() == [[1, 1, 1], [0, 0, 1], [0, 1, 0]]


def test_one_sequence_has_no_interval():
    assert score([tagged("a/B-X")], [tagged("a")]).interval() is None


@pytest.mark.filterwarnings("ignore:The labels differ")
def test_the_pipeline_sees_tokens_and_breaks_but_no_answers():
    seen = []
    Language.component("record_doc", func=lambda doc: seen.append(doc) or doc)
    nlp = spacy.blank("en")
    nlp.add_pipe("record_doc")
    gold = tagged("don't | ann/B-PER")
    gold[0].tag_, gold.user_data["answer"] = "VB", "ann"
    assert evaluate(nlp, [gold, tagged("")]).overall == Score(0, 0, 1)
    assert [(t.text, t.is_sent_start, t.tag_, t.ent_iob) for t in seen[0]] == [
        ("don't", True, "", 0),
        (BREAK, None, "", 0),
        ("ann", True, "", 0),
    ]
    assert not seen[0].user_data and len(gold.ents) == 1


@pytest.mark.parametrize(("raw", "expected"), [(False, Score(0, 0, 1)), (True, Score(0, 1, 1))])
def test_raw_text_has_no_breaks(raw, expected):
    nlp = ruler(PER="paris hilton")
    assert evaluate(nlp, [tagged("paris | hilton/B-PER")], raw=raw).overall == expected


@pytest.mark.filterwarnings("error")
def test_a_label_map_renames_and_drops_predictions():
    nlp = ruler(GPE="york", DATE="today")
    evaluation = evaluate(nlp, [tagged("york/B-LOC today")], label_map={"GPE": "LOC", "DATE": ""})
    assert evaluation.per_label == {"LOC": Score(1, 1, 1)}


def test_differing_labels_are_reported():
    with pytest.warns(UserWarning, match="only the data has LOC; only the model has DATE, GPE"):
        evaluate(ruler(GPE="york", DATE="today"), [tagged("york/B-LOC")])


def test_data_without_entities_is_reported():
    with pytest.warns(UserWarning, match="no entities"):
        assert evaluate(ruler(GPE="york"), [tagged("hello")]).to_json()["ents_f"] is None
