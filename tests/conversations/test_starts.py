import re
from unittest.mock import patch

from hypothesis import example, given, settings
from hypothesis import strategies as st

from skipner_spacy.conversations.redaction.repeats import Item, Repeats
from skipner_spacy.conversations.redaction.starts import Starts
from skipner_spacy.pipeline.grouping import read_form

WORDS = """a b e m o y ab me meyer amy don don't ann ann's the uh for as in mother underscore mike
echo x ray one oh double twenty third hundred two two's 1 20 007 ab1 Müller søren 李
christopher christ opher"""
words = st.sampled_from(WORDS.split())
gaps = st.sampled_from([" ", " ", " ", "-", ", ", "\n\n", " “"])
texts = st.lists(st.tuples(words, gaps).map("".join), min_size=1, max_size=7).map("".join)


def every_word(self, folded, *, has_codes):
    """All but the ends of contractions, and the links that a mention does not begin with."""
    runs = re.finditer(r"[^\W\d_]+|\d+", folded)
    return [
        run.start()
        for run in runs
        if folded[run.start() - 1] != "'" and run[0] not in ("the", "uh")
    ]


@settings(max_examples=500)
@given(texts, texts, st.sampled_from(["PER", "ID_NUMBER", "ADDRESS"]))
@example("amy", "a m for mother y", "PER")
@example("maxim", "m a x-ray i m", "PER")
@example("christopher", "christ uh opher", "PER")
def test_no_mention_is_lost_by_trying_only_some_words(said, other, label):
    repeats = Repeats()
    repeats.add(said, Item(label, read_form(said, label == "PER")))
    text = f" {other} {said} {other}"
    with patch.object(Starts, "find", every_word):
        expected = repeats.find(text)
    assert repeats.find(text) == expected


def test_ordinary_words_are_passed_over():
    starts = Starts()
    starts.add("isabel")
    assert starts.find("it is a call for i s a b e l, isn't it", has_codes=False) == [17]
