import re

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy import LiveConversation, redact
from skipner_spacy.core.conventions import SPEAKERS
from skipner_spacy.spoken.numerals import say_digits

nlp = spacy.blank("en")


def mark(doc, spans):
    doc.ents = [doc.char_span(*span) for span in spans]
    return doc


def parse(text):
    """Return a text without its marks, as in `{ann|PER}`, and their spans."""
    plain, spans = "", []
    for i, part in enumerate(re.split("[{}]", text)):
        words, _, label = part.partition("|")
        spans += [(len(plain), len(plain) + len(words), label or "PER")] * (i % 2)
        plain += words
    return plain, spans


def redacted(text, **options):
    plain, spans = parse(text)
    return redact(mark(nlp(plain), spans), search=False, **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "hi sarah i'm {tom}, is that {Sarah Johnson|PERSON}? SARAH's the johnsons",
            "hi [PER_1] i'm [PER_2], is that [PER_1]? [PER_1]'s the [PER_1]",
        ),
        ("{sarah lee}, {sarah kim} and sarah", "[PER_1], [PER_2] and [PER_3]"),
        ("{meyer} m e y e r or M-E-Y-E-R or m for mother e y e r", "[PER_1] or [PER_1] or [PER_1]"),
        ("anna is {a double n a}", "[PER_1] is [PER_1]"),
        ("{José O'Brien}: jose, Jose\u0301 or obrien", "[PER_1]: [PER_1], [PER_1] or [PER_1]"),
        ("{will}, i will ask Will. thanks will", "[PER_1], i will ask [PER_1]. thanks [PER_1]"),
        ("{don} don't, {amy} a my, donald", "[PER_1] don't, [PER_2] a my, donald"),
        (
            "{415-555-0173|PHONE} or four one five triple five oh one uh seventy three i think",
            "[PHONE_1] or [PHONE_1] i think",
        ),
        (
            "{4111 2222 3333 9876|CARD_NUMBER} ends nine eight seven six, not 19876 or 98",
            "[CARD_NUMBER_1] ends [CARD_NUMBER_1], not 19876 or 98",
        ),
        ("{4155550173|PHONE} or {4155550199|PHONE}", "[PHONE_1] or [PHONE_2]"),
        ("{07700 900123|PHONE} or {+44 7700 900123|PHONE}", "[PHONE_1] or [PHONE_1]"),
        (
            "{four one five|PHONE}\n\nyes\n\n{five five five|PHONE}\n\n{0173|PHONE} so 4155550173",
            "[PHONE_1]\n\nyes\n\n[PHONE_1]\n\n[PHONE_1] so [PHONE_1]",
        ),
        ("{AB12C|ID_NUMBER} is a b twelve c", "[ID_NUMBER_1] is [ID_NUMBER_1]"),
        ("{zq7@example.com|EMAIL} is z q seven at example dot com", "[EMAIL_1] is [EMAIL_1]"),
        (
            "{march 9 1985|BIRTH_DATE}, the ninth of march nineteen eighty five, 3/9/1985 in 1985",
            "[BIRTH_DATE_1], the [BIRTH_DATE_1], [BIRTH_DATE_1] in 1985",
        ),
        (
            "{12 maple street sw1a 1aa|ADDRESS} on maple street, s w one a one a a, a street",
            "[ADDRESS_1] on [ADDRESS_1], [ADDRESS_1], a street",
        ),
        ("{1 maple road|ADDRESS}, uh one uh maple road", "[ADDRESS_1], uh [ADDRESS_1]"),
        (
            "{12 Maple Street|ADDRESS} is 12 maple st, maple st or twelve maple. A maple, 12 more",
            "[ADDRESS_1] is [ADDRESS_1], [ADDRESS_1] or [ADDRESS_1]. A maple, 12 more",
        ),
        (
            "{03/09/1985|BIRTH_DATE} is march ninth 1985 or the third of september, not may third",
            "[BIRTH_DATE_1] is [BIRTH_DATE_1] or the [BIRTH_DATE_1], not may third",
        ),
        (
            "{twelve oh five ninety one|BIRTH_DATE} is 12 May 1991",
            "[BIRTH_DATE_1] is [BIRTH_DATE_1]",
        ),
        ("{Jürgen Müller}: mueller, JUERGEN, muller", "[PER_1]: [PER_1], [PER_1], [PER_1]"),
        ("{schroeder} is Schro\u0308der, {haakon}, Håkon", "[PER_1] is [PER_1], [PER_2], [PER_2]"),
        ("{poet} and pot", "[PER_1] and pot"),
        ("{5 Königs Road|ADDRESS} or koenigs rd", "[ADDRESS_1] or [ADDRESS_1]"),
        ("{meyer}: mike echo yankee echo romeo, m echo y e r", "[PER_1]: [PER_1], [PER_1]"),
        (
            "{moxon} is mike oscar x-ray oscar november. mike's hotel",
            "[PER_1] is [PER_1]. mike's hotel",
        ),
        ("{mike echo yankee echo romeo} so meyer", "[PER_1] so [PER_1]"),
        ("{BK77A|ID_NUMBER} is bravo kilo seven seven alpha", "[ID_NUMBER_1] is [ID_NUMBER_1]"),
        ("{ZBK77A|ID_NUMBER} ends kilo seven seven alpha", "[ID_NUMBER_1] ends [ID_NUMBER_1]"),
        ("{bravo kilo seven seven|ID_NUMBER} is BK77", "[ID_NUMBER_1] is [ID_NUMBER_1]"),
        ("{meyer} is 'm' 'e' 'y' 'e' 'r'", "[PER_1] is '[PER_1]'"),
        *(
            (
                f"{{march 9 1985|BIRTH_DATE}} or {date}, not 3985",
                "[BIRTH_DATE_1] or [BIRTH_DATE_1], not 3985",
            )
            for date in [
                "3/9/85",
                "9.3.85",
                "03-9-85",
                "3/9",
                "1985-3-9",
                "three nine eighty five",
                "three slash nine slash eighty five",
            ]
        ),
        (
            "{9/3/85|BIRTH_DATE} is sept 3rd, not 3 9 or 39",
            "[BIRTH_DATE_1] is [BIRTH_DATE_1], not 3 9 or 39",
        ),
        ("{Søren Łaska} is soren or laska", "[PER_1] is [PER_1] or [PER_1]"),
        ("{acme|ORG} in {leeds|GPE}", "acme in leeds"),
        ("", ""),
    ],
)
def test_what_is_found_once_goes_in_every_form(text, expected):
    assert redacted(text) == expected


@given(st.text("0123456789", min_size=7, max_size=16), st.randoms(use_true_random=False))
def test_a_number_goes_however_it_is_said(digits, random):
    said = say_digits(digits, random)
    expected = "is [PHONE_1] right, [PHONE_1] yes"
    assert redacted(f"is {said} right, {{{digits}|PHONE}} yes") == expected
    assert redacted(f"is {digits} right, {{{said}|PHONE}} yes") == expected


def test_labels_can_be_added_and_kept():
    text = "{tom} of {acme|ORG} in {leeds|GPE}, acme"
    assert (
        redacted(text, also=["org", "LOC"], keep="PERSON") == "tom of [ORG_1] in [GPE_1], [ORG_1]"
    )


def test_a_speakers_name_goes_and_a_role_stays():
    doc = nlp("the agent told nora")
    doc.user_data[SPEAKERS] = ["Agent", "Caller (Nora Quill)"]
    assert redact(doc, search=False) == "the agent told [PER_1]"


def test_a_mask_keeps_only_the_length():
    assert redacted("{ann lee} on {555-0134|PHONE}", style="mask") == "*** *** on ********"


def test_surrogates_are_consistent_and_keep_the_form():
    text = "{Sarah Johnson} or sarah or j o h n s o n or {415-555-0173|PHONE} or oh one seven three"
    text += " or {a@b.co|EMAIL}"
    full, first, spelt, phone, ending, email = redacted(text, style="surrogate").split(" or ")
    assert full.lower().split() == [first, spelt.replace(" ", "")]
    assert not {"Sarah", "Johnson"} & set(full.split())
    assert re.fullmatch(r"\d{3}-\d{3}-\d{4}", phone)
    assert phone != "415-555-0173"
    words = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    assert ending.split() == [words[int(digit)] for digit in phone[-4:]]
    assert re.fullmatch(r"\w+@example\.\w+", email)


def test_live_turns_share_their_placeholders_even_if_some_are_skipped():
    ruler = spacy.blank("en")
    names = [{"label": "PER", "pattern": name} for name in ("tom", "ann", "ann meyer", "mr zed")]
    ruler.add_pipe("entity_ruler").add_patterns(names)
    call = LiveConversation(ruler)
    assert redact(call.add("tom or ann"), search=False) == "[PER_1] or [PER_2]"
    call.add("ann meyer and mr zed")
    assert redact(call.add("it's m e y e r, zed"), search=False) == "it's [PER_2], [PER_3]"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"style": "blur"}, "not a style"), ({"keep": ["NAME"]}, "cannot be kept")],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        redacted("hi", **options)


def test_a_written_email_goes_even_if_no_model_finds_it():
    doc = spacy.blank("en")("I wrote to sales.emea@example.co.uk twice.")
    assert redact(doc, search=False) == "I wrote to [EMAIL_1] twice."
    assert "@" in redact(doc, search=False, keep=["EMAIL"])
