"""`fit`, and spaCy's `initialize` and `update`."""

import warnings

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from skipner_spacy.core.conventions import MARKED_LABELS

DRUGS = [f"i take [{drug}|DRUG] daily" for drug in ("aspirin", "insulin", "cod liver oil")] * 10


def examples_of(nlp, docs):
    return [Example(nlp.make_doc(doc.text), doc) for doc in docs]


def train(nlp, examples, n_epochs=8):
    return [nlp.update(examples)["skipner_crf"] for _ in range(n_epochs)]


def without(docs, label, **user_data):
    for doc in docs:
        doc.ents = [ent for ent in doc.ents if ent.label_ != label]
        doc.user_data.update(user_data)
    return docs


def test_docs_and_examples_give_one_model(blank, corpus, weights):
    nlp, pipe = blank()
    assert pipe.fit(iter(examples_of(nlp, corpus(nlp)))).to_bytes() == weights


def test_another_seed_gives_another_model(blank, corpus, weights):
    nlp, pipe = blank()
    assert pipe.fit(corpus(nlp), seed=1).to_bytes() != weights
    assert pipe.cfg["seed"] == 0


def test_docs_may_come_from_other_vocabularies(blank, labelled, found):
    nlp, pipe = blank()
    pipe.fit([labelled(spacy.blank("xx"), text) for text in (DRUGS[0], "ask [ann|WHO]")] * 20)
    assert found(nlp("ask ann\n\ni take aspirin daily")) == [("ann", "WHO"), ("aspirin", "DRUG")]


def test_empty_docs_among_the_training_data_do_no_harm(blank, labelled, found):
    nlp, pipe = blank()
    pipe.fit([labelled(nlp, text) for text in ["", " ", *DRUGS, "Ask [Ann|PER]", "\n\n", ""]])
    assert found(nlp("i take insulin daily")) == [("insulin", "DRUG")]


def test_sixty_labels_are_learnt(blank, labelled, found):
    nlp, pipe = blank()
    pipe.fit([labelled(nlp, f"take [w{i} x{i}|L{i}] now") for i in range(60)] * 4)
    assert all(found(nlp(f"take w{i} x{i} now")) == [(f"w{i} x{i}", f"L{i}")] for i in range(60))


def test_cased_text_also_teaches_speech(blank, labelled, found):
    nlp, pipe = blank()
    texts = ["We sold it to [IBM|ORG], I think.", "Well, I think we sold it."]
    pipe.fit([labelled(nlp, text) for text in texts for _ in range(40)], augment=True)
    assert found(nlp("we sold it to i b m i think")) == [("i b m", "ORG")]


@pytest.mark.parametrize(
    ("texts", "settings", "message"),
    [
        ([], {}, "has no docs"),
        (["hello there"], {}, "no entities in its 1 docs"),
        (DRUGS, {"epochs": 0}, "epochs = 0"),
        (DRUGS, {"threshold": 0.5}, "no setting threshold"),
        (DRUGS, {"lexicons": ["nowhere"]}, "nowhere is not a lexicon"),
        (DRUGS, {"pos": "upstream"}, "no POS tags"),
        (DRUGS, {"resume": True, "pos": "upstream"}, 'not trained with pos = "upstream"'),
        (DRUGS, {"resume": True, "trainer": "crfsuite"}, "cannot go on from earlier weights"),
        ([*DRUGS, "ask [ann|?]"], {"trainer": "crfsuite"}, "cannot learn from partial labels"),
        ([f"[a|L{i}]" for i in range(200)], {}, "There are 200 labels"),
    ],
)
def test_a_refused_fit_leaves_the_model(trained, weights, labelled, texts, settings, message):
    nlp, pipe = trained()
    with pytest.raises(ValueError, match=message):
        pipe.fit([labelled(nlp, text) for text in texts], **settings)
    assert pipe.to_bytes() == weights


@pytest.mark.parametrize(
    "call",
    [
        lambda pipe: pipe.fit(["ask ann"]),
        lambda pipe: pipe.update(["ask ann"]),
        lambda pipe: pipe.score(["ask ann"]),
        lambda pipe: pipe.initialize(lambda: ["ask ann"]),
        lambda pipe: pipe.initialize(lambda: []),
        lambda pipe: pipe.initialize([]),
    ],
)
def test_what_is_no_example_is_a_type_error_as_in_spacy(blank, call):
    with pytest.raises(TypeError, match=r"[Ee]xample"):
        call(blank()[1])


def test_unknown_tokens_are_not_taken_as_outside(blank, labelled, found):
    nlp, pipe = blank()
    pipe.fit([labelled(nlp, text) for text in DRUGS + ["i take [aspirin|?] daily"] * 100])
    assert found(nlp("i take aspirin daily")) == [("aspirin", "DRUG")]


@pytest.mark.parametrize(
    ("user_data", "expected"), [({MARKED_LABELS: ["PER", "LOC"]}, [("acme", "ORG")]), ({}, [])]
)
def test_a_corpus_says_nothing_of_the_labels_that_it_does_not_mark(
    blank, corpus, found, user_data, expected
):
    nlp, pipe = blank()
    pipe.fit(corpus(nlp) + without(corpus(nlp), "ORG", **user_data) * 3)
    assert found(nlp("acme hired me")) == expected


def test_marked_labels_must_be_a_list(blank, corpus):
    nlp, pipe = blank()
    with pytest.raises(ValueError, match=r"must be a list, such as \['PER'\]"):
        pipe.fit(without(corpus(nlp), "ORG", **{MARKED_LABELS: "PER"}))


def inside_a_token(nlp, labelled):
    words, spaces = ["i", "take", "aspi", "rin", "daily"], [True, True, False, True, False]
    doc = Doc(nlp.vocab, words, spaces, ents=["O", "O", "B-DRUG", "O", "O"])
    return examples_of(nlp, [doc])[0], "'aspi' at character 7 of doc 31, which begins or ends"


def across_a_blank_line(nlp, labelled):
    doc = labelled(nlp, "i take [aspirin\n\ndaily|DRUG]")
    return doc, r"'aspirin\\n\\ndaily' at character 7 of doc 31, which crosses"


def across_a_sentence_start(nlp, labelled):
    doc = labelled(nlp, "i take [aspirin daily|DRUG]")
    doc[3].is_sent_start = True
    return doc, "'aspirin daily' at character 7 of doc 31, which crosses"


@pytest.mark.parametrize("make", [inside_a_token, across_a_blank_line, across_a_sentence_start])
def test_an_entity_that_does_not_fit_is_unknown_with_one_warning(blank, labelled, found, make):
    nlp, pipe = blank()
    misfit, place = make(nlp, labelled)
    with pytest.warns(UserWarning, match=f"100 in all, such as {place}") as caught:
        pipe.fit([labelled(nlp, text) for text in DRUGS] + [misfit] * 100)
    assert len(caught) == 1
    assert found(nlp("i take aspirin daily")) == [("aspirin", "DRUG")]


@pytest.mark.parametrize("start", ["initialize", "resume"])
def test_a_run_of_updates_warns_once(trained, labelled, start):
    nlp, _ = trained()
    examples = [inside_a_token(nlp, labelled)[0]]
    with pytest.warns(UserWarning, match="1 in all") as caught:
        nlp.initialize(lambda: examples) if start == "initialize" else nlp.resume_training()
        train(nlp, examples, 3)
    assert len(caught) == 1


def test_other_gold_tokens_and_whitespace_at_an_entitys_end_are_no_misfit(blank, labelled, found):
    nlp, pipe = blank()
    doc = Doc(nlp.vocab, ["i", "take", "cod liver", "oil"], ents=["O", "O", "B-DRUG", "I-DRUG"])
    items = [*examples_of(nlp, [doc]), labelled(nlp, "i take [aspirin\n\n|DRUG]daily")]
    with warnings.catch_warnings(action="error"):
        pipe.fit(items * 20)
    assert found(nlp("i take cod liver oil")) == [("cod liver oil", "DRUG")]


def test_initialize_starts_from_zero_and_updates_lower_the_loss(trained, labelled, found):
    nlp, pipe = trained()
    examples = examples_of(nlp, [labelled(nlp, text) for text in DRUGS])
    nlp.initialize(lambda: examples)
    assert (pipe.labels, found(nlp("ask maria"))) == (("DRUG",), [])
    losses = train(nlp, examples)
    assert 0 < losses[-1] < losses[0] / 5
    assert nlp.evaluate(examples)["ents_f"] == 1


def test_crfsuite_learns_all_at_the_first_update(blank, corpus):
    nlp, _ = blank(trainer="crfsuite")
    examples = examples_of(nlp, corpus(nlp))
    nlp.initialize(lambda: examples)
    assert train(nlp, examples[:1], 1)[0] > 0
    assert nlp.evaluate(examples)["ents_f"] == 1


def test_a_bare_initialize_and_empty_updates_change_nothing(trained, weights):
    nlp, pipe = trained()
    with warnings.catch_warnings(action="error"):
        nlp.initialize()
    assert pipe.update([]) == {"skipner_crf": 0}
    nlp.update([Example.from_dict(nlp.make_doc("ask ann"), {})])
    assert pipe.to_bytes() == weights


def test_initialize_says_when_the_data_has_no_entities(trained, labelled):
    nlp, _ = trained()
    with pytest.raises(ValueError, match="no entities in its 1 docs"):
        nlp.initialize(lambda: examples_of(nlp, [labelled(nlp, "hello there")]))
    with pytest.warns(UserWarning, match="no entities in its 1 docs"):
        nlp.initialize(lambda: examples_of(nlp, [nlp.make_doc("hello there")]))


def test_add_label_then_a_bare_initialize_then_updates(blank, labelled, found):
    nlp, pipe = blank()
    assert [pipe.add_label(label) for label in ("DOSE", "DOSE")] == [1, 0]
    nlp.initialize()
    train(nlp, examples_of(nlp, [labelled(nlp, text) for text in DRUGS]))
    pipe.add_label("FORM")
    assert pipe.labels == ("DOSE", "DRUG", "FORM")
    assert found(nlp("i take insulin daily")) == [("insulin", "DRUG")]


@pytest.mark.parametrize("door", ["fit", "resume_training"])
def test_resuming_keeps_the_labels_that_the_new_data_lacks(trained, labelled, found, door):
    nlp, pipe = trained()
    docs = [labelled(nlp, f"{text}\n\nit rains in dallas") for text in DRUGS]
    if door == "fit":
        pipe.fit(docs, resume=True)
    else:
        nlp.resume_training()
        train(nlp, examples_of(nlp, docs))
    assert found(nlp(docs[0].text)) == [("aspirin", "DRUG"), ("dallas", "LOC")]
    assert found(nlp("ask omar khan")) == [("omar khan", "PER")]


def test_resuming_can_unlearn_a_label_that_the_data_marks(trained, labelled, found):
    nlp, pipe = trained()
    docs = without([labelled(nlp, "[acme|ORG] hired me")], "ORG", **{MARKED_LABELS: ["ORG"]})
    pipe.fit(docs * 50, resume=True, epochs=20)
    assert ("acme", "ORG") not in found(nlp("acme hired me"))


def test_resuming_takes_labels_as_the_label_map_writes_them(trained, labelled, found):
    nlp, pipe = trained(label_map={"PER": "PERSON"})
    assert pipe.add_label("PERSON") == 0
    pipe.fit([labelled(nlp, "the [sky|PERSON] is blue")] * 50, resume=True, epochs=20)
    assert pipe.label_data == ["LOC", "ORG", "PER"]
    assert found(nlp("the sky is blue")) == [("sky", "PERSON")]


@Language.component("tag_the_middle")
def tag_the_middle(doc):
    for token in doc:
        token.tag_ = "X" if token.i == len(doc) // 2 else "Y"
    return doc


@pytest.mark.parametrize("door", ["fit", "update"])
def test_upstream_tags_come_from_the_earlier_components(blank, door):
    nlp, pipe = blank(pos="upstream", features="baseline", margin=0)
    nlp.add_pipe("tag_the_middle", first=True)
    docs = [nlp.make_doc("w " * length) for length in range(10, 30)]
    for doc in docs:
        doc.ents = [Span(doc, len(doc) // 2, len(doc) // 2 + 1, "NAME")]
    if door == "fit":
        pipe.fit([tag_the_middle(docs[0]), *docs[1:]])
    else:
        nlp.initialize(lambda: examples_of(nlp, docs))
        with nlp.select_pipes(enable="skipner_crf"):
            train(nlp, examples_of(nlp, docs))
    assert [ent.start for ent in nlp("w " * 40).ents] == [20]
    assert not docs[1].has_annotation("TAG")
    with nlp.select_pipes(disable="tag_the_middle"), pytest.raises(ValueError, match="no POS tags"):
        nlp("w")


def test_scores_follow_the_label_map(trained, corpus):
    nlp, _ = trained(label_map={"PER": "PERSON", "ORG": None})
    scores = nlp.evaluate(examples_of(nlp, corpus(nlp)))
    assert (scores["ents_f"], set(scores["ents_per_type"])) == (1, {"PERSON", "LOC"})


@pytest.mark.parametrize(
    ("user_data", "is_perfect"), [({MARKED_LABELS: ["PER", "LOC"]}, True), ({}, False)]
)
def test_scoring_names_a_label_that_the_data_lacks(trained, corpus, user_data, is_perfect):
    nlp, _ = trained()
    with pytest.warns(UserWarning, match="no entities labelled ORG,"):
        scores = nlp.evaluate(examples_of(nlp, without(corpus(nlp), "ORG", **user_data)))
    assert (scores["ents_p"] == 1) == is_perfect
