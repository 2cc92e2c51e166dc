"""Files of kinds that users have, and that are easy to misread."""

from pathlib import Path

import pytest

from skipner_spacy.formats.transcripts.reading import read_conversations

CASES = Path(__file__).parent / "cases"
NORA, FELIX = "Nora Quill", "Felix Amado"
SAID = [
    "We shipped the order to Denver today.",
    "Good, I will tell Susan about it.",
    "Then we fly to Boston on Friday.",
    "That works for me.",
]
MARIA, PETER = "I rang Maria", "Peter is in Leeds"
ASSEMBLY = [("A", 0.25, f"{MARIA}."), ("B", 2, f"{PETER}.")]
CHICAGO, MICROSOFT = "we flew to chicago", "i work at microsoft"


def meeting(starts, speakers=(NORA, FELIX)):
    return {None: list(zip(speakers * 2, starts, SAID, strict=True))}


def untimed(*turns):
    return [(speaker, None, text) for speaker, text in zip(turns[::2], turns[1::2], strict=True)]


def read_turns(path, **options):
    """Return each conversation's turns: the speaker, the start and the text."""
    found = {}
    for name, cues, _ in read_conversations(path, **options):
        turns = found[name] = []
        for cue in cues:
            turn = (cue.speaker, cue.start, "") if cue.opens_turn else turns.pop()
            turns.append((*turn[:2], f"{turn[2]} {cue.text}".strip()))
    return found


RIGHT = {
    "colon1.csv": {"1": untimed(None, "Sarah Johnson: please call her back")},
    "colon.srt": {
        None: [
            (None, 1, "Star Wars: A New Hope was on when we lived in Chicago with Sarah Johnson")
        ]
    },
    "colon.txt": {
        None: untimed(
            *("Ann", "which banks did you try"),
            *("Bob", "two of them Wells Fargo: they said no and then chase in chicago"),
            *("Ann", "ok", "Bob", "Sarah Johnson: that was her name"),
        )
    },
    "long_speaker_label.txt": {
        None: untimed(
            *(FELIX, "Morning, all."),
            *(f"{NORA} (she/her) Harbor Lab / harborlab.example / OpenTide", SAID[0]),
            *(FELIX, SAID[1], "Tess Vane", "Thanks.", FELIX, "Bye.", "Tess Vane", "Bye."),
        )
    },
    "paren_speaker_captions.vtt": meeting([1, 5, 9, 13]),
    "webex_vtt_cue_id.vtt": meeting([1, 5, 9, 13]),
    "whispercpp_diarize.srt": {
        None: [
            ("speaker 0", 0, "Did you ring Maria"),
            ("speaker 1", 2, "Peter rang her from Leeds."),
        ]
    },
    "whispercpp_tdrz.txt": {
        None: [(None, 0, "Did you ring Maria"), (None, 2, "Peter rang her from Leeds.")]
    },
    "zoom_chat.txt": meeting(range(50410, 50591, 60)),
    "whatsapp_dotted_pm.txt": meeting(range(65400, 65581, 60)),
    "rev_vtt_dash.vtt": {None: [(None, 1, " ".join(SAID))]},
    "joined_across_long_pause.txt": {
        None: [
            (NORA, 33002, "I sent the notes to Susan"),
            (NORA, 33100, "David, can you hear me"),
            (FELIX, 33105, "Yes"),
        ]
    },
    "whisper_highlight.srt": {None: [(None, 0, "We flew to Chicago with Tom Baker.")]},
    "repeat_line.srt": {
        None: [
            (None, 1, "Who was there?"),
            (None, 1, "Maria."),
            (None, 2.2, "Maria."),
            (None, 2.2, "Yes, her."),
        ]
    },
    "whispercpp_ml1.srt": {None: [(None, 0, "We saw Oklahoma City.")]},
    "openai_words_only.json": {
        None: [(None, 0, "I rang Maria. Peter answered in Paris, Texas, and Lyon.")]
    },
    "openai_words_and_segments.json": {None: [(None, 0, "We flew to Chicago. Tom Baker stayed.")]},
    "nemo.json": {
        "/a/call1.wav": [(None, 10, "i spoke to maria")],
        "/a/call2.wav": [(None, 0, "peter lives in leeds")],
    },
    "nemo_pred.json": {
        "/a/call1.wav": [(None, 0, "i spoke to maria")],
        "/a/call2.wav": [(None, 0, "peter lives in leeds")],
    },
    "assemblyai_results.jsonl": {"a": ASSEMBLY, "b": ASSEMBLY},
    "assemblyai_one.json": {None: ASSEMBLY},
    "vosk.jsonl": {None: [(None, 1, "i rang maria in leeds"), (None, 5, "peter is in york")]},
    "twilio_list.json": {None: [("1", 0.5, "I spoke to Maria"), ("2", 2, "Peter lives in Leeds")]},
    "insanely_fast.json": {None: [("SPEAKER_00", 0, MARIA), ("SPEAKER_01", 2, PETER)]},
    "segments_other_keys.json": {None: [("a", 0.1, MARIA), ("b", 1.3, PETER)]},
    "aws_call_analytics.json": meeting([1, 5, 9, 13], ("AGENT", "CUSTOMER")),
    "youtube_json3.json": {None: [(None, 1, " ".join(SAID))]},
    "note_in_cue_id.vtt": {None: [(None, 1, f"{MARIA} 10:15:30.500 was when Peter left")]},
    "quote.tsv": {
        None: untimed(
            *("Ann", f'"{CHICAGO}', "Bob", MICROSOFT),
            *("Ann", 'and then we left boston"', "Bob", "see you in texas"),
        )
    },
    "quote2.tsv": {None: untimed("Ann", '"Star Wars" was on in chicago', "Bob", MICROSOFT)},
    "merged.csv": {
        "c1": untimed("Ann", "hello", "Bob", "i live in chicago"),
        "c2": untimed("Cy", "hello", "Di", "i live in boston"),
    },
    "idspk.csv": {
        None: untimed(
            "Ann", "i flew to los", "Ann", "angeles is where microsoft is", "Bob", "i love boston"
        )
    },
    "hhmm.csv": {None: [("Ann", 50520, CHICAGO), ("Bob", 50700, MICROSOFT)]},
    "xldate.csv": {None: [("Ann", 0, CHICAGO), ("Bob", 180, MICROSOFT)]},
    "excel-unicode.txt": {None: untimed("José", "I’m in Chicago with Renée")},
}


@pytest.mark.parametrize("name", RIGHT)
def test_the_file_is_read_rightly(name):
    assert read_turns(CASES / name) == RIGHT[name]


@pytest.mark.parametrize(
    ("name", "word", "times"),
    [
        ("openai_words_only.json", "Paris,", (3, 3.4)),
        ("openai_words_and_segments.json", "Chicago.", (30, 30.5)),
        ("whisper_highlight.srt", "Tom", (2, 2.4)),
        ("whispercpp_ml1.srt", "Oklahoma", (0.6, 1.5)),
        ("youtube_json3.json", "Denver", (2.5, 2.8)),
    ],
)
def test_words_have_their_own_times(name, word, times):
    cues = next(read_conversations(CASES / name)).cues
    assert [(cue.start, cue.end) for cue in cues if cue.text == word] == [times]


def test_another_encoding_is_read_once_it_is_named():
    with pytest.raises(ValueError, match=r"line 2: not UTF-8.*--encoding"):
        read_turns(CASES / "excel-cp1252.csv")
    assert read_turns(CASES / "excel-cp1252.csv", encoding="cp1252") == RIGHT["excel-unicode.txt"]


@pytest.mark.parametrize("renamed", [None, "a.txt", "a.srt", "a"])
@pytest.mark.parametrize(("name", "kind"), [("captions.ttml", "TTML"), ("captions.ass", "SubSt")])
def test_what_cannot_be_read_is_refused_by_name(tmp_path, name, kind, renamed):
    (path := tmp_path / (renamed or name)).write_bytes((CASES / name).read_bytes())
    with pytest.raises(ValueError, match=f"{path.name}: this is {kind}.*Convert it"):
        read_turns(path)


def test_a_word_file_is_refused_by_name(tmp_path):
    (tmp_path / "a.docx").write_bytes(b"PK\3\4\0")
    with pytest.raises(ValueError, match=r"word processor.*Save it as plain text"):
        read_turns(tmp_path / "a.docx")
