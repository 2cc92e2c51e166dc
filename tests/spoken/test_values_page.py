"""The tables and the example of docs/values.md against the reader."""

import datetime
import re
from pathlib import Path

from skipner_spacy.spoken.values import LABELS_WITH_VALUES, read_value

PAGE = (Path(__file__).parents[2] / "docs/values.md").read_text(encoding="utf-8")


def test_the_example_prints_what_the_page_shows(capsys):
    code, shown = re.search(r"```python\n(.*?)```\n\n```text\n(.*?)```", PAGE, re.S).groups()
    exec(code, {})
    assert capsys.readouterr().out == shown


def test_each_label_gives_the_values_in_the_tables():
    rows = re.findall(r"^\| `([A-Z_]+)` \| `(.+?)` \| `(.+?)` \|", PAGE, re.M)
    assert {label for label, _, _ in rows} == LABELS_WITH_VALUES
    assert [(label, text, str(read_value(text, label))) for label, text, _ in rows] == rows


def test_relative_dates_give_the_values_in_their_table():
    rows = re.findall(r"^\| `([a-z ]+)` \| `(.+?)` \|", PAGE, re.M)
    monday = datetime.date(2021, 2, 15)
    assert rows and [(text, str(read_value(text, "DATE", monday))) for text, _ in rows] == rows
