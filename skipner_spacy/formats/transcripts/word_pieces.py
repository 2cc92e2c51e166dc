"""Joining the pieces of words that whisper.cpp writes when it is given a short `--max-len`."""

from collections.abc import Callable, Iterable, Iterator

from skipner_spacy.formats.transcripts.source import Source


def join_word_pieces[Item](
    items: Iterable[Item | None],
    source: Source,
    get_text: Callable[[Item], str],
    join: Callable[[Item, Item], Item],
) -> Iterator[Item | None]:
    """Where a space begins most items' texts, join each item without one to the one before."""
    sample, items = source.sample(items)
    texts = [text for text in map(get_text, sample[:100]) if text]
    n_spaced = sum(text[0] == " " for text in texts)
    return _join(items, get_text, join) if 1 < n_spaced >= len(texts) / 2 else items


def _join[Item](
    items: Iterable[Item | None],
    get_text: Callable[[Item], str],
    join: Callable[[Item, Item], Item],
) -> Iterator[Item | None]:
    word: Item | None = None
    for item in items:
        if word is not None and item is not None and _goes_on(get_text(word), get_text(item)):
            word = join(word, item)
            continue
        if word is not None:
            yield word
        if (word := item) is None:
            yield None
    if word is not None:
        yield word


def _goes_on(word: str, text: str) -> bool:
    # A sentence without its space has been edited by hand.
    is_sentence = text[:1].isupper() and " " in text
    return 0 < len(word) < 1_000 and text[:1] not in ("", " ") and not is_sentence
