"""What a conversation and its speakers are called in a copy."""

import re
from collections.abc import Callable
from itertools import count

from skipner_spacy.core.words import word_key

# What a recogniser calls a speaker or channel that it has only counted.
_COUNTED = re.compile(r"(?:(?:speaker|spk|s|ch|channel)[ _]?)?\d\d?(?:/\d\d?)?", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\[\w{1,40}\]")
# A name that can be written as a label and read again, in any format.
_SIMPLE_NAME = re.compile(r"[^\W\d_][\w'’.-]{0,30}(?: [^\W\d_][\w'’.-]{0,30}){0,3}")
_WORD_IN_NAME = re.compile(r"\d+|[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])")


class Names:
    """The verdicts on one conversation's names. A name that has had none is never given out."""

    __slots__ = ("_speakers", "_taken", "conversation", "is_judged")

    def __init__(self, number: int) -> None:
        self.conversation = f"conversation-{number}"
        self.is_judged = False
        # By a speaker's key: the new name, or `None` if the name may stay.
        self._speakers: dict[str, str | None] = {}
        self._taken: set[str] = set()

    def judge_conversation(self, name: str, redact: Callable[[str], str]) -> None:
        """Keep the conversation's name, unless `redact` changes it or the words in it."""
        words = " ".join(_WORD_IN_NAME.findall(name))
        if all(redact(text) == text for text in {name, words}):
            self.conversation = name
        self.is_judged = True

    def judge_speaker(self, name: str, redact: Callable[[str], str], *, again: bool) -> None:
        """Decide on a speaker's or channel's name. `again` reopens a verdict that let it stay."""
        key = word_key(name)
        if key in self._speakers and (self._speakers[key] or not again):
            return
        new = name if _COUNTED.fullmatch(name) else redact(name)
        if placeholder := new != name and _PLACEHOLDER.search(new):
            self._give(key, placeholder[0])
        elif new != name:
            self._give(key, new if _SIMPLE_NAME.fullmatch(new) else "")
        elif key not in self._speakers:
            self._give(key, None)

    def speaker(self, name: str) -> str:
        """Return what stands for a speaker's or channel's name."""
        key = word_key(name)
        if key not in self._speakers:  # Someone who is named and says nothing.
            if _COUNTED.fullmatch(name):
                return name
            self._give(key, "")
        return self._speakers[key] or name

    def _give(self, key: str, new: str | None) -> None:
        """Record a verdict, of which `""` asks for a number. Two speakers never get one name."""
        if new == "" or word_key(new or key) in self._taken:
            numbers = count(len(self._speakers) + 1)
            new = next(f"Speaker {n}" for n in numbers if f"speaker {n}" not in self._taken)
        self._speakers[key] = new
        self._taken.add(word_key(new or key))


class FileNames(dict[str | None, Names]):
    """The `Names` of each conversation of a file, numbered as they are first asked for."""

    def __missing__(self, conversation: str | None) -> Names:
        return self.setdefault(conversation, Names(len(self) + 1))
