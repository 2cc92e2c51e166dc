from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import spacy

from skipner_spacy.corpus.annotators import Annotators
from skipner_spacy.corpus.teacher import identify_teacher, load_teacher
from skipner_spacy.formats.labelled import read_labelled
from skipner_spacy.model.pos import PosTagger
from skipner_spacy.model.settings import Settings
from skipner_spacy.pipeline.tables import docs_to_table
from skipner_spacy.training.pipelines import train_pipeline

ASSETS = Path(__file__).parents[2] / "assets"


def save_and_load(nlp, folder):
    nlp.to_disk(folder)
    return load_teacher(str(folder), identify_teacher(str(folder)))


@pytest.mark.parametrize(
    ("factory", "config"), [("entity_ruler", {}), ("span_ruler", {"annotate_ents": True})]
)
def test_a_teachers_rules_keep_the_components_that_they_read(tmp_path, factory, config):
    nlp = spacy.blank("xx")
    nlp.add_pipe("attribute_ruler").add([[{"IS_TITLE": True}]], {"POS": "PROPN"})
    pattern = {"label": "NAME", "pattern": [{"POS": "PROPN"}]}
    nlp.add_pipe(factory, config=config).add_patterns([pattern])
    assert [ent.text for ent in save_and_load(nlp, tmp_path)("we saw Oslo").ents] == ["Oslo"]


def test_a_neural_teacher_runs_without_what_it_does_not_read(tmp_path):
    nlp = spacy.blank("xx")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("ner").add_label("LOC")
    nlp.initialize()
    assert save_and_load(nlp, tmp_path).pipe_names == ["ner"]


def save_ruler(folder, label):
    nlp = spacy.blank("xx")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": label, "pattern": "Oslo"}])
    nlp.to_disk(folder)
    return identify_teacher(str(folder))


def test_a_change_is_seen_in_a_folder_with_the_name_of_a_package(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert save_ruler("build", "LOC") != save_ruler("build", "CITY")


def test_a_worker_refuses_another_version_of_the_teacher(tmp_path):
    version = save_ruler(tmp_path, "LOC")
    save_ruler(tmp_path, "CITY")
    with pytest.raises(ValueError, match="not the one that this run began with"):
        load_teacher(str(tmp_path), version)


def test_a_teacher_with_the_same_tagger_reuses_its_tags_and_finds_the_same_names(tmp_path):
    docs = read_labelled(ASSETS / "test.jsonl", spacy.blank("en"))
    train_pipeline(docs[:40], "en", Settings(features="shape")).to_disk(tmp_path)
    table = docs_to_table(docs)
    table = table.take(table.is_word.nonzero()[0])
    table = replace(table, given={"pos": np.zeros_like(table.orths)})
    both = Annotators(lang="en", tagger="builtin", teacher=str(tmp_path))
    pos = both.find_pos(table)
    expected, _ = replace(both, tagger=None).find_names(table, table.is_word, 0 * pos)
    with mock.patch.object(PosTagger, "tag") as tag:
        found, _ = both.find_names(table, table.is_word, pos)
    assert len(found) > 10 and np.array_equal(found, expected) and not tag.called
