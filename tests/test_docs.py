"""The manual against the product.

A page's examples run in order, in one namespace, beside a copy of `assets` and `configs`. A `text`
block right after a Python block is what that prints, where `...` stands for anything.
"""

import doctest
import re
import shlex
import shutil
import socket
from pathlib import Path

import pytest
import typer
from spacy.cli._util import app as spacy_app
from typer.testing import CliRunner

from skipner_spacy.cli.main import app
from skipner_spacy.features.presets import PRESETS
from skipner_spacy.lexicon.settings import CountSettings, VectorSettings
from skipner_spacy.model.settings import Settings, TrainingSettings

ROOT = Path(__file__).parents[1]
APPS = {"skipner": app, "spacy": spacy_app}
EXAMPLE = re.compile(r"^```(python|bash)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.M | re.S)
OTHERS_PACKAGES = ["en_core_web_sm", "presidio_analyzer"]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def section(page, title):
    return re.search(rf"^## [^\n]*{title}.*?(?=^## |\Z)", read(page), re.M | re.S)[0]


def rows(text):
    """Return the second cell of each table row, by the name in its first."""
    return dict(re.findall(r"^\| `(\w+)` \| (.*?) ?\|", text, re.M))


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for name in ("assets", "configs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    # A library may catch an ordinary error and go on, but not this one.
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **_: pytest.fail(f"network: {args}"))


@pytest.mark.parametrize(
    ("page", "runs_commands"),
    [
        ("README.md", False),
        ("docs/component.md", True),
        ("docs/training.md", True),
        ("docs/lexicons.md", True),
        ("docs/replacing-ner.md", True),
    ],
)
def test_the_examples_run_and_print_what_the_page_shows(checkout, capsys, page, runs_commands):
    examples, namespace = EXAMPLE.findall(read(page)), {"__name__": "example"}
    assert "python" in {language for language, _, _ in examples}
    for language, code, shown in examples:
        if language == "python":
            for package in filter(code.__contains__, OTHERS_PACKAGES):
                pytest.importorskip(package)
            exec(compile(code, page, "exec"), namespace)
            printed = capsys.readouterr().out
            assert not shown or doctest.OutputChecker().check_output(shown, printed, LOOSELY), (
                f"{code}\nprinted\n\n{printed}"
            )
        elif runs_commands:
            for program, *args in map(shlex.split, code.splitlines()):
                result = CliRunner().invoke(APPS[program], args, catch_exceptions=False)
                assert result.exit_code == 0, result.output


def test_each_setting_of_the_component_is_listed_with_its_default():
    defaults = {name: repr(value).replace("'", '"') for name, value in Settings()}
    training = {name: defaults.pop(name) for name in TrainingSettings.model_fields}
    defaults["scorer"] = "spacy.ner_scorer.v1"
    for page, expected in (("docs/component.md", defaults), ("docs/training.md", training)):
        listed = rows(section(page, "Settings").partition("###")[0])
        assert {name: cell.strip("`") for name, cell in listed.items()} == expected


def test_each_preset_is_listed():
    assert rows(read("docs/training.md").partition("### Presets")[2]).keys() == PRESETS.keys()


def test_each_setting_of_a_lexicon_is_listed_with_its_default():
    listed = rows(section("docs/lexicons.md", "Settings"))
    defaults = dict(CountSettings()) | dict(VectorSettings())
    assert listed.keys() - {"counts", "vectors"} == defaults.keys()
    for name, value in defaults.items():
        written = f"{value:,}" if isinstance(value, int | float) else str(value).strip("()")
        assert listed[name].partition(";")[0].strip("`[]") == written


@pytest.mark.parametrize("name", typer.main.get_command(app).commands)
def test_each_commands_section_names_all_its_options(name):
    command = typer.main.get_command(app).commands[name]
    commands = getattr(command, "commands", {name: command}).values()
    options = {option for each in commands for param in each.params for option in param.opts}
    named = set(
        re.findall(r"(?<![\w-])--?[a-z][\w-]*", section("docs/cli.md", f"`skipner {name}`"))
    )
    assert {option for option in options if option.startswith("-")} <= named


@pytest.mark.parametrize(
    "page", ["README.md", *sorted(f"docs/{p.name}" for p in ROOT.glob("docs/*.md"))]
)
def test_links_lead_to_files_and_headings(page):
    broken = []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        path = (ROOT / page).parent / (target or Path(page).name)
        titles = re.findall(r"^#+ (.*)", read(path), re.M) if anchor and path.exists() else []
        anchors = {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}
        if not path.exists() or (anchor and anchor not in anchors):
            broken.append(f"{target}#{anchor}")
    assert not broken
