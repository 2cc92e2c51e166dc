import datetime
import tracemalloc

import pytest
import spacy
from spacy.tokens import Doc

from skipner_spacy import LiveConversation, Timeline
from skipner_spacy.core.conventions import BREAK


@pytest.fixture(scope="module")
def crf():
    nlp = spacy.blank("en")
    nlp.add_pipe("skipner_crf")
    return nlp


@pytest.fixture(scope="module")
def ruler():
    nlp = spacy.blank("en")
    names = {"sarah johnson": "PER", "sarah": "PER", "tomorrow": "DATE"}
    patterns = [{"label": label, "pattern": name} for name, label in names.items()]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    return nlp


def test_a_turn_is_read_as_the_end_of_the_whole_call_would_be(crf):
    turns = ["Well, we asked Zorbin about it.", "OK, and then?", "so zorbin went to boston"]
    call = LiveConversation(crf)
    *_, last = map(call.add, turns)
    whole = crf(BREAK.join(turns))[-len(last) :]

    def found(part):
        return [(ent.text, ent.label_, round(ent._.confidence, 4)) for ent in part.ents]

    assert found(last) == found(whole)
    assert found(last) != found(crf(turns[-1]))


def test_a_turn_knows_its_speaker_time_place_and_date(ruler):
    call = LiveConversation(ruler, name="c1", date=datetime.date(2025, 2, 28))
    call.add("i'm sarah johnson", speaker="caller")
    doc = call.add("until tomorrow sarah", speaker=0, start_seconds=3, end_seconds=4.5)
    day, person = doc.ents
    assert (day._.value, person._.entity) == ("2025-03-01", "sarah johnson")
    assert (person._.speaker, person._.start_seconds, person._.end_seconds) == ("0", 3, 4.5)
    assert (doc._.conversation, Timeline(doc).start_char) == ("c1", 19)


def test_calls_that_share_a_pipeline_stay_apart(ruler):
    first, second = LiveConversation(ruler), LiveConversation(ruler)
    first.add("sarah johnson")
    assert second.add("sarah").ents[0]._.entity == "sarah"


@pytest.mark.parametrize("text", ["", " ", " hi  tom\n", "a\n\nb", "[tom laughs] hi", "\n\n"])
def test_a_doc_has_the_text_as_given_and_can_be_saved(crf, text):
    doc = LiveConversation(crf).add(text)
    assert Doc(crf.vocab).from_bytes(doc.to_bytes()).text == text


def test_a_long_call_holds_no_more_than_a_short_one(crf):
    call = LiveConversation(crf)

    def held_after(n_turns):
        for i in range(n_turns):
            call.add("we met Sarah in boston last week", speaker=f"speaker {i % 200}")
        return tracemalloc.get_traced_memory()[0]

    held_after(200)
    tracemalloc.start()
    try:
        early, late = held_after(200), held_after(800)
    finally:
        tracemalloc.stop()
    assert late - early < 30_000


def test_a_new_call_follows_changes_to_the_tokenizer():
    nlp = spacy.blank("en")
    assert len(LiveConversation(nlp).add("gimme")) == 1
    nlp.tokenizer.add_special_case("gimme", [{"ORTH": "gim"}, {"ORTH": "me"}])
    assert len(LiveConversation(nlp).add("gimme")) == 2


def test_bad_input_is_named(ruler):
    with pytest.raises(ValueError, match="is not a date"):
        LiveConversation(ruler, date="monday")
    with pytest.raises(TypeError, match="not bytes"):
        LiveConversation(ruler).add(b"hi")
    with pytest.raises(ValueError, match="Add it in parts"):
        LiveConversation(ruler).add("a" * 1_000_001)
