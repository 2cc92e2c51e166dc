import pytest


def vtt(*texts):
    """Captions of two seconds each."""
    cues = (f"00:{2 * i:02}.000 --> 00:{2 * i + 2:02}.000\n{text}" for i, text in enumerate(texts))
    return "\n\n".join(["WEBVTT", *cues])


def test_a_name_runs_over_two_cues_without_speakers(ents):
    found = ents("a.vtt", vtt("we flew to los", "angeles on monday"))
    assert found == [("los angeles", None, 0, 4)]


def test_markup_comments_and_identifiers_are_not_speech(turns):
    text = (
        "WEBVTT - from paris\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n"
        "NOTE ask tom\nabout 1:00 --> 2:00\n\nintro\n00:01.250 --> 00:02.000 align:start\n"
        "<v Ann>hi <i>bob</i> &amp; co\n\nNOTE\nlater\n\n"
        "paris\n01:00:03.000 --> 01:00:04.000\n"
        "<v.loud Lee &amp; Co><c.red>a &lt; b</c></v> <v Ann>ok"
    )
    assert turns("a.vtt", text) == [
        ("Ann", 1.25, "hi bob & co"),
        ("Lee & Co", 3603, "a < b"),
        ("Ann", 3603, "ok"),
    ]


def test_youtubes_rolling_captions_give_each_mention_once_with_word_times(read):
    text = (
        "WEBVTT\n\n00:00:00.000 --> 00:00:02.000\n \nto<00:00:00.500><c> new</c>\n\n"
        "00:00:02.000 --> 00:00:02.010\nto new\n \n\n"
        "00:00:02.010 --> 00:00:04.000\nto new\n"
        "york<00:00:03.000><c> with</c><00:00:03.500><c> tom</c>\n\n"
        "00:00:04.000 --> 00:00:04.010\nyork with tom\n \n\n"
        "00:00:04.010 --> 00:00:06.000\nyork with tom\nbye\n"
    )
    (doc,) = read("a.vtt", text)
    assert doc.text == "to new york with tom bye"
    assert [(ent._.start_seconds, ent._.end_seconds) for ent in doc.ents] == [(0.5, 3), (3.5, 4)]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["a", "a\nb", "a\nb\nc", "b\nc\nd", "c\nd", "d"], ["a b c d"]),
        (["<v Ann>a", "<v Ann>a\nb", "<v Ann>b\nc"], ["a b c"]),
        (["gate", "1", "or", "2", "then"], ["gate 1 or 2 then"]),
        ([" to Par", "is", " now", "Tom is here"], ["to Paris now Tom is here"]),
        (["paris", "paris"], ["paris paris"]),
        (["<v Ann>in\nparis", "<v Bob>paris\nwow"], ["in paris", "paris wow"]),
        (["- to paris\n- hilton", "again"], ["to paris", "hilton again"]),
        (["to paris &gt;&gt; hilton"], ["to paris", "hilton"]),
        (["♪ [Music] ♪", "(APPLAUSE) new [noise] york"], ["new york"]),
        (["pa<00:00.500>ris <00:01.000>now"], ["paris now"]),
        (
            ["We Flew To\nLos Angeles", "And Then To\nNew York"],
            ["We Flew To Los Angeles And Then To New York"],
        ),
    ],
)
def test_what_was_said_in_captions(turns, texts, expected):
    assert [text for _, _, text in turns("a.vtt", vtt(*texts))] == expected


@pytest.mark.parametrize(
    "text",
    [
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>in</i>\n\n2\n0:00:02,0 --> 0:00:03,0\n1999",
        "00:00:01.000 --> 00:00:02.000\nin\n\n00:00:02.000 --> 00:00:03.000\n1999",
        "00:00:01,000 --> 00:00:02,000\nin\n1999\n\n00:00:02,000 --> 00:00:03,000\n",
        "1\n00:00:01,000 --> 00:00:02,000\nin\n2\n00:00:02,000-->00:00:03,000 X1:4\n1999",
        "7\n00:00:01,000 --> 00:00:02,000\nin\n8\n00:00:02,000 --> 00:00:03,000\n1999",
        "1\n00:00:01,000 --> 00:00:02,000\n<font color=red>in</font>\n\n1999\n\n",
        "1\r\r\n00:00:01,000 --> 00:00:02,000\r\r\nin\r\r\n\r\r\n2\r\r\n"
        "00:00:02,000 --> 00:00:03,000\r\r\n1999",
    ],
)
def test_srt_as_it_is_really_written(turns, text):
    assert turns("a.srt", text) == [(None, 1, "in 1999")]


@pytest.mark.parametrize(
    "timing", ["00:0x.000 --> 00:04.000", "00:00:03,000 00:00:04,000", "3 --> 4:"]
)
class TestBrokenTimes:
    def test_webvtt_skips_the_caption_and_counts_it(self, turns, timing):
        text = f"{vtt('hi')}\n\nid\n{timing}\nparis\n\n00:02.000 --> 00:03.000\ntom"
        with pytest.warns(UserWarning, match=r"a\.vtt: skipped 1 caption.*line 7"):
            assert turns("a.vtt", text) == [(None, 0, "hi tom")]

    def test_srt_is_refused(self, read, timing):
        with pytest.raises(ValueError, match=r"a\.srt, line 4: cannot read the times"):
            read("a.srt", f"00:01,000 --> 00:02,000\nhi\n\n{timing}\nparis")


@pytest.mark.parametrize(
    "block", ["STYLE\n::cue {\n\ncolor: red }", "NOTE a\n \nb", "STYLE ::cue {}"]
)
def test_a_block_between_captions_is_not_speech(turns, block):
    text = vtt("hi", "tom").replace("hi\n", f"hi\n\n{block}\n")
    assert turns("a.vtt", text) == [(None, 0, "hi tom")]


def test_a_highlighted_line_may_be_said_twice_and_have_gaps(turns):
    shown = ["<u>hi</u> tom", "hi tom", "hi <u>tom</u>"]
    assert turns("a.vtt", vtt(*shown, *shown)) == [(None, 0, "hi tom hi tom")]


def test_a_speaker_who_talks_once_is_read_where_each_caption_has_a_label(turns):
    text = vtt("Ann Lee: hi\nall", "José: so\nthen", "Ann Lee: bye\nnow")
    assert [speaker for speaker, _, _ in turns("a.vtt", text)] == ["Ann Lee", "José", "Ann Lee"]


def test_a_title_is_skipped_with_a_warning(turns):
    with pytest.warns(UserWarning, match="1 line.* above the first caption"):
        assert turns("a.srt", "Title\n\n1\n00:00:01,000 --> 00:00:02,000\nhi") == [(None, 1, "hi")]


def test_text_without_any_times_is_refused(read):
    with pytest.raises(ValueError, match="no line of times"):
        read("a.srt", "we flew to paris")
