from random import Random

from skipner_spacy.spoken.dictation import dictate, spell_name
from skipner_spacy.spoken.values import read_value


def test_a_dictated_code_takes_many_forms_and_most_read_back():
    random = Random(0)
    said = [dictate(["AB", "4155", "273"], random) for _ in range(300)]
    values = [read_value(text, "ID_NUMBER") for text in said]
    # The rest have a recogniser's errors, or a correction that does not show where it begins.
    assert values.count("AB4155273") > 0.75 * len(said)
    for form in ("double five", "forty one", "4 1 5 5", "Bravo", "sorry", " as in "):
        assert any(form in text for text in said), form


def test_a_spelt_name_takes_many_forms_and_most_read_back():
    random = Random(0)
    said = [spell_name("Mc Kenna", random) for _ in range(300)]
    assert [read_value(text, "ID_NUMBER") for text in said].count("MCKENNA") > 0.75 * len(said)
    for form in ("M-C-K", "double N", "Kilo", "K for "):
        assert any(form in text for text in said), form
