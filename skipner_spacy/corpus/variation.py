"""Rewriting labelled text as it might be said: with other names, numbers in words, fillers."""

from collections.abc import Callable, Iterator, Mapping
from random import Random

from skipner_spacy.core.conventions import PERSON_LABELS
from skipner_spacy.corpus.name_pool import GIVEN_NAME, SURNAME, NamePool
from skipner_spacy.corpus.turns import Chunk, Turn
from skipner_spacy.spoken.saying import say_tokens

_MAX_SWAPPED_CHUNKS = 30
_TITLES = frozenset(["mr", "mrs", "ms", "miss", "dr", "doctor", "professor", "mister"])
_PRONOUNS = frozenset(["he", "she", "him"])
_CURRENCIES = ("$", "$", "$", "$", "€", "€", "£", "£", "EUR", "USD")
_FILLERS = ("uh", "uh", "um", "um", "er", "ah", "uh uh", "you know", "like", "I mean")
_HESITATIONS = _FILLERS[:6]
# Words as people run them together, by their full forms.
_REDUCTIONS = {
    ("let", "me"): "lemme",
    ("give", "me"): "gimme",
    ("want", "to"): "wanna",
    ("kind", "of"): "kinda",
    ("sort", "of"): "sorta",
    ("out", "of"): "outta",
    ("lot", "of"): "lotta",
    ("have", "to"): "hafta",
    ("got", "you"): "gotcha",
    ("come", "on"): "c'mon",
    ("trying", "to"): "tryna",
    ("okay",): "' kay",
    ("because",): "cuz",
    ("about",): "' bout",
    ("them",): "'em",
}
# How often each thing happens: to a word, and to a name.
_FILLER_RATE, _FRAGMENT_RATE, _REPEAT_RATE, _REDUCTION_RATE = 0.03, 0.005, 0.008, 0.15
_FILLER_BEFORE_RATE, _FILLER_INSIDE_RATE, _STUTTER_RATE, _AND_RATE = 0.15, 0.04, 0.03, 0.7
# Some transcribers write titles in capitals.
_CAPITALS_RATE = 0.3


def swap_people(
    turns: list[Turn], pool: NamePool, tokenise: Callable[[str], list[str]], random: Random
) -> list[Turn]:
    """Return the short turns that name people, with other names in place of theirs."""

    def swap(chunk: Chunk, before: list[str]) -> Chunk:
        if len(chunk.words) > 1:
            name = pool.full_name(random)
        else:
            has_title = any(word.lower().rstrip(".") in _TITLES for word in before)
            name = pool.draw(SURNAME if has_title or random.random() < 0.1 else GIVEN_NAME, random)
        return Chunk(tokenise(name), chunk.label)

    return [
        [
            swap(chunk, turn[i - 1].words if i else []) if chunk.label in PERSON_LABELS else chunk
            for i, chunk in enumerate(turn)
        ]
        for turn in turns
        if len(turn) <= _MAX_SWAPPED_CHUNKS and any(c.label in PERSON_LABELS for c in turn)
    ]


def name_pronouns(
    turns: list[Turn],
    label: str,
    pool: NamePool,
    tokenise: Callable[[str], list[str]],
    random: Random,
) -> list[Turn]:
    """Return the short turns that say `he`, `she` or `him`, with a name in place of one.

    Real talk has far more of these than of names, and so shows more of where a name can stand.
    """
    named = []
    for turn in turns:
        places = [
            i for i, c in enumerate(turn) if c.label == "" and c.words[0].lower() in _PRONOUNS
        ]
        if places and len(turn) <= _MAX_SWAPPED_CHUNKS:
            place = random.choice(places)
            name = (
                pool.full_name(random) if random.random() < 0.3 else pool.draw(GIVEN_NAME, random)
            )
            named.append([*turn[:place], Chunk(tokenise(name), label), *turn[place + 1 :]])
    return named


def swap_others(
    turns: list[Turn],
    concepts: Mapping[str, str],
    pool: NamePool,
    tokenise: Callable[[str], list[str]],
    random: Random,
) -> list[Turn]:
    """Do the same for the labels in `concepts`, which gives the concept of the new names.

    If only people were swapped, a model would take each name that it does not know for a person.
    """
    return [
        [
            Chunk(tokenise(pool.draw(concepts[chunk.label], random)), chunk.label)
            if chunk.label and chunk.label in concepts
            else chunk
            for chunk in turn
        ]
        for turn in turns
        if len(turn) <= _MAX_SWAPPED_CHUNKS and any(chunk.label in concepts for chunk in turn)
    ]


def say_numbers(turn: Turn, random: Random) -> Turn:
    """Return the turn with its digits and symbols in words, and some dollars as other money."""

    def say(words: list[str], label: str | None) -> Chunk:
        if label == "MONEY":
            words = [random.choice(_CURRENCIES) if word == "$" else word for word in words]
        return Chunk(say_tokens(words, label or "", random) or words, label)

    return [chunk if "".join(chunk.words).isalpha() else say(*chunk) for chunk in turn]


def add_disfluencies(turn: Turn, random: Random) -> Turn:
    """Return the turn with fillers, broken-off and repeated words, and reduced forms."""
    said: Turn = []
    for chunk in _reduce(turn, random):
        words, label = chunk
        if words[0].isalpha():
            lot = random.random()
            if (lot := lot - (_FILLER_BEFORE_RATE if label else _FILLER_RATE)) < 0:
                filler = random.choice(_FILLERS).split()
                said += _outside([",", *filler, ","] if said and random.random() < 0.5 else filler)
            elif (lot := lot - (_STUTTER_RATE if label else _FRAGMENT_RATE)) < 0:
                said += _outside(_fragment(words[0], random))
            elif lot < _REPEAT_RATE and label == "":
                said += [chunk, Chunk([","])][: random.randint(1, 2)]
        if label == "WORK_OF_ART" and random.random() < _CAPITALS_RATE:
            words = [word.upper() for word in words]
        if label and len(words) > 1:
            words = ["and" if w == "&" and random.random() < _AND_RATE else w for w in words]
            place = random.randrange(1, len(words))
            if (
                random.random() < _FILLER_INSIDE_RATE
                and "".join(words[place - 1 : place + 1]).isalpha()
            ):
                pause = random.choice(_HESITATIONS)
                words[place:place] = random.choice([[pause], [",", pause, ","]])
        said.append(Chunk(words, label))
    return said


def _outside(words: list[str]) -> Turn:
    return [Chunk([word]) for word in words]


def _fragment(word: str, random: Random) -> list[str]:
    """Return the start of a word, in one of the ways that transcribers write one."""
    if len(word) < 4:
        return [word.lower()] if word.islower() else []
    start = word[: random.randint(1, min(4, len(word) - 2))]
    return random.choice([[f"{start}-"], [start, "-"], [start, "-"], [start]])


def _reduce(turn: Turn, random: Random) -> Iterator[Chunk]:
    keys = [chunk.words[0].lower() if chunk.label == "" else "" for chunk in turn]
    i = 0
    while i < len(turn):
        full = next((key for key in (tuple(keys[i : i + 2]), (keys[i],)) if key in _REDUCTIONS), ())
        if full and random.random() < _REDUCTION_RATE:
            short = _REDUCTIONS[full]
            yield from _outside((short.title() if turn[i].words[0].istitle() else short).split())
            i += len(full)
        else:
            yield turn[i]
            i += 1
