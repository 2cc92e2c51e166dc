import datetime
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skipner_spacy.spoken.values import LABELS_WITH_VALUES, MAX_CHARS, read_value

WEDNESDAY = datetime.date(2021, 2, 17)

# Each line is `text => value`, or several texts with `|` between them.
VALUES = {
    "CARDINAL": """
        a hundred and forty | One Hundred Forty | one forty | 140 | about, um, 140 => 140
        twenty-one | twenty uh one | tw- twenty one | twenty one or so => 21
        twenty five hundred | 2,500 | two and a half thousand | 2.5k => 2500
        two two thousand five hundred => 2500
        1.5 million | a million and a half | one point five million | fifteen lakh => 1500000
        half a million | five hundred thousand | 5,00,000 => 500000
        a quarter of a million | two fifty thousand => 250000
        two thousand million | two billion => 2000000000
        a dozen | dozen | oh about twelve => 12
        half a dozen => 6
        minus three | -3 | negative three | −3 => -3
        point oh five | nought point zero five | .05 => 0.05
        two and three quarters | 2 3/4 | 2¾ | two point seventy five => 2.75
        two thirds | two-thirds => 2/3
        zero => 0
        one oh five | a hundred five => 105
        four one five => 415
        a few | a couple | hundreds | more than five | at least ten | twenty something => None
        two or three | two three | 2-3 | 2 - 3 | five to ten | ten fifteen => None
        two three hundred => None
        fifty fifty | one two three | 1,5 | 1.500,00 | 24/7 | two thousand three thousand => None
        oh => None
    """,
    "ORDINAL": """
        third | 3rd | the third | thirdly => 3
        twenty-first | 21st | twenty first => 21
        one hundred and twelfth => 112
        two thousandth => 2000
        last | three | first second => None
    """,
    "PERCENT": """
        two and a quarter percent | 2.25% | 2.25 per cent => 2.25
        roughly two point two five percent => 2.25
        half a percent | half of one percent => 0.5
        a hundred percent => 100
        -4 % | minus four percent => -4
        five to ten percent | 5%-10% | over ten percent | two twenty five percent => None
    """,
    "QUANTITY": """
        five kilometres => 5 kilometres
        5km | five km => 5 km
        two and a half miles | two miles and a half | 2.5 Miles => 2.5 miles
        half a mile => 0.5 mile
        a quarter of an inch => 0.25 inch
        a mile => 1 mile
        sixty miles an hour => 60 miles an hour
        twelve hundred square feet | 1,200-square-feet => 1200 square feet
        minus five degrees => -5 degrees
        30°C => 30 °c
        a few miles | five or six miles | six foot two | five | hundreds of miles | 5-6 km => None
        a little bit | two tons more than five => None
    """,
    "MONEY": """
        $59.95 | fifty nine dollars and ninety five cents => 59.95 USD
        fifty nine dollars ninety five => 59.95 USD
        US$ 59.95 | USD 59.95 | 59.95 U.S. dollars | $59.95 dollars | $59.95 a month => 59.95 USD
        five pounds fifty | £5.50 | five pounds and fifty pence | five and a half quid => 5.50 GBP
        a dollar oh five => 1.05 USD
        a buck | one one dollar => 1 USD
        fifty cents | half a dollar | 50¢ => 0.50 USD
        fifty euro cents => 0.50 EUR
        twenty p | 20p => 0.20 GBP
        €70,000 | seventy thousand euros | 70k euros | 70,000 € | €70K => 70000 EUR
        seventy grand | about 70K => 70000
        $4.5bn | four point five billion dollars | 4.5 billion USD => 4500000000 USD
        half a million dollars => 500000 USD
        two fifty dollars | another 250 dollars | that $250 => 250 USD
        twenty canadian dollars | C$20 | $20 CAD => 20 CAD
        -$5 | minus five dollars => -5 USD
        a hundred pesos => 100
        two fifty | nine ninety nine | $5-10 | $5 to $10 | millions of dollars | dollars => None
        twenty twenty five dollars | five ten dollars | under ten dollars => None
        $5 million or more => None
    """,
    "TIME": """
        two twenty p m | 2:20pm | 14:20 | fourteen twenty | 2.20 P.M. | 220 pm => 14:20
        twenty past two in the afternoon | tomorrow at two twenty pm | 2:20 pm eastern time => 14:20
        half past three | half three | three thirty | 3:30 | three thirty in the morning => 03:30
        quarter to one | a quarter till one in the afternoon => 12:45
        ten to five | ten minutes to five => 04:50
        quarter to midnight | quarter to twelve at night | eleven forty five tonight => 23:45
        nine o'clock | nine o clock | 9 a.m. | oh nine hundred hours | nine-ish | 9am sharp => 09:00
        seven oh five this evening => 19:05
        noon | twelve noon | 12 pm => 12:00
        midnight | 12 am | twelve at night => 00:00
        two at night => 02:00
        14:20:05 => 14:20:05
        half an hour | thirty minutes | 30 mins | a half hour => PT30M
        an hour and a half | one and a half hours | one hour thirty minutes => PT1H30M
        a quarter of an hour => PT15M
        twenty four hours => PT24H
        one hundred hours => PT100H
        fifteen hundred hours | 15:00 hours => 15:00
        five o'clock the next morning => 05:00
        fifteen | four at night => None
        thirty seconds | a thirty second => PT30S
        tonight | this morning | nine to five | ten to eleven | 25:00 | 3:75 | 14:00 am => None
        a few minutes | two hours ago | five or six | 3-4 pm | quarter to twelve pm => None
    """,
    "DATE": """
        the seventeenth of february twenty twenty one | February 17th, 2021 => 2021-02-17
        17 Feb. 2021 => 2021-02-17
        2021-02-17 | 2/17/2021 | 17.02.2021 | wednesday february the seventeenth 2021 => 2021-02-17
        feb seventeen two thousand and twenty one | two seventeen twenty twenty one => 2021-02-17
        the seventeenth of february | february seventeenth => --02-17
        the the 17th of, uh, February => --02-17
        may twenty twenty | May of 2020 => 2020-05
        may twenty twenty twenty one => 2021-05-20
        january twenty two thousand => 2000-01-20
        may one hundred five | june 5000 => None
        june twenty five => --06-25
        june ninety five | June '95 => 1995-06
        the ninth of the fourth nineteen eighty five | april ninth eighty five => 1985-04-09
        the ninth of the fourth => --04-09
        04/04/2021 => 2021-04-04
        nineteen oh five | 1905 | nineteen hundred and five | nineteen nineteen oh five => 1905
        two thousand | the year two thousand => 2000
        february => --02
        february twenty ninth => --02-29
        the twenty second => ---22
        the nineteen eighties | the 1980s | the '80s | the late eighties | mid-1980s => 198X
        Q3 2021 | the third quarter of twenty twenty one => 2021-Q3
        44 BC | forty four b c => -0043
        five days | five business days | the next five days | 5-day => P5D
        a fortnight | two weeks => P2W
        two and a half years | two years and six months => P2Y6M
        forty years old | 40-year-old | four decades | the age of forty => P40Y
        two weeks and three days => P17D
        03/04/2021 | three four twenty twenty one | february thirtieth | February 29, 2021 => None
        tomorrow | next friday | last year | three days ago | friday | the twenties => None
        1990-1995 | 2011-12 | march third to fifth | a few days | years | ninety five => None
        the third quarter | 3/25/21 | the 1900s | two or three weeks | the first half => None
    """,
    "BIRTH_DATE": """
        oh four twenty five eighty five | 4/25/85 => 1985-04-25
        the twenty fifth of april eighty five => 1985-04-25
        oh four two five one nine eight five | 04251985 | 042585 => 1985-04-25
        twelve twenty five => --12-25
        1805 1946 | 18051 946 | 18/05 1946 | 05-18 1946 => 1946-05-18
        oh four oh nine eighty five | forty years | 0304 1909 => None
    """,
    "PHONE": """
        four one five five five five oh one seven three | (415) 555-0173 => 4155550173
        415.555.0173 => 4155550173
        area code four one five, um, triple five, zero one seventy three => 4155550173
        415 five 55 o 173 => 4155550173
        one eight hundred five five five sixty one nineteen => 18005556119
        plus four four twenty seven nine four six double oh double oh => +44279460000
        +44 (0)20 7946 0018 => +442079460018
        five five five two thousand => 5552000
        four one five sorry four one six | 4 1 5, no wait, 4 1 6 | four one hang on six => 416
        555 0173 ext 4 | 555-0173 x4 | five five five oh one seven three extension four => 5550173x4
        four one five sorry six | 41 41 5 sorry 41 6 7 8 | eight hundred five | call me => None
    """,
    "CARD_NUMBER": """
        4111 1111 1111 1111 | four triple one double one double one 1111-1111 => 4111111111111111
    """,
    "ID_NUMBER": """
        double oh seven | 007 | zero zero seven => 007
        m for mother k as in kilo four two | MK-42 | mike kilo forty two | mk 42 | M. K. 4 2 => MK42
        a b oh one dash x ray => AB01X
        ER-4521 | er-4521 | ER 4521 | e r, four five two one => ER4521
        b o b one => BOB1
        four o for orange two | four oscar two => 4O2
        november twenty six | Nov 2026 | november of twenty twenty six | 11/26 => 1126
        a b o one | double u five | it is 42 | n for mother two | four no five => None
    """,
    "EMAIL": """
        ann at example dot com | Ann@Example.com. | a double n at example.com => ann@example.com
        a for apple n n, um, at example dot com | A-N-N at example dot com. => ann@example.com
        j o dot smith underscore eighty five at g mail dot co dot uk => jo.smith_85@gmail.co.uk
        mike dash b nineteen oh five at example dot no => mike-b1905@example.no
        n for mother at example dot com | it is ann at example dot com => None
        ann at example | ann | ann sorry anna at example dot com | a at b at c dot com => None
    """,
    "PERSON": "seven => None",
}
ON_WEDNESDAY = """
    today | this morning | this wednesday => 2021-02-17
    tomorrow | tomorrow evening => 2021-02-18
    the day after tomorrow | next friday | this friday | this coming friday => 2021-02-19
    in two days => 2021-02-19
    yesterday | last night => 2021-02-16
    next wednesday | a week from today | in a week's time => 2021-02-24
    next thursday | thursday next week | thursday of next week => 2021-02-25
    last friday | five days ago => 2021-02-12
    next week => 2021-W08
    last month => 2021-01
    last december | two months ago => 2020-12
    next june | this june => 2021-06
    last year | a year ago | a year or so ago | one year back => 2020
    a year and a half ago => 2019-08
    march third next year => 2022-03-03
    3/25/21 => 2021-03-25
    february seventeenth => --02-17
    friday | this monday | a few days ago | ten thousand years ago | this | the last year => None
"""


def cases(table):
    for line in table.strip().splitlines():
        texts, value = line.strip().split(" => ")
        yield from ((text, None if value == "None" else value) for text in texts.split(" | "))


@pytest.mark.parametrize(
    ("label", "text", "value"),
    [(label, *case) for label, table in VALUES.items() for case in cases(table)],
)
def test_a_value_is_read_in_any_case(label, text, value):
    assert read_value(text, label) == value
    assert read_value(text.upper(), label) == value


@pytest.mark.parametrize(("text", "value"), list(cases(ON_WEDNESDAY)))
def test_a_relative_date_counts_from_the_conversation(text, value):
    assert read_value(text, "DATE", WEDNESDAY) == value


def test_a_birth_date_is_never_after_the_conversation():
    assert read_value("may first thirty", "BIRTH_DATE", WEDNESDAY) == "1930-05-01"
    assert read_value("may first thirty", "DATE", WEDNESDAY) == "2030-05-01"


def test_a_text_past_the_limit_has_no_value():
    assert read_value("1" * MAX_CHARS, "PHONE") == "1" * MAX_CHARS
    assert read_value("1" * (MAX_CHARS + 1), "PHONE") is None


@settings(max_examples=200)
@given(st.text(max_size=12), st.sampled_from(sorted(LABELS_WITH_VALUES)), st.none() | st.dates())
def test_any_text_gives_a_value_or_none(text, label, today):
    assert read_value(text, label, today) != ""


@pytest.mark.parametrize("label", sorted(LABELS_WITH_VALUES))
def test_words_in_any_order_give_a_value_or_none(label):
    rng = random.Random(0)
    words = [
        word for text, _ in cases(VALUES[label] + ON_WEDNESDAY.strip()) for word in text.split()
    ]
    for _ in range(1000):
        text = " ".join(rng.choices(words, k=rng.randint(0, 5)))
        today = rng.choice([None, WEDNESDAY, datetime.date.min, datetime.date.max])
        assert read_value(text, label, today) != ""
