import json
import re
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from skipner_spacy import LiveConversation
from skipner_spacy.core.conventions import BREAK
from skipner_spacy.formats import tokenizer as tokens
from skipner_spacy.formats.labelled import read_labelled
from skipner_spacy.formats.tokenizer import TurnTokenizer

NLP = spacy.blank("en")
TOKENIZER = TurnTokenizer(NLP)

pieces = st.sampled_from(["don't", "gonna", "U.S.", "a.m.", "uh-huh", "'s", "10km", "a@b.co", "$5"])
pieces |= st.text(st.characters(exclude_categories=["Z", "Cc", "Cs"]), min_size=1, max_size=4)
pieces |= st.sampled_from(".,!?'\"()-…")
words = st.lists(pieces, min_size=1, max_size=3).map("".join)
turns = st.lists(words, min_size=1, max_size=8).map(" ".join)


def describe(doc):
    return [(token.text, token.norm_, token.whitespace_, token.idx) for token in doc]


@given(st.lists(turns, max_size=4).map(BREAK.join))
def test_tokens_are_those_of_make_doc(text):
    assert describe(TOKENIZER(text)) == describe(NLP.make_doc(text))


plain = st.text("abDIUSmsx", min_size=1, max_size=4) | st.sampled_from(sorted(NLP.tokenizer.rules))


@settings(max_examples=300)
@given(st.lists(st.tuples(plain.filter(str.strip), st.sampled_from(["", *",.?!"])).map("".join)))
def test_a_word_and_a_mark_are_cut_as_spacy_cuts_them(chunks):
    for chunk in chunks:
        assert describe(TOKENIZER(chunk)) == describe(NLP.make_doc(chunk))


def test_english_rules_that_a_user_has_changed_are_obeyed():
    nlp = spacy.blank("en")
    nlp.tokenizer.add_special_case("gimme", [{"ORTH": "gim"}, {"ORTH": "me"}])
    assert [token.text for token in TurnTokenizer(nlp)("gimme,")] == ["gim", "me", ","]
    nlp.tokenizer.infix_finditer = re.compile("(?<=[a-z])(?=[A-Z])").finditer
    assert [token.text for token in TurnTokenizer(nlp)("callSarah")] == ["call", "Sarah"]


@given(st.lists(turns, max_size=4), st.sampled_from([1, 30, 10**6]))
def test_hashes_are_those_of_each_texts_doc(texts, batch_chars):
    expected = [[token.orth for token in TOKENIZER(text)] for text in texts]
    with mock.patch.object(tokens, "_BATCH_CHARS", batch_chars):
        assert [hashes.tolist() for hashes in TOKENIZER.hash_tokens(texts)] == expected


@pytest.mark.parametrize(("lang", "text"), [("es", "en EE. UU. hoy"), ("zh", "我们 去北京")])
def test_tokenizers_that_do_not_split_at_every_space_are_obeyed(lang, text):
    nlp = spacy.blank(lang)
    assert describe(TurnTokenizer(nlp)(text)) == describe(nlp.make_doc(text))


def test_a_very_long_chunk_is_cut_where_letters_end():
    doc = TOKENIZER("hi " + "!" * 10_000 + "paris, ok")
    assert [token.text for token in doc] == ["hi", "!" * 10_000, "paris", ",", "ok"]


gaps = st.sampled_from([" ", "  ", "\n", " \n", "\t ", BREAK])


@given(
    st.lists(st.tuples(words | st.just("a" * 300), gaps).map("".join)).map("".join), st.booleans()
)
def test_the_text_around_a_long_word_is_cut_as_spacy_cuts_it(text, is_stripped):
    text = text.strip() if is_stripped else f" {text}"
    doc = TOKENIZER.any_text(text)
    assert describe(doc) == describe(NLP.make_doc(text))
    assert not any(token.is_sent_start for token in doc[1:])


def _in_a_labelled_file(text, folder):
    (path := folder / "rows.jsonl").write_text(json.dumps({"text": text, "label": [[0, 2, "X"]]}))
    return read_labelled(path, NLP)[0]


@pytest.mark.parametrize(
    "read",
    [
        lambda text, _: LiveConversation(NLP).add(text),
        lambda text, _: TurnTokenizer(spacy.blank("es"))(text.replace("\n", " EE. UU. ")),
        _in_a_labelled_file,
    ],
)
def test_a_very_long_chunk_never_reaches_spacy(read, tmp_path):
    doc = read("hi\n" + "!" * 1_000 + "paris, ok", tmp_path)
    assert [token.text for token in doc][-4:] == ["!" * 1_000, "paris", ",", "ok"]


def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(tokens, "MAX_CACHED_CHUNKS", 10)
    tokenizer = TurnTokenizer(NLP)
    for i in range(100):
        assert tokenizer(f"word{i} again").text == f"word{i} again"
    assert len(tokenizer.cache) <= 12


@pytest.mark.parametrize("texts", [[""], ["a", "", "b"], ["a "], [" a"], ["a  b"], ["a \t"]])
def test_other_white_space_is_refused(texts):
    with pytest.raises(ValueError, match="white space"):
        TOKENIZER.hash_tokens(texts)


def test_threads_may_share_a_tokenizer():
    tokenizer = TurnTokenizer(NLP)
    texts = [" ".join(f"w{i}x{j}, again" for j in range(50)) for i in range(200)]
    with ThreadPoolExecutor(4) as pool:
        assert [doc.text for doc in pool.map(tokenizer, texts)] == texts


def test_words_from_a_memory_zone_are_not_remembered():
    with NLP.memory_zone():
        TOKENIZER("zzyzx")
    assert TOKENIZER("zzyzx").text == "zzyzx"
