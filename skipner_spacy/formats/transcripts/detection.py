"""Telling a transcript's format, and refusing by name those that cannot be read."""

import re

from skipner_spacy.formats.errors import InputError
from skipner_spacy.formats.inputs import format_suffix
from skipner_spacy.formats.transcripts.caption_blocks import TIMING
from skipner_spacy.formats.transcripts.delimited import N_HEADER_LINES, find_header
from skipner_spacy.formats.transcripts.source import Source

FORMATS = ("txt", "vtt", "srt", "sbv", "json", "jsonl", "ndjson", "json3", "ctm", "csv", "tsv")

_AS_CAPTIONS = "Convert it to .vtt or .srt"
_AS_TEXT = "Save it as plain text"
_AS_TABLE = "Save it as CSV"
# The name of a format, its suffixes, how its text begins, and what to do.
_UNREAD = (
    ("TTML", ".ttml .dfxp .itt", r"(?:<\?xml.*?\?>\s*)?<(?:tt:)?tt[\s>]", _AS_CAPTIONS),
    ("SubStation Alpha", ".ass .ssa", r"\[Script Info\]", _AS_CAPTIONS),
    ("SAMI", ".smi .sami", r"<SAMI", _AS_CAPTIONS),
    ("Scenarist", ".scc", r"Scenarist_SCC", _AS_CAPTIONS),
    ("MicroDVD", ".sub", r"\{\d+\}\{\d+\}", _AS_CAPTIONS),
    ("a Praat TextGrid", ".textgrid", r'File type = "ooTextFile', _AS_TABLE),
    ("CHAT", ".cha", r"@(?:UTF8|Begin)\s", _AS_TABLE),
    ("NIST's STM or RTTM", ".stm .rttm", r"(?:SPEAKER|LEXEME) \S+ \d+ [\d.]+ [\d.]+ ", _AS_TABLE),
    ("HTML", ".html .htm", r"<!DOCTYPE html|<html[\s>]", _AS_TEXT),
    ("XML", ".xml .eaf .trs .srv1 .srv2 .srv3", r"<\?xml\s", _AS_TABLE),
    ("RTF", ".rtf", r"\{\\rtf", _AS_TEXT),
    ("PDF", ".pdf", r"%PDF-", _AS_TEXT),
    ("a word processor's file", ".docx .doc .odt .pages", None, _AS_TEXT),
    ("a spreadsheet", ".xlsx .xls .ods .numbers", None, _AS_TABLE),
    ("Parquet", ".parquet", None, _AS_TABLE),
    ("an archive", ".zip .tar .tgz .7z", None, "Unpack it"),
    ("a recording", ".wav .mp3 .m4a .flac .ogg .mp4 .webm", None, "Transcribe it first"),
)

_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_CTM_LINE = re.compile(r"\S+\s+\S+\s+\d+\.\d+\s+\d+\.\d+\s+\S+(?:\s+\S+){0,3}\s*")
_STM_LINE = re.compile(r"\S+ [\dA-B] \S+ \d+\.\d+ \d+\.\d+ \S")


def detect_format(source: Source) -> str:
    """Return the format by the suffix or, for `.txt` and unknown suffixes, by the first lines."""
    suffix = format_suffix(source.path)
    for name, suffixes, _, advice in _UNREAD:
        if suffix in suffixes.split():
            raise _refuse(source, name, advice)
    top = source.peek(N_HEADER_LINES)
    lines = [line for line in top if line.strip() and not line.startswith(";;")]
    beginning = "".join(lines[:3]).lstrip()
    for name, _, pattern, advice in _UNREAD:
        if pattern and re.match(f"(?is){pattern}", beginning):
            raise _refuse(source, name, advice)
    if beginning.startswith("WEBVTT"):
        return "vtt"
    if suffix[1:] in FORMATS[1:]:
        return suffix[1:]
    return _recognise(lines, source) if lines else "txt"


def _recognise(lines: list[str], source: Source) -> str:
    for line in lines[:5]:
        if (match := TIMING.match(line.strip())) and not match[5]:
            return "srt" if ">" in line else "sbv"
    if _JSON_START.match("".join(lines[:3])):
        return "json"
    if all(map(_CTM_LINE.fullmatch, lines)):
        return "ctm"
    if all(map(_STM_LINE.match, lines)):
        raise _refuse(source, "NIST's STM", _AS_TABLE)
    header = find_header(lines[:1], source.columns) if re.search("[,\t;|]", lines[0]) else None
    return "csv" if header and (header.n_roles > 1 or "text" in source.columns) else "txt"


def _refuse(source: Source, name: str, advice: str) -> InputError:
    return InputError(f"{source.path}: this is {name}, which cannot be read. {advice}.")
