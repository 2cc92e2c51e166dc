import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skipner_spacy.formats import json_values
from skipner_spacy.formats.json_values import stream_json

VALUES = st.recursive(
    st.none() | st.booleans() | st.floats(allow_nan=False) | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=6,
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.dictionaries(st.just("a"), VALUES)), st.integers(1, 9), st.booleans())
def test_a_text_cut_anywhere_gives_the_same_values(objects, size, is_list):
    text = json.dumps(objects, indent=1) if is_list else "\n".join(map(json.dumps, objects))
    pieces = [piece for i in range(0, len(text), size) for piece in (text[i : i + size], "")]
    assert [value.data for value in stream_json(pieces, "a") if value] == objects


@pytest.mark.parametrize(
    "text", ['[{"a": 1}', '[{"a": 1},]', '[{"a": 1} {"a": 2}]', '{"a": 1}]', '{"a']
)
def test_what_is_not_json_is_refused(text):
    with pytest.raises(ValueError, match=r"a, line 1, column .*not valid JSON"):
        list(stream_json([text], "a"))


def test_one_value_has_a_limit_and_a_list_of_them_has_none(monkeypatch):
    monkeypatch.setattr(json_values, "MAX_VALUE_CHARS", 1_000)
    rows = [{"text": "hi"}] * 500
    assert len(list(stream_json(json.dumps(rows, indent=1).splitlines(True), "a"))) == 500
    with pytest.raises(ValueError, match="line 1: over the limit of 1,000 characters in one JSON"):
        list(stream_json(json.dumps({"segments": rows}, indent=1).splitlines(True), "a"))
