"""Turns written numbers, dates and amounts into the words that people say, for training data."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from skipner_spacy.spoken.numerals import (
    say_digits,
    say_fraction,
    say_integer,
    say_number,
    say_ordinal,
    say_pair,
    say_year,
)
from skipner_spacy.spoken.vocabulary import (
    MONTH_NAMES,
    MONTHS,
    SCALE_ABBREVIATIONS,
    SCALES,
    UNITS,
    VULGAR_FRACTIONS,
)

# The singular, the plural, the informal name and the name of the hundredth part.
_CURRENCIES = {
    "$": ("dollar", "dollars", "bucks", "cents"),
    "€": ("euro", "euros", "euro", "cents"),
    "£": ("pound", "pounds", "quid", "pence"),
    "¥": ("yen", "yen", "yen", ""),
    "₹": ("rupee", "rupees", "rupees", ""),
}
_SYMBOLS = {
    **{symbol: names[1] for symbol, names in _CURRENCIES.items()},
    **{"%": "percent", "&": "and", "+": "plus", "#": "number", "@": "at", "=": "equals"},
    **{"°": "degrees", "¢": "cents", "×": "times", "~": "about"},
}
_SYMBOL = f"[{''.join(_SYMBOLS)}]"
_NEEDS_SAYING = re.compile(f"[0-9{''.join(VULGAR_FRACTIONS)}]|{_SYMBOL}")
_SPELT_FRACTIONS = str.maketrans({sign: f" {text}" for sign, text in VULGAR_FRACTIONS.items()})

_NUMBER = r"(?<![\d.])(?:\d+(?:,\d{3}(?!\d)){0,6}(?:\.\d+)?|(?<!\w)\.\d+)"
_DASH = r" ?[-–—] ?"
_MONTH = rf"\b(?P<month>{'|'.join(MONTHS)})\b(?: ?\.)?"
_DAY = r"(?<![\d.,:])(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b(?![.,:]\d)"
_MERIDIEM = r"(?P<half>[ap])\.?m\b\.?"
_SCALE = "|".join([*SCALES, *SCALE_ABBREVIATIONS])

# The labels under which a bare number is a count, and so is never said as a year or a code.
_AMOUNTS = frozenset({"MONEY", "PERCENT", "QUANTITY", "CARDINAL"})
_CODES = frozenset({"PHONE", "CARD_NUMBER", "ID_NUMBER", "EMAIL"})


def say_tokens(tokens: Sequence[str], label: str, random: Random) -> list[str]:
    """Return the words that a person might say for the tokens of one written entity.

    `label` is the entity's OntoNotes label, or "" outside entities. Digits and symbols become
    lower-case words, and so do the abbreviations that go with them (`km`, `pm`, `Feb.`). Other
    tokens stay as they are.
    """
    if not _NEEDS_SAYING.search("".join(tokens)):
        return list(tokens)
    text = " ".join(token.lower() if _NEEDS_SAYING.search(token) else token for token in tokens)
    text = text.translate(_SPELT_FRACTIONS).replace("  ", " ")
    for pattern, say in _rules_for(label):
        text = pattern.sub(partial(_replace, say, label, random), text)
    return [word for word in text.split(" ") if word] or list(tokens)


_Say = Callable[[re.Match[str], str, Random], str]


def _replace(say: _Say, label: str, random: Random, match: re.Match[str]) -> str:
    return f" {say(match, label, random)} "


def _digit_groups(match: re.Match[str], label: str, random: Random) -> str:
    return " ".join(say_digits(group, random) for group in re.findall("[0-9]+", match[0]))


def _numeric_date(match: re.Match[str], label: str, random: Random) -> str:
    month, day, year = int(match["month"]), int(match["day"]), match["year"]
    if month > 12:
        month, day = day, month
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return _digit_groups(match, label, random)
    name, ordinal = MONTH_NAMES[month - 1], say_ordinal(day)
    said = random.choice((f"{name} {ordinal}", f"{name} the {ordinal}", f"the {ordinal} of {name}"))
    return f"{said} {say_year(int(year), random) if len(year) == 4 else say_pair(int(year))}"


def _full_month(written: str) -> str:
    name = MONTH_NAMES[MONTHS[written.lower()] - 1]
    return written if written.lower() == name else name


def _month_then_day(match: re.Match[str], label: str, random: Random) -> str:
    day = int(match["day"])
    forms = (say_ordinal(day), f"the {say_ordinal(day)}", say_integer(day))
    until = f"to {say_ordinal(int(match['until']))}" if match["until"] else ""
    return f"{_full_month(match['month'])} {random.choices(forms, (7, 2, 1))[0]} {until}"


def _day_then_month(match: re.Match[str], label: str, random: Random) -> str:
    article = match["the"] or random.choice(("the ", "the ", ""))
    joint = match["of"] or random.choice(("of ", "of ", "of ", ""))
    return f"{article}{say_ordinal(int(match['day']))} {joint}{_full_month(match['month'])}"


def _clock(match: re.Match[str], label: str, random: Random) -> str:
    hour, minute, half = int(match["hour"]), int(match["minute"] or 0), match["half"] or ""
    if hour == 0 or (hour > 12 and (half or random.random() < 0.7)):
        hour, half = hour % 12 or 12, "a" if hour % 24 == 0 else "p"
    if hour > 12:
        return f"{say_integer(hour)} {say_pair(minute) if minute else 'hundred'}"
    half = half.lower()
    part = "morning" if half == "a" else "afternoon" if hour % 12 < 6 else "evening"
    in_part = f"in the {part}" if half else ""
    if minute and not minute % 5 and random.random() < 0.35:
        return f"{_past_or_to(hour, minute, random)} {random.choice((in_part, ''))}"
    ending = random.choices((f"{half} m", f"{half}m", in_part), (4, 4, 2))[0] if half else ""
    if minute:
        return f"{say_integer(hour)} {say_pair(minute)} {ending}"
    on_the_hour = "o'clock" if random.random() < (0.2 if half else 0.8) else ""
    return f"{say_integer(hour)} {on_the_hour} {ending}"


def _past_or_to(hour: int, minute: int, random: Random) -> str:
    distance = min(minute, 60 - minute)
    names = {15: random.choice(("quarter", "a quarter")), 30: "half"}
    said = names.get(distance) or say_integer(distance)
    if minute <= 30:
        return f"{said} past {say_integer(hour)}"
    return f"{said} to {say_integer(hour % 12 + 1)}"


def _money(match: re.Match[str], label: str, random: Random) -> str:
    singular, plural, informal, hundredth = _CURRENCIES[match["symbol"]]
    amount, scale = match["amount"].replace(",", ""), match["scale"] or ""
    scale = SCALE_ABBREVIATIONS.get(scale.lower(), scale)
    whole, _, cents = amount.partition(".")
    if scale or match["upper"]:
        upper = f"to {say_number(match['upper'], random)}" if match["upper"] else ""
        return f"{say_number(amount, random)} {upper} {scale} {plural}"
    unit = singular if whole == "1" else plural
    if len(cents) == 2 and cents != "00" and hundredth:
        small = f"{say_integer(int(cents))} {hundredth}"
        if not whole.strip("0"):
            return small
        large, pair = say_number(whole, random), say_pair(int(cents))
        forms = [f"{large} {unit} and {small}", f"{large} {unit} {small}", f"{large} {unit} {pair}"]
        return random.choice([*forms, f"{large} {pair}"] if len(whole) < 3 else forms)
    if cents.strip("0") or not whole:
        return f"{say_number(amount, random)} {plural}"
    if 4 <= len(whole) <= 6 and whole.endswith("000") and random.random() < 0.2:
        return f"{say_number(whole[:-3], random)} {random.choice(('grand', 'grand', 'k'))}"
    if whole != "1" and random.random() < 0.12:
        unit = informal
    return f"{say_number(whole, random)} {unit}"


def _measure(match: re.Match[str], label: str, random: Random) -> str:
    unit = match["unit"].lower()
    if len(unit) == 1 and label != "QUANTITY":  # `5G` and `3M` are names.
        return match[0]
    return f"{say_number(match['amount'], random)} {UNITS[unit][match['amount'] != '1']}"


def _decade(match: re.Match[str], label: str, random: Random) -> str:
    number = int(match["number"])
    said = say_year(number, random) if number > 100 else say_integer(number)
    return f"{said[:-1]}ies" if said.endswith("y") else f"{said}s"


def _fraction(match: re.Match[str], label: str, random: Random) -> str:
    top, bottom = int(match["top"]), int(match["bottom"])
    if label == "DATE" or not 0 < top < bottom or (bottom > 10 and bottom not in (16, 32, 100)):
        return f"{match['whole'] or ''}{say_integer(top)} {say_integer(bottom)}"
    whole = f"{match['whole']}and " if match["whole"] else ""
    return whole + say_fraction(top, bottom, random)


def _number(match: re.Match[str], label: str, random: Random) -> str:
    written = match["number"]
    if written.isdigit() and label not in _AMOUNTS and written[0] != "0":
        if len(written) == 4 and "1100" <= written < "2100":
            return say_year(int(written), random)
        if label not in ("DATE", "TIME") and not written.endswith("00"):
            if len(written) in (3, 4) and random.random() < 0.6:  # `Boeing 747`
                return f"{say_integer(int(written[:-2]))} {say_pair(int(written[-2:]))}"
            if len(written) > 3:
                return say_digits(written, random)
    return say_number(written, random)


def _rules(*rules: tuple[str, _Say]) -> list[tuple[re.Pattern[str], _Say]]:
    return [(re.compile(pattern, re.ASCII | re.IGNORECASE), say) for pattern, say in rules]


# Each rule sees only the digits that the rules before it have left.
_SYMBOL_RULES = _rules((_SYMBOL, lambda match, *_: _SYMBOLS[match[0]]))
_CODE_RULES = _rules((r"[-(]? ?\d+(?: ?[-)])?", _digit_groups))
_DATE_RULES = _rules(
    (rf"\b(?P<year>\d{{4}}){_DASH}(?P<month>\d\d){_DASH}(?P<day>\d\d)\b", _numeric_date),
    (r"\b(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>\d{4}|\d\d)\b", _numeric_date),
    (r" ?,(?= \d{4}\b)", lambda *_: ""),
    (rf"{_MONTH} {_DAY}(?:{_DASH}(?P<until>\d\d?)(?:st|nd|rd|th)?\b)?", _month_then_day),
    (rf"(?P<the>\bthe )?{_DAY} (?P<of>of )?{_MONTH}", _day_then_month),
)
_GENERAL_RULES = _rules(
    (rf"(?:\( ?)?\b\d{{3}}(?: ?\) ?|{_DASH}|\.)\d{{3}}(?:{_DASH}|\.)\d{{4}}\b", _digit_groups),
    (
        rf"(?:\bus ?)?(?P<symbol>[{''.join(_CURRENCIES)}]) ?(?P<amount>{_NUMBER})"
        rf"(?:(?:{_DASH}| to )(?:(?P=symbol) ?)?(?P<upper>{_NUMBER}))?"
        rf"(?: ?(?P<scale>{_SCALE})\b)?",
        _money,
    ),
    (rf"(?:(?<=[\d%])|(?<=\ds)){_DASH}(?=\d)", lambda *_: "to"),
    (r"^[-−] ?(?=\.?\d)", lambda *_: "minus"),
    (rf"(?<=\d){_DASH}(?=[a-z])|(?<=[a-z]){_DASH}(?=\d)", lambda *_: ""),
    (rf"(?<![\d.:])(?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minute>[0-5]\d))? ?{_MERIDIEM}", _clock),
    (rf"\b(?P<hour>2[0-3]|[01]?\d):(?P<minute>[0-5]\d)(?::\d\d)?\b(?: ?{_MERIDIEM})?", _clock),
    (r"(?<![\d,])(\d{1,9})(?:st|nd|rd|th)\b", lambda match, *_: say_ordinal(int(match[1]))),
    (r"(?:['’] ?)?\b(?P<number>(?:1\d|20)\d0|[1-9]0) ?['’]?s\b", _decade),
    (r"(?P<whole>\b\d{1,3} )?\b(?P<top>\d{1,3}) ?/ ?(?P<bottom>\d{1,3})\b", _fraction),
    (rf"(?P<amount>{_NUMBER}) ?(?P<unit>{'|'.join(sorted(UNITS)[::-1])})\b", _measure),
    (r"° ?([cf])\b", lambda m, *_: f"degrees {'celsius' if m[1] in 'cC' else 'fahrenheit'}"),
    (rf"(?:['’] ?(?=\d\d\b))?(?P<number>{_NUMBER})[-/:,]?", _number),
    (r"[.]?(?P<number>\d+)", _number),
)


def _rules_for(label: str) -> list[tuple[re.Pattern[str], _Say]]:
    if label in _CODES:
        return _CODE_RULES + _SYMBOL_RULES
    return ([] if label in _AMOUNTS else _DATE_RULES) + _GENERAL_RULES + _SYMBOL_RULES
