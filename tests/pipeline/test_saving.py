"""Saved components, whole and damaged."""

import json
import pickle

import pytest
import spacy
import srsly
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.core import storage
from skipner_spacy.core.file_formats import FileFormat
from skipner_spacy.model.model_files import model_to_files
from skipner_spacy.pipeline.loading import find_pipe, load_pipeline

FILES = ["component.json", "model.npz", "names.npz"]


@pytest.fixture(scope="module")
def listed(blank, corpus, tmp_path_factory):
    """A component that is saved as several files."""
    (names := tmp_path_factory.mktemp("lists") / "staff.txt").write_text("ann\nmaria\n")
    nlp, pipe = blank()
    return pipe.fit(corpus(nlp), names=[str(names)])


@pytest.fixture
def folder(listed, tmp_path):
    listed.to_disk(tmp_path)
    return tmp_path


def test_changed_settings_are_saved_and_can_be_overridden(trained, tmp_path):
    nlp, pipe = trained(label_map={"PER": "A PERSON", "ORG": None})
    pipe.cfg.update(threshold=0.2, decoding="posterior")
    nlp.to_disk(tmp_path)
    assert find_pipe(spacy.load(tmp_path)).cfg == pipe.cfg
    # Every release of spaCy reads this number exactly.
    loaded = spacy.load(tmp_path, config={"components.skipner_crf.threshold": 0.5})
    assert find_pipe(loaded).cfg == pipe.cfg | {"threshold": 0.5}


def test_a_component_takes_the_saved_settings_unless_it_was_given_others(blank, trained, tmp_path):
    _, pipe = trained(label_map={"PER": "PERSON"}, threshold=0.2)
    pipe.to_disk(tmp_path)
    for load in (lambda new: new.from_bytes(pipe.to_bytes()), lambda new: new.from_disk(tmp_path)):
        assert load(spacy.blank("en").add_pipe("skipner_crf")).cfg == pipe.cfg
        assert load(blank(threshold=0.7)[1]).cfg == pipe.cfg | {"threshold": 0.7}


def test_a_config_that_is_read_inexactly_overrides_nothing(trained, tmp_path):
    nlp, pipe = trained(threshold=0.3)
    pipe.cfg["threshold"] = 0.5
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path, config={"components.skipner_crf.threshold": 0.1 + 0.2})
    assert find_pipe(loaded).cfg["threshold"] == 0.5


def test_loading_can_override_a_configured_setting_with_its_default(trained, tmp_path):
    trained(threshold=0.2)[0].to_disk(tmp_path)
    loaded = spacy.load(tmp_path, config={"components.skipner_crf.threshold": None})
    assert find_pipe(loaded).cfg["threshold"] is None


def test_an_untrained_component_survives_saving(blank, tmp_path):
    nlp, pipe = blank("de")
    pipe.add_label("ORT")
    nlp.to_disk(tmp_path)
    assert find_pipe(spacy.load(tmp_path)).labels == ("ORT",)


def test_saving_replaces_an_earlier_model_and_nothing_else(trained, folder):
    (folder / "notes.txt").write_text("mine")
    trained()[1].to_disk(folder)
    assert {path.name for path in folder.iterdir()} == {"component.json", "model.npz", "notes.txt"}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("damage", ["missing", "empty", "cut", "pickle", "list"])
def test_a_damaged_file_is_named_and_the_model_stays(trained, weights, folder, name, damage):
    data = (path := folder / name).read_bytes()
    contents = {"empty": b"", "cut": data[:-30], "pickle": pickle.dumps({}), "list": b"[1]"}
    path.unlink() if damage == "missing" else path.write_bytes(contents[damage])
    _, pipe = trained()
    with pytest.raises(ValueError, match=rf"{name}.* is (damaged|missing)"):
        pipe.from_disk(folder)
    assert pipe.to_bytes() == weights


def test_a_file_from_another_model_is_refused(blank, corpus, folder, tmp_path_factory):
    other = tmp_path_factory.mktemp("other")
    (other / "staff.txt").write_text("omar\n")
    nlp, pipe = blank(names=[str(other / "staff.txt")], epochs=1)
    pipe.fit(corpus(nlp)).to_disk(other)
    (other / "names.npz").replace(folder / "names.npz")
    with pytest.raises(ValueError, match=r"names\.npz is not the file that it was trained with"):
        pipe.from_disk(folder)


@pytest.mark.parametrize("name", FILES)
def test_a_newer_format_asks_for_an_upgrade(blank, folder, name):
    newer = {"format": 99}
    data = (
        json.dumps(newer).encode()
        if name.endswith("json")
        else storage.pack(FileFormat(), newer, {})
    )
    (folder / name).write_bytes(data)
    with pytest.raises(ValueError, match=rf"{name}.*Upgrade skipner-spacy"):
        blank()[1].from_disk(folder)


@pytest.fixture(scope="module")
def spare(blank):
    return blank()


@given(st.data())
def test_bytes_that_are_cut_short_are_refused(spare, weights, data):
    with pytest.raises(ValueError, match="damaged or incomplete"):
        spare[1].from_bytes(weights[: data.draw(st.integers(0, len(weights) - 1))])


@given(st.randoms(use_true_random=False), st.sampled_from(FILES[1:]))
def test_an_altered_byte_is_refused_or_changes_nothing(spare, listed, random, name):
    files = srsly.msgpack_loads(original := listed.to_bytes())
    files[name] = data = bytearray(files[name])
    # The zip's own records are at both ends.
    data[random.randrange(-300, 100)] ^= random.randrange(1, 256)
    try:
        outcome = model_to_files(spare[1].from_bytes(srsly.msgpack_dumps(files)).entity_model)
    except ValueError as error:
        assert "Cannot load" in str(error)
    else:
        assert outcome["model.npz"] == srsly.msgpack_loads(original)["model.npz"]


def test_a_folder_is_loaded_even_if_a_package_has_its_name(trained, found, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="numpy is neither"):
        load_pipeline("numpy")
    trained()[0].to_disk("numpy")
    assert found(load_pipeline("numpy")("ask maria")) == [("maria", "PER")]
