"""The JSON of speech recognisers: Whisper and its relatives, Amazon Transcribe and Deepgram."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from skipner_spacy.formats.transcripts.cues import Cue, to_name, to_seconds

Json = dict[str, Any]


def read_recogniser(data: Json) -> list[Cue] | None:
    """Return the cues in a recogniser's output, or `None` if `data` is no such thing."""
    results = data["results"] if isinstance(data.get("results"), dict) else {}
    read: Callable[..., Iterator[Cue]]
    part: Any
    if isinstance(data.get("segments"), list):
        name, read, part = "Whisper", _read_whisper, data
    elif _has_words(data) and "start" not in data:
        name, read, part = "Whisper", _read_whisper, {"segments": [data]}
    elif isinstance(data.get("chunks"), list):
        name, read, part = "Transformers", _read_transformers, data["chunks"]
    elif isinstance(data.get("transcription"), list):
        name, read, part = "whisper.cpp", _read_whisper_cpp, data["transcription"]
    elif results.keys() & {"transcripts", "items", "channel_labels"}:
        name, read, part = "Amazon Transcribe", _read_amazon, results
    elif "channels" in results:
        name, read, part = "Deepgram", _read_deepgram, results["channels"]
    else:
        return None
    try:
        cues = list(read(part))
        if odd := [cue.text for cue in cues if not isinstance(cue.text, str)]:
            raise TypeError(f"{odd[0]!r:.60} is not text")
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"the key {error} is missing" if isinstance(error, KeyError) else error
        raise ValueError(f"this looks like the JSON of {name}, but {cause}") from error
    return cues


def is_segment(data: Json) -> bool:
    """Whether an object is one of Whisper's segments, with its timed words."""
    return "start" in data and _has_words(data)


def _has_words(data: Json) -> bool:
    words = data.get("words")
    first = words[0] if isinstance(words, list) and words else None
    return "text" in data and isinstance(first, dict) and "word" in first


def _cue(text: str, item: Json) -> Cue:
    start, end = to_seconds(item.get("start")), to_seconds(item.get("end"))
    return Cue(text, start, end, to_name(item.get("speaker")))


def _read_whisper(data: Json) -> Iterator[Cue]:
    for segment in data["segments"] or [{"text": "", **data}]:
        words = segment.get("words") or []
        whole = _cue(segment.get("text") or "" if words else segment["text"], segment)
        yield from _split_into_words(whole, words)


def _split_into_words(segment: Cue, items: list[Json]) -> list[Cue]:
    """Return a segment's words, with what they lack taken from their neighbours or the segment."""
    words = [_cue(item["word"] if "word" in item else item["text"], item) for item in items]
    said = "".join(word.text for word in words)
    if not words or (segment.text and _letters(said) != _letters(segment.text)):
        return [segment]  # Where someone has corrected the text, it counts and the words do not.
    if _marks_words(words) or len(segment.text.split()) == 1:
        words = _join_pieces(words)
    time = segment.start
    speaker = segment.speaker or next((word.speaker for word in words if word.speaker), None)
    for word in words:
        word.start = time if word.start is None else word.start
        time = word.start if word.end is None else word.end
        word.speaker = speaker = word.speaker or speaker
    time = segment.end
    for word in reversed(words):
        if word.end is None:
            word.end = time
        else:
            time = word.start
    return words


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text).casefold()


def _marks_words(pieces: list[Cue]) -> bool:
    """Whether a space begins each word, as from Whisper, so that a piece without one goes on."""
    return any(piece.text[:1] == " " for piece in pieces[1:])


def _whole_words(pieces: list[Cue]) -> list[Cue]:
    return _join_pieces(pieces) if _marks_words(pieces) else pieces


def _join_pieces(pieces: list[Cue]) -> list[Cue]:
    words: list[Cue] = []
    for piece in pieces:
        if words and not piece.text[:1].isspace() and not piece.opens_turn:
            words[-1].text += piece.text
            words[-1].end = piece.end
        else:
            words.append(piece)
    return words


def _read_transformers(chunks: list[Json]) -> Iterator[Cue]:
    cues = []
    for chunk in chunks:
        start, end = map(to_seconds, chunk["timestamp"])
        cues.append(Cue(chunk["text"], start, end, to_name(chunk.get("speaker"))))
    yield from _whole_words(cues)


def _read_whisper_cpp(segments: list[Json]) -> Iterator[Cue]:
    cues, opens_turn = [], False
    for segment in segments:
        start, end = (segment["offsets"][key] / 1000 for key in ("from", "to"))
        speaker = to_name(segment.get("speaker"))
        cues.append(Cue(segment["text"], start, end, speaker, opens_turn=opens_turn))
        opens_turn = bool(segment.get("speaker_turn_next"))
    # Its option --max-len cuts segments inside words.
    yield from _whole_words(cues)


def _read_amazon(results: Json) -> Iterator[Cue]:
    # Older jobs give a word's speaker only here, where its start time identifies it.
    speakers = {
        item["start_time"]: segment["speaker_label"]
        for segment in (results.get("speaker_labels") or {}).get("segments", [])
        for item in segment["items"]
    }
    channels = results["channel_labels"]["channels"] if results.get("channel_labels") else [results]
    for channel in channels:
        words: list[Cue] = []
        for item in channel["items"]:
            text = item["alternatives"][0]["content"]
            if item["type"] == "punctuation":
                if words:
                    words[-1].text += text
                continue
            start, end = to_seconds(item["start_time"]), to_seconds(item["end_time"])
            speaker = to_name(item.get("speaker_label", speakers.get(item["start_time"])))
            words.append(Cue(text, start, end, speaker, to_name(channel.get("channel_label"))))
        yield from words


def _read_deepgram(channels: list[Json]) -> Iterator[Cue]:
    for number, channel in enumerate(channels):
        best = channel["alternatives"][0]
        cues = [
            _cue(word.get("punctuated_word") or word["word"], word)
            for word in best.get("words") or []
        ]
        for cue in cues or [Cue(best["transcript"])]:
            if len(channels) > 1:  # Each channel numbers its speakers from 0.
                cue.channel = str(number)
                cue.speaker = cue.speaker and f"{number}/{cue.speaker}"
            yield cue
