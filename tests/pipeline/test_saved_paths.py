import pytest
import spacy
from spacy.training import Example


@pytest.mark.parametrize("is_configured", [True, False])
def test_a_saved_model_holds_no_absolute_path_and_can_be_resumed(tmp_path, is_configured):
    (names := tmp_path / "acme-calls" / "towns.txt").parent.mkdir()
    names.write_text("Oslo\n")
    nlp, settings = spacy.blank("en"), {"lexicons": [], "names": [str(names)]}
    pipe = nlp.add_pipe("skipner_crf", config=settings if is_configured else {})
    pipe.cfg.update(settings)
    examples = [Example.from_dict(nlp.make_doc("to Oslo"), {"entities": [(3, 7, "LOC")]})]
    pipe.fit(examples)
    pipe.fit(examples)
    nlp.to_disk(model := tmp_path / "model")
    assert not any(b"acme-calls" in path.read_bytes() for path in model.rglob("*.*"))
    loaded = spacy.load(model)
    loaded.get_pipe("skipner_crf").fit(examples, resume=True)
    assert [ent.text for ent in loaded("to Oslo").ents] == ["Oslo"]
