"""Input past a limit of `docs/limits.md`, and input that once slipped past the readers' errors."""

import bz2
import gzip
import json
import lzma
import os
import subprocess
import sys
import zlib

import pytest
import spacy
from spacy.tokens import Doc

from skipner_spacy import read_transcripts
from skipner_spacy.core.progress import quietly
from skipner_spacy.corpus.annotators import Annotators
from skipner_spacy.corpus.corpus_pass import tag_corpus
from skipner_spacy.formats import inputs, json_values
from skipner_spacy.formats.corpus.shards import Passage, group_passages, read_shard, write_shards
from skipner_spacy.formats.corpus.text import read_documents
from skipner_spacy.formats.corpus.vector_files import read_vectors
from skipner_spacy.formats.labelled import read_labelled
from skipner_spacy.knowledge.taxonomy import read_taxonomy
from skipner_spacy.project.recipe import read_recipe

nlp = spacy.blank("xx")
READERS = {
    "transcript": lambda path: list(read_transcripts(path, nlp)),
    "labelled": lambda path: read_labelled(path, nlp),
    "text": lambda path: list(read_documents(path)),
    "columns": lambda path: list(read_taxonomy("columns", path)),
    "conceptnet": lambda path: list(read_taxonomy("conceptnet", path)),
    "recipe": read_recipe,
}
DEEP, LONG_NUMBER, LONG = "[" * 200_000, "9" * 5_000, "x" * 90_000
ARTICLE = '{"url": "?curid=1", "title": "A", "text": "A"}\n'
CPP = '{"transcription": [{"text": "a", "offsets": {"from": %s, "to": 1}}]}'
# Each line holds nine of the line before.
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))

BAD_FILES = [
    ("transcript", "a.json", DEEP, "line 1: the JSON is nested too deeply"),
    ("transcript", "a.jsonl", f'{{"text": "a", "n": {"[" * 101}{"]" * 101}}}', "over 100 levels"),
    ("labelled", "a.json", DEEP, "line 1: the JSON is nested too deeply"),
    ("text", "wiki_00", ARTICLE + DEEP, "line 2: the JSON is nested too deeply"),
    ("recipe", "a.yml", DEEP[:1_000], "Invalid YAML"),
    ("transcript", "a.json", f"[{LONG_NUMBER}]", "line 1: .* too many digits"),
    ("labelled", "a.json", f"\n[{LONG_NUMBER}]", "line 2: .* too many digits"),
    ("transcript", "a.jsonl", json.dumps({"text": "a", "start": 10**400}), "is not a time"),
    ("transcript", "a.json", CPP % 10**400, "whisper.cpp"),
    ("text", "a.pos", "we\x1b[0mPRP", "'wePRP' is not word/TAG"),
    ("labelled", "a.conll", f"a O\nb B-X\nc {LONG}", "line 3: 'xxx"),
    ("labelled", "a.conll", f"a {LONG}", "the last holds xxx"),
    ("labelled", "a.conll", f"a O\nb {LONG_NUMBER}", "line 2: the tag 999"),
    ("labelled", "a.jsonl", json.dumps({LONG: 1}), "no entities among the keys xxx"),
    ("columns", "a.csv", f"a,b\n{LONG},{LONG}", "line 2: .*100,000 characters at most"),
    ("conceptnet", "a.csv", f"/a/\t/r/IsA\t/c/en/{LONG}", "line 1: .*five columns"),
    ("recipe", "a.yml", f"# {LONG}{LONG}", "over 100,000 characters"),
    ("recipe", "a.yml", f"speech: {LONG}", "speech = 'xxx"),
    ("recipe", "a.yml", f"{ALIASES}lang: *a12", "lang = "),
    ("recipe", "a.yml", f"a: &a {{}}\nb: {{<<: [{'*a,' * 21}]}}", "20 aliases at most"),
    ("recipe", "a.yml", 'train: ["a\\0"]\ntest: [b]', "no file name can"),
]


@pytest.mark.parametrize(
    ("kind", "name", "text", "cause"), BAD_FILES, ids=[f"{c[0]} {c[3]}" for c in BAD_FILES]
)
def test_a_bad_file_gets_a_short_message_with_its_name(tmp_path, kind, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=f"{name}.*{cause}") as caught:
        READERS[kind](tmp_path / name)
    assert len(str(caught.value).replace(str(tmp_path), "")) < 1_000


def test_a_head_of_any_length_is_passed_over_in_text(tmp_path):
    (tmp_path / "a.conllu").write_text(f"1\thi\t_\tINTJ\tUH\t_\t{LONG_NUMBER}\troot\t_\t_\n")
    assert list(read_documents(tmp_path / "a.conllu")) == [[Passage("hi", ("UH",))]]


def test_a_channel_for_every_word_is_read(tmp_path):
    (tmp_path / "a.ctm").write_text("".join(f"a {n} {n}.0 0.5 hi\n" for n in range(30_000)))
    (doc,) = read_transcripts(tmp_path / "a.ctm", nlp)
    assert len(list(doc.sents)) == 30_000


@pytest.mark.parametrize("kind", ["transcript", "text"])
@pytest.mark.parametrize("suffix", ["jsonl", "csv", "txt"])
def test_a_line_may_reach_the_limit_and_no_more(tmp_path, monkeypatch, kind, suffix):
    def read(n_chars):
        top, row = ('{"text": ""}', '{"text": "%s"}') if suffix == "jsonl" else ("who,text", "A,%s")
        lines = top, row % ("x" * (n_chars - len(row % ""))), row % "no"
        (path := tmp_path / f"a.{suffix}").write_text("\n".join(lines))
        return READERS[kind](path)

    monkeypatch.setattr(inputs, "MAX_LINE_CHARS", 300_000)
    monkeypatch.setattr(json_values, "MAX_VALUE_CHARS", 300_000)
    assert read(300_000)
    with pytest.raises(ValueError, match="line 2: over the limit of 300,000 characters"):
        read(300_001)


@pytest.mark.parametrize(
    ("suffix", "compress"),
    [("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress), (".xz", lzma.compress)],
)
def test_a_file_may_unpack_to_the_limit_and_no_more(tmp_path, monkeypatch, suffix, compress):
    monkeypatch.setattr(inputs, "MAX_FILE_BYTES", 1_000)
    (path := tmp_path / f"a.txt{suffix}").write_bytes(compress(b"yes O\n".ljust(1_000)))
    assert READERS["labelled"](path)
    path.write_bytes(compress("yés O\n".encode().ljust(1_001)))
    with pytest.raises(ValueError, match="over the limit of 1,000 bytes"):
        READERS["labelled"](path)
    assert READERS["transcript"](path)


def test_a_line_of_vectors_may_reach_the_limit_and_no_more(tmp_path):
    (path := tmp_path / "a.txt").write_text(" 1 2\n".rjust(100_001, "x"))
    assert len(list(read_vectors(path))) == 1
    path.write_text(" 1 2\n".rjust(100_002, "x"))
    with pytest.raises(ValueError, match="line 1: over 100,000 characters"):
        list(read_vectors(path))


def test_a_docbin_is_measured_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_FILE_BYTES", 1_000)
    (tmp_path / "a.spacy").write_bytes(zlib.compress(bytes(1_001)))
    with pytest.raises(ValueError, match="over the limit of 1,000 bytes"):
        read_labelled(tmp_path / "a.spacy", nlp)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_a_small_file_that_unpacks_to_gigabytes_is_refused_in_little_memory(tmp_path):
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(b"a" * 10_000_000) * 400)
    code = (
        "import resource; from skipner_spacy.cli.main import main\n"
        "resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9)); main()"
    )
    command = [sys.executable, "-c", code, "convert", "a.jsonl.gz", "-o", "a.spacy"]
    # Each thread of BLAS reserves memory.
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert done.stderr.startswith("Error: a.jsonl.gz: it unpacks to over the limit")


def test_too_many_labels_are_refused():
    pipe = spacy.blank("xx").add_pipe("skipner_crf", config={"lexicons": []})
    doc = Doc(pipe.vocab, ["a"] * 129, ents=[f"B-L{n}" for n in range(129)])
    with pytest.raises(ValueError, match="129 labels, and the limit is 128"):
        pipe.fit([doc])


@pytest.mark.parametrize(
    ("n_tags", "n_labels", "cause"), [(1_001, 1, "1,001 different POS"), (1, 129, "129 different")]
)
def test_a_text_with_too_many_tags_is_refused(tmp_path, n_tags, n_labels, cause):
    teacher = spacy.blank("xx")
    patterns = [{"label": f"L{n}", "pattern": f"w{n}"} for n in range(n_labels)]
    teacher.add_pipe("entity_ruler").add_patterns(patterns)
    teacher.to_disk(tmp_path / "teacher")
    passages = [Passage(f"w{n}", (f"T{n % n_tags}",)) for n in range(max(n_tags, n_labels))]
    shards = write_shards([passages], tmp_path, prefix="text")
    annotators = Annotators(lang="xx", tagger=None, teacher=str(tmp_path / "teacher"))
    with pytest.raises(ValueError, match=cause):
        tag_corpus(shards, tmp_path, annotators, n_jobs=1, track=quietly)


def test_text_without_spaces_still_comes_in_small_parts(tmp_path):
    passages = [Passage("字" * 500)] * 12
    assert list(map(len, group_passages(passages, 100))) == [4, 4, 4]
    shards = write_shards([passages], tmp_path, prefix="text", n_words=100)
    assert [len(read_shard(shard)[0]) for shard in shards] == [4, 4, 4]
