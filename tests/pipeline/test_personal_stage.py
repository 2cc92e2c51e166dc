import pytest

NAMES = ["ask [maria|PER]", "ask about it"]
# The same words have five readings, so each is unlikely, and yet the words are surely personal.
PERSONAL = [f"it is [four one five|{label}]" for label in ("PHONE", "ID_NUMBER", "CARD_NUMBER")]
PERSONAL += ["it is [four|PHONE] [one five|PHONE]", "it is [four one|EMAIL] [five|EMAIL]"]
PERSONAL += ["spelt [m e y|PER]", "ask maria"]


@pytest.fixture
def load(blank, labelled):
    def fit(texts, **settings):
        nlp, pipe = blank(**settings)
        return nlp, pipe.fit([labelled(nlp, text) for text in texts * 8])

    def make(**settings):
        nlp, pipe = fit(NAMES)
        pipe.entity_model.parts["personal"] = fit(PERSONAL, features="personal", learn_rate=0.02)[
            1
        ].entity_model
        pipe.entity_model.parts["numbers"] = fit(["at [six|TIME]", *PERSONAL[-1:]])[1].entity_model
        pipe.cfg.update(settings)
        return nlp

    return make


def test_a_threshold_takes_the_words_that_are_likely_to_be_personal(load):
    doc = load(label_set="personal", threshold=0.7)("it is four one five")
    assert [token.text for ent in doc.ents for token in ent] == ["four", "one", "five"]
    assert min(ent._.confidence for ent in doc.ents) < 0.7


@pytest.mark.parametrize(("label_set", "label"), [("personal", "PER"), ("all", "PERSON")])
def test_a_spelt_name_has_the_label_that_its_set_gives_people(load, found, label_set, label):
    assert found(load(label_set=label_set)("spelt m e y")) == [("m e y", label)]
