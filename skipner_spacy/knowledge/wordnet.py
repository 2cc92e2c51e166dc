"""The files of a WordNet `dict` folder, as its manual pages wndb and cntlist describe them."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

PARTS = ("noun", "verb", "adj", "adv")
HYPERNYMS = ("@", "@i")
DEBIAN_FOLDER = Path("/usr/share/wordnet")

# A synset's part of speech and its offset in that part's file.
Key = tuple[str, int]

_PARTS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
_SENSE_KEY_PARTS = dict(zip("12345", [*PARTS, "adj"], strict=True))
_ADJECTIVE_POSITION = re.compile(r"\((a|p|ip)\)$")


class Pointer(NamedTuple):
    """A relation, such as `@` for a hypernym, to the synset at `offset` in `data.<part>`."""

    symbol: str
    part: str
    offset: int


class Synset(NamedTuple):
    """One meaning. `words` keep their case."""

    words: list[str]
    pointers: list[Pointer]
    gloss: str

    @property
    def definition(self) -> str:
        """The gloss up to its examples, which are in quotation marks."""
        return self.gloss.partition('"')[0]

    @property
    def examples(self) -> list[str]:
        """The example sentences in the gloss."""
        return self.gloss.split('"')[1:-1:2]

    def targets(self, *symbols: str) -> list[Key]:
        """Return the synsets that its pointers with these symbols lead to."""
        return [(part, offset) for symbol, part, offset in self.pointers if symbol in symbols]


class WordNet(NamedTuple):
    """The whole database. Lemmas are in lower case, with spaces between their words."""

    synsets: dict[Key, Synset]
    # By (lemma, part): its synsets, most frequent first, and the counts of those that were seen.
    senses: dict[tuple[str, str], list[Key]]
    counts: dict[tuple[str, str], list[int]]
    # By (lemma, part): the forms that no rule gives.
    irregular: dict[tuple[str, str], list[str]]


def locate_wordnet(folder: str | None = None) -> Path:
    """Return `folder` or else the one that WordNet's own variables name, or else Debian's."""
    if folder := folder or os.environ.get("WNSEARCHDIR"):
        return Path(folder).expanduser()
    home = os.environ.get("WNHOME")
    return Path(home, "dict") if home else DEBIAN_FOLDER


def read_wordnet(folder: Path) -> WordNet:
    """Read a WordNet folder, and check that its files agree."""
    wordnet = WordNet({}, {}, defaultdict(list), defaultdict(list))
    for part in PARTS:
        for offset, synset in read_synsets(folder, part).items():
            wordnet.synsets[part, offset] = synset
        for lemma, offsets in _read_lines(folder / f"index.{part}", "an entry", _parse_entry):
            wordnet.senses[lemma, part] = [(part, offset) for offset in offsets]
        for form, *lemmas in _read_lines(folder / f"{part}.exc", "an exception", _parse_words):
            for lemma in lemmas:
                wordnet.irregular[lemma, part].append(form)
    for lemma, part, count in _read_lines(folder / "cntlist.rev", "a count", _parse_count):
        wordnet.counts[lemma, part].append(count)
    for counts in wordnet.counts.values():
        counts.sort(reverse=True)
    indexed = {key for keys in wordnet.senses.values() for key in keys}
    linked = {pointer[1:] for synset in wordnet.synsets.values() for pointer in synset.pointers}
    if odd := (indexed ^ wordnet.synsets.keys()) | (linked - indexed):
        part, offset = min(odd)
        raise ValueError(
            f"{folder}: synset {offset} is missing from index.{part} or data.{part}, so one is cut "
            "short. Get a new copy of WordNet."
        )
    return wordnet


def read_synsets(folder: Path, part: str = "noun") -> dict[int, Synset]:
    """Return the synsets of `noun`, `verb`, `adj` or `adv` by their offset."""
    path = folder / f"data.{part}"
    synsets = dict(_read_lines(path, "a synset", _parse_synset))
    for synset in synsets.values():
        if any(to.part == part and to.offset not in synsets for to in synset.pointers):
            raise ValueError(
                f"{path}: {synset.words[0]!r} points to a synset that is missing, so the file is "
                "cut short. Get a new copy of WordNet."
            )
    return synsets


def find_hypernyms(synsets: dict[int, Synset]) -> Iterator[tuple[int, set[int]]]:
    """Yield each synset with all those that it is a kind or an instance of, however indirectly."""
    parents = {
        offset: [parent for _, parent in synset.targets(*HYPERNYMS)]
        for offset, synset in synsets.items()
    }
    for offset in synsets:
        found: set[int] = set()
        waiting = parents[offset].copy()
        while waiting:
            if (hypernym := waiting.pop()) not in found:
                found.add(hypernym)
                waiting += parents[hypernym]
        yield offset, found


def _read_lines[Entry](path: Path, kind: str, parse: Callable[[str], Entry]) -> list[Entry]:
    if not path.is_file():
        raise ValueError(
            f"{path.parent} is not a WordNet folder: it has no {path.name}. On Debian and Ubuntu, "
            f"`apt-get install wordnet-base` puts one in {DEBIAN_FOLDER.as_posix()}. On other "
            "Linux systems, macOS and Windows, download the database files from "
            "https://wordnet.princeton.edu/download, unpack them and give the `dict` folder."
        )
    entries = []
    for number, data in enumerate(path.read_bytes().splitlines(), 1):
        try:
            line = data.decode("utf-8-sig").rstrip()
            if line and not line.startswith("  "):  # The licence is indented.
                entries.append(parse(line))
        except (ValueError, LookupError) as error:
            raise ValueError(
                f"{path}, line {number}: this is not {kind}. Get a new copy of WordNet."
            ) from error
    return entries


def _parse_synset(line: str) -> tuple[int, Synset]:
    head, _, gloss = line.partition("|")
    offset, *fields = head.split()
    end = 3 + 2 * int(fields[2], 16)
    words = [_ADJECTIVE_POSITION.sub("", word).replace("_", " ") for word in fields[3:end:2]]
    starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    pointers = [Pointer(fields[i], _PARTS[fields[i + 2]], int(fields[i + 1])) for i in starts]
    return int(offset), Synset(words, pointers, gloss.strip())


def _parse_entry(line: str) -> tuple[str, list[int]]:
    lemma, _, n_synsets, n_symbols, *fields = line.split()
    offsets = [int(fields[int(n_symbols) + 2 + i]) for i in range(int(n_synsets))]
    return lemma.replace("_", " "), offsets


def _parse_words(line: str) -> list[str]:
    return [word.replace("_", " ") for word in line.split()]


def _parse_count(line: str) -> tuple[str, str, int]:
    sense_key, _, count = _parse_words(line)
    lemma, place = sense_key.split("%")
    if int(count) < 0:
        raise ValueError("a count is negative")
    return lemma, _SENSE_KEY_PARTS[place[0]], int(count)
