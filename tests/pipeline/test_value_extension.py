import datetime

import pytest
import spacy
from spacy.tokens import Doc, Span
from spacy.tokens.underscore import Underscore

from skipner_spacy import read_transcripts
from skipner_spacy.pipeline.values import register_value, value_label_key


@pytest.fixture(autouse=True)
def no_extensions(monkeypatch):
    monkeypatch.setattr(Underscore, "span_extensions", {})
    monkeypatch.setattr(Underscore, "doc_extensions", {})


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    patterns = {"DATE": "tomorrow", "MONEY": "five euros", "PER": "ann"}
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": label, "pattern": text} for label, text in patterns.items()]
    )
    return nlp


@pytest.fixture
def doc(nlp):
    return nlp("ann pays five euros tomorrow")


def values(doc):
    return [ent._.value for ent in doc.ents]


def test_values_are_worked_out_and_not_stored(doc):
    register_value()
    assert values(doc) == [None, "5 EUR", None]
    assert not doc.user_data


@pytest.mark.parametrize(
    "date",
    [
        "2021-02-17",
        "2021-02-17T23:30:00-08:00",
        datetime.date(2021, 2, 17),
        datetime.datetime(2021, 2, 17, 9),
    ],
)
def test_a_relative_date_uses_the_date_of_the_doc(doc, date):
    register_value()
    doc._.date = date
    assert doc._.date == datetime.date(2021, 2, 17)
    assert values(doc)[2] == "2021-02-18"
    doc._.date = None
    assert values(doc)[2] is None


def test_a_date_that_is_not_iso_is_refused(doc):
    register_value()
    with pytest.raises(ValueError, match="'03/04/2021'"):
        doc._.date = "03/04/2021"


def test_a_renamed_label_keeps_its_value(doc):
    register_value()
    span = Span(doc, 2, 4, label="PRICE")
    doc.user_data[value_label_key(span)] = "MONEY"
    assert span._.value == "5 EUR"


def test_values_survive_two_processes(nlp):
    register_value()
    docs = [nlp.make_doc("tomorrow") for _ in range(2)]
    docs[0]._.date, docs[1]._.date = "2021-02-17", "2021-12-31"
    tagged = nlp.pipe(docs, n_process=2, batch_size=1)
    assert list(map(values, tagged)) == [["2021-02-18"], ["2022-01-01"]]


def test_another_packages_getter_comes_first(doc):
    Span.set_extension("value", getter=lambda span: 7 if span.label_ == "PER" else None)
    register_value()
    register_value()
    assert values(doc) == [7, "5 EUR", None]


def test_another_packages_stored_values_stay(doc):
    Span.set_extension("value", default=None)
    doc.ents[0]._.value = "before"
    register_value()
    doc.ents[2]._.value = "after"
    assert values(doc) == ["before", "5 EUR", "after"]


def test_another_packages_default_and_date_stay(doc):
    Span.set_extension("value", default=0)
    Doc.set_extension("date", default="theirs")
    with pytest.warns(UserWarning, match="Another package"):
        register_value()
    assert (values(doc), doc._.date) == ([0, 0, 0], "theirs")


def test_a_turn_with_a_timestamp_counts_from_its_own_day(tmp_path):
    rows = ["timestamp,speaker,text", "2021-02-17T10:00,a,tomorrow", "2021-03-01T10:00,b,tomorrow"]
    (tmp_path / "chat.csv").write_text("\n".join(rows))
    register_value()
    [doc] = read_transcripts(tmp_path / "chat.csv", spacy.blank("en"))
    assert [Span(doc, i, i + 1, "DATE")._.value for i in (0, 2)] == ["2021-02-18", "2021-03-02"]
