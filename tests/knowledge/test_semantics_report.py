"""The report on the second paper, with data in which only a word's meaning tells its label."""

import json
from pathlib import Path

import pytest
import srsly
from typer.testing import CliRunner

from skipner_spacy.cli.main import app


def corpus(places, foods):
    lines = [f"we O\nlike O\n{word} B-LOC\n" for word in places.split()]
    lines += [f"we O\nlike O\n{word} O\n" for word in foods.split()]
    return "\n".join(["-DOCSTART- O\n", *lines] * 20)


def test_semantics_is_found_to_help(tmp_path, monkeypatch, wordnet):
    pytest.importorskip("gensim", reason="gensim has no release for this Python")
    monkeypatch.chdir(tmp_path)
    Path("train.conll").write_text(corpus("hill cliff dune ridge", "bread soup rice jam cheese"))
    Path("test.conll").write_text(corpus("cave gorge beach", "pie stew salad"))
    model = {"features": "semantic", "wordnet": str(wordnet), "learn_rate": 0.2}
    recipe = {"train": ["train.conll"], "test": ["test.conll"], "model": model}
    srsly.write_yaml("mine.yml", recipe | {"report": {"n_seeds": 2, "rhos": [0.01, 500]}})
    for command in ("fetch mine.yml", "step convert", "step baseline", "report mine.yml --jobs 1"):
        printed = CliRunner().invoke(app, f"{command} work/mine", catch_exceptions=False).stdout

    assert "  held: Semantics adds 1.5 points or more." in printed
    (chapter,) = json.loads(Path("work/mine/report/report.json").read_bytes())["chapters"]
    _, surfaces, labels, _, _ = (section["tables"] for section in chapter["sections"])
    (_, best, _), (_, with_large_rho1, _) = surfaces[2]["rows"]
    assert best == 100 > with_large_rho1
    standard, semantic, _ = (table["rows"][-1] for table in labels)
    assert semantic == ["Micro", 100, 100, 100, 87.07, 85.26, 86.16] and standard[3] < 90
    assert Path("work/mine/report/report.html").read_text("utf-8").count("<img") == 2
