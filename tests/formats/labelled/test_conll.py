import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.training.converters import conll_ner_to_docs

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.formats.labelled import read_labelled
from skipner_spacy.formats.labelled.conll import format_conll, parse_conll
from skipner_spacy.formats.labelled.docs import make_doc, split_sequences

pytestmark = pytest.mark.filterwarnings("error")

nlp = spacy.blank("en")
WORDS = ["tell", "Ann", "Marie", "Lee", "Bob", "about", "Leeds", "", "ok"]
IOB2 = "O B-PER I-PER I-PER B-PER O B-LOC _ O"
ENTITIES = [("Ann Marie Lee", "PER"), ("Bob", "PER"), ("Leeds", "LOC")]


def columns(tags=IOB2, row="{word}\t{tag}"):
    pairs = enumerate(zip(WORDS, tags.split(), strict=True), 1)
    return "".join(
        (word and row.format(i=i, word=word, tag=tag)) + "\n" for i, (word, tag) in pairs
    )


def parse(text):
    return list(parse_conll(text.split("\n"), "a.conll", nlp.vocab))


def entities(doc):
    return [(ent.text, ent.label_) for ent in doc.ents]


@pytest.mark.parametrize(
    "text",
    [
        columns(),
        columns("O I-PER I-PER I-PER B-PER O I-LOC _ O"),
        columns("O B-PER I-PER L-PER U-PER O U-LOC _ O"),
        columns("O B-PER I-PER E-PER S-PER O S-LOC _ O"),
        columns("O B-PER M-PER E-PER S-PER O S-LOC _ O"),
        columns("O I-PER I-PER E-PER I-PER O I-LOC _ O"),
        columns("O PER-B PER-I PER-I PER-B O LOC-B _ O"),
        columns(row="{word} {tag}"),
        columns(row="  {word}   {tag} "),
        columns(row="{word}\t{tag}\t\t"),
        columns(row="{word} NN B-NP {tag}"),
        columns(row="{word} -X- _ {tag}"),
        columns(row="{i}\t{word}\t{tag}\t-\t-"),
        columns(row="call_7 {word} {tag}"),
        columns(row="calls/7 0 {i} {word} NN {tag}"),
        columns(row="{i}\t{word}\t_\tX\tX\t_\t0\tdep\t_\t{tag}"),
        columns(row="{i}\t{word}\t_\tX\tX\t_\t0\tdep\t_\tSpaceAfter=No|NER={tag}"),
        columns().replace("\n", "\r\n"),
        "\ufeff" + columns(),
        columns().rstrip(),
        columns().replace("\n\n", "\n\t\n \n"),
        "# sent_id = 1\n# a note\n" + columns(row="{word} NN B-NP {tag}"),
    ],
)
def test_every_scheme_and_layout_gives_the_same_doc(tmp_path, text):
    path = tmp_path / "eng.train"
    path.write_bytes(text.encode())
    [doc] = read_labelled(path, nlp)
    assert doc.text == "tell Ann Marie Lee Bob about Leeds\n\nok"
    assert entities(doc) == ENTITIES
    assert doc.has_annotation("ENT_IOB", require_complete=True)


def test_a_run_of_one_bare_label_is_an_entity():
    [doc] = parse("in O\nNew PLACE\nYork PLACE\nAnn PERSON")
    assert entities(doc) == [("New York", "PLACE"), ("Ann", "PERSON")]


def test_an_entity_ends_with_its_sequence():
    [doc] = parse("Ann I-PER\n\nBob I-PER")
    assert entities(doc) == [("Ann", "PER"), ("Bob", "PER")]


@pytest.mark.parametrize("mark", ["-DOCSTART- -X- O O\n", "-DOCSTART-", "# newdoc id = a"])
def test_marks_split_documents(mark):
    docs = parse(f"{mark}\n{columns()}\n{mark}\n{columns()}")
    assert [entities(doc) for doc in docs] == [ENTITIES, ENTITIES]


@pytest.mark.parametrize(("mark", "sizes"), [("", [100, 100, 50]), ("-DOCSTART-\n", [250])])
def test_only_a_file_without_marks_is_cut_up(mark, sizes):
    assert [len(split_sequences(doc)) for doc in parse(mark + "yes O\n\n" * 250)] == sizes


@pytest.mark.parametrize("word", ["#", "#nofilter", "#newdoc", "#a=b", "New York", "1\xa0000"])
def test_odd_tokens_are_kept(word):
    [doc] = parse(f"# sent_id = 1\n{word}\tB-MISC\nhere\tO")
    assert [token.text for token in doc] == [word, "here"]


@pytest.mark.parametrize("label", ["WORK_OF_ART", "creative-work", "DRUG NAME", "Größe"])
def test_labels_are_kept_as_given(label):
    assert entities(parse(f"x\tB-{label}\ny\tI-{label}")[0]) == [("x y", label)]


def test_ranges_and_empty_nodes_are_not_tokens():
    [doc] = parse("1-2\tAnn's\t_\n1\tAnn\tB-PER\n2\t's\tO\n2.1\tis\t_\n3\tin\tO")
    assert doc.text == "Ann's in"


def test_a_dash_is_an_unknown_tag():
    [doc] = parse("a O\n\nb -\nc B-X")
    assert [token.ent_iob_ for token in doc] == ["O", "O", "", "B"]


def test_blank_tokens_are_counted():
    with pytest.warns(UserWarning, match=r"Blank tokens .*\(1\): a.conll, line 2"):
        [doc] = parse("Ann\tB-PER\n\tB-PER\nBob\tI-PER")
    assert entities(doc) == [("Ann", "PER"), ("Bob", "PER")]


def test_the_first_of_two_tag_columns_is_read():
    with pytest.warns(UserWarning, match="first of several columns"):
        [doc] = parse("Leeds B-ORG B-LOC\nUnited I-ORG O")
    assert entities(doc) == [("Leeds United", "ORG")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"a O\nb\nc O", "a.conll, line 2: expected 2 columns"),
        (b"a O\nb O c O\nd O", "a.conll, line 2: expected 2 columns"),
        (b"a B-X\nb X\nc O", "a.conll, line 2: 'X' is not a tag"),
        (b"a O\nb 3\nc O", "a.conll, line 2: the tag 3 is a number"),
        (b"a 0\nb 3", "Numbered tags must be replaced by their names"),
        (b"a,O\nb,O", "most lines have one column"),
        (b"a DT\nb NN", "no column after the token holds tags"),
        (b"a O\nJos\xe9 B-PER", "a.conll, line 2: not UTF-8"),
    ],
)
def test_a_broken_file_is_named_with_its_line_and_cause(tmp_path, text, message):
    path = tmp_path / "a.conll"
    path.write_bytes(text)
    with pytest.raises(ValueError, match=message):
        read_labelled(path, nlp)


def test_spacy_reads_what_we_write():
    [doc] = conll_ner_to_docs(format_conll(parse(columns())[0]), n_sents=0, no_print=True)
    assert entities(doc) == ENTITIES


def test_spaces_read_well():
    words = ["I", "do", "n't", "know", "(", "Ann", "'s", "gon", "na", "ask", ")", "today", "."]
    doc = make_doc(nlp.vocab, [words, [], ["Bob", "?"]], [(2, 0, 1, "PER")])
    assert doc.text == f"I don't know (Ann's gonna ask) today.{BREAK}Bob?"
    assert entities(doc) == [("Bob", "PER")]


PIECES = ["do", "n't", "'s", "'ll", "Ann", "Inc", "I", "we", "3", ".", ",", "?", "(", ")", "-"]


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=2), min_size=1))
def test_the_tokenizer_finds_the_same_tokens_again(sequences):
    doc = make_doc(nlp.vocab, sequences, [])
    assert [token.text for token in nlp(doc.text)] == [token.text for token in doc]


def test_an_entity_must_fit_its_sequence():
    with pytest.raises(ValueError, match="does not fit in sequence 0"):
        make_doc(nlp.vocab, [["a"], ["b"]], [(0, 0, 2, "X")])


def test_a_label_may_hold_spaces_in_label_studios_export():
    [doc] = parse("-DOCSTART- -X- O\nMaria -X- _ B-First Name\nrang -X- _ O\nus -X- _ O\n\n")
    assert entities(doc) == [("Maria", "First Name")]
