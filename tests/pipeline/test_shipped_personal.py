import pytest
import spacy

from skipner_spacy import LiveConversation

CALL = [
    ("can i take your date of birth", None),
    ("march third nineteen eighty two", ("BIRTH_DATE", "1982-03-03")),
    ("and the card number", None),
    ("four one one one two two two two", ("CARD_NUMBER", "41112222")),
    ("okay", None),
    ("oh three four three six four six seven", ("CARD_NUMBER", "03436467")),
    ("and your email address", None),
    ("ann dot lee at gmail dot com", ("EMAIL", "ann.lee@gmail.com")),
    ("thanks the balance is forty five dollars and it is due on may third", None),
]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("skipner_crf", config={"label_set": "personal"})
    return nlp


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_a_call_gives_its_items_with_their_values_whole_and_live(nlp, case):
    turns, call = [case(text) for text, _ in CALL], LiveConversation(nlp)
    for docs in ([nlp("\n\n".join(turns))], list(map(call.add, turns))):
        found = [(ent.label_, ent._.value) for doc in docs for ent in doc.ents]
        assert found == [item for _, item in CALL if item]


@pytest.mark.parametrize(
    ("question", "labels"),
    [("what's your zip code", ["ADDRESS"]), ("and the policy number", ["ID_NUMBER"])],
)
def test_the_question_tells_what_a_bare_answer_is(nlp, question, labels):
    assert [ent.label_ for ent in nlp(f"{question}\n\nnine four one one oh").ents] == labels
