import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.corpus.silver import MAX_RUN_WORDS, label_silver
from skipner_spacy.formats.corpus.shards import Passage, write_shards

NAMES = {"the Ohio": "GPE", "Ann Lee's": "PERSON", "Monday": "DATE", "Ely!": "GPE"}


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
    def run(documents, **changes):
        passages = ([Passage(text) for text in document] for document in documents)
        shards = write_shards(passages, tmp_path, prefix="text", n_words=4_000)
        label_map = {"GPE": "LOC", "PERSON": "PER"}
        settings = {"teacher": teacher, "n_words": 10_000, "label_map": label_map, "n_jobs": 1}
        return label_silver(shards, tmp_path / "silver", **settings | changes)

    return run


def read(paths):
    return [doc for path in paths for doc in DocBin().from_disk(path).get_docs(Vocab())]


def test_entities_are_renamed_and_trimmed(label):
    [doc] = read(label([["On Monday, the Ohio rose.", "Take Ann Lee's car to Ely!"]]))
    assert doc.text == f"On Monday, the Ohio rose.{BREAK}Take Ann Lee's car to Ely!"
    found = [(ent.text, ent.label_) for ent in doc.ents]
    assert found == [("Ohio", "LOC"), ("Ann Lee", "PER"), ("Ely", "LOC")]
    assert doc.has_annotation("ENT_IOB", require_complete=True)


def test_text_without_proper_case_is_left_out(label):
    documents = [["Hello", "SHOUTING"], ["Hello", "Well i know ann"], ["Hello", "so it is, Ann"]]
    assert [doc.text for doc in read(label(documents))] == ["Hello"]


def test_the_sample_has_the_stated_size_and_is_spread_evenly(label):
    docs = read(label([[f"Call number {n:04} ended"] for n in range(2_500)], n_words=400))
    assert [int(doc[2].text) // 25 for doc in docs] == list(range(100))


def test_a_long_document_is_cut_into_runs(label):
    docs = read(label([["Four words stand here"] * 900]))
    assert [len(doc.text.split()) for doc in docs] == [MAX_RUN_WORDS, MAX_RUN_WORDS, 600]


def test_a_rerun_labels_only_the_shards_that_changed(label):
    first = ["Four words stand here"] * 1_000
    kept, stale = label([first, ["Go to Ely!"]])
    kept.write_text("finished")
    paths = label([first, ["Go to Rye!"]])
    assert paths[0].read_text() == "finished"
    assert stale not in paths
    assert read(paths[1:])[0].text == "Go to Rye!"


def test_other_settings_label_again(label):
    label([["Go to Ely!"]])
    assert read(label([["Go to Ely!"]], label_map={"GPE": "TOWN"}))[0].ents[0].label_ == "TOWN"


def test_a_teacher_saved_over_the_old_one_labels_again(label, tmp_path):
    for name in ["Ely", "Rye"]:
        teacher = save_teacher(tmp_path / "teacher", {name: "GPE"})
        assert read(label([["Ely or Rye"]], teacher=teacher))[0].ents[0].text == name


def test_a_missing_teacher_is_refused(label):
    with pytest.raises(ValueError, match="spacy download no_such_teacher"):
        label([["Hello"]], teacher="no_such_teacher")


def test_a_teacher_without_entities_is_refused(label, tmp_path):
    spacy.blank("en").to_disk(tmp_path / "blank")
    with pytest.raises(ValueError, match="sets no entities"):
        label([["Hello"]], teacher=str(tmp_path / "blank"))
