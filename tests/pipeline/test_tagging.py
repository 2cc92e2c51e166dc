"""What a trained component writes on docs, alone and among other components."""

import contextlib
import json
import tracemalloc

import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc, Span
from spacy.tokens.underscore import Underscore

from skipner_spacy.features import scorer
from skipner_spacy.formats.labelled.docs import split_sequences


def add_ruler(nlp, *patterns):
    nlp.add_pipe("entity_ruler", first=True).add_patterns(list(patterns))


def test_a_rulers_entity_stays_with_its_id(trained):
    nlp, _ = trained()
    add_ruler(nlp, {"label": "PLAN", "pattern": "blue cross", "id": "bc"})
    plan, town = nlp("we had blue cross in dallas").ents
    assert (plan.text, plan.label_, plan.id_, plan._.confidence) == (
        "blue cross",
        "PLAN",
        "bc",
        None,
    )
    assert (town.text, town.label_, type(town._.confidence)) == ("dallas", "LOC", float)


def test_a_preset_keeps_its_knowledge_base_id_even_across_a_break(trained):
    nlp, _ = trained()
    doc = nlp.make_doc("ask john\n\nsmith")
    doc.ents = [Span(doc, 1, 4, "PER", kb_id="Q1")]
    assert [(ent.text, ent.kb_id_) for ent in nlp(doc).ents] == [("john\n\nsmith", "Q1")]


def test_a_blocked_token_stays_blocked(trained):
    nlp, _ = trained()
    doc = nlp.make_doc("it rains in dallas")
    doc.set_ents([], blocked=[doc[3:]], default="unmodified")
    assert [(token.ent_iob_, token.ent_type_) for token in nlp(doc)[2:]] == [("O", ""), ("B", "")]


def test_overwrite_replaces_earlier_entities(trained):
    nlp, _ = trained(overwrite=True)
    add_ruler(nlp, {"label": "PLAN", "pattern": "blue", "id": "bc"})
    doc = nlp("we had blue cross insurance")
    assert [(ent.text, ent.label_, ent.id_) for ent in doc.ents] == [("blue cross", "ORG", "")]


def test_overwrite_leaves_no_confidence_on_a_span_that_is_no_longer_an_entity(trained):
    nlp, pipe = trained()
    doc = nlp("it rains in dallas")
    pipe.cfg.update(overwrite=True, label_map={"LOC": None})
    assert pipe(doc)[3:]._.confidence is None


@pytest.mark.parametrize("place", ["before", "after"])
def test_spacys_own_ner_may_come_before_or_after(trained, found, place):
    nlp, _ = trained()
    ner = nlp.add_pipe("ner", **{place: "skipner_crf"})
    ner.add_label("DATE")
    nlp.initialize()
    text = "we flew to new york today"
    (_, first), _ = nlp.pipeline
    assert set(found(first(nlp.make_doc(text)))) <= set(found(nlp(text)))
    assert place == "before" or ("new york", "LOC") in found(nlp(text))


@pytest.mark.parametrize("gap", ["\n", "  ", " \t", "\r\n"])
def test_a_name_may_hold_whitespace(trained, found, gap):
    nlp, _ = trained()
    assert found(nlp(f"we flew to {gap}new{gap}york{gap} today")) == [(f"new{gap}york", "LOC")]


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", " \n \n "])
def test_no_entity_crosses_a_blank_line(trained, found, gap):
    nlp, _ = trained()
    assert found(nlp("i met john smith street was closed"))[0] == ("john smith", "PER")
    assert found(nlp(f"i met john{gap}smith street was closed"))[0] == ("john", "PER")


def test_no_entity_crosses_a_sentence_start(trained, found):
    nlp, _ = trained()
    doc = nlp.make_doc("i met john smith street was closed")
    doc[3].is_sent_start = True
    assert found(nlp(doc))[0] == ("john", "PER")


def test_200_000_words_with_no_break_keep_their_confidences(trained):
    nlp, _ = trained()
    words = ["we", "flew", "to", "dallas", "today"]
    short, long = (nlp(Doc(nlp.vocab, words * n)).ents for n in (9, 40_000))
    assert len(long) == 40_000
    assert long[30_000]._.confidence == pytest.approx(short[4]._.confidence, abs=1e-4)


def test_a_threshold_trades_precision_for_recall_in_both_directions(trained):
    text = "ask zork\n\nglobex\n\nnew\n\nit rains in dallas\n\nthe cross was closed\n\nin to smith"
    counts = [len(trained(threshold=t)[0](text).ents) for t in (0.002, None, 0.99)]
    assert counts[0] > counts[1] > counts[2]


def test_label_map_renames_and_drops(trained, found):
    nlp, pipe = trained(label_map={"PER": "PERSON", "ORG": None}, spans_key="sc")
    doc = nlp("ask john smith\n\nacme hired me\n\nit rains in leeds")
    assert found(doc) == [("john smith", "PERSON"), ("leeds", "LOC")]
    assert {span.label_ for span in doc.spans["sc"]} == set(pipe.labels) == {"LOC", "PERSON"}


def test_predict_leaves_the_docs_alone(trained, found):
    nlp, pipe = trained()
    docs = [nlp.make_doc("ask maria")]
    predictions = pipe.predict(docs)
    assert not docs[0].has_annotation("ENT_IOB")
    pipe.set_annotations(docs, predictions)
    assert found(docs[0]) == [("maria", "PER")]


def test_two_instances_share_a_doc(trained, blank, labelled, found):
    nlp, _ = trained()
    other, pipe = blank()
    pipe.fit([labelled(other, "ask maria for [aspirin|DRUG] now")] * 20)
    nlp.add_pipe("skipner_crf", name="drugs", source=other, first=True)
    doc = nlp("ask maria for aspirin now")
    assert found(doc) == [("maria", "PER"), ("aspirin", "DRUG")]
    exported = json.loads(json.dumps(doc.to_json(underscore=["confidence"])))
    values = [entry["value"] for entry in exported["underscore_span"]["confidence"]]
    assert sorted(values) == sorted(ent._.confidence for ent in doc.ents)


@pytest.fixture
def no_extensions(monkeypatch):
    monkeypatch.setattr(Underscore, "span_extensions", {})


@pytest.mark.parametrize("theirs", [{"default": -1}, {"getter": lambda span: -1}])
def test_another_packages_confidence_holds_for_other_spans(trained, no_extensions, theirs):
    Span.set_extension("confidence", **theirs)
    doc = trained()[0]("ask maria")
    assert 0.5 < doc.ents[0]._.confidence <= 1
    assert doc[:1]._.confidence == -1


def test_another_packages_method_is_not_replaced(trained, no_extensions):
    Span.set_extension("confidence", method=lambda span: -1)
    with pytest.raises(ValueError, match="Set confidence_attr"):
        trained()
    assert trained(confidence_attr="chance")[0]("ask maria").ents[0]._.chance > 0.5


def test_confidences_can_be_turned_off(trained):
    doc = trained(confidence_attr=None)[0]("ask maria")
    assert (len(doc.ents), doc.user_data) == (1, {})


def test_displacy_draws_entities_and_candidates(trained):
    doc = trained(spans_key="sc")[0]("ask maria")
    assert all("PER" in displacy.render(doc, style=style) for style in ("ent", "span"))


def test_labels_outlive_a_memory_zone(trained, found):
    nlp, _ = trained(label_map={"LOC": "SOMEWHERE"})
    for _ in range(2):
        with nlp.memory_zone():
            assert found(nlp("it rains in leeds")) == [("leeds", "SOMEWHERE")]
    assert ("leeds" in nlp.vocab.strings, "SOMEWHERE" in nlp.vocab.strings) == (False, True)
    assert found(nlp("it rains in leeds")) == [("leeds", "SOMEWHERE")]


@pytest.mark.parametrize("has_zone", [True, False])
def test_memory_stays_flat_on_ever_new_words(trained, results, monkeypatch, has_zone):
    monkeypatch.setattr(scorer, "MAX_CACHE_BYTES", 2**18)
    nlp, _ = trained()
    before, sizes = results(nlp("ask maria")), []
    batches = [[f"w{has_zone}{step}x{i}" for i in range(400)] for step in range(16)]
    # spaCy's own vocabulary, which `Doc` fills from this file, is not counted. It grows without a
    # zone and, with an older preshed, in one too.
    not_ours = [
        tracemalloc.Filter(False, name) for name in (__file__, "*/spacy/*", "*/tracemalloc.py")
    ]
    tracemalloc.start()
    for words in batches:
        with nlp.memory_zone() if has_zone else contextlib.nullcontext():
            nlp(Doc(nlp.vocab, words))
        traces = tracemalloc.take_snapshot().filter_traces(not_ours).traces
        sizes.append(sum(trace.size for trace in traces))
    tracemalloc.stop()
    assert max(sizes[8:]) - max(sizes[:8]) < 100_000
    assert results(nlp("ask maria")) == before


def test_an_error_goes_to_the_pipelines_handler(blank):
    nlp, _ = blank()
    errors = []
    nlp.set_error_handler(lambda name, pipe, docs, error: errors.append((name, len(docs))))
    assert list(nlp.pipe(["a", "b"])) == []
    assert errors == [("skipner_crf", 2)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"threshold": 1.5}, "threshold = 1.5"),
        ({"decoding": "beam"}, "'viterbi' or 'posterior'"),
        ({"lexicons": ["builtin"]}, "skipner lexicon build --lang de"),
        ({"pos": "builtin"}, 'Set pos to "none"'),
    ],
)
def test_bad_settings_fail_at_add_pipe(settings, message):
    with pytest.raises(ValueError, match=message):
        spacy.blank("de").add_pipe("skipner_crf", config=settings)


def test_another_language_does_not_get_the_english_model(blank):
    with pytest.raises(ValueError, match="skipner train --lang de"):
        blank("de")[0]("Guten Tag")


@pytest.mark.parametrize("gap", ["\n\n", "\r\r", "\r\n\r\n", "\n \n", "\n", "\r\n", "  "])
def test_files_and_the_model_agree_on_what_ends_a_sequence(trained, gap):
    doc = trained()[0](f"we flew to new{gap}york today")
    is_whole = [ent.text for ent in doc.ents] == [f"new{gap}york"]
    assert is_whole == (gap in ("\n", "\r\n", "  "))
    assert len(split_sequences(doc)) == 2 - is_whole


@pytest.mark.parametrize(
    ("name", "bare"),
    [
        ("@ann", "ann"),
        ("ann--", "ann"),
        ("@ann lee--", "ann lee"),
        ("A-N-N.", "A-N-N"),
        ("U.S.", "U.S."),
    ],
)
def test_marks_are_split_off_an_entitys_edges(blank, labelled, name, bare):
    nlp, pipe = blank("en", spans_key="all", spans_threshold=0.9)
    pipe.fit([labelled(nlp, f"ask [{name}|PER] or [bo|PER]\n\nask [{name}|PER]")] * 40)
    doc = nlp(text := f"ask {name} or bo\n\nask {name}")
    assert [ent.text for ent in doc.ents] == [bare, "bo", bare] and doc.text == text
    assert list(doc.spans["all"]) == list(doc.ents) and all(ent._.confidence for ent in doc.ents)
    assert not doc.has_annotation("DEP")

    tagged = nlp.make_doc(text)
    tagged[0].tag_ = "VB"
    assert pipe(tagged).ents[0].text == name
    pipe.cfg["split_tokens"] = False
    assert nlp(text).ents[0].text == name
