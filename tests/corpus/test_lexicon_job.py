import os
import stat

import pytest

from skipner_spacy.corpus.annotators import Annotators
from skipner_spacy.corpus.lexicon_job import build_lexicon
from skipner_spacy.lexicon.settings import CountSettings, VectorSettings


def build(folder, once_tagged):
    def track(items, description, total=None):
        if description == "Counting conversations":
            once_tagged()
        return items

    (text := folder / "call.txt").write_text("my name is Ann\n" * 9)
    annotators = Annotators(lang="en", tagger=None, teacher=None)
    settings = CountSettings(), VectorSettings()
    build_lexicon(
        [text], folder / "mine", annotators, [], *settings, min_instances=1, n_jobs=1, track=track
    )


@pytest.mark.parametrize("stop", [SystemExit, KeyboardInterrupt])
def test_the_copy_of_the_text_is_private_and_goes_when_the_run_is_stopped(tmp_path, stop):
    def check_and_stop():
        scratch = tmp_path / ".mine.scratch"
        assert any(scratch.glob("*.npz"))
        assert os.name != "posix" or stat.S_IMODE(scratch.stat().st_mode) == 0o700
        raise stop

    with pytest.raises(stop):
        build(tmp_path, check_and_stop)
    assert [path.name for path in tmp_path.iterdir()] == ["call.txt"]


def test_a_second_run_for_one_output_is_refused_and_leaves_the_first_alone(tmp_path):
    def run_again_and_stop():
        with pytest.raises(ValueError, match="Another run is building"):
            build(tmp_path, lambda: None)
        assert any((tmp_path / ".mine.scratch").glob("*.npz"))
        raise SystemExit

    with pytest.raises(SystemExit):
        build(tmp_path, run_again_and_stop)
