import json

import pytest
import spacy

from skipner_spacy.formats.labelled import read_labelled

pytestmark = pytest.mark.filterwarnings("error")

nlp = spacy.blank("en")
TEXT = "ask Ann Lee in Leeds"
SPANS = [(4, 11, "PER"), (15, 20, "LOC")]
ENTITIES = [("Ann Lee", "PER"), ("Leeds", "LOC")]


def prodigy(spans=SPANS, text=TEXT, **more):
    spans = [{"start": start, "end": end, "label": label} for start, end, label in spans]
    return {"text": text, "spans": spans, "answer": "accept", **more}


def studio_values(spans=SPANS):
    return [{"start": a, "end": b, "text": TEXT[a:b], "labels": [label]} for a, b, label in spans]


def annotation(spans=SPANS, **more):
    results = [{"type": "labels", "to_name": "text", "value": v} for v in studio_values(spans)]
    return {"result": [*results, {"type": "relation"}], "was_cancelled": False, **more}


def entities(doc):
    return [(ent.text, ent.label_) for ent in doc.ents]


def tags(doc):
    return "".join(token.ent_iob_ or "?" for token in doc)


ROWS = {
    "prodigy": prodigy(),
    "doccano": {"id": 1, "text": TEXT, "label": SPANS, "Comments": []},
    "doccano data": {"id": 1, "data": TEXT, "label": SPANS},
    "doccano relations": {
        "text": TEXT,
        "entities": [{"start_offset": a, "end_offset": b, "label": c} for a, b, c in SPANS],
    },
    "label studio": {"data": {"text": TEXT, "id": "a"}, "annotations": [annotation()]},
    "label studio field": {"data": {"utterance": TEXT}, "annotations": [annotation()]},
    "label studio min": {"text": TEXT, "ner": studio_values(), "annotation_id": 1},
    "label studio min, two sets": {
        "text": TEXT,
        "people": studio_values(SPANS[:1]),
        "places": studio_values(SPANS[1:]),
        "annotation_id": 1,
    },
    "doccano, an empty list beside": {"text": TEXT, "entities": [], "label": SPANS},
    "hugging face": {"tokens": TEXT.split(), "ner_tags": ["O", "B-PER", "I-PER", "O", "B-LOC"]},
    "hugging face with POS and chunks": {
        "tokens": TEXT.split(),
        "tags": ["VB", "NNP", "NNP", "IN", "NNP"],
        "labels": ["O", "B-PER", "I-PER", "O", "B-LOC"],
    },
    "label studio, an element named after another field": {
        "data": {"text": "a title of some length", "ner": TEXT},
        "annotations": [annotation()],
    },
    "label studio min, another field": {"ner": TEXT, "by": "web", "label": studio_values()},
    "spaces in spans": prodigy([(3, 12, "PER"), (14, 20, "LOC")]),
    "spaces in labels": prodigy([(4, 11, " PER"), (15, 20, "LOC ")]),
    "wide letters in labels": prodigy([(4, 11, "ＰＥＲ"), (15, 20, "LOC")]),
    "repeated span": prodigy(SPANS * 2),
}


@pytest.fixture
def read(tmp_path):
    def read_rows(*rows, dump=lambda rows: "\n".join(map(json.dumps, rows))):
        path = tmp_path / "a.jsonl"
        path.write_bytes(dump(rows).encode())
        return read_labelled(path, nlp)

    return read_rows


@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
def test_every_tool_gives_the_same_doc(read, row):
    [doc] = read(row)
    assert (doc.text, entities(doc), tags(doc)) == (TEXT, ENTITIES, "OBIOB")


@pytest.mark.parametrize(
    "row",
    [
        {"text": "Jaws", "label": [[0, 4, "ＦＩＬＭ\n\tTITLE"]]},
        {"tokens": ["Jaws"], "ner_tags": ["B- ＦＩＬＭ  TITLE"]},
    ],
)
def test_a_label_has_plain_letters_and_single_spaces(read, row):
    assert read(row)[0].ents[0].label_ == "FILM TITLE"


@pytest.mark.parametrize(
    "dump",
    [
        lambda rows: json.dumps(rows, indent=2),
        lambda rows: "\ufeff" + "\r\n\r\n".join(map(json.dumps, rows)),
    ],
)
def test_lists_and_windows_files_are_read(read, dump):
    assert [entities(doc) for doc in read(prodigy(), prodigy(), dump=dump)] == [ENTITIES] * 2


@pytest.mark.parametrize("more", [{"answer": "accept"}, {"annotation_id": 1}, {"label": []}])
def test_a_text_with_no_entity_is_all_outside(read, more):
    assert tags(read({"text": "oh yes", **more})[0]) == "OO"


def test_rows_of_one_conversation_become_one_doc(read):
    docs = read(*(prodigy(conversation=name) for name in "aab"))
    assert [doc.text for doc in docs] == [f"{TEXT}\n\n{TEXT}", TEXT]
    assert tags(docs[0]) == "OBIOB" + "O" + "OBIOB"


def test_a_second_list_of_entities_is_reported(read):
    with pytest.warns(UserWarning, match=r"both spans and label; spans was read \(1\): .*line 1"):
        [doc] = read({**prodigy(), "label": SPANS[:1]})
    assert entities(doc) == ENTITIES


def test_rejected_examples_are_skipped(read):
    with pytest.warns(UserWarning, match=r"Rejected .*\(2\): .*line 1; .*line 3"):
        assert len(read(prodigy(answer="reject"), prodigy(), prodigy(answer="ignore"))) == 1


def test_prodigys_own_tokens_are_kept(read):
    tokens = [{"start": 0, "end": 3}, {"start": 3, "end": 7}, {"start": 9, "end": 11}]
    [doc] = read(prodigy([(0, 3, "PER")], "Annsaid  so", tokens=tokens))
    assert (doc.text, entities(doc)) == ("Annsaid  so", [("Ann", "PER")])


def test_a_long_run_of_marks_is_one_token(read):
    text = f"{TEXT} \n{'!' * 10_000}"
    [doc] = read(prodigy(text=text))
    assert (doc.text, entities(doc), len(doc)) == (text, ENTITIES, 7)


def test_a_yes_to_one_span_says_nothing_of_the_rest(read):
    assert tags(read(prodigy(SPANS[:1], _view_id="ner"))[0]) == "?BI??"


def test_a_yes_with_no_screen_named_is_told_by_its_score(read):
    row = prodigy(SPANS[:1])
    row["spans"][0]["score"] = 0.6
    assert tags(read(row)[0]) == "?BI??"


@pytest.mark.parametrize(
    "question",
    [
        {"_view_id": "choice", "options": [{"id": "A"}], "accept": ["A"]},
        {"_view_id": "blocks", "options": [{"id": "A"}], "accept": []},
        {"_view_id": "classification", **prodigy(SPANS[:1])},
        {"label": "COMPLAINT"},
    ],
)
def test_answers_about_categories_are_skipped(read, question):
    with pytest.warns(UserWarning, match=r"about categories.*\(1\): .*line 1"):
        [doc] = read({"text": "tom left", "answer": "accept", **question}, prodigy())
    assert entities(doc) == ENTITIES


@pytest.mark.parametrize("is_folder", [True, False])
def test_the_files_of_doccanos_members_give_each_text_once(tmp_path, is_folder):
    for name, spans in (("admin", []), ("ann", SPANS), ("bob", SPANS[:1])):
        rows = {"id": 1, "text": TEXT, "label": spans}, {"id": 2, "text": "oh", "label": []}
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    docs = read_labelled(tmp_path if is_folder else sorted(tmp_path.iterdir()), nlp)
    assert list(map(tags, docs)) == ["OBIOB", "O"]


def test_pos_tags_are_not_read_beside_a_row_with_no_entity(read):
    assert (
        tags(read({"tokens": ["oh", "yes"], "tags": ["UH", "UH"], "labels": ["O"] * 2})[0]) == "OO"
    )


@pytest.mark.parametrize(
    "task",
    [
        {**prodigy(), "annotator": None, "annotation_id": None},
        {"data": {"text": TEXT}, "completions": [{"skipped": True, "result": []}]},
    ],
)
def test_imported_labels_and_skipped_tasks_are_not_gold(read, task):
    with pytest.warns(UserWarning, match=r"no annotation .*\(1\)"):
        assert len(read(task, prodigy())) == 1


def test_other_tasks_show_which_field_was_labelled(read):
    empty = {"by": "web", "ner": "oh yes", "annotation_id": 1}
    docs = read(empty, {**empty, "ner": TEXT, "label": studio_values()})
    assert [doc.text for doc in docs] == ["oh yes", TEXT]


@pytest.mark.parametrize("key", ["text", "said"])
@pytest.mark.parametrize("is_min", [False, True])
def test_a_dialogue_is_one_doc_with_a_sequence_for_each_paragraph(read, key, is_min):
    data = {"dialogue": [{"author": "A", key: "hi 😀"}, {"author": "B", key: TEXT}, {key: None}]}
    values = [
        {"start": "1", "end": "1", "startOffset": a, "endOffset": b, "text": TEXT[a:b]}
        | {"paragraphlabels": [label]}
        for a, b, label in SPANS
    ]
    results = [{"type": "paragraphlabels", "to_name": "d", "value": value} for value in values]
    full = {"data": data, "annotations": [{"result": results}]}
    [doc] = read(data | {"label": values, "annotation_id": 1} if is_min else full)
    assert (doc.text, entities(doc)) == (f"hi 😀\n\n{TEXT}\n\n", ENTITIES)


def test_prodigys_passes_over_one_text_are_pooled(read):
    [doc] = read(*(prodigy([span], _input_hash=7, _view_id="ner_manual") for span in SPANS))
    assert entities(doc) == ENTITIES


def test_tasks_that_nobody_labelled_are_skipped(read):
    tasks = [[], [annotation([], was_cancelled=True)], [annotation()]]
    with pytest.warns(UserWarning, match=r"no annotation .*\(2\)"):
        assert len(read(*({"data": {"text": TEXT}, "annotations": each} for each in tasks))) == 1


@pytest.mark.parametrize("best", [{"ground_truth": True}, {"updated_at": "2025-02-01"}])
def test_the_ground_truth_or_latest_annotation_is_read(read, best):
    annotations = [annotation(**best), annotation([], updated_at="2025-01-01")]
    with pytest.warns(UserWarning, match="several annotations"):
        [doc] = read({"data": {"text": TEXT}, "annotations": annotations})
    assert entities(doc) == ENTITIES


@pytest.mark.parametrize("span", [[2, 5, "PER"], [3, 6, "PER"]])
def test_an_emoji_may_count_as_one_character_or_two(read, span):
    assert entities(read({"text": "😀 Ann rang", "label": [span]})[0]) == [("Ann", "PER")]


def test_offsets_inside_a_token_make_it_unknown_with_one_warning(read):
    row = prodigy([(4, 10, "PER"), (15, 20, "LOC")])
    with pytest.warns(UserWarning, match=r"inside a token.*\(5\): .*line 1, PER at 4-10") as caught:
        docs = read(*[row] * 5)
    assert (len(caught), tags(docs[0])) == (1, "O??OB")


def test_the_longest_of_overlapping_entities_is_kept(read):
    with pytest.warns(UserWarning, match=r"overlap.*\(1\): .*line 1, 'Lee in'"):
        [doc] = read(prodigy([(0, 11, "PER"), (8, 14, "LOC")]))
    assert tags(doc) == "BII?O"


def test_offsets_that_disagree_with_their_text_teach_nothing(read):
    with pytest.warns(UserWarning, match=r"disagree.*\(1\): .*line 1, LOC at 0-3"):
        [doc] = read(
            {"text": TEXT, "spans": [{"start": 0, "end": 3, "label": "LOC", "text": "Leeds"}]}
        )
    assert tags(doc) == "?OOO?"


@pytest.mark.parametrize(("start", "end"), [(15, 40), (-2, 3), (7, 4), (3, 4)])
def test_impossible_offsets_are_counted(read, start, end):
    with pytest.warns(UserWarning, match="empty or reach outside"):
        assert not read(prodigy([(start, end, "X")]))[0].ents


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"tokens": ["a"], "ner_tags": [0]}, "the tag 0 is a number. Replace the numbers with"),
        ({"tokens": ["a", "b"], "ner_tags": ["O"]}, "2 tokens but 1 tags"),
        ({"tokens": ["a", "b"], "tags": ["DT", "NN"]}, "only DT, NN. Put the entity tags"),
        ({"text": "a"}, "no entities among the keys text"),
        ({"text": "a", "label": ["positive"]}, "needs a start, an end and a label"),
        ({"text": "a", "label": [[0, 1, 7]]}, "valid string"),
        ({"text": "a\ud800", "label": []}, "half of a character"),
        ({"spans": []}, "text: Field required"),
        (prodigy(tokens=[{"start": 0, "end": 99}]), "does not fit the text"),
        ({"data": {"a": "x", "b": "y"}, "annotations": [annotation()]}, "among the fields"),
        (
            {"data": {}, "annotations": [{"result": [{"type": "hypertextlabels"}]}]},
            "cannot be read",
        ),
        ("text", "expected an object"),
    ],
)
def test_a_broken_row_is_named_with_its_line_and_cause(read, row, message):
    with pytest.raises(ValueError, match=f"a.jsonl, line 2: .*{message}"):
        read(prodigy(), row)


def test_broken_json_is_named_with_its_line(read):
    with pytest.raises(ValueError, match=r"a\.jsonl, line 2, column 9: not valid JSON"):
        read(dump=lambda _: json.dumps(prodigy()) + '\n{"text": \n')
