"""A small invented database in WordNet's format."""

from collections import defaultdict

import pytest
from spacy.tokens import Doc

COUNTRIES = {
    "Peru": "Peruvian",
    "Chad": "Chadian",
    "Fiji": "Fijian",
    "Iraq": "Iraqi",
    "Japan": "Japanese",
    "Kenya": "Kenyan",
    "Malta": "Maltese",
    "Nepal": "Nepali",
    "Wales": "Welsh",
    "Costa_Rica": "Costa_Rican",
}
# Like nationalities in all but their category: each is given a capital and a landform.
TERRAINS = "Alpine Arcadian Attic Baltic Dorian Ionian Iberian Saharan Pluvian"
KINDS = {
    ("n", "food"): "bread soup rice jam cheese pie stew salad turkey goose ice_cream",
    ("n", "firm"): "shop mill lender insurer brewery bakery dairy airline press",
    ("n", "landform"): "hill cliff dune ridge valley plain cave gorge beach",
    ("n", "sport"): "golf tennis polo judo rugby hockey squash darts bowls",
    ("v", "communicate"): "say tell whisper shout reply ask mutter announce call_out",
    ("v", "travel"): "walk run fly swim ride sail drive hike go",
}
PARTS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}


def synsets():
    """Yield (name, type, word, pointers, gloss). A word's more frequent senses come first."""
    yield "entity", "n", "entity", [], ""
    yield "country", "n", "country", [("@", "entity")], ""
    for (kind, parent), words in KINDS.items():
        yield parent, kind, parent, [("@", "entity")] * (kind == "n"), ""
        for word in words.split():
            yield word, kind, word, [("@", parent)], ""
    for country, adjective in COUNTRIES.items():
        yield country, "n", country, [("@i", "country")], ""
        yield adjective, "a", adjective, [("\\", country)], ""
    for adjective in TERRAINS.split():
        yield adjective, "a", adjective, [("\\", "hill")], ""
    yield "Turkey", "n", "Turkey", [("@i", "country")], ""
    yield "Andean", "s", "Andean(a)", [("&", "Peruvian")], ""
    yield "Welshly", "r", "Welshly", [("\\", "Welsh")], ""
    yield "bank1", "n", "bank", [("@", "firm")], "it keeps money"
    yield "bank2", "n", "bank", [("@", "landform")], 'the side of a river; "a heron on the bank"'
    yield "walk1", "n", "walk", [("@", "sport")], ""
    for word in ("money", "river", "heron"):
        yield word, "n", word, [("@", "entity")], ""
    # They make the classes small enough to be categories, and give `sport` a topic's size.
    for i in range(60):
        yield f"noun{i}", "n", f"noun{i}", [("@", "entity"), *[(";c", "sport")] * (i < 10)], ""
        yield f"verb{i}", "v", f"verb{i}", [], ""


@pytest.fixture(scope="session")
def write_wordnet():
    def write(folder):
        places = {name: f"{i:08} {kind}" for i, (name, kind, *_) in enumerate(synsets(), 1)}
        files, senses = defaultdict(str), defaultdict(list)
        for name, kind, word, pointers, gloss in synsets():
            offset = places[name][:8]
            links = "".join(f"{symbol} {places[target]} 0000 " for symbol, target in pointers)
            line = f"{offset} 03 {kind} 01 {word} 0 {len(pointers):03} {links}| {gloss}  \n"
            files[f"data.{PARTS[kind]}"] += line
            senses[word.lower().removesuffix("(a)"), kind].append(offset)
        for (lemma, kind), offsets in senses.items():
            line = f"{lemma} {kind} {len(offsets)} 1 @ {len(offsets)} 0 {' '.join(offsets)}  \n"
            files[f"index.{PARTS[kind]}"] += line
        files = {name: f"  1 A licence line.  \n{text}" for name, text in files.items()}
        files |= {"noun.exc": "geese goose\n", "verb.exc": "said say\nwent go\n"}
        files |= {"adj.exc": "", "adv.exc": ""}
        files["cntlist.rev"] = "bank%1:14:00:: 1 2\nbank%1:17:00:: 2 1\nturkey%1:13:00:: 1 4\n"
        folder.mkdir(exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text)
        return folder

    return write


@pytest.fixture(scope="session")
def wordnet(write_wordnet, tmp_path_factory):
    return write_wordnet(tmp_path_factory.mktemp("dict"))


@pytest.fixture(scope="session")
def tagged():
    """Make a doc from `we/PRP saw/VBD Peru/NNP/LOC`."""

    def make(vocab, text, **annotations):
        words, tags, labels = zip(*(f"{t}/".split("/")[:3] for t in text.split()), strict=True)
        ents = [f"B-{label}" if label else "O" for label in labels]
        return Doc(vocab, list(words), tags=list(tags), ents=ents, **annotations)

    return make
