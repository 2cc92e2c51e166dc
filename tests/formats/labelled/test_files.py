from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from skipner_spacy.core.conventions import BREAK, MARKED_LABELS
from skipner_spacy.formats.labelled import read_labelled, write_labelled
from skipner_spacy.formats.labelled.docs import make_doc, split_sequences
from skipner_spacy.formats.labelled.speech import speech_form

nlp = spacy.blank("en")
ASSETS = Path(__file__).parents[3] / "assets"


@st.composite
def labelled_docs(draw):
    """Docs with both kinds of break, stray whitespace, unknown tokens and marked labels."""
    phrases = st.lists(st.sampled_from(["Ann", "É", "3", "#", ".", "😀"]), min_size=1, max_size=3)
    kinds = st.sampled_from(["O", "", "PER", "DRUG NAME"])
    words, ents, starts = [], [], []
    for phrase, kind, gap in draw(
        st.lists(st.tuples(phrases, kinds, st.sampled_from(["", "start", BREAK, "\n"])), min_size=1)
    ):
        if gap.isspace():
            words, ents, starts = [*words, gap], [*ents, "O"], [*starts, None]
        words += phrase
        starts += [gap == "start" or None] + [None] * (len(phrase) - 1)
        ents += [
            kind or None if kind in ("O", "") else f"{'I' if i else 'B'}-{kind}"
            for i in range(len(phrase))
        ]
    words, ents, starts = [*words, "end"], [*ents, "O"], [*starts, None]
    doc = Doc(nlp.vocab, words=words, ents=ents, sent_starts=starts, tags=words)
    if draw(st.booleans()):
        doc.user_data[MARKED_LABELS] = ["PER", "DRUG NAME"]
    return doc


def content(doc):
    sequences = [
        [(token.text, token.ent_iob_, token.ent_type_) for token in span if not token.is_space]
        for span in split_sequences(doc)
    ]
    return sequences, list(doc.user_data.get(MARKED_LABELS, []))


@pytest.mark.parametrize("suffix", [".spacy", ".conll", ".JSONL"])
@given(doc=labelled_docs())
def test_what_is_written_reads_back(tmp_path_factory, suffix, doc):
    path = tmp_path_factory.getbasetemp() / f"round{suffix}"
    write_labelled([doc, doc], path)
    assert [content(each) for each in read_labelled(path, nlp)] == [content(doc)] * 2


@given(labelled_docs())
def test_speech_form_agrees_with_a_plain_loop(doc):
    expected = []
    for sequence in split_sequences(doc):
        row, begun = [], False
        for token in sequence:
            begun = begun and token.ent_iob_ == "I"
            if token.text.isalnum():
                iob = "B" if token.ent_type_ and not begun else token.ent_iob_
                row.append((token.lower_, iob, token.ent_type_, token.tag_))
                begun = True
        if row:
            expected += [(BREAK, "O", "", ""), *row]
    spoken = speech_form(doc)
    assert [(t.text, t.ent_iob_, t.ent_type_, t.tag_) for t in spoken] == expected[1:]
    assert spoken.user_data == doc.user_data


@pytest.mark.parametrize(
    ("text", "spoken"),
    [("Uh-huh, I don't.\n\n...\n\nU.S.!", "uh huh i don't\n\nu.s."), ("", ""), ("?!\n\n ", "")],
)
def test_speech_form_reads_well(text, spoken):
    assert speech_form(nlp(text)).text == spoken


def test_speech_form_keeps_an_entity_whole_across_a_sentence_start():
    doc = Doc(nlp.vocab, words=["St", "Ives"], ents=["B-LOC", "I-LOC"], sent_starts=[True, True])
    assert [ent.text for ent in speech_form(doc).ents] == ["st ives"]


def test_a_label_map_renames_swaps_and_drops(tmp_path):
    doc = make_doc(nlp.vocab, [list("abcd")], [(0, i, i + 1, x) for i, x in enumerate("ABCD")])
    doc.user_data[MARKED_LABELS] = list("ABCD")
    write_labelled([doc], tmp_path / "a.spacy")
    [doc] = read_labelled(tmp_path, nlp, label_map={"A": "B", "B": "A", "C": ""})
    assert [token.ent_type_ or token.ent_iob_ for token in doc] == list("BAOD")
    assert doc.user_data[MARKED_LABELS] == list("BAD")


def test_a_folder_tree_is_read_in_order(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "a.CONLL").write_text("one O")
    (tmp_path / "b" / "c.txt").write_text('{"text": "two", "label": []}')
    DocBin(docs=[Doc(nlp.vocab, ["three"], [False], ents=["O"])]).to_disk(tmp_path / "d.spacy")
    assert [doc.text for doc in read_labelled(tmp_path, nlp)] == ["one", "two", "three"]


def test_docs_that_were_never_labelled_are_reported(tmp_path):
    DocBin(docs=[nlp("hello")]).to_disk(tmp_path / "a.spacy")
    with pytest.warns(UserWarning, match=r"never had doc.ents set.*a.spacy, doc 1"):
        read_labelled(tmp_path, nlp)


@pytest.mark.filterwarnings("ignore:Files hold no")
@pytest.mark.parametrize(
    ("name", "message"),
    [("a.spacy", "not a spaCy DocBin"), ("a.zip", "Unpack it"), ("a.conll", "no labelled text")],
)
def test_an_unreadable_file_is_named(tmp_path, name, message):
    (tmp_path / name).write_text("\n")
    with pytest.raises(ValueError, match=f"{name}: .*{message}"):
        read_labelled(tmp_path / name, nlp)


def test_an_unknown_output_format_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"ends in \.spacy, \.conll or \.jsonl"):
        write_labelled([], tmp_path / "a.csv")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "n_docs"), [("train.jsonl", 18), ("test.jsonl", 6)])
def test_the_sample_data_reads_cleanly(name, n_docs):
    docs = read_labelled(ASSETS / name, nlp)
    assert len(docs) == n_docs
    assert {ent.label_ for doc in docs for ent in doc.ents} == {"PER", "LOC", "ORG", "MISC"}
