"""The English model in the package."""

import pytest
import spacy

from skipner_spacy.model.model_files import model_to_files
from skipner_spacy.pipeline import builtin
from skipner_spacy.pipeline.loading import find_pipe, load_pipeline

SENTENCE = "We moved to Chicago when Michael Jordan joined Microsoft."
NAMES = [("chicago", "LOC"), ("michael jordan", "PER"), ("microsoft", "ORG")]


@pytest.fixture(scope="module")
def nlp():
    return load_pipeline()


def names(doc):
    return [(ent.text.lower(), ent.label_) for ent in doc.ents]


@pytest.mark.parametrize("write", [str, str.lower, str.upper])
@pytest.mark.parametrize("stop", [".", ""])
def test_plain_names_are_found_in_any_case(nlp, write, stop):
    assert names(nlp(write(SENTENCE).replace(".", stop))) == NAMES


@pytest.mark.parametrize(
    "marked",
    [
        "hi my name is [oluwadamilare|PER]",
        "yes this is [zhenhao wu|PER] speaking",
        "Hello, my name is [Hope|PER].",
        "Hi, I'm [Savannah|PER], how can I help?",
        "thank you mrs [bell|PER] that is all done",
        "can i take your name please\n\n[farouk|PER]",
        "My name is [Summer Ortiz|PER].\n\nThanks, [Summer|PER].\n\nIs [Summer|PER] still there?",
        "I spoke to [Anne Hart-Davis|PER] and [D'Shawn|PER].",
        "They live near [Mt. Vernon|LOC] now.",
        "she works at [general um motors|ORG]",
        "It's [Novak|PER], spelled [N-O-V-A-K|PER], thanks.",
        "We Met [Laura|PER] In [Denver|LOC] After The Big Game Was Over Last Night",
        "'Kay, lemme check, gimme a minute.",
        "the doctor put me on lisinopril",
        "can you send me the pdf",
    ],
)
def test_names_are_found_as_people_say_them(nlp, labelled, marked):
    gold = labelled(nlp, marked)
    assert names(nlp(gold.text)) == names(gold)


@pytest.mark.parametrize("text", ["Thanks @Marta!", "I asked Marta-- no, wait."])
def test_a_mark_at_a_names_edge_is_left_out(nlp, text):
    assert names(nlp(text)) == [("marta", "PER")]


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        ("it costs about forty five euros", [("about forty five euros", "MONEY")]),
        ("sales rose twelve percent in france", [("twelve percent", "PERCENT"), ("france", "GPE")]),
        ("we land at half past three", [("half past three", "TIME")]),
        ("she was born in nineteen eighty four", [("nineteen eighty four", "DATE")]),
    ],
)
def test_spoken_numbers_have_spacys_labels(text, entities):
    nlp = spacy.blank("en")
    nlp.add_pipe("skipner_crf", config={"label_set": "ontonotes"})
    assert names(nlp(text)) == entities


def test_a_town_is_found_beside_a_rulers_entity():
    nlp = load_pipeline()
    ruler = nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns([{"label": "PLAN", "pattern": "blue cross", "id": "bc"}])
    doc = nlp("we had blue cross in dallas")
    assert names(doc) == [("blue cross", "PLAN"), ("dallas", "LOC")]
    assert doc.ents[0].id_ == "bc"


def test_en_core_web_sm_keeps_its_entities_unless_they_are_overwritten():
    nlp = pytest.importorskip("en_core_web_sm").load()
    text = "We moved to Chicago last year."
    theirs = names(nlp(text))
    assert ("chicago", "GPE") in theirs
    pipe = nlp.add_pipe("skipner_crf")
    assert names(nlp(text)) == theirs
    pipe.cfg["overwrite"] = True
    assert names(nlp(text)) == [("chicago", "LOC")]

    nlp.remove_pipe("skipner_crf")
    nlp.add_pipe("skipner_crf", before="ner", config={"label_map": {"LOC": "NEW TO NER"}})
    assert names(nlp(text)) == [("chicago", "NEW TO NER"), ("last year", "DATE")]


@pytest.mark.parametrize("name", ["new\nyork", "new  york"])
def test_whitespace_inside_a_name_keeps_it_whole(nlp, name):
    assert names(nlp(f"we flew to {name} on monday")) == [(name, "LOC")]


def test_a_blank_line_ends_a_name(nlp):
    assert names(nlp("i met john\n\nsmith street was closed"))[0] == ("john", "PER")


def test_small_talk_has_no_names(nlp):
    assert names(nlp("uh yeah i mean we will see how it goes you know")) == []


def test_resuming_with_a_new_label_keeps_the_shipped_ones(labelled):
    nlp = load_pipeline()
    plans = ["gold plus", "family saver", "basic", "unlimited max"]
    frames = ["i am on the [{}|PLAN] plan", "switch me to [{}|PLAN] please"]
    docs = [labelled(nlp, frame.format(plan)) for frame in frames for plan in plans]
    find_pipe(nlp).fit(docs * 10, resume=True)
    assert names(nlp("switch me to gold plus please")) == [("gold plus", "PLAN")]
    assert names(nlp(SENTENCE.lower())) == NAMES
    assert find_pipe(load_pipeline()).labels == builtin.LABELS["names"]


def test_a_new_label_changes_no_choice_between_the_shipped_ones(nlp, labelled):
    resumed = load_pipeline()
    # Their names are not labelled, since the data is only about plans.
    texts = ["david miller left google for [basic|PLAN] in boston", "paris has no [saver|PLAN]"]
    find_pipe(resumed).fit([labelled(resumed, text) for text in texts] * 10, resume=True)

    def lead(pipeline, rival):
        doc = pipeline("david miller left google")
        return find_pipe(pipeline).explain(doc.char_span(18, 24, "ORG"), against=rival).margin

    for rival in ("O", "PER"):
        assert lead(resumed, rival) == pytest.approx(lead(nlp, rival), abs=1e-4)


def test_the_labels_are_known_without_loading_the_model(nlp, monkeypatch):
    assert sorted(find_pipe(nlp).entity_model.labels) == list(builtin.LABELS["names"])
    monkeypatch.delattr(builtin, "shipped_model")
    fresh = load_pipeline()
    fresh.initialize()
    assert fresh.pipe_labels == {"skipner_crf": list(builtin.LABELS["names"])}


def test_a_saved_pipeline_has_its_own_copy(nlp, results, tmp_path, monkeypatch):
    expected = results(nlp(SENTENCE))
    nlp.to_disk(tmp_path)
    monkeypatch.delattr(builtin, "shipped_model")
    assert results(spacy.load(tmp_path)(SENTENCE)) == expected


def test_training_from_zero_still_reads_the_shipped_lexicon(labelled):
    nlp = load_pipeline()
    pipe = find_pipe(nlp).fit([labelled(nlp, "i take [aspirin|DRUG] daily")], start="zero")
    assert pipe.labels == ("DRUG",)
    assert (
        model_to_files(pipe.entity_model)["lexicon.npz"]
        == builtin.open_lexicon("builtin").to_bytes()
    )
