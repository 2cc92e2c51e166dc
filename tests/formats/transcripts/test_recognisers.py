"""The JSON of recognisers, and CTM."""

import json

import pytest

from skipner_spacy import read_transcripts


def whisper(*words, **segment):
    keys = ("word", "start", "end", "speaker")
    items = [dict(zip(keys, word, strict=False)) for word in words]
    return {"segments": [{"start": 0, "end": 9, "words": items, **segment}]}


def amazon_word(content, start, **more):
    times = {"start_time": str(start), "end_time": str(start + 0.5)}
    return {"type": "pronunciation", "alternatives": [{"content": content}], **times, **more}


def deepgram(*channels):
    return {"results": {"channels": [{"alternatives": [{"words": words}]} for words in channels]}}


def test_whisper_words_have_leading_spaces_and_attached_punctuation(read):
    words = (" Paris,", 1, 2), (" AT", 2, 3), ("&T.", 3, 4)
    (doc,) = read("a.json", whisper(*words, text=" Paris, AT&T."))
    assert doc.text == "Paris, AT&T."
    assert [(t._.start_seconds, t._.end_seconds) for t in doc[:3]] == [(1, 2), (1, 2), (2, 4)]


def test_a_word_without_times_or_speaker_takes_them_from_its_neighbours_or_segment(ents):
    words = ("tom",), ("in", 1, 2, "B"), ("paris",), ("with", 5, 6), ("bob", float("nan"))
    assert ents("a.json", whisper(*words, text="tom in paris with bob", speaker="A")) == [
        ("tom", "A", 0, 1),
        ("paris", "B", 2, 5),
        ("bob", "B", 6, 9),
    ]


def test_a_corrected_segment_text_counts_over_its_words(ents):
    assert ents("a.json", whisper((" ferris", 1, 2), text=" paris")) == [("paris", None, 0, 9)]


@pytest.mark.parametrize(
    ("data", "times"),
    [
        ({"segments": [{"start": 1, "end": 3, "text": " to paris", "words": None}]}, (1, 3)),
        (
            {"text": "to paris", "chunks": [{"timestamp": [1, None], "text": " to paris"}]},
            (1, None),
        ),
        ({"transcription": [{"offsets": {"from": 1000, "to": 3000}, "text": " to paris"}]}, (1, 3)),
        ({"text": "to paris"}, (None, None)),
        ({"text": "to paris", "segments": []}, (None, None)),
        (
            {
                "text": "to paris.",
                "words": [
                    {"word": "to", "start": 1, "end": 2},
                    {"word": "paris", "start": 2, "end": 3},
                ],
            },
            (2, 3),
        ),
        ({"results": {"channels": [{"alternatives": [{"transcript": "to paris"}]}]}}, (None, None)),
    ],
)
def test_other_shapes_of_output(ents, data, times):
    assert ents("a.json", data) == [("paris", None, *times)]


def test_words_keep_their_times_around_a_place_where_the_text_differs(ents):
    said = "we paid twenty dollars to wells fargo in paris"
    words = [(word, n, n + 1) for n, word in enumerate(said.split())]
    found = ents("a.json", whisper(*words, text="We paid $20 to Wells Fargo, in Paris."))
    assert found == [("Wells Fargo", None, 5, 7), ("Paris", None, 8, 9)]


def test_vosk_prints_its_results_over_many_lines(turns):
    results = [{"text": ""}, {"result": [{"word": "hi", "start": 1, "end": 2}], "text": "hi"}]
    assert turns("a.txt", "\n".join(json.dumps(x, indent=1) for x in results)) == [(None, 1, "hi")]


def test_whisper_cpp_cuts_words_and_marks_changes_of_speaker(turns):
    segments = [
        {"offsets": {"from": 500 * i, "to": 500 * i + 500}, "text": text}
        for i, text in enumerate(["", " to", " Par", "is", " Hil", "ton", "."])
    ]
    segments[3]["speaker_turn_next"] = True
    found = turns("a.json", {"transcription": segments})
    assert found == [(None, 0.5, "to Paris"), (None, 2, "Hilton.")]


def test_amazon_punctuation_joins_the_word_before(turns):
    comma = {"type": "punctuation", "alternatives": [{"content": ","}]}
    items = [amazon_word("Hi", 1), comma, amazon_word("Tom", 2)]
    data = {"results": {"transcripts": [], "items": items}}
    assert turns("a.json", data) == [(None, 1, "Hi, Tom")]


def test_older_amazon_jobs_give_speakers_apart_from_words(turns):
    segments = [{"speaker_label": f"spk_{i}", "items": [{"start_time": str(i)}]} for i in (0, 1)]
    items = [amazon_word("paris", 0), amazon_word("hilton", 1)]
    data = {
        "results": {"transcripts": [], "speaker_labels": {"segments": segments}, "items": items}
    }
    assert turns("a.json", data) == [("spk_0", 0, "paris"), ("spk_1", 1, "hilton")]


def test_a_redaction_stays_in_the_text_and_is_blocked(tmp_path, nlp):
    items = [amazon_word("call", 0), amazon_word("[PII]", 1)]
    (tmp_path / "a.json").write_text(json.dumps({"results": {"transcripts": [], "items": items}}))
    (doc,) = read_transcripts(tmp_path / "a.json", nlp)
    assert doc.text == "call [PII]"
    assert [(token.ent_iob, token.ent_type) for token in doc] == [(0, 0), (3, 0), (3, 0), (3, 0)]


@pytest.mark.parametrize(
    ("n_channels", "more", "speakers"),
    [
        (1, {}, [None]),
        (1, {"speaker": 0}, ["0"]),
        (2, {}, ["0", "1"]),
        (2, {"speaker": 0}, ["0/0", "1/0"]),
    ],
)
def test_deepgram_speakers_and_channels_count_from_zero(turns, n_channels, more, speakers):
    words = [{"word": "hi", "punctuated_word": "Hi.", "start": 1, "end": 2, **more}]
    found = turns("a.json", deepgram(*[words] * n_channels))
    assert found == [(speaker, 1, "Hi.") for speaker in speakers]


def test_each_line_may_be_a_whole_recognised_call(read):
    calls = [whisper(text="hi") | {"file": "a.wav"}, whisper(text="yo")]
    docs = read("a.jsonl", "\n".join(map(json.dumps, calls)))
    assert [(doc._.conversation, doc.text) for doc in docs] == [("a.wav", "hi"), ("2", "yo")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"version": 3}, r"a\.json: JSON of an unknown shape, with the keys \['version'\]"),
        ({"text": "hi", "utterances": [{"speaker": "A"}]}, "unknown shape"),
        ({"segments": [{"text": "hi", "talker": 1, "t0": 2}]}, r"\['talker', 't0'\] are unknown"),
        ('{"text": "a"}\n{"text": "b", "turns": [{"spk": 1}]}', "line 2: .*'turns' have .*'spk'"),
        (["hi"], "item 1: expected a JSON object"),
        ({"segments": [{"start": 1}]}, "Whisper, but the key 'text' is missing"),
        ({"segments": [{"text": 3}]}, "3 is not text"),
        ({"results": {"channels": [{"alternatives": []}]}}, "Deepgram"),
        ('{\n"segments": [\n{"text": "hi"},\n', r"line 3, column \d+: not valid JSON"),
        ('{"text": "a"}\n\n{"text": b}', "line 3, column 10: not valid JSON"),
        ('{"text": a}\n{"text": "b"}', "line 1, column 10: not valid JSON"),
        ('{"segments": [\n{"text": "hi \\ud83d"}]}', r"line 2: \\ud83d is half of a character"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_json_is_named(read, content, message):
    with pytest.raises(ValueError, match=message):
        read("a.json", content)


@pytest.mark.parametrize(
    ("heard", "resumes", "expected"),
    [
        ("mm-hm", 2.5, ["to wells fargo", "mm-hm"]),
        ("which", 1.6, ["to wells fargo", "which"]),
        ("which", 2.5, ["to wells", "which", "fargo"]),
        ("mm-hm", 9.0, ["to wells", "mm-hm", "fargo"]),
        ("[noise]", 9.0, ["to wells fargo"]),
    ],
)
def test_a_turn_survives_a_short_interjection_on_another_channel(turns, heard, resumes, expected):
    text = f"c A 0.5 0.5 to\nc A 1.0 0.4 wells\nc A {resumes} 0.4 fargo\nc B 1.45 0.1 {heard}"
    assert [text for _, _, text in turns("a.ctm", text)] == expected


def test_ctm_holds_many_calls_comments_and_alternatives(read):
    text = (
        ";; a comment\none 1 0.1 0.2 hi -6.5\none 1 * * <ALT_BEGIN>\none 1 0.3 0.2 tom\n"
        "one 1 * * <ALT>\none 1 0.3 0.2 tim\none 1 * * <ALT_END>\n"
        "two 1 0 1 <unk>\ntwo\t1\t1\t1\tbye\none 1 0.5 0.2 there\n"
    )
    docs = read("a.ctm", text)
    assert [(doc._.conversation, doc.text) for doc in docs] == [
        ("one", "hi tom there"),
        ("two", "bye"),
    ]


@pytest.mark.parametrize("line", ["c A 1.0 paris", "c A one 0.5 paris", "c A nan 1 paris", "c"])
def test_a_broken_ctm_line_is_named(read, line):
    with pytest.raises(ValueError, match=r"a\.ctm, line 2: expected"):
        read("a.ctm", f"c A 0.0 0.5 hi\n{line}")
