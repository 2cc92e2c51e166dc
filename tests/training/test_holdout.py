import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.vocab import Vocab

from skipner_spacy.core.conventions import MARKED_LABELS
from skipner_spacy.formats.labelled.docs import make_doc
from skipner_spacy.training.holdout import hold_out

vocab = Vocab()


def conversation(name, n_sequences, label="PER"):
    sequences = [["ask", f"{name}.{i}", "now"] for i in range(n_sequences)]
    return make_doc(vocab, sequences, [(i, 1, 2, label) for i in range(n_sequences)])


def names(docs):
    return sorted(ent.text for doc in docs for ent in doc.ents)


def test_whole_documents_are_held_out():
    docs = [conversation(i, 5) for i in range(30)]
    train, dev = hold_out(docs)
    assert len(dev) == 3
    assert train == [doc for doc in docs if doc not in dev]


def test_the_seed_decides_the_split():
    docs = [conversation(i, 5) for i in range(30)]
    assert hold_out(docs, seed=1) == hold_out(docs, seed=1) != hold_out(docs, seed=2)


def test_one_long_document_is_split_at_its_breaks():
    doc = conversation(0, 200)
    doc.user_data[MARKED_LABELS] = ["PER"]
    train, dev = hold_out([doc])
    assert 20 <= len(names(dev)) <= 30
    for piece in train + dev:
        assert (piece[0].text, piece[-1].text, piece.user_data) == ("ask", "now", doc.user_data)


@given(st.lists(st.integers(1, 60), max_size=15), st.integers(0, 99))
def test_every_entity_is_on_exactly_one_side(sizes, seed):
    docs = [conversation(i, size) for i, size in enumerate(sizes)]
    train, dev = hold_out(docs, seed=seed)
    assert names(train + dev) == names(docs)
    assert bool(dev) == (sum(sizes) >= 50)


def test_a_rare_label_stays_in_training_and_is_reported():
    docs = [conversation(i, 5) for i in range(30)]
    unlucky = docs.index(hold_out(docs)[1][0])
    docs[unlucky] = conversation("x", 5, "DRUG")
    with pytest.warns(UserWarning, match=f"DRUG in document {unlucky + 1}, 'x"):
        train, dev = hold_out(docs)
    assert docs[unlucky] in train
    assert len(dev) == 3


@pytest.mark.parametrize("share", [0, 1, 10])
def test_a_share_outside_0_to_1_is_refused(share):
    with pytest.raises(ValueError, match="between 0 and 1"):
        hold_out([], share=share)
