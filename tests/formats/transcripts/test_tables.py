"""CSV and JSON rows."""

from datetime import datetime

import pytest

from skipner_spacy.formats.transcripts.reading import read_conversations


@pytest.mark.parametrize(
    "text",
    [
        "Speaker Name;Start Time;End Time;Transcript\nAnn;1,5;62;hi, tom",
        'sep=,\n"SPEAKER","start_ms","end_ms","TEXT"\n"Ann",1500,62000,"hi, tom"',
        'Transcript\n,,,\nspeaker, start, end, text,,\n,,,\nAnn, 0:01.5, 00:01:02, "hi,\n tom",,\n',
        "text|who|begin|stop|mood\nhi, tom|Ann|1.5E+00|62s|fine\ntext|who|begin|stop|mood",
        "start\tend\ttext\n1.5\t62\tAnn: hi, tom",
    ],
)
def test_tables_as_spreadsheets_save_them(read, text):
    (doc,) = read("a.csv", text)
    assert doc.text == "hi, tom"
    assert (doc[0]._.speaker, doc[0]._.start_seconds, doc[0]._.end_seconds) == ("Ann", 1.5, 62)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "call_id,speaker,text\n7,0,new\n8,0,hi\n7,0,york"),
        (
            "a.jsonl",
            '{"callId": 7, "speaker": 0, "text": "new"}\n{"callId": 8, "text": "hi"}\n'
            '{"text": "york", "speaker": 0, "callId": 7}',
        ),
    ],
)
def test_one_file_holds_many_calls_in_any_order(read, name, text):
    found = [(doc._.conversation, doc[0]._.speaker, doc.text) for doc in read(name, text)]
    assert found[0] == ("7", "0", "new york")
    assert [conversation for conversation, _, _ in found] == ["7", "8"]


def test_a_cell_may_hold_a_whole_long_transcript(read):
    cell = "Agent: hello there\nCaller: it is tom\n" * 6000
    docs = read("a.csv", f'id,transcript\nx,"{cell}"\ny,bye')
    assert [(doc._.conversation, len(doc.ents)) for doc in docs] == [("x", 6000), ("y", 0)]
    assert docs[0].ents[-1]._.speaker == "Caller"


def test_rows_with_no_speaker_or_time_are_not_joined(turns):
    assert turns("a.csv", "text\nparis\nhilton") == [(None, None, "paris"), (None, None, "hilton")]


def test_whispers_tsv_counts_milliseconds_and_never_quotes(turns):
    text = 'start\tend\ttext\n500\t2000\t"hi" he\n2000\t4000\tsaid'
    assert turns("a.tsv", text) == [(None, 0.5, '"hi" he said')]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("2024-03-01T23:59:58Z", "2024-03-02T00:00:03Z"),
        ("1709337598", "1709337603"),
        ("1709337598000", "1709337603000"),
    ],
)
def test_dates_count_from_the_start_of_the_conversation(turns, first, second):
    found = turns("a.csv", f"timestamp,speaker,text\n{first},A,hi\n{second},B,yo")
    assert found == [("A", 0, "hi"), ("B", 5, "yo")]


def cues_of(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    return [cue for _, cues, _ in read_conversations(tmp_path / "a.csv") for cue in cues]


@pytest.mark.parametrize(
    ("header", "first", "later", "expected"),
    [
        ("time", "2024-04-03 14:02", "2024-04-03 14:03", datetime(2024, 4, 3, 14, 2)),
        ("time", "3/4/2024 2:02 PM", "13/4/2024 9:00", datetime(2024, 4, 3, 14, 2)),
        ("time", "3/4/24 14:02", "3/13/24 9:00", datetime(2024, 3, 4, 14, 2)),
        ("time", "3.4.2024 14:02", "4.4.2024 9:00", datetime(2024, 4, 3, 14, 2)),
        ("time", "3/4/2024 14:02", "3/4/2024 15:00", None),
        ("time", "45385.5847222222", "45385.6", datetime(2024, 4, 3, 14, 2)),
        ("date,time", "2024-04-03,14:02", "2024-04-03,14:03", datetime(2024, 4, 3, 14, 2)),
        ("call_date,start", "2024-04-03,1.5", "2024-04-03,3", datetime(2024, 4, 3)),
    ],
)
def test_a_row_has_a_timestamp_where_its_date_can_be_told(tmp_path, header, first, later, expected):
    assert cues_of(tmp_path, f"{header},text\n{first},hi\n{later},yo")[0].timestamp == expected


def test_a_row_keeps_its_other_columns_and_its_line(tmp_path):
    _, cue = cues_of(tmp_path, 'agent,speaker,text\n7,A,"hi\nthere"\n8,B,yo')
    assert (cue.meta, cue.line) == ({"agent": "8"}, 4)


def test_labels_in_cells_are_judged_over_the_whole_file(read):
    docs = read("a.csv", "id,text\n1,Sarah Johnson: call her\n2,Wells Fargo: said no\n3,ok")
    assert [doc.text for doc in docs] == ["Sarah Johnson: call her", "Wells Fargo: said no", "ok"]
    docs = read("a.csv", 'id,text\n1,"Ann: hi\nBob: yo"\n2,Tom: bye\n3,ok')
    assert [doc[0]._.speaker for doc in docs] == ["Ann", "Tom", None]


def test_a_tsv_from_a_spreadsheet_has_quoted_cells(turns):
    text = 'speaker\ttext\nAnn\t"say ""hi""\nto tom"\n\tagain\nBob\tok'
    assert turns("a.tsv", text) == [("Ann", None, 'say "hi" to tom again'), ("Bob", None, "ok")]


def test_a_speaker_saved_as_a_float_and_colour_codes(turns):
    rows = [{"speaker": 1, "text": "\x1b[32mnew\x1b[0m"}, {"speaker": 1.0, "text": "york"}]
    assert turns("a.json", rows) == [("1", None, "new york")]


def test_the_spans_of_a_labelled_row_are_no_times(turns):
    row = {"text": "hi", "tokens": [{"text": "hi", "start": 0, "end": 2}]}
    assert turns("a.jsonl", row) == [(None, None, "hi")]


def test_an_id_that_speakers_share_is_a_conversation(read):
    docs = read("a.csv", "id,speaker,text\n1,A,hi\n1,B,yo\n2,A,bye")
    assert [doc._.conversation for doc in docs] == ["1", "2"]


def test_columns_can_be_named_or_left_out(turns):
    columns = {"text": "Said", "speaker": "text", "start": ""}
    found = turns("a.csv", "text,time,said\nAnn,noon,hi", columns=columns)
    assert found == [("Ann", None, "hi")]


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("who;said\nA;hi", {}, r"line 1: .*\['who', 'said'\]\. Rename it, .*--text-column"),
        ("line,words,said\n1,2,hi tom", {}, "no column with a usual name for text"),
        ("type,said\nmessage,hi tom\njoin,", {}, r"line 1: .*\['type', 'said'\]"),
        ("message,hi tom\nmessage,bye", {}, "line 1: .*Add one that names the columns"),
        ("hi tom\nmessage\nbye", {}, "line 1: .*no column with a usual name"),
        ("who,text\nA,hi", {"text": "said"}, "no column called 'said'"),
        ("who,text\nA,hi", {"speaker": "by"}, "no column called 'by'"),
        ("who,text\nA,hi", {"mood": "who"}, "'mood' is not a kind of column"),
        ("who,text\nA,hi\nB,well, tom", {}, "line 3: 3 cells under 2 column names"),
        ("who,text,,\nA,hi,,\nB,well, tom,", {}, "line 3: 4 cells under 2 column names"),
        ('who,text\nA,"hi\nB,yo\n', {}, "line 2: a quote is not closed"),
        ("who,text\nA,hi\nB", {}, "line 3: this row has no 'text'"),
        ("talker,text\nA,hi", {}, "'talker' may hold the speakers.*--speaker-column ''"),
        ("t_start,text\n1,hi", {}, "'t_start' may hold the times"),
        (
            "time,text\n3/4/24 9:00,hi\n3/5/24 9:00,yo",
            {},
            "line 3: cannot tell the day from the month",
        ),
        ("time,text\n1,hi\nnoon,yo", {}, "line 3: 'noon' is not a time.*--start-column ''"),
    ],
)
def test_a_bad_table_is_named(read, text, columns, message):
    with pytest.raises(ValueError, match=message):
        read("a.csv", text, columns=columns)
