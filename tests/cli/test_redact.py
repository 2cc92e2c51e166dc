import gzip
import json
import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from skipner_spacy.cli.main import app
from skipner_spacy.conversations import pieces
from skipner_spacy.conversations.redaction import policy

pytestmark = pytest.mark.filterwarnings("ignore:The model cannot find")

CALL = """WEBVTT

00:00:01.000 --> 00:00:02.000
<v Agent>hello quill, is it four one five

00:00:02.000 --> 00:00:03.000
<v Agent>triple five oh one seven three at acme

00:00:04.000 --> 00:00:05.500
<v Tom Reed>no it's nora quill on 4155550173
"""
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs pipes and signals")


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    names = {"nora quill": "PERSON", "4155550173": "PHONE", "acme": "ORG", "zed": "PER"}
    names |= {"ZED": "PER", "PII": "PER", "NAME": "PER", "020 7946 0958": "PHONE"}
    patterns = [{"label": label, "pattern": name} for name, label in names.items()]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    return nlp


@pytest.fixture(scope="module")
def command(nlp, tmp_path_factory):
    nlp.to_disk(model := tmp_path_factory.mktemp("ruler"))
    return [sys.executable, "-m", "skipner_spacy", "redact", "--model", model]


@pytest.fixture
def redact(nlp, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(policy, "load_pipeline", lambda model: nlp)
    Path("call.vtt").write_text(CALL)
    return lambda *args, input=None: CliRunner().invoke(app, ["redact", *args], input=input)


def test_the_copy_has_the_turns_and_times_and_no_mention(redact):
    assert redact("call.vtt", "-o", "out.vtt").exit_code == 0
    copy = Path("out.vtt").read_text()
    assert "<v Agent>hello [PER_1], is it [PHONE_1]\n" in copy
    assert "<v Agent>at acme\n" in copy
    assert "00:00:04.000 --> 00:00:05.500\n<v [PER_2]>no it's [PER_1] on [PHONE_1]\n" in copy
    assert Path("call.vtt").read_text() == CALL


def test_the_log_has_labels_places_and_times_and_no_text(redact):
    result = redact("call.vtt", "--log", "log.jsonl")
    log = Path("log.jsonl").read_text()
    rows = list(map(json.loads, log.splitlines()))
    assert [(row["placeholder"], row["start"], row["end"]) for row in rows] == [
        ("[PER_1]", 1, 2),
        ("[PHONE_1]", 1, 3),
        ("[PER_1]", 4, 5.5),
        ("[PHONE_1]", 4, 5.5),
    ]
    assert (rows[0]["start_char"], rows[0]["end_char"], rows[3]["speaker"]) == (6, 11, "[PER_2]")
    assert not any(word in (log + result.stderr).lower() for word in ("quill", "reed", "0173"))


def test_labels_can_be_added_and_kept(redact):
    copy = redact("call.vtt", "--also", "ORG", "--keep", "PER", "--style", "mask").stdout
    assert "<v Tom Reed>no it's nora quill on **********" in copy
    assert "at ****" in copy


@pytest.mark.parametrize(
    ("speaker", "written"),
    [
        ("J. R.", "[PER_1]"),
        ("Agent 2", "Agent 2"),
        ("Dr. Ann Lee (Host)", "[PER_1]"),
        ("Lee, Ann", "[PER_1]"),
        ("Will B.", "[PER_1]"),
        ("Agent (Ann)", "[PER_1]"),
        ("ann@example.com", "[EMAIL_1]"),
        ("+1 415 555 0199", "[PHONE_1]"),
        ("李", "[PER_1]"),
    ],
)
def test_a_speakers_name_goes_and_a_role_stays(redact, speaker, written):
    Path("a.jsonl").write_text(json.dumps({"speaker": speaker, "text": "hello"}))
    assert json.loads(redact("a.jsonl").stdout)["speaker"] == written


@pytest.mark.parametrize("other", ["Ann Lee", "+1 (415) 555-0199"])
def test_a_phone_number_is_a_speaker_in_a_chat(redact, other):
    speakers = [other, "+44 7700 900123", other]
    Path("a.txt").write_text("".join(f"21/03/2024, 18:10 - {who}: hi\n" for who in speakers))
    first, second, third = redact("a.txt").stdout.splitlines()
    assert first == third != second
    assert second.startswith("21/03/2024, 18:10 - [PHONE_")
    assert second.endswith("]: hi")


def test_each_conversation_has_its_own_items_and_numbers(redact):
    Path("a.csv").write_text("call,text\n1,zed\n2,quill and zed\n1,nora quill [zed leaves]")
    assert sorted(redact("a.csv").stdout.splitlines()[1:]) == [
        "1,[PER_1]",
        "1,[PER_2] [[PER_1] leaves]",
        "2,quill and [PER_1]",
    ]


def test_a_call_that_is_named_after_someone_is_renamed(redact):
    Path("a.csv").write_text("call,text\nwith nora quill,hi\ncall-17,hi")
    assert redact("a.csv").stdout.splitlines()[1:] == ["conversation-1,hi", "call-17,hi"]


@pytest.mark.parametrize("name", ["zed", "Zed", "call_zed2", "callZed", "nquill", "quillcall-7"])
def test_a_call_with_a_name_in_its_id_is_renamed_in_the_copy_and_the_log(redact, name):
    Path("a.csv").write_text(f"call,text\nsales-1,nora quill\n{name},nora quill")
    copy = redact("a.csv", "--log", "log.jsonl").stdout
    assert copy.splitlines()[1:] == ["sales-1,[PER_1]", "conversation-2,[PER_1]"]
    log = map(json.loads, Path("log.jsonl").read_text().splitlines())
    assert [row["conversation"] for row in log] == ["sales-1", "conversation-2"]


def test_an_ordinary_word_that_holds_a_name_stays_in_an_id(redact):
    Path("a.csv").write_text("call,speaker,text\nmarketing-1,Mark Lee,hi")
    assert redact("a.csv").stdout.splitlines()[1] == "marketing-1,[PER_1],hi"


@pytest.mark.parametrize("path", ["a.csv", "-"])
def test_the_shipped_model_tells_a_surname_from_an_id(tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)
    ids = [
        "conv_001",
        "billing",
        "sw02001",
        "3fa9deb1-ada0-4ed4",
        "ES2002a",
        "x7Kq2Ft9",
        "u4hosk2tenv8q",
        "Call 7",
    ]
    table = "".join(
        f"{name},hello\n" for name in ["Okafor", "0312_kowalski", "rec1Meyer", "meyer2024q1", *ids]
    )
    Path("a.csv").write_text(table := f"call,text\n{table}")
    copy = CliRunner().invoke(app, ["redact", path], input=table).stdout
    names = [line.split(",")[0] for line in copy.splitlines()[1:]]
    assert names == [*(f"conversation-{number}" for number in range(1, 5)), *ids]


def test_the_log_calls_a_speaker_what_the_copy_does(redact):
    copy = redact("call.vtt", "--log", "log.jsonl", "--style", "mask").stdout
    last = json.loads(Path("log.jsonl").read_text().splitlines()[-1])
    assert last["speaker"] == "Speaker 2"
    assert "<v Speaker 2>no" in copy


def test_a_column_to_keep_that_no_file_has_is_an_error(redact):
    Path("a.csv").write_text("text,memo\nhi,ask zed")
    assert redact("a.csv", "call.vtt", "-o", "out", "--keep-column", "Memo").exit_code == 0
    result = redact("a.csv", "call.vtt", "-o", "out", "--keep-column", "memmo")
    assert (result.exit_code, "--keep-column 'memmo': no row has" in result.stderr) == (1, True)


def test_a_label_of_ontonotes_is_found_even_if_it_counts_as_personal(monkeypatch):
    monkeypatch.setattr(policy, "PERSONAL", policy.PERSONAL | {"DATE"})
    nlp = policy.load_finder(policy.PERSONAL, None)
    assert "DATE" in [ent.label_ for ent in nlp("we met last tuesday").ents]


def test_a_call_that_is_named_by_a_phone_number_is_renamed(redact):
    Path("a.csv").write_text("call,text\n020 7946 0958,hi\n4155550173,hi")
    assert redact("a.csv").stdout.splitlines()[1:] == ["conversation-1,hi", "4155550173,hi"]


def test_a_note_in_capitals_is_searched_unless_it_is_a_placeholder(redact):
    Path("a.txt").write_text("hi [ZED ENTERS] it is [PII] or [NAME]")
    assert redact("a.txt").stdout == "hi [[PER_1] ENTERS] it is [PII] or [NAME]\n"


def test_a_name_that_is_only_in_a_note_or_a_kept_column_goes(redact):
    Path("a.csv").write_text("text,memo,other\nhi [zed enters],ask nora quill,x")
    result = redact("a.csv", "--keep-column", "memo")
    assert result.stdout.splitlines() == ["text,memo", "hi [[PER_1] enters],ask [PER_2]"]
    assert "Dropped" in result.stderr


def test_a_kept_column_may_be_named_in_any_case(redact):
    Path("a.csv").write_text("text,Agent Memo\nhi,ask zed")
    copy = redact("a.csv", "--keep-column", "agent_memo").stdout
    assert copy.splitlines() == ["text,Agent Memo", "hi,ask [PER_1]"]


@pytest.mark.parametrize("turn", ["Agent: {}\nCaller: yes\n", "{}\n"])
def test_a_long_conversation_is_redacted_as_a_short_one(redact, monkeypatch, turn):
    lines = ["hello quill it is four one five five", "five five oh one seven three with nora"] * 150
    lines += ["quill is nora quill on 4155550173"]
    Path("a.txt").write_text("".join(map(turn.format, lines)))
    whole = redact("a.txt").stdout
    monkeypatch.setattr(pieces, "PIECE_CHARS", 2_500)
    assert redact("a.txt").stdout == whole
    assert not any(word in whole for word in ("quill", "nora", "five", "415"))


def test_a_folder_keeps_its_layout_and_a_file_that_fails_has_no_copy(redact):
    Path("in/b").mkdir(parents=True)
    Path("in/b/c.txt.gz").write_bytes(gzip.compress(b"hi zed"))
    Path("in/bad.csv").write_text("start,text\n1,hi\nnora quill,hi")
    for _ in range(2):  # The second run does not take the copies for input.
        result = redact("in", "-o", "in/out")
    assert [str(path) for path in Path("in/out").rglob("*.*")] == [str(Path("in/out/b/c.txt.gz"))]
    assert gzip.decompress(Path("in/out/b/c.txt.gz").read_bytes()).strip() == b"hi [PER_1]"
    assert (result.exit_code, "bad.csv" in result.stderr, "quill" in result.stderr) == (
        1,
        True,
        False,
    )


def test_a_name_that_holds_a_removed_word_is_pointed_out_and_not_quoted(redact):
    Path("callNoraQuill_1.txt").write_text("nora quill")
    with pytest.warns(UserWarning, match=r"name of the file call\*+_1\.txt holds"):
        redact("callNoraQuill_1.txt", "--log", "log.jsonl")
    assert "Quill" not in Path("log.jsonl").read_text()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["call.vtt", "-o", "call.vtt"], "both an input and the output"),
        ([".", "-o", "."], "both an input and the output"),
        (["call.vtt", "--log", "call.vtt"], "both an input and the output"),
        (["call.vtt", "-o", "a.vtt", "--log", "a.vtt"], "would be written to"),
        (["call.vtt", "-o", "a.csv"], "format of its source"),
        (["."], "a folder for several files"),
        (["call.vtt", "-o", "a.vtt", "--also", "MONEY"], "cannot find MONEY"),
        (["call.vtt", "-o", "a.vtt", "--keep", "ORG"], "cannot be kept"),
    ],
)
def test_a_bad_request_is_refused_and_nothing_is_written(redact, tmp_path, args, message):
    assert message in str(redact(*args).exception)
    assert [path.read_text() for path in tmp_path.iterdir()] == [CALL]


def test_foreign_talk_gets_no_copy(redact):
    Path("a.txt").write_text("gracias por llamar, ahora estoy buscando su cuenta pero no puedo")
    assert "Spanish" in redact("a.txt", "-o", "b.txt").stderr
    assert not Path("b.txt").exists()


def test_a_pipe_into_a_file_loses_its_earlier_mentions_too(redact, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_CHARS", 30)
    redact("-", "-o", "a.vtt", input=CALL)
    assert "hello [PER_1]," in Path("a.vtt").read_text()


def test_processes_write_the_same_copies(redact, command):
    Path("other.txt").write_text("zed")
    subprocess.run([*command, "call.vtt", "other.txt", "-o", "out", "-n", "2"], check=True)
    for name in ("call.vtt", "other.txt"):
        assert Path("out", name).read_text() == redact(name).stdout


@posix_only
def test_a_live_pipe_is_redacted_turn_by_turn(command):
    with subprocess.Popen(
        [*command, "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        copies = []
        for speaker, text in (("Caller", "i am nora quill"), ("Agent", "q u i l l then")):
            process.stdin.write(json.dumps({"speaker": speaker, "text": text}).encode() + b"\n")
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 120)[0]
            copies.append(json.loads(process.stdout.readline())["text"])
    assert copies == ["i am [PER_1]", "[PER_1] then"]


@posix_only
def test_scratch_is_private_and_goes_on_sigterm(command, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    arguments = [*command, "-", "-o", tmp_path / "a.txt", "--log", tmp_path / "log.jsonl"]
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, env=environment) as process:
        while not (copies := list(scratch.glob("*/*"))):
            assert process.poll() is None
            time.sleep(0.05)
        assert copies[0].parent.stat().st_mode & 0o777 == 0o700
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 128 + signal.SIGTERM
    assert list(tmp_path.rglob("*")) == [scratch]


def test_a_catalogue_only_adds_to_what_is_removed(redact, monkeypatch):
    def load_crf(model):
        crf = spacy.blank("en")
        crf.add_pipe("skipner_crf")
        return crf

    monkeypatch.setattr(policy, "load_pipeline", load_crf)
    Path("names.csv").write_text(
        "name,label\nSarah Johnson,GADGET\nBluefinch,\nTravel Wallet,GADGET"
    )
    Path("a.txt").write_text("my name is sarah johnson and we use travel wallet for bluefinch")
    options = ["a.txt", "--model", "crf", "--catalogue", "names.csv"]
    assert redact(*options).stdout == "my name is [PER_1] and we use travel wallet for [PER_2]\n"
    assert "wallet" not in redact(*options, "--also", "GADGET").stdout


def test_the_labels_that_a_resumed_model_has_learnt_are_removed(redact, monkeypatch):
    crf = spacy.blank("en")
    docs = []
    for before, name, label in [
        ("i spoke to ", "bob tran", "Name"),
        ("ask for ", "ann lee", "Name"),
        ("switch me to ", "gold plus", "PLAN"),
        ("i am on ", "family saver", "PLAN"),
    ]:
        docs.append(doc := crf.make_doc(before + name))
        doc.ents = [doc.char_span(len(before), len(doc.text), label)]
    crf.add_pipe("skipner_crf").fit(docs, resume=True, distance="near")
    monkeypatch.setattr(policy, "load_pipeline", lambda model: crf)
    Path("a.txt").write_text("i spoke to bob tran\n\nswitch me to gold plus\n\nthe tran account")
    with pytest.warns(UserWarning, match="learnt to call PLAN will stay"):
        copy = redact("a.txt", "--model", "crf").stdout
    assert copy == "i spoke to [PER_1]\n\nswitch me to gold plus\n\nthe [PER_1] account\n"
    assert "switch me to [PLAN_1]" in redact("a.txt", "--model", "crf", "--also", "PLAN").stdout
