import csv
import io
import json
import multiprocessing
import os
import select
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import DocBin, Span
from spacy.tokens.underscore import Underscore
from typer.testing import CliRunner

from skipner_spacy import Timeline, read_transcripts
from skipner_spacy.cli.main import app
from skipner_spacy.conversations import batch as tagging
from skipner_spacy.conversations import pieces
from skipner_spacy.formats.labelled import read_labelled
from skipner_spacy.formats.output import get_writer
from skipner_spacy.formats.transcripts.cues import Conversation, Cue

CALL = Path(__file__).parents[2] / "assets/transcripts/call.vtt"
NAMES = {"tom": "PERSON", "los angeles": "GPE", "paris": "GPE", "wells fargo": "ORG"}


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    patterns = [{"label": label, "pattern": name} for name, label in NAMES.items()]
    # As a statistical model might, this takes whatever stands between the two words.
    anything = [{"ORTH": "begin"}, {"OP": "+"}, {"ORTH": "end"}]
    nlp.add_pipe("entity_ruler").add_patterns([*patterns, {"label": "ANY", "pattern": anything}])
    return nlp


@pytest.fixture(scope="module")
def model(nlp, tmp_path_factory):
    path = tmp_path_factory.mktemp("ruler")
    nlp.to_disk(path)
    return path


@pytest.fixture
def tag(nlp, monkeypatch, tmp_path):
    """Run the command in this process, in an empty folder, with the pipeline already loaded."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tagging, "load_pipeline", lambda model: nlp)
    return lambda *args, input=None: CliRunner().invoke(app, ["tag", *map(str, args)], input=input)


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def write_calls(folder, n_files):
    folder.mkdir()
    for i in range(n_files):
        (folder / f"{i:03}.txt").write_text(f"Ann: call {i} is about paris")
    return sorted(folder.iterdir())


def test_a_row_says_who_named_what_and_when(tag):
    assert rows(tag(CALL))[1] == {
        "file": str(CALL),
        "conversation": None,
        "text": "los angeles",
        "label": "GPE",
        "confidence": None,
        "start_char": 87,
        "end_char": 98,
        "speaker": "Tom",
        "start": 5.1,
        "end": 11.4,
        "context": "stuck in chicago so we didn't get to los angeles until after midnight",
        "value": None,
        "entity": "los angeles",
        "id": None,
        "timestamp": None,
        "meta": {},
    }


def test_standard_input_is_recognised_by_its_content(tag):
    assert rows(tag("-", input=CALL.read_text())) == [
        row | {"file": "-"} for row in rows(tag(CALL))
    ]


def test_options_name_the_columns(tag):
    options = ("--text-column=a", "--speaker-column=b", "--start-column=c", "--end-column=d")
    result = tag("-", *options, "--conversation-column=e", input="e,d,c,b,a\nx,2,1,Ann,paris")
    (row,) = rows(result)
    assert [row[key] for key in ("conversation", "speaker", "start", "end")] == ["x", "Ann", 1, 2]


@pytest.mark.parametrize("text", ["begin [PII] end", "Ann: begin\nBob: end"])
def test_no_pipeline_can_put_a_note_or_a_change_of_speaker_in_an_entity(tag, text):
    assert [row["text"] for row in rows(tag("-", input=text))] == ["begin", "end"]


def test_csv_has_the_rows_of_jsonl(tag):
    table = csv.DictReader(io.StringIO(tag(CALL, "--format", "csv").stdout))
    expected = [
        {key: "" if value is None else str(value) for key, value in row.items() if key != "meta"}
        for row in rows(tag(CALL))
    ]
    assert list(table) == expected


def test_a_formula_stays_text_in_csv(tag):
    result = tag("-", "-f", "csv", input="speaker,text\n=SUM(A1),@x paris")
    (row,) = csv.DictReader(io.StringIO(result.stdout))
    assert (row["speaker"], row["context"]) == ("'=SUM(A1)", "'@x paris")


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)


def test_markup_stays_text_in_the_page(tag):
    text = 'call,speaker,text\n<img>,<script>,begin "><img src=x> {{1+1}} end <script>'
    page = Page(tag("-", "-f", "html", input=text).stdout)
    assert [name for name, _ in page.tags if name in ("script", "img")] == ["script"]
    assert {"<script>", "- · <img>", 'begin "><img src=x> {{1+1}} end'} <= set(page.texts)


def test_the_page_is_self_contained_and_counts_its_names(tag):
    tag("-", "-o", "names.HTML", input="Ann: tom in paris\nBob: paris")
    page = Page(Path("names.HTML").read_text(encoding="utf-8"))
    assert not any({"src", "href"} & attrs.keys() for _, attrs in page.tags)
    assert [attrs["data-name"] for name, attrs in page.tags if name == "mark"] == [
        "tom",
        "paris",
        "paris",
    ]
    assert "paris GPE 2 tom PERSON 1" in " ".join(" ".join(page.texts).split())


def test_text_shows_the_turns_with_names_and_no_control_characters(tag):
    result = tag("-", "-f", "text", input="[1:05] Ann: hi tom \x1b[2J\n[1:09] Bob: hello")
    assert result.stdout == "-\n  1:05  Ann  hi [tom PERSON] \ufffd[2J\n\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_coloured_text(model):
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "skipner_spacy", "tag", "-", "--model", model]
    subprocess.run(
        command, input=b"hi tom", stdout=terminal, env=os.environ | {"NO_COLOR": ""}, check=True
    )
    assert b"hi \x1b[1;36m[tom" in os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)


def test_a_docbin_keeps_the_speakers(tag, nlp):
    tag(CALL, CALL, "-o", "a.spacy")
    docs = list(DocBin(store_user_data=True).from_disk("a.spacy").get_docs(nlp.vocab))
    ent = docs[1].ents[1]
    assert Timeline(docs[1]).said(ent.start_char, ent.end_char) == ("Tom", 5.1, 11.4)


@pytest.mark.parametrize(
    ("format", "name"),
    [("prodigy", "a.jsonl"), ("doccano", "a.jsonl"), ("conll", "a.conll"), ("spacy", "a.spacy")],
)
def test_labelled_output_reads_back_with_the_same_entities(tag, nlp, format, name):
    tag(CALL, "--format", format, "--output", name)
    found = [(ent.text, ent.label_) for doc in read_labelled(Path(name), nlp) for ent in doc.ents]
    assert found == [(row["text"], row["label"]) for row in rows(tag(CALL))]


@pytest.mark.parametrize(
    ("format", "key", "span"),
    [
        ("prodigy", "spans", {"start": 5, "end": 8, "label": "PERSON"}),
        ("doccano", "label", [6, 9, "PERSON"]),
    ],
)
def test_tasks_have_the_same_keys_and_count_an_emoji_as_their_tool_does(tag, format, key, span):
    tasks = rows(tag("-", "-f", format, input="😀 hi tom\n[0:01] Ann: hi\nBob: yo"))
    assert [list(task) for task in tasks] == [["text", key, "meta"]] * 3
    assert tasks[0][key] == [span]


@pytest.mark.parametrize("gap", [" ", " uh ", ". ", "\n", " " + "x" * 500 + " "])
def test_a_long_turn_is_cut_into_passages_between_entities(tag, gap):
    text = f"los angeles{gap}wells\nfargo " * 100
    tasks = rows(tag("-", "-f", "doccano", input=text))
    assert " ".join(task["text"] for task in tasks) == " ".join(text.split())
    assert max(len(task["text"]) for task in tasks) < 450 + len(gap)
    names = [task["text"][start:end] for task in tasks for start, end, _ in task["label"]]
    assert names == ["los angeles", "wells fargo"] * 100


@Language.component("test_tag_doubts")
def doubts(doc):
    """Find `e70` as an entity with a confidence of 70%, and `m40` as a near miss with 40%."""
    spans = [Span(doc, t.i, t.i + 1, "X") for t in doc if t.text[1:].isdigit()]
    doc.ents = [span for span in spans if span.text[0] == "e"]
    doc.spans[tagging.CANDIDATES] = spans
    doc.spans[tagging.CANDIDATES].attrs["scores"] = [int(span.text[1:]) / 100 for span in spans]
    return doc


@pytest.mark.parametrize("format", ["prodigy", "doccano"])
def test_the_least_certain_passages_of_all_files_come_first(tag, monkeypatch, format):
    nlp = spacy.blank("en")
    nlp.add_pipe("test_tag_doubts")
    monkeypatch.setattr(tagging, "load_pipeline", lambda model: nlp)
    getter = (None, None, lambda span: int(span.text[1:]) / 100, None)
    monkeypatch.setitem(Underscore.span_extensions, "confidence", getter)
    Path("a.txt").write_text("none\n\ne95\n\nm40")
    Path("b.txt").write_text("e99 e70\n\nm10")
    tasks = rows(tag("a.txt", "b.txt", "--format", format))
    assert [task["text"] for task in tasks] == ["m40", "e99 e70", "m10", "e95", "none"]
    assert [task["meta"]["certainty"] for task in tasks] == [0.6, 0.7, 0.9, 0.95, 1]


class TestWithTheCRF:
    @pytest.fixture(autouse=True)
    def crf(self, tag, nlp, monkeypatch):
        """A model that has seen `paris` as a name only one time in three."""
        crf = spacy.blank("en")
        docs = [
            nlp("call tom now"),
            nlp("see paris now"),
            *map(nlp.make_doc, ["see paris now"] * 2),
        ]
        for doc in docs:
            doc.set_ents(doc.ents)
        crf.add_pipe(
            "skipner_crf", config={"features": "shape", "lexicons": [], "augment": False}
        ).fit(docs * 20)
        monkeypatch.setattr(tagging, "load_pipeline", lambda model: crf)

    def test_a_low_threshold_lets_doubtful_names_in(self, tag):
        assert rows(tag("-", input="see paris now")) == []
        (row,) = rows(tag("-", "--threshold", 0.05, input="see paris now"))
        assert row["text"] == "paris"
        assert 0.05 <= row["confidence"] < 0.5

    def test_a_near_miss_comes_before_a_sure_name(self, tag):
        tasks = rows(tag("-", "-f", "prodigy", input="call tom now\n\nsee paris now"))
        assert [(task["text"], len(task["spans"])) for task in tasks] == [
            ("see paris now", 0),
            ("call tom now", 1),
        ]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["a.txt", "-o", "./a.txt"], "both an input and the output"),
        ([".", "-o", "a.txt"], "both an input and the output"),
        (["a.txt", "-o", "."], "is a folder"),
        (["a.txt", "-o", "a.xlsx"], "give --format"),
        (["a.txt", "-o", "a.csv.gz", "-f", "csv"], "not compressed"),
        (["a.txt", "--input-format", "docx"], "not a transcript format"),
        (["a.txt", "--date", "1/2/25"], "is not a date"),
        (["a.txt", "--encoding", "utf-9"], "is not an encoding"),
        (["a.txt", "--label-set", "all"], "Leave out --label-set"),
        (["a.txt", "--threshold", "0.3"], "no skipner_crf component"),
    ],
)
def test_a_bad_request_is_refused_and_nothing_is_written(tag, tmp_path, args, message):
    Path("a.txt").write_text("paris")
    assert message in str(tag(*args).exception)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["paris"]


def test_an_earlier_output_stays_when_no_file_can_be_read(tag):
    Path("a.json").write_text("{")
    Path("out.csv").write_text("earlier")
    assert tag("a.json", "-o", "out.csv").exit_code == 1
    assert Path("out.csv").read_text() == "earlier"


def test_processes_keep_the_order_and_go_on_past_a_bad_file(skipner, model, tmp_path):
    files = write_calls(tmp_path / "calls", 100)
    files.pop(40).write_bytes(b"caf\xe9")
    files.pop(70).write_text("[music]")
    result = skipner("tag", tmp_path / "calls", "--model", model, "--n-process", 2)
    assert [row["file"] for row in rows(result)] == list(map(str, files))
    assert "040.txt, line 1: not UTF-8" in result.stderr
    assert "98 tagged, 1 empty, 1 failed" in result.stderr
    assert result.returncode == 1


def test_a_folders_earlier_results_are_passed_over_and_counted(tag):
    write_calls(Path("calls"), 1)
    Path("calls/001.txt").write_text("no name")
    expected = rows(tag("calls"))
    names = ["a.jsonl", "b.csv", "c.txt", "prodigy.jsonl", "doccano.jsonl", "conll.txt"]
    for name in names:
        format = ["-f", Path(name).stem] if len(Path(name).stem) > 1 else []
        assert tag("calls/001.txt", "calls/000.txt", "-o", f"calls/{name}", *format).exit_code == 0
    with pytest.warns(UserWarning, match=r"Passed over 6 file.* earlier results"):
        assert rows(tag("calls")) == expected
        assert tag("calls", "-o", "calls/b.csv").exit_code == 0


@pytest.mark.parametrize("format", ["jsonl", "csv", "text", "conll", "html", "prodigy", "doccano"])
def test_no_control_character_reaches_results_or_messages(tag, format):
    trick = "\x1b]0;TITLE\x07\x9b31m\x7f"
    header = f"call,speaker,text,{trick}"
    Path(f"{trick}.csv").write_text(f"{header}\n{trick},{trick},begin {trick} end,{trick}")
    Path(f"{trick}.json").write_text("{")
    result = tag(".", "-f", format)
    assert "TITLE" in result.stdout
    assert "TITLE" in result.stderr
    assert not set("\x1b\x07\x9b\x7f") & set(result.stdout + result.stderr)
    if format == "jsonl":
        assert rows(result)[0]["speaker"] == trick


def test_the_encoding_can_be_named(tag):
    Path("a.txt").write_bytes("café in paris".encode("cp1252"))
    assert "--encoding" in tag("a.txt").stderr
    assert rows(tag("a.txt", "--encoding", "cp1252"))[0]["context"] == "café in paris"


def test_rows_carry_the_sources_dates_and_other_columns(tag):
    Path("a.csv").write_text("time,text,queue,label\n2025-03-01 09:00:05,in paris,=sales,won")
    Path("b.jsonl").write_text('{"text": "tom", "tags": ["a"], "queue": NaN}')
    first, second = rows(tag("a.csv", "b.jsonl"))
    assert first["timestamp"] == "2025-03-01T09:00:05"
    assert first["meta"] == {"queue": "=sales", "label": "won"}
    assert (second["timestamp"], second["meta"]) == (None, {"tags": ["a"], "queue": None})
    table = csv.DictReader(io.StringIO(tag("a.csv", "b.jsonl", "-f", "csv").stdout))
    assert [(row["label"], row["meta.label"], row["tags"]) for row in table] == [
        ("GPE", "won", ""),
        ("PERSON", "", '["a"]'),
    ]


def test_a_number_of_over_64_bits_in_another_key_is_kept_as_text(tag, nlp):
    Path("a.jsonl").write_text(json.dumps({"text": "paris", "n": 7, "sims": [{"iccid": 2**64}]}))
    assert tag("a.jsonl", "-o", "a.spacy").exit_code == 0
    (doc,) = DocBin().from_disk("a.spacy").get_docs(nlp.vocab)
    meta = Timeline(doc).meta(0)
    assert (meta["n"], *meta["sims"]) == (7, {"iccid": str(2**64)})


def test_the_command_finds_what_the_pipeline_finds_in_python():
    nlp = spacy.blank("en")
    nlp.add_pipe("skipner_crf", config={"label_set": "all"})
    docs = nlp.pipe(read_transcripts(CALL, nlp))
    expected = [(e.text, e.label_, round(e._.confidence, 4)) for doc in docs for e in doc.ents]
    found = rows(CliRunner().invoke(app, ["tag", str(CALL), "--label-set", "all"]))
    assert [(row["text"], row["label"], row["confidence"]) for row in found] == expected != []


def test_a_rule_gives_its_id_and_a_date_its_value(tag, monkeypatch):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "DATE", "pattern": "tomorrow", "id": "t"}])
    monkeypatch.setattr(tagging, "load_pipeline", lambda model: nlp)
    (row,) = rows(tag("-", "--date", "2025-02-28", input="see you tomorrow"))
    assert (row["id"], row["value"]) == ("t", "2025-03-01")
    (row,) = rows(tag("-", "--date", "2025-02-28", input="time,text\n2024-02-28 10:00,tomorrow"))
    assert row["value"] == "2024-02-29"
    Path("a.csv").write_text("time,text\n3/4/2024 10:00,tomorrow")
    Path("b.txt").write_text("[3/4/2024 10:00:00] Ann: tomorrow")
    assert [row["value"] for row in rows(tag(".", "--date", "2024-04-03"))] == ["2024-04-04"] * 2
    with pytest.warns(UserWarning, match="2025-02-28 is not used"):
        assert [row["value"] for row in rows(tag(".", "--date", "2025-02-28"))] == [None] * 2


def test_only_the_foreign_conversation_of_a_file_is_refused(tag):
    spanish = "Hola, gracias por llamar desde paris, ahora estoy buscando su cuenta pero no puedo"
    Path("a.csv").write_text(f'call,text\n1,"{spanish}"\n2,hi tom')
    result = tag("a.csv")
    assert ([row["text"] for row in rows(result)], result.exit_code) == (["tom"], 1)
    assert "conversation '1': its words look like Spanish" in result.stderr
    assert [row["text"] for row in rows(tag("a.csv", "--any-language"))] == ["paris", "tom"]


class TestInPieces:
    @pytest.mark.parametrize("format", ["jsonl", "csv", "text", "conll", "prodigy"])
    def test_the_output_is_that_of_the_whole(self, tag, monkeypatch, format):
        Path("a.txt").write_text("Ann: we left los angeles with tom\nBob: at wells fargo\n" * 40)
        whole = tag("a.txt", "-f", format).stdout
        monkeypatch.setattr(pieces, "PIECE_CHARS", 300)
        assert tag("a.txt", "-f", format).stdout == whole

    @pytest.mark.parametrize("gap", [" ", "\n", " [a los angeles b] "])
    def test_a_turn_of_any_length_loses_no_entity(self, tag, monkeypatch, gap):
        Path("a.txt").write_text(f"los angeles wells{gap[:1]}fargo{gap}" * 300)

        def found():
            return [(row["text"], row["start_char"], row["end_char"]) for row in rows(tag("a.txt"))]

        whole = found()
        monkeypatch.setattr(pieces, "PIECE_CHARS", 500)
        assert found() == whole
        assert len(whole) == 600

    def test_times_hold_after_a_cut_inside_a_turn(self, tag, monkeypatch):
        Path("a.ctm").write_text(
            "".join(f"a 1 {n}.0 1.0 {'tom' if n % 9 else 'x'}\n" for n in range(99))
        )
        whole = [(row["start"], row["end"]) for row in rows(tag("a.ctm"))]
        monkeypatch.setattr(pieces, "PIECE_CHARS", 100)
        assert [(row["start"], row["end"]) for row in rows(tag("a.ctm"))] == whole

    def test_a_docbin_has_a_doc_for_each_piece(self, tag, nlp, monkeypatch):
        monkeypatch.setattr(pieces, "PIECE_CHARS", 100)
        tag("-", "-o", "a.spacy", input="Ann: hello there tom\nBob: paris is nice\n" * 4)
        docs = DocBin(store_user_data=True).from_disk("a.spacy").get_docs(nlp.vocab)
        assert [(doc.text, Timeline(doc).start_char) for doc in docs][:2] == [
            ("hello there tom", 0),
            ("paris is nice", 17),
        ]

    def test_a_pipe_that_never_pauses_does_not_hold_every_conversation(self, monkeypatch):
        monkeypatch.setattr(pieces, "PIECE_CHARS", 10)
        calls = (Conversation(str(n), [Cue("hello", opens_turn=True)], None) for n in range(999))
        assert next(pieces.Cutter(list, is_pipe=True).cut_all(calls)).name == "0"
        assert len(list(calls)) > 900

    def test_a_file_that_fails_late_leaves_no_rows(self, tag, monkeypatch):
        monkeypatch.setattr(pieces, "PIECE_CHARS", 5_000)
        Path("a.txt").write_bytes(b"Ann: hello there from paris\nBob: yes\n" * 9_000 + b"\xe9")
        Path("b.txt").write_text("tom")
        result = tag("a.txt", "b.txt")
        assert ([row["file"] for row in rows(result)], result.exit_code) == (["b.txt"], 1)
        assert "1 tagged, 0 empty, 1 failed. Entities: 1." in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="waits on a pipe")
def test_a_pipes_rows_come_before_it_closes(model):
    command = [sys.executable, "-m", "skipner_spacy", "tag", "-", "-m", model]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        found = []
        for call, text in (("a", "hi tom"), ("b", "paris"), ("a", "in paris")):
            line = json.dumps({"call": call, "speaker": text, "text": text})
            process.stdin.write(f"{line}\n".encode())
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 120)[0]
            row = json.loads(process.stdout.readline())
            found.append((row["conversation"], row["start_char"]))
    assert (found, process.returncode) == ([("a", 3), ("b", 0), ("a", 11)], 0)


def test_a_dead_worker_is_an_error(model, tmp_path):
    files = write_calls(tmp_path / "calls", 1) * 5000
    others = set(multiprocessing.active_children())
    outcomes = tagging.tag_files(files, tagging.Job(get_writer("jsonl"), str(model)), n_process=2)
    next(outcomes)
    (set(multiprocessing.active_children()) - others).pop().terminate()
    with pytest.raises(ChildProcessError, match="A worker process died"):
        list(outcomes)


def test_a_closed_pipe_is_a_quiet_stop(model, tmp_path):
    (tmp_path / "a.txt").write_text("to paris " * 5000)
    command = [sys.executable, "-m", "skipner_spacy", "tag", *[tmp_path / "a.txt"] * 2, "-m", model]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 0


def test_a_catalogue_gives_its_label_id_and_name(tmp_path):
    (tmp_path / "a.csv").write_text("name,label,id\nPayBridge,PRODUCT,p1")
    option = ["--catalogue", str(tmp_path / "a.csv")]
    (row,) = rows(CliRunner().invoke(app, ["tag", "-", *option], input="we pay with pay bridge"))
    assert [row[key] for key in ("label", "id", "entity")] == ["PRODUCT", "p1", "PayBridge"]
    assert "PayBridge" in CliRunner().invoke(app, ["explain", "we use paybridge", *option]).stdout


def test_a_short_foreign_text_on_a_pipe_gives_no_rows(tag):
    result = tag("-", input="gracias por llamar desde paris, ahora estoy buscando su cuenta")
    assert (result.stdout, result.exit_code) == ("", 1)
