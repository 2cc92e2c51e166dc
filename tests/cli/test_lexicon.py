import gzip
import os
import re
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.cli._util import app as spacy_app
from spacy.tokens import Doc
from typer.testing import CliRunner

from skipner_spacy.cli.main import app
from skipner_spacy.formats.corpus.vector_files import write_vectors
from skipner_spacy.lexicon import vocabulary
from skipner_spacy.lexicon.lexicon import Lexicon

LINES = ["We moved to Chicago last year.", "We moved to Boston last year.", "Rice is hot."] * 5
QUICK = "--lang xx --jobs 1"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(vocabulary, "_N_BUCKETS", 1009)
    Path("calls.txt").write_text("\n".join(LINES))


def run(args, **options):
    return CliRunner().invoke(app, ["lexicon", *args.split()], catch_exceptions=False, **options)


def build(args, **options):
    run(f"build {args} --output mine", **options)
    return Lexicon.load(Path("mine"))


def listing():
    return sorted(path.name for path in Path().iterdir())


def test_english_text_is_read_by_the_shipped_teacher():
    phrases = build("calls.txt --jobs 1 --lang eng").phrases
    assert phrases.label_names[phrases.labels[phrases.keys.index(" chicago"), 0]] == "LOC"
    assert listing() == ["calls.txt", "mine"]


def test_captions_and_standard_input_give_the_lexicon_of_what_was_said():
    cues = (f"00:{n:02}.000 --> 00:{n:02}.900\n<v Speaker{n % 2}>{s}" for n, s in enumerate(LINES))
    Path("call.vtt").write_text("\n\n".join(["WEBVTT", *cues]))
    plain = build(f"calls.txt {QUICK}").to_bytes()
    assert build(f"call.vtt {QUICK}").to_bytes() == plain
    assert build(f"- {QUICK}", input="\n".join(LINES)).to_bytes() == plain


def test_any_pipeline_can_be_the_teacher():
    nlp = spacy.blank("xx")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "FOOD", "pattern": "Rice"}])
    nlp.to_disk("teacher")
    phrases = build(f"calls.txt {QUICK} --teacher teacher").phrases
    assert (phrases.label_names, phrases.keys) == (["FOOD"], [" rice"])


@pytest.mark.parametrize(
    ("option", "is_held"),
    [("", False), ("--min-count 2", False), ("--min-count 4 --set count_by=mentions", True)],
)
def test_the_minimum_count_keeps_rare_words_and_names_out(option, is_held):
    nlp = spacy.blank("xx")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PER", "pattern": "Okonski"}])
    nlp.to_disk("teacher")
    Path("more.txt").write_text("This is Okonski\n" * 4)
    lexicon = build(f"calls.txt more.txt {QUICK} --teacher teacher {option}")
    assert ("okonski" in lexicon.words, " okonski" in lexicon.phrases.keys) == (is_held, is_held)


def test_settings_and_a_taxonomy_reach_the_vectors():
    Path("a=b.csv").write_text("Chicago,city\nRice,food\n")
    options = '--taxonomy a=b.csv --min-instances 1 --set weights={"concepts":1}'
    lexicon = build(f"calls.txt {QUICK} {options} --set n_dimensions=7 --set window=1")
    assert lexicon.vectors.shape == (len(lexicon.words), 7)


def test_similar_prints_the_nearest_words():
    Path("calls.txt").write_text("\n".join(LINES * 200))
    build(f"calls.txt {QUICK}")
    output = run("similar Chicago --lexicon mine --top 2").stdout
    assert re.fullmatch(r"Chicago: boston [01]\.\d\d, \S+ -?0\.\d\d\n", output)
    with pytest.raises(ValueError, match="does not hold 'oslo'"):
        run("similar oslo --lexicon mine")


def test_results_are_utf8_in_any_locale(skipner):
    Path("vectors.txt").write_text("tea 1 0\ncafé 1 0.1\n", encoding="utf-8")
    imported("vectors.txt")
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = skipner("lexicon", "similar", "tea", "--lexicon", "theirs", env=ascii_locale)
    assert result.stdout == "tea: café 1.00\n"


def test_spacy_reads_the_exported_vectors():
    lexicon = build(f"calls.txt {QUICK}")
    run("export vectors.txt --lexicon mine")
    command = "init vectors xx vectors.txt made"
    CliRunner().invoke(spacy_app, command, catch_exceptions=False)
    vector = spacy.load("made")("chicago")[0].vector
    assert np.array_equal(
        vector.astype(np.float16), lexicon.vectors[lexicon.words.index("chicago")]
    )


def imported(source, options=""):
    run(f"import {source} --output theirs --jobs 1 {options}")
    lexicon = Lexicon.load(Path("theirs"))
    return dict(zip(lexicon.words, lexicon.vectors.tolist(), strict=True))


def test_exported_vectors_come_back_from_the_file_and_from_a_pipeline():
    lexicon = build(f"calls.txt {QUICK}")
    run("export vectors.txt --lexicon mine")
    CliRunner().invoke(spacy_app, "init vectors xx vectors.txt made", catch_exceptions=False)
    expected = list(zip(lexicon.words, lexicon.vectors.tolist(), strict=True))
    assert list(imported("vectors.txt").items()) == list(imported("made").items()) == expected


@pytest.mark.parametrize(
    "text",
    [
        "4 2\nOslo 1 -0.5 \noslo 9 9 \n. . . 2e0 0 \n10 3 4 \n",
        "Oslo 1 -0.5\noslo 9 9\n. . . 2e0 0\n10 3 4",
        "\ufeffOslo\t1\t-0.5\r\n\r\noslo  9 9\r\n\u00a0 7 7\r\n. . . 2e0 0\r\n10 3 4\r\n",
    ],
)
def test_a_key_gets_the_vector_of_its_first_spelling(text):
    Path("vectors.txt.gz").write_bytes(gzip.compress(text.encode()))
    assert imported("vectors.txt.gz") == {"oslo": [1, -0.5], ". . ": [2, 0], "10": [3, 4]}
    assert list(imported("vectors.txt.gz", "--max-words 2")) == ["oslo", ". . "]


@pytest.mark.parametrize("features", ["paper", "default"])
def test_a_model_learns_from_imported_vectors_what_an_unseen_word_is(features):
    cities, foods = ([f"{a}{b}" for a in "kqxz" for b in ends] for ends in ("abcde", "fghij"))
    lines = [f"{w} 1 -1 {i / 99}" for i, w in enumerate([*cities, "yo"])]
    lines += [f"{w} -1 1 {i / 99}" for i, w in enumerate([*foods, "yu"])]
    Path("vectors.txt").write_text("\n".join(lines))
    imported("vectors.txt")
    nlp = spacy.blank("xx")
    docs = [Doc(nlp.vocab, [w], ents=["B-LOC" if w in cities else "O"]) for w in cities + foods]
    pipe = nlp.add_pipe("skipner_crf", config={"features": features, "lexicons": ["theirs"]})
    pipe.fit(docs * 20)
    assert [len(nlp(word).ents) for word in ("yo", "yu")] == [1, 0]
    assert "word is like" in str(pipe.explain(nlp("yo").ents[0]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no vectors"),
        (b"a 1 2\nb 1\n", "line 2: expected a word and 2 numbers"),
        (b"a 1 2\nb 1 2 3\n", "line 2: expected a word and 2 numbers"),
        (b"a 1 2\nb 1,5 2\n", "line 2: .*'1,5'"),
        (b"a,1,2\n", "line 1: expected a word and its numbers"),
        (b"3 2\na 1 2\n", "says 3 words, and it has 1"),
        (b"a 1 2\nb nan 2\n", "'b' has a value that is not a number"),
        (b"1 2\na \x00\x00\x80\x3f\n", "line 2: not UTF-8 text"),
        (b"a" + b" 1" * 100_000, "line 1: over 100,000 characters"),
    ],
    ids=range(9),
)
def test_a_bad_file_of_vectors_is_refused(content, cause):
    Path("vectors.txt").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        imported("vectors.txt")
    assert listing() == ["calls.txt", "vectors.txt"]


def test_a_source_without_vectors_is_refused():
    spacy.blank("xx").to_disk("blank")
    for source, cause in (("blank", "no table of word vectors"), ("gone", "gone is neither")):
        with pytest.raises(ValueError, match=cause):
            imported(source)


def test_a_key_with_a_space_stays_one_field():
    write_vectors(["a b"], np.array([[0.5, -2]]), Path("vectors.txt"))
    assert Path("vectors.txt").read_text() == "1 2\na_b 0.5 -2\n"


@pytest.mark.parametrize("output", ["mine", "mine/lexicon.npz"])
def test_export_does_not_write_over_a_lexicon(output):
    Path("mine").mkdir()
    with pytest.raises(ValueError, match="goes after --lexicon"):
        run(f"export {output}")


def test_export_refuses_a_name_that_promises_compression():
    with pytest.raises(ValueError, match=r"Leave \.gz off"):
        run("export vectors.txt.gz")


@pytest.mark.parametrize("names", [["notes.txt"], ["lexicon.npz", "model.npz"]])
def test_build_refuses_a_folder_that_is_something_else(names):
    Path("mine").mkdir()
    for name in names:
        Path("mine", name).touch()
    with pytest.raises(ValueError, match=r"not a lexicon|part of a model"):
        build(f"calls.txt {QUICK}")


def test_a_failed_build_says_where_the_tagged_text_is_and_a_rerun_clears_it():
    with pytest.warns(UserWarning, match=r"\.mine\.scratch keeps a copy of the text"):  # noqa: SIM117
        with pytest.raises(ValueError, match="No word occurs 99 times"):
            build(f"calls.txt {QUICK} --min-count 99")
    build(f"calls.txt {QUICK}")
    assert listing() == ["calls.txt", "mine"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("gone.txt", r"gone\.txt: there is no such file"),
        ("--teacher builtin", "teacher is English"),
        ("--teacher gone", "'gone' is neither"),
        ("--taxonomy wordnet=gone", "gone"),
        ("--taxonomy small.csv", "No concept of the taxonomy has 100"),
        ("--set window=9", "window = 9"),
        ("--set size=9", "no setting size"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_left_behind(options, cause):
    Path("small.csv").write_text("Chicago,city\n")
    with pytest.raises(ValueError, match=cause):
        build(f"calls.txt {QUICK} {options}")
    assert listing() == ["calls.txt", "small.csv"]
