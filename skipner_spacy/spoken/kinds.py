"""The class of a word as a part of a number, a date or a spelling, for a model's features.

Saved models hold these classes. A word that changes its class changes what they predict.
"""

import re

from skipner_spacy.spoken.vocabulary import (
    DECADES,
    INDIAN_SCALES,
    MONTHS,
    ORDINALS,
    SCALES,
    SMALL,
    TENS,
    UNITS,
    VULGAR_FRACTIONS,
    WEEKDAYS,
    words_of,
)

# A word that is in two lists has the class of the later one.
_WORDS = {
    "unit": [
        *UNITS,
        *(form for forms in UNITS.values() for form in forms if " " not in form),
        *words_of(
            """metre metres kilometre kilometres centimetre centimetres millimetre millimetres
            litre litres millilitre millilitres inch inches kilo kilos ton tons tonne tonnes stone
            gallon gallons pint pints quart quarts barrel barrels bushel bushels acre acres hectare
            hectares degree degrees ° celsius fahrenheit centigrade watt watts volt volts amp amps
            byte bytes gig gigs meg megs megabit megabits gigabit gigabits mbps kwh calorie
            calories knot knots carat carats teaspoon teaspoons tablespoon tablespoons decibel
            decibels square sq cubic"""
        ),
    ],
    "letter": "bcdefghjklmnpqrstuvwxyz",
    "letter_or_word": "ai",
    # `oh` is more often a cry than a digit, and `one` is often a pronoun.
    "oh": words_of("oh o"),
    "digit": [*SMALL[:10], *"0123456789", "nought", "naught"],
    "one": words_of("one 1"),
    "teen": [*SMALL[10:], *map(str, range(10, 20))],
    "tens": [*TENS, *map(str, range(20, 100))],
    "hundred": ["hundred"],
    "scale": [*SCALES, *INDIAN_SCALES, *words_of("grand mil mln mn bn bln tn")],
    "vague_number": words_of(
        "dozen dozens tens hundreds thousands millions billions trillions couple few several"
    ),
    "repeat": words_of("double triple treble quadruple"),
    "ordinal": ORDINALS,
    "second": ["second"],
    "fraction": [
        *VULGAR_FRACTIONS,
        *words_of("half halves thirds fourths fifths sixths sevenths eighths ninths tenths"),
        *words_of("twelfths sixteenths hundredths thousandths"),
    ],
    "quarter": words_of("quarter quarters q1 q2 q3 q4"),
    "point": words_of("point"),
    "sign": words_of("minus negative plus +"),
    "separator": words_of("dot dash hyphen slash underscore @"),
    "decade": DECADES,
    "month": MONTHS,
    "weekday": [*WEEKDAYS, *(f"{day}s" for day in WEEKDAYS if day.endswith("day"))],
    "month_or_word": words_of("may march mar jan"),
    "weekday_or_word": words_of("sat sun wed mon"),
    "season": words_of("spring summer autumn fall winter christmas easter thanksgiving"),
    "relative_day": words_of("today tomorrow yesterday"),
    "relative": words_of("last next ago previous coming earlier later"),
    "part_of_day": words_of(
        """morning mornings afternoon afternoons evening evenings night nights tonight overnight
        noon midday midnight"""
    ),
    "date_unit": words_of(
        """day days week weeks weekend weekends fortnight fortnights month months year years yr
        yrs decade decades century centuries millennium"""
    ),
    "frequency": words_of("hourly daily nightly weekly monthly quarterly yearly annual annually"),
    "time_unit": words_of("seconds sec secs minute minutes min mins hour hours hr hrs"),
    "clock": words_of("am pm a.m. p.m. a.m p.m o'clock o’clock oclock clock"),
    "time_zone": words_of("gmt utc bst cet est edt cst cdt mst mdt pst pdt"),
    "era": words_of("bc bce b.c. a.d."),
    "currency": words_of(
        """$ us$ c$ a$ € £ ¥ ₹ ₩ ₽ ¢ dollar dollars buck bucks cent cents euro euros quid sterling
        penny pennies pence yen yuan renminbi rupee rupees peso pesos franc francs ruble rubles
        rouble roubles krona kronor krone kroner lira lire rand reais shekel shekels dirham dirhams
        dinar dinars naira zloty baht usd eur gbp jpy cny rmb inr cad aud chf"""
    ),
    "pound": words_of("pound pounds"),
    "percent": words_of("% percent percentage pct"),
}
_KIND_OF_WORD = {word: kind for kind, words in _WORDS.items() for word in words}

# The first that matches the whole token gives its class.
_PATTERNS = {
    "year": r"1[5-9]\d\d|20\d\d|['’]\d\d",
    "two_digits": r"0\d",
    "hundred": r"[1-9]\d\d",
    "scale": r"\d{1,3}(?:,\d{2,3})*,\d{3}|[1-9]\d{0,5}000|\d+(?:\.\d+)?(?:k|m|mn|bn)",
    "short_digits": r"\d{3,4}",
    "medium_digits": r"\d{5,6}",
    "long_digits": r"\d+",
    "ordinal": r"\d+(?:st|nd|rd|th)",
    "decade": r"(?:mid-|['’])?(?:\d\d)?\d0['’]?s",
    "decimal": r"[-+]?[\d,]*\.\d+",
    "clock_time": r"\d\d?:\d\d(?::\d\d)?(?:[ap]\.?m\.?)?|\d\d?(?:\.\d\d)?[ap]\.?m\.?",
    "numeric_date": r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}",
    "fraction": r"\d{1,3}/\d{1,3}",
    "digit_groups": r"[-+(]?\d[-\d.,/()]*",
    "email": r"[^@]+@[^@.]+\.[^@]+",
    "letter": r"[a-z]\.",
    "letters": r"[a-z](?:-[a-z])+",
    "letters_and_digits": r"\D*\d.*",
}
_PATTERN = re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in _PATTERNS.items()))

KINDS = tuple(dict.fromkeys(["", *_WORDS, *_PATTERNS]))


def word_kind(key: str) -> str:
    """Return the class of one lower-case token, which is one of `KINDS`: "" for an ordinary word.

    Words and digits share their classes: `seventeen` and `17` are both "teen".
    """
    if kind := _KIND_OF_WORD.get(key):
        return kind
    if key.isalpha():
        return ""
    tens, _, rest = key.partition("-")
    if tens in TENS and rest:
        return "ordinal" if rest in ORDINALS else "tens"
    match = _PATTERN.fullmatch(key)
    return (match and match.lastgroup) or ""
