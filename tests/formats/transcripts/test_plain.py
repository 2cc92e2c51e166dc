import pytest

from skipner_spacy.formats.transcripts.reading import read_turn_texts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee: hi tom", [("Ann Lee", None, "hi tom")]),
        ("[SPEAKER_01]: hi", [("SPEAKER_01", None, "hi")]),
        ("[00:01:02] Ann: hi", [("Ann", 62, "hi")]),
        ("[2024-03-01 1:02 PM] Ann: hi", [("Ann", 46920, "hi")]),
        ("[3/1/24, 1:02:03\u202fPM] Ann: hi", [("Ann", 46923, "hi")]),
        ("[2024-03-01 13:02] Ann: hi", [("Ann", 46920, "hi")]),
        ("[00:01.500 --> 00:03.000]  hi", [(None, 1.5, "hi")]),
        ("Lee, Ann (Sales)   1:02:03\nhi", [("Lee, Ann (Sales)", 3723, "hi")]),
        ("ann lee  0:03\nhi tom", [("ann lee", 3, "hi tom")]),
        ("Ann Lee\n0:03\nhi\n\nBob\n0:05\nyo", [("Ann Lee", 3, "hi"), ("Bob", 5, "yo")]),
        ("Ann started transcription\nAnn 0:03\nhi", [("Ann", 3, "hi")]),
        ("**Ann:** hi\n**Zoë O'Neil:** yo", [("Ann", None, "hi"), ("Zoë O'Neil", None, "yo")]),
        ("agent: hi\ncustomer:yo", [("agent", None, "hi"), ("customer", None, "yo")]),
        ("Zoe\u0308 | Acme: hi\nराम: yo", [("Zoe\u0308 | Acme", None, "hi"), ("राम", None, "yo")]),
        ("Ann: new\nANN: york", [("Ann", None, "new york")]),
        ("\x1b[32m[0:01] Ann: hi\x1b[0m", [("Ann", 1, "hi")]),
        ("Ann  0:01\nAt 10:30\n\nBob  0:05\nyo", [("Ann", 1, "At 10:30"), ("Bob", 5, "yo")]),
        ("Ann 0:01\nYes at 10:30\nBob 0:05\nyo", [("Ann", 1, "Yes at 10:30"), ("Bob", 5, "yo")]),
        ("Speaker 1\nhi\n\nSpeaker 2\nyo", [("Speaker 1", None, "hi"), ("Speaker 2", None, "yo")]),
        (
            "a\nb\nc\nAnn: hi\nBob: yo",
            [(None, None, "a b c"), ("Ann", None, "hi"), ("Bob", None, "yo")],
        ),
        ("0: hi\n1: yo", [("0", None, "hi"), ("1", None, "yo")]),
        (">> paris\n>> hilton", [(None, None, "paris"), (None, None, "hilton")]),
        (">> ANN: hi\n>> yo", [("ANN", None, "hi"), (None, None, "yo")]),
        ("0:01\nnew\n0:04\nyork", [(None, 1, "new york")]),
        ("[music]\nnew\nyork\n\nbye", [(None, None, "new york"), (None, None, "bye")]),
        (
            "Date: May 1\n\nAnn: hi\nBob: yo",
            [(None, None, "Date: May 1"), ("Ann", None, "hi"), ("Bob", None, "yo")],
        ),
        (
            "Ann: so\nthe thing is: no\nBob: yo",
            [("Ann", None, "so the thing is: no"), ("Bob", None, "yo")],
        ),
        ("ann: meet\nat 10:30\nbob: yo", [("ann", None, "meet at 10:30"), ("bob", None, "yo")]),
        (
            "9:00:01 From Ann Lee to Everyone:\n\thi\n"
            "9:00:02 From bo to Ann Lee(Direct Message):\n\tyo",
            [("Ann Lee", 32401, "hi"), ("bo", 32402, "yo")],
        ),
        (
            "[00:00:01.000 --> 00:00:02.000]   to\n[00:00:02.000 --> 00:00:03.000]   Par\n"
            "[00:00:03.000 --> 00:00:04.000]  is",
            [(None, 1, "to Paris")],
        ),
        (
            "[0:01] Ann Lee: hi\n[0:04] José: so\nWells Fargo Bank: no\n[0:09] Ann Lee: bye",
            [("Ann Lee", 1, "hi"), ("José", 4, "so Wells Fargo Bank: no"), ("Ann Lee", 9, "bye")],
        ),
        ("9:00:01 From Ann Lee to Everyone: hi", [("Ann Lee", 32401, "hi")]),
        (
            "Host: so\nJo Ray: born\nin Leeds\nHost: oh",
            [("Host", None, "so"), ("Jo Ray", None, "born in Leeds"), ("Host", None, "oh")],
        ),
        ("JO: a\nb\nc\nd\ne\nAL: f", [("JO", None, "a b c d e"), ("AL", None, "f")]),
        ("Ann: one\n\ntwo", [("Ann", None, "one"), ("Ann", None, "two")]),
    ],
)
def test_speakers_times_and_turns_are_read(turns, text, expected):
    assert turns("a.txt", text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "note: call tom",
        "Note: call Tom",
        "we spoke today\nidea: call tom\nand then bob",
        "note: call tom\nnote: call bob",
        "Star Wars: it was on\nwhen we met",
        "Chicago: we lived there\nfor years\nand years",
        "Star Wars: it was on\n" + "and so on\n" * 9 + "Wells Fargo: they said no",
        "[PER_1]: call her back\nshe said\nthat day",
        "10:30 works for tom",
        "call tom at 10:30",
        "Call Tom At 10:30 Today",
        "see https://example.com/a:b\nhttps://example.com/c",
        "text, call or write",
        "{not json} but tom",
    ],
)
def test_a_file_with_no_speakers_is_plain_text(turns, text):
    assert turns("a.txt", text) == [(None, None, text.replace("\n", " "))]


def test_a_speaker_who_first_talks_late_is_read(turns):
    assert turns("a.txt", "ann: hi\nbob: yo\n" * 200 + "tom: bye")[-1] == ("tom", None, "bye")


def test_two_million_characters_on_one_line_are_read_whole(read):
    text = "so we flew to los angeles " * 77_000 + "bye"
    (doc,) = read("a.txt", text)
    assert len(doc) == 6 * 77_000 + 1
    assert len(doc.ents) == 77_000


def test_turn_texts_come_in_bounded_pieces_that_cut_no_word(tmp_path):
    (tmp_path / "a.txt").write_text("eleven words " * 50_000)
    pieces = list(next(read_turn_texts(tmp_path / "a.txt")))
    assert max(map(len, pieces)) < 300_000
    assert " ".join(pieces).split() == ["eleven", "words"] * 50_000


def test_turn_texts_come_before_the_file_has_been_read(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"hello\n\n" * 100_000 + b"\xff")
    assert next(next(read_turn_texts(tmp_path / "a.txt"))) == "hello"


def test_turn_texts_come_by_conversation_without_labels(tmp_path):
    (tmp_path / "a.csv").write_text("call,speaker,text\n1,A,hi\n2,A,bye\n1,B,yo\n")
    assert list(map(list, read_turn_texts(tmp_path / "a.csv"))) == [["hi", "yo"], ["bye"]]
