import json

import spacy

from skipner_spacy.project.entries import EntryReader
from skipner_spacy.project.recipe import Labelled


def read(work, **entry):
    return list(EntryReader(work / "recipe", spacy.blank("en")).read([Labelled(**entry)]))


def test_a_source_of_text_is_a_sample_of_docs_without_entities(publish, tmp_path):
    dialogues = [{"turns": [{"content": f"meeting {n} has five words"}]} for n in range(9)]
    files = {
        f"data/Product/all/{n}.json": json.dumps({"meeting_transcripts": dialogue["turns"]})
        for n, dialogue in enumerate(dialogues)
    }
    publish("qmsum", files)
    docs = read(tmp_path, data="qmsum", words=12)
    assert len({doc.text for doc in docs}) == 3
    assert {token.ent_iob_ for doc in docs for token in doc} == {"O"}


def test_labels_are_renamed_before_they_are_unknown_or_said(tmp_path):
    row = {"text": "Oslo 1985", "entities": [[0, 4, "city"], [5, 9, "pin"]]}
    (path := tmp_path / "a.jsonl").write_text(json.dumps(row))
    renamed = {"city": "GPE", "pin": "ID_NUMBER"}
    (doc,) = read(tmp_path, data=str(path), label_map=renamed, unknown=["GPE"], vary={"numbers": 1})
    assert doc[0].ent_iob_ == ""
    assert [(ent.text, ent.label_) for ent in doc.ents] in (
        [("one nine eight five", "ID_NUMBER")],
        [("nineteen eighty five", "ID_NUMBER")],
    )
