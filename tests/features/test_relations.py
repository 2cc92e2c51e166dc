import pytest
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.features.extractor import Extractor
from skipner_spacy.features.resources import Resources
from skipner_spacy.features.semantic.relations import matched_relations
from skipner_spacy.features.templates import window

TAGS = ["NN", "NNP", "PRP", "VBD", "VBG", "MD", "JJ", "RB", "DT", "IN", "RP", ",", "."]


@pytest.fixture(scope="module")
def match(make_tokens):
    def find(words, tags):
        extractor = Extractor([window("word", "pos")], Resources(has_pos=True).columns())
        tokens = make_tokens(words, 1, tags)
        return tokens, matched_relations(extractor.read(tokens)[0])

    return find


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("John/NNP plays/VBZ basketball/NN", "John>plays plays>basketball"),
        ("John/PROPN can/AUX play/VERB it/PRON", "John>play play>it"),
        ("we/PRP often/RB have/VBP not/RB seen/VBN a/DT red/JJ bus/NN", "we>seen seen>bus"),
        ("the/DT head/NN of/IN the/DT firm/NN left/VBD", "head>left"),
        ("Ann/NNP Lee/NNP ,/, 23/CD ,/, won/VBD", "Ann>won Lee>won"),
        ("Ann/NNP said/VBD Bob/NNP left/VBD", "Ann>said Bob>left"),
        ("Ann/NNP is/VBZ a/DT vet/NN", "Ann>is"),
        ("men/NNS picking/VBG up/RP Ann/NNP 's/POS bag/NN", "picking>bag"),
        ("go/VB to/IN Rome/NNP", ""),
    ],
)
def test_patterns_find_subjects_and_objects(match, text, expected):
    words, tags = zip(*(token.split("/") for token in text.split()), strict=True)
    tokens, (roles, verbs) = match([words], [tags])
    texts = tokens.texts(tokens.orths)
    pairs = [(texts[i], texts[verbs[i]])[:: 1 if roles[i] == 1 else -1] for i in roles.nonzero()[0]]
    assert list(map(">".join, pairs)) == expected.split()


@given(st.lists(st.lists(st.sampled_from(TAGS), min_size=1, max_size=30), min_size=1, max_size=3))
def test_a_relation_joins_a_noun_and_a_verb_of_one_sequence(match, tags):
    tokens, (roles, verbs) = match(tags, tags)
    texts = tokens.texts(tokens.orths)
    for i in roles.nonzero()[0]:
        assert texts[i] in ("NN", "NNP", "PRP")
        assert texts[verbs[i]] in ("VBD", "VBG", "MD")
        assert all(texts[min(i, verbs[i]) : max(i, verbs[i])])
