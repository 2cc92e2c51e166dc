"""Keeping users' text from acting on a terminal that shows it."""

import re

# All control characters but tabs and line ends.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f](?<!\r(?=\n))")
# JSON's encoder escapes the others.
_HIGH_CONTROL = re.compile(r"[\x7f-\x9f]")


def replace_controls(text: str) -> str:
    """Return the text with U+FFFD in place of each control character, so that offsets hold."""
    return _CONTROL.sub("\ufffd", text)


def escape_controls(json_text: str) -> str:
    """Return JSON with the same value, and no control character but line ends."""
    if json_text.isascii() and "\x7f" not in json_text:
        return json_text
    return _HIGH_CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", json_text)
