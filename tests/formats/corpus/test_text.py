import bz2
import gzip
import io
import json
import lzma
import tracemalloc
from pathlib import Path

import pytest

from skipner_spacy.formats.corpus.shards import Passage
from skipner_spacy.formats.corpus.text import read_documents

ARTICLE = "Ely\n\nEly (; a [[city|town]]) is flat &amp; wet.<br>It formula_1 rains ().\n1||2||3\n"
PAGE = f'<doc id="1" url="?curid=1" title="Ely">\n{ARTICLE}</doc>\n'
JSON_PAGE = json.dumps({"id": "1", "url": "?curid=1", "title": "Ely", "text": ARTICLE}) + "\n"
PROSE = [Passage("Ely (a town) is flat & wet. It rains.")]


@pytest.fixture
def read(tmp_path):
    def write_and_read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_documents(tmp_path / name))

    return write_and_read


def row(index, word, upos="_", xpos="_"):
    return f"{index}\t{word}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t_\n"


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.txt", bytes),
        ("a.txt.gz", gzip.compress),
        ("a.bz2", bz2.compress),
        ("a.xz", lzma.compress),
    ],
)
def test_plain_text_has_a_passage_on_each_line(read, name, pack):
    content = pack("\ufeffWe met\tin  Ely.\r\nIt rained.\r\n\r\nZoë left.".encode())
    texts = ["We met in Ely.", "It rained.", "Zoë left."]
    assert read(name, content) == [[Passage(text) for text in texts]]


@pytest.mark.parametrize("page", [PAGE, JSON_PAGE])
def test_wikiextractor_output_loses_titles_and_markup(read, page):
    assert read("wiki_00", page * 2) == [PROSE, PROSE]


def test_standard_input_is_recognised_by_its_content(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(PAGE.encode())))
    assert list(read_documents(Path("-"))) == [PROSE]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "[00:00:01] Ann: hi there\n[00:00:02] Bo: hello\n"),
        (
            "a.vtt",
            "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>hi there\n\n"
            "00:02.000 --> 00:03.000\n<v Bo>hello\n",
        ),
        ("a.csv", "speaker,start,text\nAnn,1,hi there\nBo,2,hello\n"),
    ],
)
def test_speakers_and_times_are_not_text(read, name, content):
    assert read(name, content) == [[Passage("hi there"), Passage("hello")]]


def test_tokenised_text_keeps_its_tokens(read):
    assert read("a.tok", "Ann: do n't\n") == [[Passage("Ann: do n't", ())]]


def test_a_tag_follows_the_last_slash(read):
    assert read("a.pos", "add/VB 1/2/CD //SYM\n") == [[Passage("add 1/2 /", ("VB", "CD", "SYM"))]]


def test_conllu_gives_xpos_or_else_upos(read):
    first = row("1-2", "don't") + row(1, "do", "AUX", "VB") + row(2, "n't", "PART", "RB")
    content = f"# newdoc\n{first}\n{row(1, '1 000', 'NUM')}\n# newdoc id = 2\n{row(1, 'hi')}"
    assert read("a.conllu", content) == [
        [Passage("do n't", ("VB", "RB")), Passage("1000", ("NUM",))],
        [Passage("hi", ())],
    ]


def test_a_folder_is_read_in_order_without_other_kinds_of_file(tmp_path):
    (tmp_path / "a").mkdir()
    for name in ["b.txt", "a/c", "d.png"]:
        (tmp_path / name).write_text(name)
    with pytest.warns(UserWarning, match="d.png"):
        assert list(read_documents(tmp_path)) == [[Passage("a/c")], [Passage("b.txt")]]


@pytest.mark.parametrize("name", ["a.txt", "a.tok", "a.pos"])
def test_a_huge_line_is_read_whole_in_bounded_memory(tmp_path, monkeypatch, name):
    for limit in ["corpus.text.MAX_DOCUMENT_WORDS", "transcripts.reading.PIECE_CHARS"]:
        monkeypatch.setattr(f"skipner_spacy.formats.{limit}", 2_000)
    word = "x" * 100 + "/NN "
    (tmp_path / name).write_text(word * 40_000)
    tracemalloc.start()
    n_words = sum(passage.n_words for part in read_documents(tmp_path / name) for passage in part)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert n_words == 40_000
    assert peak < 40_000 * len(word)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pos", "hi/UH\nbye/UH now\n", "a.pos, line 2: 'now' is not word/TAG"),
        ("a.conllu", row(1, "hi") + "2 there\n", "a.conllu, line 2: .*10 columns"),
        ("wiki_00", JSON_PAGE + JSON_PAGE[:30], "wiki_00, line 2"),
        ("a.txt", b"fine\ncaf\xe9\n", "a.txt, line 2: not UTF-8"),
        ("a.conll", "Ely B-LOC\n", "labelled data"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(read, name, content, message):
    with pytest.raises(ValueError, match=message):
        read(name, content)
