"""The English words for numbers, months, days and units, which saying and reading share."""


def words_of(text: str) -> tuple[str, ...]:
    """Return the words of a list that is written with spaces."""
    return tuple(text.split())


# A word's place in these two is its value.
SMALL = words_of(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
)
SMALL_ORDINALS = words_of(
    """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"""
)
TENS = dict(
    zip(
        words_of("twenty thirty forty fifty sixty seventy eighty ninety"),
        range(20, 100, 10),
        strict=True,
    )
)
SCALES = {
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
    "quadrillion": 10**15,
    "quintillion": 10**18,
    "sextillion": 10**21,
}
INDIAN_SCALES = {"lakh": 10**5, "lakhs": 10**5, "crore": 10**7, "crores": 10**7}
# Written after an amount of money, as in `$5bn`.
SCALE_ABBREVIATIONS = {
    "k": "thousand",
    **dict.fromkeys(words_of("m mm mn mln mil"), "million"),
    **dict.fromkeys(words_of("b bn bln"), "billion"),
    **dict.fromkeys(words_of("tn trn"), "trillion"),
}
# Each ordinal word, with the cardinal word of the same value.
ORDINALS = {
    **dict(zip(SMALL_ORDINALS, SMALL, strict=True)),
    **{f"{word[:-1]}ieth": word for word in TENS},
    **{f"{word}th": word for word in ("hundred", *SCALES)},
}
DECADES = {f"{word[:-1]}ies": value for word, value in TENS.items()}
VULGAR_FRACTIONS = {"½": "1/2", "¼": "1/4", "¾": "3/4", "⅓": "1/3", "⅔": "2/3", "⅛": "1/8"}

# Each stands for its first letter.
RADIO_ALPHABET = words_of(
    """alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike
    november oscar papa quebec romeo sierra tango uniform victor whiskey whisky xray yankee zulu zed
    zee"""
)

MONTH_NAMES = words_of(
    "january february march april may june july august september october november december"
)
# Full and short names, with numbers from 1.
MONTHS = {
    "sept": 9,
    **{form: i for i, name in enumerate(MONTH_NAMES, 1) for form in (name, name[:3])},
}
WEEKDAY_NAMES = words_of("monday tuesday wednesday thursday friday saturday sunday")
# Full and short names, with the numbers of `date.weekday`.
WEEKDAYS = {
    **{"tues": 1, "weds": 2, "thur": 3, "thurs": 3},
    **{form: i for i, name in enumerate(WEEKDAY_NAMES) for form in (name, name[:3])},
}

# Each abbreviation of a unit of measure, with its singular and its plural.
UNITS = {
    "km": ("kilometer", "kilometers"),
    "m": ("meter", "meters"),
    "cm": ("centimeter", "centimeters"),
    "mm": ("millimeter", "millimeters"),
    "mi": ("mile", "miles"),
    "yd": ("yard", "yards"),
    "ft": ("foot", "feet"),
    "kg": ("kilogram", "kilograms"),
    "g": ("gram", "grams"),
    "mg": ("milligram", "milligrams"),
    "lb": ("pound", "pounds"),
    "lbs": ("pound", "pounds"),
    "oz": ("ounce", "ounces"),
    "l": ("liter", "liters"),
    "ml": ("milliliter", "milliliters"),
    "mph": ("mile an hour", "miles an hour"),
    "kph": ("kilometer an hour", "kilometers an hour"),
    "km/h": ("kilometer per hour", "kilometers per hour"),
    "km2": ("square kilometer", "square kilometers"),
    "m2": ("square meter", "square meters"),
    "kb": ("kilobyte", "kilobytes"),
    "mb": ("megabyte", "megabytes"),
    "gb": ("gigabyte", "gigabytes"),
    "tb": ("terabyte", "terabytes"),
    "kw": ("kilowatt", "kilowatts"),
    "mw": ("megawatt", "megawatts"),
    "gw": ("gigawatt", "gigawatts"),
    "hz": ("hertz", "hertz"),
    "mhz": ("megahertz", "megahertz"),
    "ghz": ("gigahertz", "gigahertz"),
    "hp": ("horsepower", "horsepower"),
}
