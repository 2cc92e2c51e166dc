"""Errors about a file, whose messages can be given with or without the file's own text."""

from collections.abc import Iterator
from contextlib import contextmanager

# Stands in a message for a piece of the file.
QUOTE = "\0"


class InputError(ValueError):
    """A fault in a file. Its text is never put into `message`, but given for each `QUOTE`."""

    def __init__(self, message: str, *quoted: object) -> None:
        self.message, self.quoted = message, quoted
        for value in quoted:
            message = message.replace(QUOTE, f"{value!r:.200}", 1)
        super().__init__(message)

    def at(self, place: object) -> "InputError":
        """Return the same error with the place before its message."""
        return InputError(f"{place}: {self.message.rstrip('.')}.", *self.quoted)


@contextmanager
def without_quotes(path: object) -> Iterator[None]:
    """Let no error leave the block with text from the file in it, or in its chain of causes."""
    try:
        yield
    except InputError as error:
        raise InputError(error.message.replace(QUOTE, "(not shown)")) from None
    except (ArithmeticError, LookupError, ValueError) as error:
        raise InputError(
            f"{path}: it cannot be read ({type(error).__name__}). `skipner tag` shows the cause."
        ) from None
