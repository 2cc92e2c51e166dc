"""What the shipped pipeline finds with a catalogue."""

import pytest

from skipner_spacy import LiveConversation


@pytest.mark.parametrize(
    ("frame", "said", "expected"),
    [
        ("we moved to {} last year", "sales force", "sf"),
        ("We moved to {}, I think.", "SalesForce", "sf"),
        ("it is spelt {}", "s a l e s f o r c e", "sf"),
        ("we log it in {}", "s f d c", "sf"),
        ("i work at {}", "eye bee em", "ibm"),
        ("I work at {} now.", "I.B.M.", "ibm"),
        ("i work at {}", "international business machines", "ibm"),
        ("my phone is with {}", "a t and t", "att"),
        ("my {} won't charge", "pixel eight", "p8"),
        ("i have the {}", "pixel 8 pro", "p8-pro"),
        ("we flew on a {}", "boeing seven thirty seven", "b737"),
        ("we flew on a {}", "boeing seven three seven", "b737"),
        ("we have {} at work", "office three sixty five", "office"),
        ("do you watch {}", "formula 1", "f1"),
        ("have you seen {}", "rocky two", "rocky-2"),
        ("i bought the {}", "x one hundred", "x100"),
        ("i bank with {}", "credit agricole", "ca"),
        ("i bank with {}", "bank of uh ireland", "boi"),
        ("we ate at {}", "mcdonalds", "mcd"),
        ("{}'s price went up", "salesforce", "sf"),
        ("she takes {} at night", "atorvastatine", "ato"),
        ("she takes {} at night", "a torva statin", "ato"),
        ("this is {}", "siobhan kowalchik", "e1"),
        ("we use {} for leads", "sails force", "sf"),
        ("why is there a {} on my bill", "late fee", "fee"),
        ("I signed up with {} last week.", "Fair", "fair"),
        ("i bought a {}", "ford", "ford"),
    ],
)
def test_a_name_is_found_as_a_recogniser_writes_it(load, linked, frame, said, expected):
    nlp, _ = load()
    assert linked(nlp(frame.format(said))) == [(said, expected)]


@pytest.mark.parametrize(
    "text",
    [
        "that is a fair price",
        "to be fair it works",
        "we went to the state fair",
        "i can't afford it",
        "our sales forecast is up",
        "president gerald ford said so",
        "my pixel nine won't charge",
        "the pixel is dead",
        "we flew on a boeing seven forty seven",
        "the model x is bigger",
        "x one hundred thousand",
        "i bank with bank of scotland",
        "we moved to sales\n\nforce it open",
        "",
        " \n\n ",
    ],
)
def test_other_words_are_left_alone(load, linked, text):
    nlp, _ = load()
    assert linked(nlp(text)) == []


def confidence(pipe, doc, word):
    [token] = [token for token in doc if token.text == word]
    explanation = pipe.explain(doc[token.i : token.i + 1])
    return (explanation.listed or explanation).probability


def test_another_mention_in_the_doc_is_evidence_and_one_in_the_batch_is_not(load):
    nlp, pipe = load(threshold=0.001)
    sure, unsure = "we bought shares in illumina", "and alumina is doing well"
    alone, both = nlp(unsure), nlp(f"{unsure}\n\n{sure}")
    assert confidence(pipe, both, "alumina") > 1.5 * confidence(pipe, alone, "alumina")
    _, batched = nlp.pipe([sure, unsure])
    assert [ent._.confidence for ent in batched.ents] == [ent._.confidence for ent in alone.ents]


def test_a_live_call_remembers_earlier_mentions(load):
    nlp, _ = load()
    fresh, call = LiveConversation(nlp), LiveConversation(nlp)
    call.add("she takes atorvastatin")
    [alone], [later] = (each.add("is atorvastatine safe").ents for each in (fresh, call))
    assert alone.kb_id_ == later.kb_id_ == "ato"
    assert alone._.confidence < later._.confidence


def test_two_names_that_fit_equally_share_the_probability(load, linked):
    text = "she takes bralmoxidin daily"
    assert linked(load("name\nBralmoxidan")[0](text))
    nlp, pipe = load("name\nBralmoxidan\nBralmoxidon")
    assert not linked(doc := nlp(text))
    assert "another listed name fits as well" in pipe.explain(doc[2:3]).catalogue
