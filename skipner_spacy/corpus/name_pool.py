"""Drawing names at random from lists, so that a model has to learn names from their context."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from random import Random

from skipner_spacy.knowledge.taxonomy import Pair

GIVEN_NAME, SURNAME = "given name", "surname"
# The shares of people's names that are taken from well-known people, and that are invented.
_KNOWN_SHARE, _INVENTED_SHARE = 0.2, 0.4
# In talk, a name that no list has is more often a person's than anything else's.
_OTHERS_INVENTED_SHARE = 0.15
_DOUBLE_SHARE = 0.04
_PARTICLES = ("O'", "D'", "De'", "La'", "Mc", "Al-", "El-", "van ", "de ", "van der ", "bin ")


class NamePool:
    """Names by their concept, such as `city`. A name that is listed twice is twice as likely."""

    def __init__(
        self, pairs: Iterable[Pair], people: Iterable[str], left_out: Collection[str]
    ) -> None:
        """`people` are full names of many origins. `left_out` has lower-case names not to draw."""
        self._left_out = left_out
        self._listed = defaultdict(list)
        for name, concept in pairs:
            self._listed[concept].append(name)
        parts = [name.title().split() for name in people if name.replace(" ", "").isalpha()]
        self._known = {
            concept: sorted({words[i] for words in parts if len(words) == 2 and len(words[i]) > 1})
            for i, concept in enumerate((GIVEN_NAME, SURNAME))
        }

    def __contains__(self, concept: str) -> bool:
        return concept in self._listed

    def draw(self, concept: str, random: Random) -> str:
        """Return a name of the concept."""
        if concept not in self:
            raise ValueError(f"The lists of names have no {concept!r}.")
        for _ in range(100):
            name = (
                self._person(concept, random)
                if concept in self._known
                else self._other(concept, random)
            )
            if name.lower() not in self._left_out:
                return name
        raise ValueError(f"Nearly every listed {concept} is left out.")

    def full_name(self, random: Random) -> str:
        """Return a given name and a surname, with at times a second name or an initial between."""
        lot = random.random()
        middle = self.draw(GIVEN_NAME, random)
        between = [middle] if lot < 0.06 else [f"{middle[0]}."] if lot < 0.09 else []
        return " ".join([self.draw(GIVEN_NAME, random), *between, self.draw(SURNAME, random)])

    def _listed_name(self, concept: str, random: Random) -> str:
        return random.choice(self._listed[concept])

    def _other(self, concept: str, random: Random) -> str:
        name, other = (self._listed_name(concept, random) for _ in range(2))
        if random.random() < _OTHERS_INVENTED_SHARE and (name + other).isalpha():
            return _splice(name, other, random=random)
        return name

    def _person(self, concept: str, random: Random) -> str:
        name, other = (self._listed_name(concept, random) for _ in range(2))
        known = random.choice(self._known[concept] or [other])
        lot = random.random()
        if (lot := lot - _KNOWN_SHARE) < 0:
            return known
        if (lot := lot - _INVENTED_SHARE) < 0:
            # No list and no lexicon holds this one, like many that callers have.
            return _splice(*random.sample([name, other, known], 2), random=random)
        if lot < _DOUBLE_SHARE:
            return f"{other}-{name}" if random.random() < 0.6 else random.choice(_PARTICLES) + name
        return name


def _splice(first: str, second: str, *, random: Random) -> str:
    return first[: random.randint(2, 4)] + second[-random.randint(2, 5) :].lower()
