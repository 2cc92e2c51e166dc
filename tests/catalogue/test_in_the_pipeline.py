"""A catalogue together with the component's other settings, and with saving."""

import pickle
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Span

from skipner_spacy.catalogue.catalogue import Catalogue
from skipner_spacy.model.label_sets import label_sets_of
from skipner_spacy.pipeline.builtin import shipped_model

TEXT = "we moved to chicago and use sales force on a pixel eight"
LINKS = [("sales force", "sf"), ("pixel eight", "p8")]


def test_a_match_has_the_label_id_name_and_a_confidence(load):
    nlp, pipe = load()
    town, product, _ = nlp(TEXT).ents
    assert (town.label_, town.kb_id_) == ("LOC", "")
    assert (product.label_, product.kb_id_, product._.entity) == ("PRODUCT", "sf", "Salesforce")
    assert 0.5 < product._.confidence < 1
    assert {"PRODUCT", "LOC"} <= set(pipe.labels) and "PRODUCT" not in pipe.label_data


def test_a_bare_name_is_its_own_id_and_gets_a_label_from_the_model(load):
    nlp, _ = load("Maria Okonkwo\nZorblax Corporation\n")
    doc = nlp("i spoke to maria okonkwo who works at zorblax corporation")
    assert [(ent.label_, ent.kb_id_) for ent in doc.ents] == [
        ("PER", "Maria Okonkwo"),
        ("ORG", "Zorblax Corporation"),
    ]


@pytest.mark.parametrize("label_set", label_sets_of(shipped_model()))
@pytest.mark.parametrize(
    "settings",
    [{}, {"decoding": "posterior"}, {"threshold": 0.3}, {"confidence_attr": None}],
    ids=str,
)
def test_every_label_set_and_decoding_has_the_matches(load, linked, label_set, settings):
    nlp, pipe = load(label_set=label_set, spans_key="sc", **settings)
    doc = nlp(TEXT)
    assert linked(doc) == LINKS
    inside = [span.label_ for span in doc.spans["sc"] if span.start >= 6 and span.text != "on a"]
    assert inside.count("PRODUCT") == 2
    assert all(pipe.explain(ent).found for ent in doc.ents)


@pytest.mark.parametrize("label_set", ["personal", "all"])
def test_a_match_replaces_personal_data_only_whole(load, linked, label_set):
    text = "my account number is four one five nine two six"
    nlp, pipe = load("name,label\n415926,PRODUCT\n", label_set=label_set, spans_key="sc")
    [ent] = nlp(text).ents
    assert (ent.label_, ent.kb_id_) == ("PRODUCT", "415926") and pipe.explain(ent).found
    pipe.cfg["label_map"] = {"PRODUCT": None}
    assert [ent.label_ for ent in nlp(text).ents] == ["ID_NUMBER"]
    nlp, pipe = load("name,label\n1592,PRODUCT\n", label_set=label_set)
    doc = nlp(text)
    assert [(len(ent), ent.label_) for ent in doc.ents] == [(6, "ID_NUMBER")]
    assert "read as personal data" in pipe.explain(doc[5:9]).catalogue


def test_label_map_renames_and_drops_its_labels(load):
    nlp, pipe = load(label_map={"PRODUCT": "THING", "ORG": None})
    doc = nlp("we use sales force at ibm")
    assert [(ent.text, ent.label_) for ent in doc.ents] == [("sales force", "THING")]
    assert "THING" in pipe.labels and pipe.explain(doc.ents[0]).found


def test_a_threshold_holds_for_matches(load, linked):
    nlp, pipe = load()
    confidence = nlp(TEXT).ents[1]._.confidence
    pipe.cfg["threshold"] = confidence - 1e-4
    assert LINKS[0] in linked(nlp(TEXT))
    pipe.cfg["threshold"] = confidence + 1e-4
    assert LINKS[0] not in linked(nlp(TEXT))


@pytest.mark.parametrize("label", ["TEAM", "ORG"])
def test_earlier_entities_stay_unless_they_are_overwritten(load, linked, label):
    nlp, pipe = load()
    doc = nlp.make_doc(TEXT)
    doc.ents = [Span(doc, 7, 8, label, kb_id="own")]
    assert linked(pipe(doc)) == [("force", "own"), LINKS[1]]
    pipe.cfg["overwrite"] = True
    assert linked(pipe(doc)) == LINKS


def test_a_model_with_no_lexicon_and_labels_of_its_own_matches_too(write, linked):
    nlp = spacy.blank("xx")
    config = {"lexicons": [], "pos": "none", "catalogue": str(write("Москва\nZorblax"))}
    doc = nlp.make_doc("we like acme")
    doc.ents = [Span(doc, 2, 3, "BRAND")]
    nlp.add_pipe("skipner_crf", config=config).fit([doc] * 20)
    assert linked(nlp("москва has zor blax")) == [("москва", "Москва"), ("zor blax", "Zorblax")]


def test_a_saved_pipeline_needs_no_file(load, linked, tmp_path):
    nlp, pipe = load()
    nlp.to_disk(tmp_path / "saved")
    data, pickled = nlp.to_bytes(), pickle.dumps(nlp)
    Path(pipe.cfg["catalogue"]).unlink()
    copies = spacy.load(tmp_path / "saved"), nlp.from_config(nlp.config).from_bytes(data)
    for copy in (*copies, pickle.loads(pickled)):
        assert linked(copy(TEXT)) == LINKS
        assert "PRODUCT" in copy.pipe_labels["skipner_crf"]


def test_a_saved_copy_is_used_until_a_file_is_read_again(load, write, linked, tmp_path):
    load()[0].to_disk(tmp_path / "saved")
    path = write("name,id\nChicago,town")
    nlp = spacy.load(tmp_path / "saved")
    assert linked(nlp(TEXT)) == LINKS
    nlp.get_pipe("skipner_crf").set_catalogue(path)
    assert linked(nlp(TEXT)) == [("chicago", "town")]
    nlp.get_pipe("skipner_crf").set_catalogue(None)
    nlp.to_disk(tmp_path / "saved")
    assert linked(spacy.load(tmp_path / "saved")(TEXT)) == []


def test_set_catalogue_saves_no_folder(write, linked, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("skipner_crf").set_catalogue(write("name,id\nChicago,town"))
    nlp.to_disk(tmp_path / "saved")
    loaded = spacy.load(tmp_path / "saved")
    assert loaded.get_pipe("skipner_crf").catalogue.source == "products.csv"
    assert not any(tmp_path.name.encode() in x.read_bytes() for x in tmp_path.glob("saved/**/*.*"))
    assert linked(loaded(TEXT)) == [("chicago", "town")]


@pytest.mark.parametrize(
    ("text", "message"), [(None, "there is no such catalogue"), ("id,label\n1,X\n", "name")]
)
def test_a_bad_file_is_reported_by_add_pipe(write, tmp_path, text, message):
    path = write(text) if text else tmp_path / "products.csv"
    nlp = spacy.blank("en")
    with pytest.raises(ValueError, match=rf"products\.csv.*{message}"):
        nlp.add_pipe("skipner_crf", config={"catalogue": str(path)})
    assert not nlp.pipe_names


def test_a_missing_file_in_a_config_is_reported_before_any_training_tagging_or_saving():
    config = spacy.blank("en").config
    config["nlp"]["pipeline"] = ["crf"]
    config["components"]["crf"] = {"factory": "skipner_crf", "catalogue": "gone.csv"}
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    pipe = nlp.get_pipe("crf")
    uses = nlp.initialize, lambda: nlp(TEXT), pipe.to_bytes, lambda: pipe.set_catalogue("gone.csv")
    for use in uses:
        with pytest.raises(ValueError, match=r"gone\.csv: there is no such catalogue"):
            use()


def test_a_saved_pipeline_loads_beside_a_bad_file_of_its_catalogues_name(
    load, write, linked, tmp_path, monkeypatch
):
    load()[0].to_disk(tmp_path / "saved")
    write("")
    monkeypatch.chdir(tmp_path)
    assert linked(spacy.load("saved")(TEXT)) == LINKS


def test_bytes_bring_their_catalogue_and_label_set_to_a_default_component(load, linked):
    nlp, pipe = load(label_set="ontonotes")
    data = nlp.to_bytes()
    Path(pipe.cfg["catalogue"]).unlink()
    copy = spacy.blank("en")
    copy.add_pipe("skipner_crf")
    doc = copy.from_bytes(data)(TEXT)
    assert (doc.ents[0].label_, linked(doc)) == ("GPE", LINKS)


@pytest.mark.parametrize("entries", [[], [["", "", "", []]], [["a", 1, "", []]], [["a"]], 3])
def test_a_damaged_copy_is_refused(entries):
    catalogue = Catalogue([], "products.csv")
    catalogue.entries = entries
    with pytest.raises(ValueError, match="Cannot load the copy"):
        Catalogue.from_bytes(catalogue.to_bytes(), "the copy")


def test_two_processes_give_the_same(load, linked):
    nlp, _ = load()
    docs = list(nlp.pipe([TEXT] * 4, n_process=2, batch_size=1))
    assert [linked(doc) for doc in docs] == [LINKS] * 4
    assert docs[-1].ents[1]._.entity == "Salesforce"


def test_ids_outlive_a_memory_zone(load, linked):
    nlp, _ = load()
    for _ in range(2):
        with nlp.memory_zone():
            assert linked(nlp(TEXT)) == LINKS


def test_the_explanation_of_a_match_has_its_confidence_and_its_reasons(load):
    nlp, pipe = load()
    [ent] = nlp("she takes atorvastatine").ents
    explanation = pipe.explain(ent)
    assert (explanation.found, explanation.label) == (True, "DRUG")
    assert explanation.probability == pytest.approx(ent._.confidence)
    assert sum(reason.weight for reason in explanation.reasons) == pytest.approx(explanation.margin)
    assert "the letters that differ" in str(explanation)
    as_person = pipe.explain(Span(ent.doc, ent.start, ent.end, "PER"))
    assert not as_person.found and as_person.listed.found


@pytest.mark.parametrize(
    ("text", "start", "end", "verdict"),
    [
        ("that is a fair price", 3, 4, "but the evidence is too weak"),
        ("i have the pixel eight pro", 3, 5, "but a better match has these words"),
        ("i have the pixel eight pro", 5, 6, 'overlap a match with "Pixel 8 Pro" (p8-pro)'),
        ("x one hundred thousand", 0, 3, "its numbers or single letters differ"),
        ("take a tour of a station", 1, 6, 'The nearest name is "Atorvastatin"'),
        ("we had lunch", 2, 3, "No listed name is like these words"),
    ],
)
def test_the_explanation_of_a_miss_gives_the_cause(load, text, start, end, verdict):
    nlp, pipe = load()
    doc = nlp(text)
    assert verdict in str(explanation := pipe.explain(Span(doc, start, end, "PRODUCT")))
    assert not explanation.found
