import shutil

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.language import Language

from skipner_spacy.model.settings import Settings
from skipner_spacy.pipeline.assembly import new_model
from skipner_spacy.pipeline.tables import table_for

VOCAB = spacy.blank("xx").vocab
# No word here begins in p- or ends in -vian, so spelling does not tell what `peruvian` is.
SEEN = ["chadian", "fijian", "iraqi", "japanese", "kenyan", "maltese", "nepali", "welsh"]
OTHERS = ["alpine", "arcadian", "attic", "baltic", "dorian", "ionian", "iberian", "saharan", "odd"]


@pytest.fixture(scope="module")
def read(wordnet, tagged):
    """Return what a column says of each word of some docs, with None where it is empty."""

    def describe(column, *texts, annotations=None, **settings):
        settings = Settings(features="semantic", wordnet=str(wordnet), pos="upstream", **settings)
        model = new_model(settings, "en")
        docs = [tagged(VOCAB, text, **annotations or {}) for text in texts]
        tokens, _ = model.prepare(table_for(model, docs))
        view, _, _ = model.tagger.extractor.read(tokens)
        places = tokens.orths.nonzero()[0]
        return [view.describe(column, i) if view[column][i] else None for i in places]

    return describe


def of(kind, category):
    return f'word is {kind} of the category "{category}"'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pies/NNS", of("a noun", "food")),
        ("geese/NOUN", of("a noun", "food")),
        ("went/VBD", of("a verb", "travel")),
        ("walk/VB", of("a verb", "travel")),
        ("walk/NN", of("a noun", "sport")),
        ("walk/IN", None),
        ("peruvian/JJ", of("an adjective", "country")),
        ("andean/JJ", of("an adjective", "country")),
        ("welshly/RB", of("an adverb", "country")),
        ("kenya/VB", of("a noun", "country")),
        ("zzz/NN", None),
    ],
)
def test_a_word_has_the_category_of_its_lemma_and_part_of_speech(read, text, expected):
    assert read("category1", text) == [expected]


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("we/PRP like/VBP turkey/NN", "food"),
        ("we/PRP like/VBP turkey/NNP", "country"),
        ("We/PRP like/VBP Turkey/NN", "country"),
        ("Ask/VB Ann/NNP about/IN turkey/NNP", "food"),
    ],
)
def test_capitals_or_else_the_tag_tell_a_name_from_a_common_noun(read, text, category):
    assert read("category1", text)[-1] == of("a noun", category)


@pytest.mark.parametrize(
    ("texts", "senses", "category"),
    [
        (["the/DT bank/NN"], "lesk", "firm"),
        (["rivers/NNS have/VBP banks/NNS"], "lesk", "landform"),
        (["rivers/NNS have/VBP banks/NNS"], "frequent", "firm"),
        (["rivers/NNS", "banks/NNS"], "lesk", "firm"),
    ],
)
def test_overlap_within_the_sequence_outweighs_frequency(read, texts, senses, category):
    assert read("category1", *texts, senses=senses)[-1] == of("a noun", category)


def test_example_sentences_are_kept_out_of_the_overlap(read):
    assert read("category1", "heron/NN on/IN bank/NN", senses="lesk")[-1] == of("a noun", "firm")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("costa/NNP rica/NNP", ["starts a name", "ends a name"]),
        ("ice/NN -/HYPH creams/NNS", ["starts a common", "is inside a common", "ends a common"]),
        ("called/VBD out/RP", ["starts a common", "ends a common"]),
        ("ice/NN ,/, cream/NN", ["has no sense"] * 3),
        ("call/NN out/RP", ["has no sense"] * 2),
    ],
)
def test_an_entry_of_several_words_is_matched_whole(read, text, expected):
    assert all(map(str.__contains__, read("entry", text), expected))


def test_subject_and_object_have_their_verbs_category(read):
    assert read("verb_category1", "ann/NNP lee/NNP said/VBD the/DT word/NN") == [
        *[of("the subject of a verb", "communicate")] * 2,
        *[None] * 2,
        of("the object of a verb", "communicate"),
    ]


def test_a_parser_replaces_the_patterns(read):
    parse = {"heads": [1, 1, 3, 1], "deps": ["dobj", "ROOT", "compound", "nsubj"]}
    text = "no/NN said/VBD ann/NNP lee/NNP"
    assert read("verb_category1", text, annotations=parse, upstream=["parser"]) == [
        of("the object of a verb", "communicate"),
        None,
        *[of("the subject of a verb", "communicate")] * 2,
    ]


def test_each_doc_has_its_own_topic(read):
    assert read("topic", "golf/NN pie/NN", "pie/NN", "noun3/NN") == [
        *['the text is about "sport"'] * 2,
        "the text has no topic",
        'the text is about "sport"',
    ]


def test_a_textcat_replaces_the_topics(wordnet, tagged):
    nlp, pipe = semantic(wordnet, upstream=["textcat"])

    def doc(topic, label=""):
        made = tagged(nlp.vocab, f"rome/NNP/{label} won/VBD")
        made.cats = {"match": 0.5, "war": 0.5} | {topic: 0.9}
        return made

    pipe.fit([doc("match", "ORG"), doc("war", "LOC")] * 10)
    assert [pipe(doc(topic)).ents[0].label_ for topic in ("match", "war")] == ["ORG", "LOC"]


def test_a_lemmatizer_replaces_the_stems(read):
    lemmas = {"lemmas": ["go"]}
    said = read("lemma", "went/VBD", annotations=lemmas, upstream=["lemmatizer"])
    assert said == ['word has the lemma "go"']


@given(st.lists(st.lists(st.sampled_from(
    "bank/NN river/NN ice/NN cream/NN said/VBD went/VBN ,/, of/IN golf/NNP is/VBZ far/RB".split()  # noqa: SIM905
), min_size=1, max_size=8).map(" ".join), min_size=2, max_size=3))  # fmt: skip
def test_a_doc_reads_the_same_alone_and_among_others(read, texts):
    for column in ("category1", "verb_category1", "topic"):
        assert read(column, *texts) == [said for text in texts for said in read(column, text)]


def semantic(wordnet, nlp=None, **settings):
    nlp = nlp or spacy.blank("en")
    base = {"features": "semantic", "wordnet": str(wordnet), "pos": "upstream", "lexicons": []}
    tiny = {"learn_rate": 0.3, "rho1": 0.0, "rho2": 0.01, "epochs": 30}
    return nlp, nlp.add_pipe("skipner_crf", config=base | tiny | settings)


@pytest.fixture(scope="module")
def nationalities(tagged):
    marked = [f"{word}/JJ/MISC" for word in SEEN] + [f"{word}/JJ" for word in OTHERS]
    return lambda nlp: [tagged(nlp.vocab, f"the/DT {word} team/NN") for word in marked * 3]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["peruvian"]),
        ({"features": "default", "semantics": True}, ["peruvian"]),
        ({"trainer": "crfsuite"}, ["peruvian"]),
        ({"features": "standard"}, []),
    ],
)
def test_an_unseen_nationality_behaves_like_seen_ones(
    wordnet, tagged, nationalities, settings, expected
):
    nlp, pipe = semantic(wordnet, **settings)
    pipe.fit(nationalities(nlp))
    docs = (tagged(nlp.vocab, f"the/DT {word}/JJ team/NN") for word in ("peruvian", "pluvian"))
    assert [ent.text for doc in map(pipe, docs) for ent in doc.ents] == expected


def test_a_saved_model_tags_explains_and_resumes_without_wordnet(
    write_wordnet, tagged, nationalities, tmp_path
):
    nlp, pipe = semantic(write_wordnet(tmp_path / "dict"), pos="builtin")
    pipe.fit(nationalities(nlp))
    nlp.to_disk(tmp_path / "model")
    shutil.rmtree(tmp_path / "dict")
    loaded = spacy.load(tmp_path / "model")
    pipe = loaded.get_pipe("skipner_crf").fit(nationalities(loaded), resume=True)
    (ent,) = loaded("the peruvian team").ents
    best = max(pipe.explain(ent).reasons, key=lambda reason: reason.weight)
    assert of("an adjective", "country") in best.feature
    assert [len(loaded(text).ents) for text in ("", " \n\n ")] == [0, 0]


def test_resuming_can_add_the_semantic_columns(wordnet, nationalities):
    nlp, pipe = semantic(wordnet, features="standard", pos=None)
    pipe.fit(nationalities(nlp)[8:17] + nationalities(nlp)[:1])
    assert not nlp("the peruvian team").ents
    pipe.fit(nationalities(nlp), resume=True, semantics=True)
    assert [ent.text for ent in nlp("the peruvian team").ents] == ["peruvian"]


def test_a_model_refuses_another_network(wordnet, nationalities, tmp_path):
    for senses in ("lesk", "frequent"):
        nlp, pipe = semantic(wordnet, senses=senses)
        pipe.fit(nationalities(nlp)).to_disk(tmp_path / senses)
    shutil.copy(tmp_path / "lesk" / "wordnet.npz", tmp_path / "frequent")
    with pytest.raises(ValueError, match=r"wordnet\.npz is not the file that it was trained with"):
        pipe.from_disk(tmp_path / "frequent")


@Language.component("first_word_is_subject")
def first_word_is_subject(doc):
    for token in doc:
        token.head, token.dep_ = doc[-1], "nsubj" if token.i == 0 else "dep"
    return doc


def test_training_runs_the_parser_and_its_verbs_survive_augmentation(wordnet, tagged):
    nlp = spacy.blank("en")
    nlp.add_pipe("first_word_is_subject")
    _, pipe = semantic(wordnet, nlp, upstream=["parser"], augment=True, dropout=0.0)
    verbs = {"PER": ["say", "tell", "ask", "shout"], "ORG": ["walk", "run", "fly", "swim"]}
    text = "Kim/NNP/{} ,/, a/DT b/DT c/DT d/DT e/DT f/DT {}/VB"
    pipe.fit(
        [
            tagged(nlp.vocab, text.format(label, verb))
            for label in verbs
            for verb in verbs[label] * 5
        ]
    )
    spoken = "kim/NNP a/DT b/DT c/DT d/DT e/DT f/DT {}/VB"
    docs = [nlp(tagged(nlp.vocab, spoken.format(verb))) for verb in ("whisper", "sail")]
    assert [doc.ents[0].label_ for doc in docs] == ["PER", "ORG"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"wordnet": "nowhere"}, r"nowhere is not a WordNet folder.*Linux.*macOS and Windows"),
        ({"pos": "none"}, "need POS tags"),
        ({"upstream": ["parser"]}, "no parser has run"),
        ({"upstream": ["textcat"], "features": "standard"}, "none of these features read"),
    ],
)
def test_settings_that_cannot_work_say_why(wordnet, nationalities, settings, message):
    nlp, pipe = semantic(wordnet)
    with pytest.raises(ValueError, match=message):
        pipe.fit(nationalities(nlp), **settings)


def test_the_semantic_columns_are_refused_for_other_languages(wordnet):
    with pytest.raises(ValueError, match="are for English"):
        semantic(wordnet, spacy.blank("xx"))
