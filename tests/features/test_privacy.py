import pytest
import spacy
from spacy.training import Example

from skipner_spacy.features.privacy import disguised, with_shapes
from skipner_spacy.pipeline.tables import docs_to_table

FRAMES = ["my number is {} thanks", "{}", "Ann said {} and left"]


def shapes(text):
    tokens = with_shapes(docs_to_table([spacy.blank("en")(text)]).tokens(1)[0])
    return " ".join(tokens.texts(tokens.orths)).strip()


def trained(item, **config):
    nlp = spacy.blank("en")
    ner = nlp.add_pipe("skipner_crf", config={"lexicons": [], "epochs": 20} | config)
    examples = []
    for frame in FRAMES:
        start = frame.index("{")
        entities = [(start, start + len(item), "PHONE")]
        examples.append(Example.from_dict(nlp.make_doc(frame.format(item)), {"entities": entities}))
    ner.fit(examples)
    return nlp


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("zip 94107", "zip 00000"),
        ("born 04/09/1985", "born 00/00/1900"),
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


@pytest.mark.parametrize("config", [{}, {"features": "numbers"}, {"hierarchy": {"N": ["PHONE"]}}])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("4155550134", "7028816429"),
        ("415 555 0134", "702 881 6429"),
        ("ann@example.com", "zoe@quillon.org"),
    ],
)
def test_a_model_is_the_same_whichever_number_it_saw(one, other, config):
    first, second = (trained(item, **config) for item in (one, other))
    assert first.get_pipe("skipner_crf").to_bytes() == second.get_pipe("skipner_crf").to_bytes()
    assert [ent.text for ent in first(FRAMES[0].format(other)).ents] == [other]


def test_disguised_numbers_repeat_a_digit_at_times_as_real_ones_do():
    doc = spacy.blank("en")("dial one two three four five six seven eight " * 60)
    tokens = disguised(docs_to_table([doc]).tokens(1)[0])
    numbers = " ".join(tokens.texts(tokens.orths)).split("dial")[1:]
    n_distinct = [len(set(number.split())) for number in numbers]
    assert min(n_distinct) == 1
    assert max(n_distinct) > 5
