import pytest
import spacy

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.corpus.silver import MAX_RUN_WORDS, label_runs, labelled_doc, sample_runs
from skipner_spacy.formats.corpus.shards import Passage, write_shards

NAMES = {"the Ohio": "GPE", "Ann Lee's": "PERSON", "Monday": "DAY", "Ely!": "GPE"}
NAMES |= {"5%": "PERCENT", "the spring": "DATE", "20": "MONEY"}
LABELS = {"GPE": "LOC", "PERSON": "PER", "PERCENT": "PERCENT", "DATE": "DATE", "MONEY": "MONEY"}
NLP = spacy.blank("en")


def save_teacher(path, names):
    nlp = spacy.blank("en")
    patterns = [{"label": label, "pattern": name} for name, label in names.items()]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.to_disk(path)
    return str(path)


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    return save_teacher(tmp_path_factory.mktemp("teacher"), NAMES)


@pytest.fixture
def label(tmp_path, teacher):
    def run(documents, teacher=teacher, n_words=10_000):
        passages = ([Passage(text) for text in document] for document in documents)
        runs = sample_runs(write_shards(passages, tmp_path, prefix="text", n_words=4_000), n_words)
        found = label_runs(runs, tmp_path / "labels.npz", teacher, lang="en", n_jobs=1)
        return [labelled_doc(*pair, NLP, LABELS) for pair in zip(runs, found, strict=True)]

    return run


def test_entities_are_renamed_and_trimmed(label):
    [doc] = label([["On Monday, the Ohio rose.", "Take Ann Lee's car to Ely!"]])
    assert doc.text == f"On Monday, the Ohio rose.{BREAK}Take Ann Lee's car to Ely!"
    found = [(ent.text, ent.label_) for ent in doc.ents]
    assert found == [("Ohio", "LOC"), ("Ann Lee", "PER"), ("Ely", "LOC")]
    assert doc.has_annotation("ENT_IOB", require_complete=True)


def test_an_amount_keeps_its_sign(label):
    [doc] = label([["It rose 5% to $20 in the spring."]])
    assert [ent.text for ent in doc.ents] == ["5%", "$20", "the spring"]


def test_text_without_proper_case_is_left_out(label):
    documents = [["Hello", "SHOUTING"], ["Hello", "Well i know ann"], ["Hello", "so it is, Ann"]]
    assert [doc.text for doc in label(documents)] == ["Hello"]


def test_a_larger_sample_begins_with_a_smaller_one_that_is_spread_out(label):
    documents = [[f"Call number {n:04} ended"] for n in range(2_500)]
    small, large = ([int(doc[2].text) for doc in label(documents, n_words=n)] for n in (400, 800))
    assert (len(small), len(large)) == (100, 200) and large[:100] == small
    assert {number // 250 for number in small} == set(range(10))


def test_a_long_document_is_cut_into_runs(label):
    docs = label([[f"Word {n} stands here" for n in range(350)]])
    assert sorted(len(doc.text.split()) for doc in docs) == [200, MAX_RUN_WORDS, MAX_RUN_WORDS]


def test_a_rerun_labels_only_the_runs_that_are_new(label, tmp_path):
    label([["Ely! or Rye"]])
    other = save_teacher(tmp_path / "other", {"Rye": "GPE"})
    docs = label([["Ely! or Rye"], ["Rye or Ely!"]], teacher=other)
    assert {doc.text: doc.ents[0].text for doc in docs} == {
        "Ely! or Rye": "Ely",
        "Rye or Ely!": "Rye",
    }


def test_times_keep_their_article_and_percentages_their_sign(label):
    [doc] = label([["It rose 5% in the spring"]])
    assert [ent.text for ent in doc.ents] == ["5%", "the spring"]


def test_a_missing_teacher_is_refused(label):
    with pytest.raises(ValueError, match="spacy download no_such_teacher"):
        label([["Hello"]], teacher="no_such_teacher")


def test_a_teacher_without_entities_is_refused(label, tmp_path):
    spacy.blank("en").to_disk(tmp_path / "blank")
    with pytest.raises(ValueError, match="sets no entities"):
        label([["Hello"]], teacher=str(tmp_path / "blank"))
