import datetime
import random
import re
from decimal import Decimal

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from skipner_spacy.spoken.saying import say_tokens
from skipner_spacy.spoken.values import read_value

TOKENIZER = spacy.blank("en").tokenizer
SEEDS = st.integers(0, 2**32)
often = settings(max_examples=200)


def say(text, label, seed):
    return " ".join(say_tokens([t.text for t in TOKENIZER(text)], label, random.Random(seed)))


@pytest.mark.parametrize(
    ("text", "label", "way"),
    [
        ("$4.5 million", "MONEY", "four point five million dollars"),
        ("€70,000", "MONEY", "seventy thousand euros"),
        ("€70,000", "MONEY", "seventy grand"),
        ("1905", "DATE", "nineteen oh five"),
        ("March 3rd, 2021", "DATE", "March third twenty twenty one"),
        ("March 3-5", "DATE", "March third to fifth"),
        ("the 1980s", "DATE", "the nineteen eighties"),
        ("Q3", "DATE", "q three"),
        ("3:30 pm", "TIME", "half past three"),
        ("3:30 pm", "TIME", "three thirty p m"),
        ("12%", "PERCENT", "twelve percent"),
        ("5 km", "QUANTITY", "five kilometers"),
        ("2-3", "CARDINAL", "two to three"),
        ("1/2", "CARDINAL", "a half"),
        ("415-555-0134", "", "four one five triple five oh one three four"),
        ("Boeing 747", "PRODUCT", "Boeing seven forty seven"),
    ],
)
def test_a_usual_way_to_say_it_comes_up(text, label, way):
    assert way in {say(text, label, seed) for seed in range(60)}


def test_tokens_with_nothing_to_say_stay_as_they_are():
    tokens = ["New", "York", ",", "\n\n", "km"]
    assert say_tokens(tokens, "GPE", random.Random(0)) == tokens


def test_a_seed_gives_the_same_words():
    assert len({say("$1,234.56", "MONEY", 7) for _ in range(20)}) == 1


@often
@given(
    st.lists(st.text("0123456789,.-/:$€%'½smk٣", min_size=1, max_size=8), min_size=1, max_size=4),
    st.sampled_from(["", "DATE", "TIME", "MONEY", "QUANTITY", "PHONE"]),
)
def test_no_digit_is_left(tokens, label):
    words = say_tokens(tokens, label, random.Random(0))
    assert words and not re.search("[0-9$€%]", "".join(words))


def test_a_very_long_number_is_said_digit_by_digit():
    assert say("12" * 5000, "CARDINAL", 0) == " ".join(["one two"] * 5000)


@often
@given(st.integers(0, 10**14), SEEDS)
def test_a_cardinal_reads_back(number, seed):
    assert read_value(say(f"{number:,}", "CARDINAL", seed), "CARDINAL") == str(number)


@often
@given(st.integers(1, 10**6), SEEDS)
def test_an_ordinal_reads_back(number, seed):
    assert read_value(say(f"{number}th", "ORDINAL", seed), "ORDINAL") == str(number)


@often
@given(st.decimals(-500, 500, places=2), SEEDS)
def test_a_percentage_reads_back(number, seed):
    assert Decimal(read_value(say(f"{number}%", "PERCENT", seed), "PERCENT")) == number


@often
@given(st.decimals(100, 10**7, places=2), st.sampled_from(["$USD", "€EUR", "£GBP"]), SEEDS)
def test_money_reads_back(amount, currency, seed):
    said = say(f"{currency[0]}{amount:,}", "MONEY", seed)
    number, *code = read_value(said, "MONEY").split()
    assert Decimal(number) == amount
    assert code == ([] if said.endswith((" grand", " k")) else [currency[1:]])


@often
@given(st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 12, 31)), SEEDS)
def test_a_date_reads_back(date, seed):
    for form in ("%B %d, %Y", "%d %b %Y", "%Y-%m-%d"):
        assert read_value(say(date.strftime(form), "DATE", seed), "DATE") == date.isoformat()


@often
@given(st.times(), SEEDS)
def test_a_time_reads_back_as_far_as_it_is_said(time, seed):
    said = say(f"{time:%H:%M}", "TIME", seed)
    value = read_value(said, "TIME")
    if value is None:
        assert re.match("(five|ten) to ", said)  # It may be a range.
    elif re.search(r"\b[ap] ?m$|in the", said):
        assert value == f"{time:%H:%M}"
    else:
        assert value in (f"{time:%H:%M}", f"{time:%I:%M}")


@often
@given(st.lists(st.text("0123456789", min_size=2, max_size=4), min_size=1, max_size=4), SEEDS)
def test_a_phone_number_reads_back(groups, seed):
    assert read_value(say(" ".join(groups), "PHONE", seed), "PHONE") == "".join(groups)
