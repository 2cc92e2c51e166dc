"""One conversation, written as each tool and recogniser writes it.

A sample takes the turns, and a secret that it puts in every place that is not speech.
"""

import json
from collections.abc import Callable
from typing import NamedTuple


class Turn(NamedTuple):
    """Each word takes a second. `number` is the speaker's, from 0."""

    speaker: str
    number: int
    start: int
    text: str

    @property
    def end(self):
        return self.start + len(self.text.split())

    @property
    def words(self):
        return [Turn(*self[:2], start, w) for start, w in enumerate(self.text.split(), self.start)]


class Sample(NamedTuple):
    name: str
    write: Callable
    # The speaker as it is read, in terms of a turn's fields; `None` if the format has none.
    speaker: str | None
    # Whether times are given by `word`, by `turn`, by `start` alone, or not at all.
    times: str | None
    language: str | None = None

    def text(self, turns, secret="Secret"):
        """Return the file's text, from pairs of speaker and speech."""
        speakers, timed, start = list(dict.fromkeys(who for who, _ in turns)), [], 1
        for who, text in turns:
            timed.append(Turn(who, speakers.index(who), start, text))
            start = timed[-1].end + 2
        written = self.write(timed, secret)
        if self.name.endswith(".jsonl"):
            return "".join(json.dumps(row) + "\n" for row in written)
        return written if isinstance(written, str) else json.dumps(written, indent=1)


SAMPLES = []
NAME, NUMBER = "{speaker}", "{number}"


def sample(name, *details):
    return lambda write: SAMPLES.append(Sample(name, write, *details))


def pytest_generate_tests(metafunc):
    """Give a test each sample as `transcript`, or each that is one JSON object as `recognised`."""
    results = [s for s in SAMPLES if ".json" in s.name and isinstance(s.write([], ""), dict)]
    for name, samples in (("transcript", SAMPLES), ("recognised", results)):
        if name in metafunc.fixturenames:
            metafunc.parametrize(name, samples, ids=[sample.name for sample in samples])


def clock(seconds, mark="."):
    return f"00:{seconds // 60:02}:{seconds % 60:02}{mark}000"


def timing(t, mark="."):
    return f"{clock(t.start, mark)} --> {clock(t.end, mark)}"


def words(turns):
    return [word for turn in turns for word in turn.words]


def whole(turns):
    return " ".join(turn.text for turn in turns)


def bare(word):
    return word.text.strip(",.").lower()


def channels(turns):
    return [[t for t in turns if t.number == n] for n in sorted({t.number for t in turns})]


def split_marks(word):
    """Return a word without its last punctuation, and that punctuation."""
    stem = word.text.rstrip(",.")
    return stem, word.text[len(stem) :]


def lines(name, template, speaker, times, head=""):
    @sample(name, speaker, times)
    def write(turns, secret):
        return head.format(secret=secret) + "".join(
            template.format(
                **t._asdict(),
                n=n,
                end=t.end,
                secret=secret,
                clock=clock(t.start)[:8],
                vtt=timing(t),
                srt=timing(t, ","),
                sbv=timing(t).replace(" --> ", ","),
            )
            for n, t in enumerate(turns, 1)
        )


VTT = "WEBVTT {secret}\n\nNOTE {secret}\n\nSTYLE\n::cue({secret}) {{}}\n\n"
lines("labels.txt", "{speaker}: {text}\n", NAME, None)
lines("markdown.txt", "**{speaker}:** {text} [{secret} laughs]\n\n", NAME, None)
lines("timed.txt", "[{clock}] {speaker}: {text}\n\n", NAME, "start")
lines("otter.txt", "{speaker}  {clock}\n{text}\n\n", NAME, "start")
lines(
    "teams.txt", "{speaker}\n{clock}\n{text}\n\n", NAME, "start", "{secret} started transcription\n"
)
lines("zoom.txt", "[{speaker}] {clock}\n{text}\n\n", NAME, "start")
lines("zoom-chat.txt", "{clock} From {speaker} to {secret}:\n\t{text}\n", NAME, "start")
lines("whatsapp.txt", "21/3/2024, {clock} - {speaker}: {text}\n", NAME, "start")
lines("arrows.txt", ">> {text}\n", None, None)
lines("tinydiarize.txt", "[{vtt}]   {text} [SPEAKER_TURN]\n", None, "turn")
lines(
    "teams.vtt",
    "{secret}/{n}\n{vtt} region:{secret}\n<v.{secret} {speaker}>{text}</v>\n\n",
    NAME,
    "turn",
    VTT,
)
lines("zoom.vtt", "{n}\n{vtt}\n{speaker}: <c.{secret}>{text}</c>\n\n", NAME, "turn", VTT)
lines("meet.vtt", "{vtt}\n({speaker})\n{text}\n\nNOTE\n{secret}\n\n", NAME, "turn", VTT)
lines("webex.vtt", '{n} "{speaker}" (77{number})\n{vtt}\n{text}\n\n', NAME, "turn", VTT)
lines("teams-old.srt", "{vtt}\n{speaker}\n{text}\n", NAME, "turn")
lines("whisperx.srt", "{n}\n{srt}\n[{speaker}]: {text}{{\\{secret}}}\n\n", NAME, "turn")
lines("diarize.srt", "{n}\n{srt}\n(speaker {number}) {text}\n\n", "speaker {number}", "turn")
lines("youtube.sbv", "{sbv}\n>> {speaker}: {text}\n\n", NAME, "turn")
lines(
    "rows.csv",
    '{secret},{speaker},{start},{end},"{text}",{secret},"{text}"\n',
    NAME,
    "turn",
    "{secret}\ncall_id,speaker,start,end,text,{secret},again\n",
)
lines("ids.tsv", "{secret}{n}\t{speaker}\t{text}\n", NAME, None, "id\tname\ttranscript\n")
lines("labels.csv", '{start};{end};"{speaker}: {text}"\n', NAME, "turn", "start;end;text\n")


@sample("cell.csv", NAME, "start")
def _(turns, secret):
    cell = "\n".join(f"[{clock(t.start)}] {t.speaker}: {t.text}" for t in turns)
    return f'file,transcript,summary\n{secret}.wav,"{cell}",{secret}\n'


@sample("rolling.vtt", None, "word", "en")
def _(turns, secret):
    blocks, above = [f"WEBVTT\nKind: {secret}\nLanguage: en"], " "
    for t in turns:
        first, *others = t.words
        timed = "".join(f"<{clock(w.start)}><c> {w.text}</c>" for w in others)
        blocks.append(f"{timing(t)} align:start\n{above}\n&gt;&gt; {first.text}{timed}")
        above = f"&gt;&gt; {t.text}"
        flash = clock(t.end + 1)
        blocks.append(f"{flash} --> {flash[:-2]}10\n{above}\n ")
    return "\n\n".join(blocks)


@sample("highlight.srt", NAME, "word")
def _(turns, secret):
    return "".join(
        f"{w.start}\n{timing(w, ',')}\n[{t.speaker}]: "
        + " ".join(f"<u>{x.text}</u>" if x == w else x.text for x in t.words)
        + "\n\n"
        for t in turns
        for w in t.words
    )


@sample("words.ctm", NUMBER, "word")
def _(turns, secret):
    timed = (w for channel in channels(turns) for w in words(channel))
    return f";; {secret}\n" + "".join(
        f"{secret} {w.number} {w.start}.0 1.0 {w.text} 0.9 lex {secret}\n" for w in timed
    )


def row(t, **more):
    return {"speaker": t.speaker, "start": t.start, "end": t.end, "text": t.text, **more}


def whisper_word(w, **more):
    return {"word": f" {w.text}", "start": w.start, "end": w.end, "probability": 0.9, **more}


@sample("rows.jsonl", NAME, "turn", "en")
def _(turns, secret):
    return [row(t, call=secret, lang="en", notes={secret: [t.text]}, **{secret: 1}) for t in turns]


@sample("rows.json", NAME, "turn")
def _(turns, secret):
    return [row(t, note=secret) for t in turns]


@sample("whisperx.json", NAME, "word", "en")
def _(turns, secret):
    segments = [
        row(t, id=n, tokens=list(t.text.encode()), words=[whisper_word(w) for w in t.words])
        for n, t in enumerate(turns)
    ]
    again = [whisper_word(w) for w in words(turns)]
    more = {"text": whole(turns), "language": "en", "prompt": secret, secret: 1}
    return {"segments": segments, "word_segments": again, **more}


@sample("segments.jsonl", NAME, "word")
def _(turns, secret):
    return [row(t, note=secret, words=[whisper_word(w) for w in t.words]) for t in turns]


@sample("results.jsonl", NAME, "turn")
def _(turns, secret):
    return [{"file": f"/calls/{secret}.wav", "segments": [row(t) for t in turns]}, {"segments": []}]


@sample("openai.json", None, "word", "english")
def _(turns, secret):
    timed = [{"word": bare(w), "start": w.start, "end": w.end} for w in words(turns)]
    segments = [{"start": t.start, "end": t.end, "text": t.text} for t in turns]
    return {"language": "english", "text": whole(turns), "words": timed, "segments": segments}


@sample("insanely-fast.json", NAME, "turn")
def _(turns, secret):
    chunks = [{"timestamp": [t.start, t.end], "text": f" {t.text}"} for t in turns]
    speakers = [chunk | {"speaker": t.speaker} for chunk, t in zip(chunks, turns, strict=True)]
    return {"speakers": speakers, "chunks": chunks, "text": whole(turns)}


@sample("whisper-cpp.json", NUMBER, "word", "en")
def _(turns, secret):
    pieces = [
        {"offsets": {"from": start, "to": start + 500}, "text": text, "speaker": str(w.number)}
        for w in words(turns)
        for start, text in ((w.start * 1000, f" {w.text[0]}"), (w.start * 1000 + 500, w.text[1:]))
    ]
    return {"params": {"model": secret}, "result": {"language": "en"}, "transcription": pieces}


def amazon_items(turns):
    for w in words(turns):
        stem, marks = split_marks(w)
        times = {"start_time": f"{w.start}.0", "end_time": f"{w.end}.0"}
        alternatives = [{"confidence": "0.9", "content": stem}, {"content": stem.upper()}]
        yield {"type": "pronunciation", "alternatives": alternatives, **times}
        yield from ({"type": "punctuation", "alternatives": [{"content": x}]} for x in marks)


@sample("amazon.json", "spk_{number}", "word")
def _(turns, secret):
    segments = [
        {"speaker_label": f"spk_{w.number}", "items": [{"start_time": f"{w.start}.0"}]}
        for w in words(turns)
    ]
    results = {
        "transcripts": [{"transcript": whole(turns)}],
        "speaker_labels": {"segments": segments},
        "items": list(amazon_items(turns)),
        "audio_segments": [{"transcript": t.text} for t in turns],
    }
    return {"jobName": secret, "results": results, "status": "COMPLETED"}


@sample("amazon-channels.json", "ch_{number}", "word")
def _(turns, secret):
    labels = [
        {"channel_label": f"ch_{n}", "items": list(amazon_items(channel))}
        for n, channel in enumerate(channels(turns))
    ]
    results = {"transcripts": [{"transcript": whole(turns)}], "items": list(amazon_items(turns))}
    return {"jobName": secret, "results": results | {"channel_labels": {"channels": labels}}}


def millis(t, **more):
    return {
        "Content": t.text,
        "BeginOffsetMillis": t.start * 1000,
        "EndOffsetMillis": t.end * 1000,
        **more,
    }


@sample("call-analytics.json", NAME, "word", "en-US")
def _(turns, secret):
    def items(w):
        stem, marks = split_marks(w)
        yield millis(w, Type="pronunciation", Content=stem)
        yield from ({"Type": "punctuation", "Content": mark} for mark in marks)

    transcript = [
        millis(
            t, ParticipantRole=t.speaker, Id=secret, Items=[x for w in t.words for x in items(w)]
        )
        for t in turns
    ]
    return {"JobName": secret, "LanguageCode": "en-US", "Transcript": transcript}


@sample("contact-lens.json", NAME, "turn", "en-US")
def _(turns, secret):
    transcript = [
        millis(t, ParticipantId=t.speaker, Sentiment="NEUTRAL", IssuesDetected=[{"Text": t.text}])
        for t in turns
    ]
    summary = {"ContactSummary": {"PostContactSummary": {"Content": secret}}}
    return {
        "LanguageCode": "en-US",
        "ConversationCharacteristics": summary,
        "Transcript": transcript,
    }


@sample("deepgram.json", "{number}/0", "word")
def _(turns, secret):
    def best(channel):
        timed = [
            {
                "word": bare(w),
                "punctuated_word": w.text,
                "start": w.start,
                "end": w.end,
                "speaker": 0,
            }
            for w in words(channel)
        ]
        return {"transcript": whole(channel), "words": timed, "paragraphs": {"transcript": secret}}

    heard = [{"alternatives": [best(c), {"transcript": secret}]} for c in channels(turns)]
    return {"metadata": {"request_id": secret}, "results": {"channels": heard}}


@sample("assemblyai.json", NAME, "word", "en_us")
def _(turns, secret):
    def part(t):
        return row(t, start=t.start * 1000, end=t.end * 1000, confidence=0.9)

    return {
        "id": secret,
        "language_code": "en_us",
        "audio_url": f"https://example.com/{secret}.mp3",
        "text": whole(turns),
        "words": [part(w) for w in words(turns)],
        "utterances": [part(t) | {"words": [part(w) for w in t.words]} for t in turns],
        "entities": [{"text": secret, "start": 0}],
    }


def google(t, start="startTime", end="endTime", **more):
    return {"word": t.text, start: f"{t.start}s", end: f"{t.end}.000s", **more}


@sample("google-v1.json", "{number_from_1}", "word", "en-us")
def _(turns, secret):
    results = [
        {
            "alternatives": [{"transcript": t.text, "words": [google(w) for w in t.words]}],
            "languageCode": "en-us",
        }
        for t in turns
    ]
    again = [google(w, speakerTag=w.number + 1) for w in words(turns)]
    return {"results": [*results, {"alternatives": [{"words": again}]}], "requestId": secret}


@sample("google-v2.json", NUMBER, "word", "en-us")
def _(turns, secret):
    def result(t):
        timed = [google(w, "startOffset", "endOffset") for w in t.words]
        alternatives = [{"transcript": f" {t.text}", "words": timed}, {"transcript": secret}]
        return {"alternatives": alternatives, "channelTag": str(t.number), "languageCode": "en-us"}

    return {"results": [*map(result, turns), {"alternatives": [{}], "resultEndOffset": "99s"}]}


@sample("azure-batch.json", NUMBER, "word", "en-US")
def _(turns, secret):
    def ticks(t, **more):
        return {"offsetInTicks": t.start * 1e7, "durationInTicks": (t.end - t.start) * 1e7, **more}

    def phrase(t):
        timed = [ticks(w, word=bare(w)) for w in t.words]
        best = {"display": t.text, "lexical": t.text.lower(), "itn": secret, "words": timed}
        return ticks(t, channel=t.number, locale="en-US", nBest=[best, {"display": secret}])

    phrases = [phrase(t) for channel in channels(turns) for t in channel]
    combined = [{"channel": 0, "display": whole(turns)}]
    return {"source": secret, "combinedRecognizedPhrases": combined, "recognizedPhrases": phrases}


@sample("azure-fast.json", NUMBER, "word", "en-US")
def _(turns, secret):
    def part(t, **more):
        times = {
            "offsetMilliseconds": t.start * 1000,
            "durationMilliseconds": (t.end - t.start) * 1000,
        }
        return {"text": t.text, **times, **more}

    phrases = [
        part(t, speaker=t.number, locale="en-US", words=list(map(part, t.words))) for t in turns
    ]
    return {"combinedPhrases": [{"text": whole(turns)}], "phrases": phrases}


@sample("rev.json", NAME, "word")
def _(turns, secret):
    def elements(w):
        stem, marks = split_marks(w)
        yield {"type": "text", "value": stem, "ts": w.start, "end_ts": w.end, "confidence": 1}
        yield from ({"type": "punct", "value": mark} for mark in f"{marks} ")

    def monologue(t):
        said = [element for w in t.words for element in elements(w)]
        info = {"id": secret, "display_name": t.speaker}
        return {"speaker": t.number, "speaker_info": info, "elements": said}

    return {"monologues": list(map(monologue, turns))}


@sample("speechmatics.json", "S{number}", "word", "en")
def _(turns, secret):
    def results(w):
        def result(content, start, **more):
            best = {"content": content, "speaker": f"S{w.number}", "confidence": 1.0}
            return {"alternatives": [best], "start_time": start, "end_time": w.end, **more}

        stem, marks = split_marks(w)
        yield result(stem, w.start, type="word", spoken_form=[{"content": secret}])
        yield from (result(x, w.end, type="punctuation", attaches_to="previous") for x in marks)

    metadata = {"transcription_config": {"language": "en", "additional_vocab": [secret]}}
    said = [result for w in words(turns) for result in results(w)]
    return {"format": "2.9", "job": {"data_name": secret}, "metadata": metadata, "results": said}


def eleven(turns):
    said = [
        {
            "text": text,
            "start": start,
            "end": w.end,
            "type": kind,
            "speaker_id": f"speaker_{w.number}",
            "characters": list(text),
        }
        for w in words(turns)
        for text, start, kind in ((w.text, w.start, "word"), (" ", w.end, "spacing"))
    ]
    return {
        "language_code": "eng",
        "language_probability": 1.0,
        "text": whole(turns),
        "words": said,
    }


@sample("elevenlabs.json", "speaker_{number}", "word", "eng")
def _(turns, secret):
    return eleven(turns) | {"additional_formats": [{"content": secret}]}


@sample("elevenlabs-channels.json", "speaker_{number}", "word", "eng")
def _(turns, secret):
    return {"transcripts": list(map(eleven, channels(turns))), "transcription_id": secret}


@sample("vosk.jsonl", None, "word")
def _(turns, secret):
    for t in turns:
        yield {"partial": secret}
        timed = [{"conf": 1.0, "start": w.start, "end": w.end, "word": w.text} for w in t.words]
        yield {"result": timed, "text": t.text}
    yield {"text": ""}


@sample("nemo.jsonl", NAME, "turn")
def _(turns, secret):
    for t in turns:
        times = {"offset": t.start, "duration": t.end - t.start, "speaker": t.speaker}
        yield {"audio_filepath": f"{secret}.wav", **times, "text": secret, "pred_text": t.text}


def twilio(turns, secret):
    def times(t):
        return {"start_time": f"{t.start}.0", "end_time": f"{t.end}.0"}

    return [
        {
            "media_channel": t.number + 1,
            "sentence_index": n,
            **times(t),
            "transcript": t.text,
            "sid": secret,
            "words": [{"word": bare(w), **times(w)} for w in t.words],
        }
        for n, t in enumerate(turns)
    ]


sample("twilio-list.json", "{number_from_1}", "word")(twilio)


@sample("twilio.json", "{number_from_1}", "word")
def _(turns, secret):
    return {"sentences": twilio(turns, secret), "meta": {"url": secret}}


@sample("youtube.json3", None, "word")
def _(turns, secret):
    events = [{"tStartMs": 0, "dDurationMs": 999_000, "id": 1}]
    for t in turns:
        first, *others = t.words
        segs = [{"utf8": f" {w.text}", "tOffsetMs": (w.start - t.start) * 1000} for w in others]
        times = {"tStartMs": t.start * 1000, "dDurationMs": (t.end - t.start) * 1000}
        events.append(times | {"segs": [{"utf8": f">> {first.text}"}, *segs]})
        events.append({"tStartMs": t.end * 1000, "aAppend": 1, "segs": [{"utf8": "\n"}]})
    return {"wireMagic": "pb3", "pens": [{"name": secret}], "events": events}
