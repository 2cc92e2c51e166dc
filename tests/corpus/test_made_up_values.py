from itertools import islice
from pathlib import Path
from random import Random

import pytest

from skipner_spacy.corpus.made_up_values import MAKERS
from skipner_spacy.corpus.name_pool import NamePool
from skipner_spacy.corpus.templates import Templates, generate, read_templates

CONCEPTS = {
    "Ann": "given name",
    "Lee": "surname",
    "Oslo": "city",
    "Elm Row": "street",
    "Ikea": "brand",
}
POOL = NamePool(CONCEPTS.items(), (), ())
ROOT = Path(__file__).parents[2]


def dialogues(templates, n):
    return list(islice(generate(templates, POOL, str.split, Random(0)), n))


def test_the_shipped_templates_give_every_personal_label_and_leave_no_markup():
    made = dialogues(read_templates(ROOT / "configs/english/personal.yml"), 1_500)
    chunks = [chunk for turns in made for turn in turns for chunk in turn]
    labels = {"PER", "ADDRESS", "PHONE", "EMAIL", "BIRTH_DATE", "CARD_NUMBER", "ID_NUMBER"}
    assert {chunk.label for chunk in chunks} == {"", *labels}
    assert set("".join(word for chunk in chunks for word in chunk.words)).isdisjoint("[]{}<>|")


@pytest.mark.parametrize("slot", MAKERS)
def test_the_docs_name_every_slot(slot):
    assert f"`{{{slot}}}`" in (ROOT / "docs/workflow.md").read_text(encoding="utf-8")


def test_the_thirds_of_a_value_make_the_whole():
    templates = Templates(patterns=["{phone} // {phone:1} // {phone:2} // {phone:3}"])
    for whole, *thirds in dialogues(templates, 100):
        one, other = (
            [char for chunk in turn for char in "".join(chunk.words).lower() if char.isalnum()]
            for turn in (whole, [chunk for third in thirds for chunk in third])
        )
        assert one == other


def test_an_unknown_form_is_refused():
    with pytest.raises(ValueError, match="the form 'sung'"):
        dialogues(Templates(patterns=["{phone:sung}"]), 1)
