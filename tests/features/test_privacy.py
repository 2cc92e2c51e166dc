import pytest
import spacy

from skipner_spacy.features.privacy import with_shapes
from skipner_spacy.pipeline.tables import docs_to_table


def shapes(text):
    tokens = with_shapes(docs_to_table([spacy.blank("en")(text)]).tokens(1)[0])
    return " ".join(tokens.texts(tokens.orths)).strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("zip 94107", "zip 00000"),
        ("ref AB12345", "ref XX00000"),
        ("on (415) 555-0134.", "on ( 000 ) 000 - 0000 ."),
        (
            "Four one five uh double five five six one",
            "Zero zero zero uh double zero zero zero zero",
        ),
        ("mail Ann@example.com now", "mail Xxx@xxxxxxx.xxx now"),
        ("it is ann dot lee 7 at gmail dot com", "it is xxx dot xxx 0 at gmail dot com"),
    ],
)
def test_private_tokens_become_their_shapes(text, expected):
    assert shapes(text) == expected


@pytest.mark.parametrize(
    "text",
    ["May 12 , 1985", "250,000 people", "nineteen eighty four", "meet me at noon", "the 747"],
)
def test_short_and_round_numbers_stay(text):
    assert shapes(text) == text
