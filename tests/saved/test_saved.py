"""Models and lexicons as users saved them, which every later release must open.

Never change a folder here. A new format gets a new one, trained on `assets`, with what that
release answered in `expected.json`.
"""

import json
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from skipner_spacy.cli.main import app


def saved(kind):
    folders = sorted(path.parent for path in Path(__file__).parent.glob(f"format_*/*/{kind}"))
    assert folders
    return pytest.mark.parametrize("folder", folders, ids=lambda f: f"{f.parent.name}-{f.name}")


def expected(folder, key):
    return json.loads((folder / "expected.json").read_bytes())[key].items()


@saved("model")
@pytest.mark.parametrize("is_saved_again", [False, True])
def test_a_model_finds_what_it_found(folder, is_saved_again, tmp_path):
    nlp = spacy.load(folder / "model")
    if is_saved_again:
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
    for text, ents in expected(folder, "entities"):
        found = [[ent.text, ent.label_, ent._.confidence] for ent in nlp(text).ents]
        assert found == [[name, label, pytest.approx(p, abs=1e-3)] for name, label, p in ents]


def test_a_model_of_format_1_still_leaves_tokens_whole():
    nlp = spacy.load(Path(__file__).parent / "format_1/default/model")
    assert [ent.text for ent in nlp("I've not been to Spain-- not since then.").ents] == ["Spain--"]


@saved("lexicon")
def test_a_lexicon_has_the_neighbours_that_it_had(folder):
    for word, neighbours in expected(folder, "similar"):
        result = CliRunner().invoke(
            app, ["lexicon", "similar", word, "--lexicon", str(folder / "lexicon")]
        )
        assert [w for w in result.stdout.split() if w in neighbours] == neighbours
