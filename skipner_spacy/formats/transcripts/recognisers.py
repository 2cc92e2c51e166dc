"""The JSON of speech recognisers, described as data. `results.py` reads what is described here.

A new service is one entry in `SHAPES`, and one sample in the tests. Places and conditions are
written as `json_paths.py` says.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from skipner_spacy.formats.transcripts.json_paths import Json, look_up


@dataclass(frozen=True, eq=False)
class Level:
    """One kind of object in a result, such as a segment or a word, and where its fields are.

    An object's text is read only if it has no objects of the next level. Its speaker, channel,
    language and times hold for those of them that have none.
    """

    # The list of these objects, in one of the level above.
    items: str = ""
    text: str = ""
    start: str = ""
    end: str = ""
    duration: str = ""
    speaker: str = ""
    channel: str = ""
    language: str = ""
    # Conditions under which no space stands before the text, or after it, or a turn ends after it.
    joins_before: str = ""
    joins_after: str = ""
    ends_turn: str = ""
    # A space begins each word, if any does, so that a text without one goes on from the last.
    marks_words: bool = False
    # These only give times to the text of the level above, which has the punctuation.
    only_times: bool = False
    # The start counts from that of the level above.
    is_relative: bool = False
    # An object's place in the list is its channel.
    is_channel: bool = False
    may_lack_text: bool = False

    def fields(self) -> tuple[str, ...]:
        """Return the places of the values that are read."""
        return self.text, self.start, self.end, self.duration, self.speaker, self.channel


@dataclass(frozen=True, eq=False)
class Shape:
    """How to tell one kind of result, and its levels from the whole down to the words."""

    name: str
    conditions: tuple[str, ...]
    levels: tuple[Level, ...]
    units_per_second: float = 1
    # Where the name of the recording is, if not under a usual name for a conversation's column.
    recording: str = "id"
    # Whether one object is a piece of a conversation, which the next objects go on with.
    is_piece: bool = False
    # Whether such a piece is what was said between two silences.
    is_turn: bool = False
    # Whether each channel numbers its speakers from the beginning.
    numbers_by_channel: bool = False
    # Whether `>>` marks a new speaker.
    is_captions: bool = False
    unknown_speaker: str | int | None = None
    # Where the whole text stands once more, if that is not the `text` of the first level.
    whole_text: str = ""
    # Changes a result into the form that the levels describe.
    prepare: Callable[[Json], None] | None = None


def _label_amazon_words(data: Json) -> None:
    """Older jobs give a word's speaker only in a separate list, where its start identifies it."""
    speakers = {
        item["start_time"]: segment["speaker_label"]
        for segment in look_up(data, "results.speaker_labels.segments") or []
        for item in segment["items"]
    }
    for item in (look_up(data, "results.items") or []) if speakers else ():
        if item.get("start_time") in speakers:
            item.setdefault("speaker_label", speakers[item["start_time"]])


_WHOLE = Level(text="text", language="language|language_code|languageCode")

_WHISPER_TIMES = Level(
    start="start|start_time|startTime|begin|timestamp.0",
    end="end|end_time|endTime|timestamp.1",
    speaker="speaker|speaker_name|speaker_label|speaker_id|speakerId|spk",
)
_WHISPER_SEGMENT = replace(_WHISPER_TIMES, items="segments", text="text", channel="channel")
_WHISPER_WORD = replace(
    _WHISPER_TIMES, items="words", text="word|text", marks_words=True, only_times=True
)

_AMAZON = Level(language="results.language_code")
_AMAZON_WORD = Level(
    "items",
    "alternatives.0.content",
    "start_time",
    "end_time",
    speaker="speaker_label",
    joins_before="type=punctuation",
)

_ASSEMBLY = Level(text="text", start="start", end="end", speaker="speaker|channel")

_AZURE = Level(speaker="speaker", channel="channel", language="locale", may_lack_text=True)
_AZURE_BATCH = replace(_AZURE, start="offsetInTicks", duration="durationInTicks")
_AZURE_FAST = replace(
    _AZURE, text="text", start="offsetMilliseconds|offset", duration="durationMilliseconds|duration"
)

_ELEVEN_WORD = Level("words", "text", "start", "end", speaker="speaker_id|speakerId")

_GOOGLE_WORD = Level(
    "alternatives.0.words",
    "word",
    "startTime|startOffset|start_time|start_offset",
    "endTime|endOffset|end_time|end_offset",
    speaker="speakerTag|speaker_tag|speakerLabel|speaker_label",
)
_GOOGLE_RESULT = Level(
    "results|response.results",
    "alternatives.0.transcript",
    channel="channelTag|channel_tag",
    language="languageCode|language_code",
    may_lack_text=True,
)


def _in_google(result: int, *paths: str) -> str:
    lists = _GOOGLE_RESULT.items.split("|")
    return "|".join(f"{items}.{result}.{path}" for items in lists for path in paths)


def _in_googles_last_word(*keys: str) -> str:
    return _in_google(-1, *(f"alternatives.0.words.-1.{key}" for key in keys))


_TWILIO = Level(start="start_time|startTime", end="end_time|endTime")
_TWILIO_LEVELS = (
    replace(_TWILIO, items="sentences", text="transcript", channel="media_channel|mediaChannel"),
    replace(_TWILIO, items="words", text="word", only_times=True),
)

_VOSK_WORD = Level("result|alternatives.0.result", "word", "start", "end", only_times=True)

# The first whose conditions all hold is taken.
SHAPES = (
    Shape(
        "AssemblyAI",
        ("audio_url|audio_duration", "utterances.0.text"),
        (
            _WHOLE,
            replace(_ASSEMBLY, items="utterances"),
            replace(_ASSEMBLY, items="words", only_times=True),
        ),
        units_per_second=1000,
    ),
    Shape(
        "AssemblyAI",
        ("audio_url|audio_duration", "words.0.text", "!words.0.type"),
        (_WHOLE, replace(_ASSEMBLY, items="words", only_times=True)),
        units_per_second=1000,
    ),
    Shape(
        "ElevenLabs",
        ("words.0.text", "words.0.type=word,spacing,audio_event"),
        (_WHOLE, _ELEVEN_WORD),
        recording="transcription_id",
    ),
    Shape(
        "ElevenLabs",
        ("transcripts.0.words", "transcripts.0.language_code|transcripts.0.languageCode"),
        (Level(), replace(_WHOLE, items="transcripts", is_channel=True), _ELEVEN_WORD),
        recording="transcription_id",
    ),
    Shape(
        "OpenAI",
        ("text", "words.0.word", "!start|start_time|segments.0.words.0|segments.0.speaker"),
        (_WHOLE, _WHISPER_WORD),
    ),
    Shape("Whisper", ("segments",), (_WHOLE, _WHISPER_SEGMENT, _WHISPER_WORD)),
    Shape(
        "Whisper",
        ("text", "words.0.word|words.0.text", "start|start_time"),
        (replace(_WHISPER_SEGMENT, language="language"), _WHISPER_WORD),
        recording="",
        is_piece=True,
    ),
    *(
        Shape(
            "Transformers",
            (condition,),
            (_WHOLE, replace(_WHISPER_TIMES, items=items, text="text", marks_words=True)),
        )
        # insanely-fast-whisper adds the chunks once more, with their speakers.
        for condition, items in (("speakers.0.timestamp", "speakers"), ("chunks", "chunks"))
    ),
    Shape(
        "whisper.cpp",
        ("transcription.0.text",),
        (
            Level(language="result.language"),
            Level(
                "transcription",
                "text",
                "offsets.from",
                "offsets.to",
                speaker="speaker",
                ends_turn="speaker_turn_next=True",
                marks_words=True,
            ),
        ),
        units_per_second=1000,
    ),
    Shape(
        "Amazon Transcribe",
        ("results.channel_labels.channels",),
        (
            _AMAZON,
            Level("results.channel_labels.channels", channel="channel_label"),
            _AMAZON_WORD,
        ),
        recording="jobName",
        whole_text="results.transcripts.0.transcript",
    ),
    Shape(
        "Amazon Transcribe",
        ("results.items|results.transcripts",),
        (
            replace(_AMAZON, text="results.transcripts.0.transcript"),
            replace(_AMAZON_WORD, items="results.items"),
        ),
        recording="jobName",
        prepare=_label_amazon_words,
    ),
    Shape(
        "Amazon's Call Analytics or Contact Lens",
        ("Transcript.0.BeginOffsetMillis",),
        (
            Level(language="LanguageCode"),
            Level(
                "Transcript",
                "Content",
                "BeginOffsetMillis",
                "EndOffsetMillis",
                speaker="ParticipantRole|ParticipantId",
            ),
            Level(
                "Items",
                "Content",
                "BeginOffsetMillis",
                "EndOffsetMillis",
                joins_before="Type=punctuation",
                only_times=True,
            ),
        ),
        units_per_second=1000,
        recording="JobName|CustomerMetadata.ContactId",
    ),
    Shape(
        "Deepgram",
        ("results.channels",),
        (
            Level(),
            Level(
                "results.channels",
                "alternatives.0.transcript",
                language="detected_language",
                is_channel=True,
            ),
            Level(
                "alternatives.0.words", "punctuated_word|word", "start", "end", speaker="speaker"
            ),
        ),
        recording="id|metadata.request_id",
        numbers_by_channel=True,
    ),
    Shape(
        "Speechmatics",
        ("results.0.alternatives.0.content", "!message"),
        (
            Level(language="metadata.transcription_config.language"),
            Level(
                "results",
                "alternatives.0.content",
                "start_time",
                "end_time",
                speaker="alternatives.0.speaker",
                channel="channel",
                joins_before="attaches_to=previous,both",
                joins_after="attaches_to=next,both",
                ends_turn="type=speaker_change",
                may_lack_text=True,
            ),
        ),
        recording="job.data_name|job.id",
        unknown_speaker="UU",
    ),
    # With speakers, version 1 gives all the words once more in its last result.
    Shape(
        "Google",
        (
            _in_googles_last_word("speakerTag", "speaker_tag"),
            f"!{_in_googles_last_word('speakerTag', 'speaker_tag')}=0",
        ),
        (
            Level(language=_in_google(0, "languageCode", "language_code")),
            replace(_GOOGLE_WORD, items=_in_google(-1, "alternatives.0.words")),
        ),
    ),
    Shape(
        "Google",
        (_in_google(0, "alternatives"), "!results.0.alternatives.0.content"),
        (Level(), _GOOGLE_RESULT, replace(_GOOGLE_WORD, only_times=True)),
        unknown_speaker=0,
    ),
    Shape(
        "Azure",
        ("recognizedPhrases",),
        (
            Level(),
            replace(_AZURE_BATCH, items="recognizedPhrases", text="nBest.0.display"),
            replace(
                _AZURE_BATCH,
                items="nBest.0.displayWords|nBest.0.words",
                text="displayText|word",
                only_times=True,
            ),
        ),
        units_per_second=1e7,
        recording="source",
    ),
    Shape(
        "Azure",
        ("combinedPhrases", "phrases"),
        (
            Level(),
            replace(_AZURE_FAST, items="phrases"),
            replace(_AZURE_FAST, items="words", only_times=True),
        ),
        units_per_second=1000,
        whole_text="combinedPhrases.0.text",
    ),
    Shape(
        "Rev.ai",
        ("monologues",),
        (
            Level(),
            Level("monologues", speaker="speaker_info.display_name|speaker"),
            Level("elements", "value", "ts", "end_ts", joins_before="type=punct"),
        ),
    ),
    Shape(
        "Twilio",
        ("sentences.0.media_channel|sentences.0.mediaChannel",),
        (Level(), *_TWILIO_LEVELS),
    ),
    Shape(
        "Twilio",
        ("media_channel|mediaChannel", "sentence_index|sentenceIndex"),
        _TWILIO_LEVELS,
        recording="",
        is_piece=True,
    ),
    Shape(
        "Vosk",
        ("result.0.word|alternatives.0.text",),
        (Level(text="text|alternatives.0.text"), _VOSK_WORD),
        recording="",
        is_turn=True,
        is_piece=True,
    ),
    # A guess at what is being said, which a result then replaces.
    Shape("Vosk", ("partial", "!text"), (Level(),), recording="", is_piece=True),
    Shape(
        "NeMo",
        ("audio_filepath", "pred_text|text"),
        (
            Level(
                text="pred_text|text",
                start="offset",
                duration="duration",
                speaker=_WHISPER_TIMES.speaker,
                language="lang",
            ),
        ),
        recording="audio_filepath",
        is_piece=True,
    ),
    Shape(
        "YouTube",
        ("events.0.tStartMs",),
        (
            Level(),
            Level("events", start="tStartMs", duration="dDurationMs"),
            Level("segs", "utf8", "tOffsetMs", marks_words=True, is_relative=True),
        ),
        is_captions=True,
        units_per_second=1000,
    ),
)
