"""Columns for what the talk is about where something is dictated: a phone number, a price.

A cue such as `postcode` holds until other words have been said. Pauses and dictation do not count
as words, and a cue outlasts its turn. So one rule covers a bare answer, a number that is given over
several turns, the agent reading it back, and a transcript that has no turns.
"""

import re
from collections.abc import Callable

import numpy as np

from skipner_spacy.core.arrays import Hashes, Ints
from skipner_spacy.core.jit import inner_kernel, kernel
from skipner_spacy.core.words import word_key
from skipner_spacy.features.columns.base import (
    Columns,
    Reader,
    TokenColumn,
    View,
    WordColumn,
    Words,
)
from skipner_spacy.features.columns.runs import ONE_LETTER, ROLE
from skipner_spacy.spoken.signs import PAUSE, WORD

# Saved models depend on these words and on the order of the topics.
_TOPICS = {
    "a name": "name names surname firstname lastname forename maiden initials initial",
    "who it is": "who whom speaking called",
    "a spelling": "spell spelled spelt spelling letters phonetically",
    "an address": "address addresses",
    "a place": """where whereabouts live living lives reside residence located location moved moving
        deliver delivered delivery ship shipped shipping mailing billing property""",
    "a street": """street st road rd avenue ave av lane ln drive dr boulevard blvd court ct circle
        cir terrace crescent close place pl way gardens grove parkway pkwy highway hwy trail square
        mews row walk plaza loop pike rise parade""",
    "a flat": "apartment apt flat suite ste unit box house building floor",
    "a postcode": "postcode postcodes zip zipcode postal post eircode pincode",
    "a phone": """phone phones telephone mobile cell cellphone landline tel ph callback fax
        extension whatsapp area""",
    "getting in touch": "call calling reach reached contact text ring dial daytime hold",
    "an email": "email emails mail",
    "a domain": "dot underscore @",
    "a birth": "birth born birthday birthdate dob d.o.b bday",
    "a card": "card cards visa mastercard amex debit credit",
    "an expiry": "expiry expiration expires expire expiring exp valid thru",
    "a secret": """password passwords passcode passphrase pin cvv cvc cv2 csc otp security memorable
        verification username login user""",
    "an identifier": """account acct acc ac policy reference ref booking confirmation reservation
        locator claim member membership subscriber customer client patient employee student id
        identification identifier order tracking case ticket invoice loan mortgage routing sort
        iban registration plate serial record group application loyalty rewards flyer meter tax""",
    "a national number": """social ssn passport licence license nhs national insurance medicare
        medicaid mrn ein itin vin utr""",
    "a number": "number numbers num digits digit characters ending ends #",
    "a code": "code",
    "an amount": """much price cost costs balance total amount fee fare owe pay paid payment charge
        charged rate salary income budget spend spent refund deposit worth revenue profit bill rent
        premium quote $ £ € dollars pounds""",
    "a count": "many quantity old age size weight score mileage miles percent",
    "a time": "when date dates day time year month appointment since until due",
    "something public": """flight room seat gate model version page error item product part route
        channel table promo discount coupon company business website platform train bus""",
}
_NUMBERS = {topic: number for number, topic in enumerate(_TOPICS, 1)}
_CUES = {cue: _NUMBERS[topic] for topic, cues in _TOPICS.items() for cue in cues.split()}
_DOMAIN = re.compile(
    r".*(?:gmail|hotmail|yahoo|icloud|@).*|outlook|aol|com|.{2,}\.(?:com|org|net|edu|uk)|.{4,}com"
)
# After another cue, these only complete it: `email address`, `birth date`, `zip code`.
_HEADS = frozenset(
    ["number", "numbers", "num", "#", "code", "address", "date", "day", "year", "name", "id"]
)
_N_TOPICS = 32

# How far back a cue lies, for each count of words. Beyond the last, it is forgotten.
_DISTANCES = np.array([0, 1, 2, 2, 3, 3, 3, 4, 4, 4, 4, *[5] * 7, *[6] * 12])
_MAX_AHEAD, _MAX_AFTER_RUN = 4, 6
_LENGTHS = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 7])

# A document's state. A cue has its topic, and the count of words, turns and runs at its place.
_N_WORDS, _N_TURNS, _N_RUNS, _LAST_RUN, _LAST_RUN_AT, _LATEST = range(6)
_TOPIC, _WORDS_AT, _TURNS_AT, _RUNS_AT, _CUE_WORD = range(5)
_EARLIER = _LATEST + 5
# The rows of `_follow`. Saved models depend on their codes.
_CUE, _CUE_PLACE, _OTHER_CUE, _NEAR_CUE, _NEAR_WORD, _CUE_AHEAD, _TURN, _RUN_BEFORE = range(8)


def _topic(key: str) -> int:
    return _CUES.get(key) or (_NUMBERS["a domain"] if _DOMAIN.fullmatch(key) else 0)


def _read_topics(words: Words) -> list[int]:
    return [_topic(key) + _N_TOPICS * (key in _HEADS) for key in words.keys]


def _follow(view: View, codes: Hashes) -> None:
    tokens = view.tokens
    topics, signs, sizes, words = (view[name].view(np.int64) for name in _READER.needs)
    states = tokens.by_document("cues", 2 * _EARLIER - _LATEST)
    _follow_cues(
        topics, signs, sizes, words, tokens.bounds, tokens.documents, states, codes.view(np.int64)
    )


@kernel
def _follow_cues(
    topics: Ints,
    signs: Ints,
    sizes: Ints,
    words: Ints,
    bounds: Ints,
    documents: Ints,
    states: Ints,
    codes: Ints,
) -> None:
    """Read each sequence forwards for what came before, and backwards for what lies ahead."""
    for s in range(len(bounds)):
        state, start, end = states[documents[s]], bounds[s, 0], bounds[s, 1]
        state[_N_TURNS] += 1
        n_before, n_rare = state[_N_WORDS], 0
        for i in range(start, end):
            _write_cues(state, i, codes)
            if sizes[i] and state[_N_WORDS] - state[_LAST_RUN_AT] <= _MAX_AFTER_RUN:
                codes[_RUN_BEFORE, i] = state[_LAST_RUN]
            if sizes[i] and not sizes[i + 1] and sizes[i] != ONE_LETTER:
                state[_LAST_RUN], state[_LAST_RUN_AT] = sizes[i], state[_N_WORDS]
                state[_N_RUNS] += 1
            state[_N_WORDS] += _is_word(signs[i, ROLE], sizes[i])
            n_rare += signs[i, ROLE] == WORD and not sizes[i]
            if topics[i]:
                _note_cue(state, topics[i], topics[i - 1], words[i])
        n_common = min(state[_N_WORDS] - n_before - n_rare, 3)
        turn = 1 + n_common + 4 * _LENGTHS[min(n_rare, len(_LENGTHS) - 1)]
        topic, distance = 0, _MAX_AHEAD
        for i in range(end - 1, start - 1, -1):
            codes[_TURN, i] = turn
            if distance < _MAX_AHEAD:
                codes[_CUE_AHEAD, i] = topic + 2 * _N_TOPICS * distance
            distance += _is_word(signs[i, ROLE], sizes[i])
            if topics[i]:
                topic, distance = topics[i] % _N_TOPICS, 0


@inner_kernel
def _is_word(role: int, size: int) -> bool:
    return role != PAUSE and size in (0, ONE_LETTER)


@inner_kernel
def _note_cue(state: Ints, topic: int, topic_before: int, word: int) -> None:
    """A topic above `_N_TOPICS` is that of a head, or of a cue that a head has completed."""
    if topic > _N_TOPICS and topic_before:
        state[_LATEST + _TOPIC] |= _N_TOPICS
    else:
        if topic % _N_TOPICS != state[_LATEST + _TOPIC] % _N_TOPICS:
            for k in range(_EARLIER - _LATEST):
                state[_EARLIER + k] = state[_LATEST + k]
        state[_LATEST + _TOPIC], state[_LATEST + _CUE_WORD] = topic % _N_TOPICS, word
    for k in range(3):
        state[_LATEST + _WORDS_AT + k] = state[_N_WORDS + k]


@inner_kernel
def _write_cues(state: Ints, i: int, codes: Ints) -> None:
    for cue in (_LATEST, _EARLIER):
        topic, n_words = state[cue + _TOPIC], state[_N_WORDS] - state[cue + _WORDS_AT]
        if topic == 0 or n_words >= len(_DISTANCES):
            return
        distance = _DISTANCES[n_words]
        n_turns = min(state[_N_TURNS] - state[cue + _TURNS_AT], 2)
        is_answered = state[_N_RUNS] > state[cue + _RUNS_AT]
        place = n_turns + 3 * is_answered
        if cue == _EARLIER:
            codes[_OTHER_CUE, i] = topic + 2 * _N_TOPICS * (place + 6 * (distance > 4))
            return
        codes[_CUE, i] = topic + 2 * _N_TOPICS * (place + 6 * (distance > 3))
        codes[_CUE_PLACE, i] = topic + 2 * _N_TOPICS * (n_turns + 3 * distance)
        if distance <= 4:
            codes[_NEAR_CUE, i], codes[_NEAR_WORD, i] = topic, state[cue + _CUE_WORD]


def _topic_name(code: int) -> str:
    return list(_TOPICS)[code % _N_TOPICS - 1]


def _about(title: str = "the talk is about {}", name: str = "cue") -> Callable[[View, int], str]:
    return lambda view, position: title.format(_topic_name(int(view[name][position])))


def _describe_turn(view: View, position: int) -> str:
    n_rare = _LENGTHS.searchsorted((int(view["turn"][position]) - 1) // 4)
    return f"the utterance has about {n_rare} words that are not common or dictated"


_READER = Reader(_follow, _RUN_BEFORE + 1, ("cue_word", "signs", "run_size", "word"))

CUES: Columns = {
    "cue_word": WordColumn(
        _read_topics, lambda text, _: f"word is about {_topic_name(_topic(word_key(text)))}"
    ),
    "cue": TokenColumn(_READER, _about(), _CUE),
    "cue_place": TokenColumn(_READER, _about(), _CUE_PLACE),
    "near_cue": TokenColumn(_READER, _about(), _NEAR_CUE),
    "near_cue_word": TokenColumn(_READER, _about("the last word about {}"), _NEAR_WORD),
    "other_cue": TokenColumn(
        _READER, _about("the talk before was about {}", "other_cue"), _OTHER_CUE
    ),
    "cue_ahead": TokenColumn(
        _READER, _about("the next words are about {}", "cue_ahead"), _CUE_AHEAD
    ),
    "turn": TokenColumn(_READER, _describe_turn, _TURN),
    "run_before": TokenColumn(
        _READER, lambda *_: "something was dictated just before", _RUN_BEFORE
    ),
}
