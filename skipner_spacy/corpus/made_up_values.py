"""Made-up values for the slots of templates, American and British, as they are written or said."""

import re
from collections.abc import Callable, Sequence
from random import Random
from string import ascii_uppercase, digits

from skipner_spacy.corpus.name_pool import GIVEN_NAME, SURNAME, NamePool
from skipner_spacy.spoken.dictation import dictate, spell_name, stumble
from skipner_spacy.spoken.numerals import say_integer, say_ordinal, say_pair, say_year
from skipner_spacy.spoken.saying import say_tokens
from skipner_spacy.spoken.vocabulary import MONTH_NAMES, words_of

STREET = "street"

Maker = Callable[[NamePool, Random], str]

# In a layout, 9 stands for any digit and A for any letter. Other characters stand for themselves.
_PHONES = (
    *["999 999 9999"] * 6,
    *("999 9999", "1 800 999 9999", "1 999 999 9999", "07999 999999", "07999 999 999"),
    *("07999 999999", "020 9999 9999", "01999 999999", "0199 999 9999", "99999 99999"),
)
_CARDS = (
    *["4999 9999 9999 9999"] * 3,
    "5999 9999 9999 9999",
    "3799 999999 99999",
    "9999 9999 9999",
)
_NATIONAL = ("999 99 9999",) * 3 + ("AA 99 99 99 A", "999 999 9999", "A9999999", "9AA9 AA9 AA99")
_UK_POSTCODES = ("AA9 9AA", "AA99 9AA", "AA9 9AA", "A9 9AA", "A99 9AA", "AA9A 9AA", "A9A 9AA")
_STREET_TYPES = words_of(
    """Road Road Road Street Street Lane Avenue Close Drive Way Gardens Crescent Terrace Place Court
    Grove Hill Park View Mews Square Green Walk Rise Row Rd St Ave Blvd Dr Ln End Yard Gate Parade
    Wharf Quay Heights Croft Vale Bank Fields Estate"""
)
_FEATURES = words_of(
    """Oak Elm Maple Pine Cedar Willow Ash Birch Cherry Chestnut Walnut Holly Ivy Rose Mill Church
    Station High Main Market School Bridge Castle Manor Orchard Meadow Spring Lake River Forest
    Valley Ridge Queens Kings Abbey Chapel Barn Forge Broadway Harbour Sunset Prospect Union"""
)
_REGIONS = """Alabama AL, Alaska AK, Arizona AZ, Arkansas AR, California CA, Colorado CO,
    Connecticut CT, Delaware DE, Florida FL, Georgia GA, Hawaii HI, Idaho ID, Illinois IL,
    Indiana IN, Iowa IA, Kansas KS, Kentucky KY, Louisiana LA, Maine ME, Maryland MD,
    Massachusetts MA, Michigan MI, Minnesota MN, Mississippi MS, Missouri MO, Montana MT,
    Nebraska NE, Nevada NV, New Hampshire NH, New Jersey NJ, New Mexico NM, New York NY,
    North Carolina NC, North Dakota ND, Ohio OH, Oklahoma OK, Oregon OR, Pennsylvania PA,
    Rhode Island RI, South Carolina SC, South Dakota SD, Tennessee TN, Texas TX, Utah UT,
    Vermont VT, Virginia VA, Washington WA, West Virginia WV, Wisconsin WI, Wyoming WY"""
_STATES = [state.strip().rsplit(" ", 1) for state in _REGIONS.split(",")]
_COUNTIES = words_of("Kent Essex Surrey Devon Yorkshire Lancashire Hampshire Norfolk Fife Cheshire")
_PROVIDERS = words_of(
    """gmail gmail gmail gmail yahoo yahoo hotmail hotmail outlook icloud aol mail email live msn
    comcast verizon sky btinternet protonmail example"""
)
_ENDINGS = ("com",) * 9 + ("co.uk", "co.uk", "net", "org", "edu", "io", "gov", "ac.uk")
_FAVOURITES = words_of(
    """blue sunny happy tiger star music dragon summer coffee little big green lucky magic river
    soccer winter purple monkey secret garden rocket cookie silver info sales hello office"""
)
_SYMBOLS = {".": "dot", "_": "underscore", "-": "dash", "@": "at"}


def _fill_layout(layout: str, random: Random) -> list[str]:
    few_digits = random.choice(["1", "12", "01", "0", "".join(random.sample(digits, 2))])
    choices = {"9": few_digits if random.random() < 0.12 else digits, "A": ascii_uppercase}
    return "".join([random.choice(choices.get(char, char)) for char in layout]).split()


def _write_or_say(groups: Sequence[str], joints: Sequence[str], random: Random) -> str:
    return random.choice(joints).join(groups) if random.random() < 0.42 else dictate(groups, random)


def _from_layouts(layouts: Sequence[str], joints: Sequence[str] = ("", " ", "-")) -> Maker:
    return lambda _, random: _write_or_say(
        _fill_layout(random.choice(layouts), random), joints, random
    )


def _phone(_: NamePool, random: Random) -> str:
    groups, lot = _fill_layout(random.choice(_PHONES), random), random.random()
    if random.random() < 0.2:  # A round group is said in hundreds or thousands.
        i = random.randrange(1, len(groups))
        groups[i] = groups[i][: random.randint(1, len(groups[i]) // 2)].ljust(len(groups[i]), "0")
    if lot < 0.06:
        return f"({groups[0]}) {'-'.join(groups[1:])}"
    if lot < 0.1:
        return f"+{random.choice(['1', '44', '91'])} {' '.join(groups)}"
    if lot < 0.13:
        return f"plus {dictate([random.choice(['1', '44']), *groups], random)}"
    said = _write_or_say(groups, ("", "", "-", "-", " ", "."), random)
    if lot < 0.17:
        return f"{said} {random.choice(['extension', 'ext', 'x'])} {_some_digits(2, 4, random)}"
    return f"area code {said}" if lot < 0.2 else said


def _some_digits(least: int, most: int, random: Random) -> str:
    number = "".join(random.choices(digits, k=random.randint(least, most)))
    size = random.choice([2, 3, 4, most])
    groups = [number[i : i + size] for i in range(0, len(number), size)]
    return _write_or_say(groups, ("", "", "", " ", "-"), random)


def _code(_: NamePool, random: Random) -> str:
    if random.random() < 0.4:
        layout = "".join(random.choices("A9", k=random.choice([5, 6, 6, 6, 7, 8, 10, 17])))
    else:
        ending = random.choice(["", "", "", " A", " AA", " 99"])
        layout = (
            f"{'A' * random.randint(1, 4)} {'9' * random.choice([2, 3, 3, 4, 5, 6, 7, 9])}{ending}"
        )
    return _write_or_say(_fill_layout(layout, random), ("", "", " ", "-"), random)


def _password(pool: NamePool, random: Random) -> str:
    words = [random.choice([*_FAVOURITES, *[pool.draw(GIVEN_NAME, random)] * 15]) for _ in "12"]
    if random.random() < 0.3:
        choices = [*_FAVOURITES, *_FEATURES, *[words[0], pool.draw("city", random)] * 20]
        return " ".join(random.sample(choices, random.choice([1, 1, 1, 2, 3])))
    parts = [*words[: random.randint(1, 2)], str(random.randrange(10 ** random.randint(1, 4)))]
    if random.random() < 0.5:
        return "".join(parts) + random.choice(["", "", "", words[1], "x"])
    ending = random.choice(["", "", "", " exclamation mark", " exclamation point", " hash"])
    return " ".join([*parts[:-1], dictate(parts[-1:], random)]) + ending


def _email(pool: NamePool, random: Random) -> str:
    given, surname, other = (
        re.sub("[^a-z]", "", pool.draw(concept, random).lower()) or "a"
        for concept in (GIVEN_NAME, SURNAME, SURNAME)
    )
    word, joint = random.choice(_FAVOURITES), random.choice(["", "", ".", ".", "_", "-"])
    parts = random.choice(
        [[given, joint, surname]] * 3
        + [[given[0], joint, surname], [given, surname[0]], [given], [word, given], [word]]
        + [[word, random.choice(_FAVOURITES)], [given, word], [given[0], other[0], surname]]
    )
    parts += [str(random.randrange(10 ** random.randint(1, 4)))] * (random.random() < 0.45)
    host = random.choice(_PROVIDERS) if random.random() < 0.75 else random.choice([other, word])
    ending = re.split(r"(\.)", f".{random.choice(_ENDINGS)}")
    lot = random.random()
    if lot < 0.25:
        return "".join([*parts, "@", host, *ending])
    if lot < 0.37:  # Some tools drop the marks, and some then part the digits from the letters.
        bare = re.sub(r"[\W_]", "", "".join([*parts, host, *ending]))
        return re.sub(r"\d+", r" \g<0> ", bare) if lot < 0.32 else bare

    def say(part: str) -> str:
        if part.isdigit():
            return dictate([part], random)
        return _SYMBOLS.get(part) or (spell_name(part, random) if lot > 0.85 else part)

    mailbox = random.choice([" "] * 6 + [", "]).join(map(say, filter(None, parts)))
    if lot < 0.5:
        return f"{mailbox} at {host}{''.join(ending)}"
    if lot < 0.55 and host in _PROVIDERS:
        return f"{mailbox} at {host}"
    host = random.choice([host, host, host, host.replace("mail", " mail"), f"{host} {word}"])
    return f"{mailbox} at {host} {' '.join(_SYMBOLS.get(part, part) for part in ending)}"


def _date(first_year: int, last_year: int, with_year: float, *, is_birth: bool = False) -> Maker:
    """Only a date of birth may be bare digits, which could also be part of any other number."""

    def make(_: NamePool, random: Random) -> str:
        day, month = random.randint(1, 31), random.randint(1, 12)
        year, lot = random.randint(first_year, last_year), random.random()
        has_year, is_said = random.random() < with_year, random.random() < 0.5
        if lot < 0.3 * with_year:
            width = random.choice([1, 2, 2])
            numbers = [f"{n:0{width}}" for n in random.sample([day, month], 2)]
            written = str(year)[random.choice([0, 0, 2]) :]
            if not is_said and random.random() < 0.12:
                return f"{year}-{month:02}-{day:02}"
            if not is_said:
                joints = random.choice(
                    ["//", "//", "--", "..", *["  ", ["", " "], ["", ""]] * is_birth]
                )
                return f"{numbers[0]}{joints[0]}{numbers[1]}{joints[1]}{written}"
            if is_birth and random.random() < 0.3:
                return dictate([*numbers, written], random)
            said = [(say_pair if n[0] == "0" else say_integer)(int(n)) for n in numbers]
            return stumble(" ".join([*said, _say_year(year, random)]), random)
        name = MONTH_NAMES[month - 1].title()[: random.choice([9] * 9 + [3])]
        nth, of = (say_ordinal(n) if is_said else _write_ordinal(n) for n in (day, month))
        plain = say_integer(day) if is_said else day
        forms = [f"{name} {nth}", f"{nth} of {name}", f"the {nth} of {name}"] * 3
        forms += [f"{name} the {nth}", f"{name} {plain}", f"{plain} {name}", f"{nth} {name}"]
        forms += [f"{name} {plain}", f"{nth} of the {of}", f"the {nth} of the {of}"]
        ending = _say_year(year, random) if is_said else str(year)[random.choice([0] * 7 + [2]) :]
        joint = random.choice([" ", " ", " ", ", ", ", ", " of ", " in ", " uh "])
        return random.choice(forms) + (joint + ending) * has_year

    return make


def _write_ordinal(number: int) -> str:
    return f"{number}{say_ordinal(number)[-2:]}"


def _say_year(year: int, random: Random) -> str:
    return say_pair(year % 100) if random.random() < 0.25 else say_year(year, random)


def _expiry_date(_: NamePool, random: Random) -> str:
    month, year = random.randint(1, 12), random.randint(2020, 2035)
    name, short = MONTH_NAMES[month - 1].title(), year % 100
    return random.choice([
        f"{month:02}/{short}", f"{month:02}/{year}", f"{month:02} {short}", f"{month:02}{short}",
        f"{name} {year}", f"{name} of {_say_year(year, random)}", f"{name} {say_pair(short)}",
        f"{say_pair(month)} {_say_year(year, random)}", f"{say_integer(month)} {say_pair(short)}",
        f"{say_pair(month)} slash {say_pair(short)}",
    ])  # fmt: skip


def _street_address(pool: NamePool, random: Random) -> str:
    def number(most_digits: int) -> str:
        written = str(random.randrange(1, 10 ** random.randint(1, most_digits)))
        written += random.choice("AB") * (random.random() < 0.08)
        if not is_said:
            return written
        is_whole = written.isdigit() and (len(written) < 3 or random.random() < 0.2)
        return say_integer(int(written)) if is_whole else dictate([written], random)

    is_said, lot = random.random() < 0.5, random.random()
    name = pool.draw(random.choice([SURNAME, SURNAME, "city"]), random)
    if lot < 0.04:
        return f"{random.choice(['P.O. Box', 'PO Box', 'P O Box', 'post office box'])} {number(5)}"
    if lot < 0.06:
        road = random.choice(["Route", "Highway", "County Road", "State Route", "Avenue"])
        street = f"{number(5)} {road} {number(3)}"
    elif lot < 0.14:
        before = random.choice(["The ", "The ", "North ", "East ", "West ", "Old ", "", ""])
        street = f"{number(4)} {before}{random.choice([name, *_FEATURES[: len(before) * 9]])}"
    elif lot < 0.4:
        name = random.choice([name, name, random.choice(_FEATURES)])
        street = f"{number(3)} {name} {random.choice(_STREET_TYPES)}"
    elif lot < 0.48:
        nth = (say_ordinal if is_said else _write_ordinal)(random.randint(1, 99))
        side = random.choice(["", "", "West ", "East ", "North ", "South ", "NW ", "E "])
        street = f"{number(4)} {side}{nth} {random.choice(['Street', 'Avenue', 'St', 'Ave'])}"
    else:
        street = pool.draw(STREET, random)
        street = f"{number(5)} {street.rpartition(' ')[0] or name if lot < 0.55 else street}"
    lot, word = random.random(), random.choice([*_FEATURES, *[name] * 20])
    if lot < 0.15:
        flat = random.choice(words_of("apartment apartment apt unit suite flat number lot floor"))
        return f"{street}{random.choice([',', ''])} {flat} {number(3)}"
    if lot < 0.25:
        house = f"{word} {random.choice(['House', 'Court', 'Cottage', 'Farm', 'Lodge'])}"
        flat = f"{random.choice(['Flat', 'Apartment'])} {number(2)}"
        return f"{random.choice([flat, flat, house, f'{flat}, {house}'])}, {street}"
    if lot < 0.29:
        house = random.choice(["{} Cottage", "{} House", "{} Farm", "The {}", "The Old {}"])
        return f"{house.format(word)}, {name} {random.choice(_STREET_TYPES)}"
    return f"{random.choice(['number', 'no'])} {street}" if lot < 0.32 else street


_uk_postcode = _from_layouts(_UK_POSTCODES, (" ", " ", ""))
_zip_code = _from_layouts(("99999",) * 12 + ("99999 9999", "999999"), ("-", ""))


def _town(pool: NamePool, random: Random) -> str:
    """Return the part of an address after its street."""
    if random.random() < 0.35:
        county, code = random.choice(_COUNTIES), _uk_postcode(pool, random)
        rest = random.choice([[], [code], [code], [county, code], [county]])
    else:
        state, code = random.choice(random.choice(_STATES)), _zip_code(pool, random)
        rest = random.choice([[], [state], [code], *[[state, code]] * 4])
    return random.choice([", ", " "]).join([pool.draw("city", random), *rest])


def _address(pool: NamePool, random: Random) -> str:
    joint = random.choice([", ", ", ", " ", " ", " in ", ", uh, "])
    return _street_address(pool, random) + joint + _town(pool, random)


def _maybe_said(label: str, write: Callable[[Random], str]) -> Maker:
    def make(_: NamePool, random: Random) -> str:
        written = write(random)
        is_said = random.random() < 0.55
        return " ".join(say_tokens(written.split(), label, random)) if is_said else written

    return make


def _write_amount(random: Random) -> str:
    whole = random.randrange(1, 10 ** random.randint(1, 3))
    whole *= random.choice([1, 1, 1, 10, 100, 1000])
    whole += random.randrange(1000) * (whole < 100_000 and random.random() < 0.3)
    cents = f".{random.choice([99, 50, random.randrange(100)]):02}" * (random.random() < 0.3)
    return f"{whole:{random.choice([',', ''])}}{cents}"


def _write_time(random: Random) -> str:
    half = random.choice(["", "", " am", " pm"])
    return f"{random.randint(1, 12)}:{random.randrange(0, 60, 5):02}{half}"


MAKERS: dict[str, Maker] = {
    "phone": _phone,
    "email": _email,
    "card number": _from_layouts(_CARDS),
    "national number": _from_layouts(_NATIONAL),
    "account number": lambda _, random: _some_digits(5, 12, random),
    "sort code": _from_layouts(["99 99 99"]),
    "four digits": _from_layouts(["9999"]),
    "three digits": _from_layouts(["999"]),
    "code": _code,
    "password": _password,
    "expiry date": _expiry_date,
    "birth date": _date(1925, 2019, with_year=0.93, is_birth=True),
    "street address": _street_address,
    "town": _town,
    "address": _address,
    "postcode": lambda pool, random: random.choice([_uk_postcode, _zip_code])(pool, random),
    # These are not personal.
    "date": _date(2012, 2032, with_year=0.5),
    "old date": _date(1940, 2012, with_year=1),
    "year": _maybe_said("DATE", lambda random: str(random.randint(1950, 2030))),
    "time": _maybe_said("TIME", _write_time),
    "count": _maybe_said("CARDINAL", lambda r: str(r.randrange(1, r.choice([5, 13, 100, 400])))),
    "amount": _maybe_said("CARDINAL", _write_amount),
    "price": _maybe_said("MONEY", lambda random: random.choice("$$£") + _write_amount(random)),
    "short number": _maybe_said("", lambda r: str(r.randrange(1, r.choice([100, 1000, 3000])))),
}
