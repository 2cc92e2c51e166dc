"""`skipner redact` on each sample, with planted items that the pipeline finds only once."""

import tempfile
from pathlib import Path

import pytest
import spacy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from skipner_spacy import read_transcripts
from skipner_spacy.cli.main import app
from skipner_spacy.conversations.redaction import policy
from skipner_spacy.conversations.redaction.policy import STYLES

pytestmark = pytest.mark.filterwarnings("ignore:The model cannot find")

nlp = spacy.blank("en")
nlp.add_pipe("entity_ruler").add_patterns(
    [
        {"label": "PER", "pattern": [{"TEXT": {"REGEX": "^[Zz]q"}}, {"TEXT": {"REGEX": "^[Xx]j"}}]},
        {"label": "PHONE", "pattern": [{"TEXT": {"REGEX": r"^\d{10}$"}}]},
    ]
)
endings = st.text("aeiklmr", min_size=3, max_size=6)


@settings(max_examples=2, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(endings, endings, st.integers(10**9, 10**10 - 1).map(str), st.sampled_from(STYLES))
def test_no_planted_item_is_in_the_copy_or_the_log(monkeypatch, transcript, a, b, number, style):
    monkeypatch.setattr(policy, "load_pipeline", lambda model: nlp)
    given_name, surname, speaker = f"Zq{a}", f"Xj{b}", f"Vw{a}"
    turns = [
        ("Agent", f"Hello {surname}, how can we help."),
        (speaker, f"This is {given_name} {surname} on {number} today."),
        ("Agent", f"Thank you {given_name}."),
    ]
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, transcript.name), Path(folder, "out")
        source.write_text(transcript.text(turns, secret=surname), encoding="utf-8")
        options = ["-o", f"{out}/", "--log", f"{out}/log.jsonl", "--style", style]
        result = CliRunner().invoke(app, ["redact", str(source), *options], catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        written = b"".join(path.read_bytes() for path in out.iterdir()).decode() + result.stderr
        for item in (given_name, surname, speaker, number):
            assert item.lower() not in written.lower()
        [before], [after] = (read_transcripts(path, nlp) for path in (source, out / source.name))
    assert after.text.count("\n\n") == before.text.count("\n\n")
    assert "how can we help" in after.text
