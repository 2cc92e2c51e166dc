"""The manual against the product.

A page's examples run in order, in one namespace, beside a copy of `assets` and `configs`. A `text`
block right after a Python block is what that prints, where `...` stands for anything.
"""

import doctest
import inspect
import pkgutil
import re
import shlex
import shutil
import socket
import tomllib
from pathlib import Path

import pytest
import spacy
import typer
from spacy.cli._util import app as spacy_app
from typer.testing import CliRunner

import skipner_spacy
from skipner_spacy.cli.main import app
from skipner_spacy.features.presets import PRESETS
from skipner_spacy.lexicon.settings import CountSettings, VectorSettings
from skipner_spacy.model.settings import Settings, TrainingSettings
from skipner_spacy.pipeline.builtin import open_lexicon
from skipner_spacy.pipeline.component import SkipNerCRF

ROOT = Path(__file__).parents[1]
APPS = {"skipner": app, "spacy": spacy_app}
EXAMPLE = re.compile(r"^```(python|bash)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.M | re.S)
OTHERS_PACKAGES = ["en_core_web_sm", "presidio_analyzer", "duckdb"]
PAGES = ["README.md", "CONTRIBUTING.md", *sorted(f"docs/{p.name}" for p in ROOT.glob("docs/*.md"))]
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
    resolve = socket.getaddrinfo

    def only_loopback(host, *args, **options):
        if host != "127.0.0.1":
            pytest.fail(f"network: {host}")
        return resolve(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)


@pytest.mark.parametrize(
    ("page", "runs_commands"),
    [
        ("README.md", False),
        ("docs/component.md", True),
        ("docs/training.md", True),
        ("docs/lexicons.md", True),
        ("docs/replacing-ner.md", True),
        ("docs/live.md", False),
        ("docs/redaction.md", True),
        ("docs/personal-data.md", False),
        ("docs/catalogue.md", True),
        ("docs/analysis.md", True),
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
    presets = read("docs/training.md").partition("### Presets")[2].partition("###")[0]
    assert rows(presets).keys() == PRESETS.keys()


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


def api_reference():
    """Return what each heading of the reference names, with the names and parameters below it."""
    sections = re.findall(r"^## `([\w.]+)`(.*?)(?=^## |\Z)", read("docs/api.md"), re.M | re.S)
    return {
        pkgutil.resolve_name(owner): dict(re.findall(r"^\| `(\w+)(\(.*?\))?` \|", text, re.M))
        for owner, text in sections
    }


def plain_signature(function):
    """Return the parameters without their annotations, and a default function by its name."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    return re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(parameters)))


def test_the_api_reference_has_the_names_and_parameters_of_the_code():
    nlp = spacy.blank("en")
    [doc] = skipner_spacy.read_transcripts(ROOT / "assets/transcripts/call.vtt", nlp)
    made = [nlp.add_pipe("skipner_crf"), skipner_spacy.Timeline(doc), open_lexicon("builtin")]
    made.append(skipner_spacy.LiveConversation(nlp))
    instances = {type(instance): instance for instance in made}
    for owner, entries in api_reference().items():
        assert entries
        for name, parameters in entries.items():
            member = getattr(instances.get(owner, owner), name)
            if parameters or inspect.isroutine(member):
                assert name + parameters == name + plain_signature(member)


def test_the_api_reference_lacks_no_public_name():
    reference = api_reference()
    for owner, entries in reference.items():
        assert set(getattr(owner, "__all__", ())) <= entries.keys()
    internal = {"cascade", "settings", "entity_model", "model", "is_trainable", "finish_update"}
    public = {name for name in vars(SkipNerCRF) if not name.startswith("_")}
    assert public - internal <= reference[SkipNerCRF].keys()


@pytest.mark.parametrize("page", ["docs/architecture.md", "CONTRIBUTING.md"])
def test_the_files_that_a_page_names_exist(page):
    paths = re.findall(r"`(\w+/[\w/.]*)`", read(page))
    tops = [ROOT, ROOT / "skipner_spacy", *ROOT.glob("skipner_spacy/*/")]
    assert paths
    assert not [path for path in paths if not any((top / path).exists() for top in tops)]


def test_the_architecture_lists_the_packages_in_the_order_of_their_layers():
    [contract] = tomllib.loads(read("pyproject.toml"))["tool"]["importlinter"]["contracts"]
    layers = [layer.strip("()") for layer in reversed(contract["layers"])]
    listed = re.findall(r"^\| `(\w+)/` \|", section("docs/architecture.md", "Packages"), re.M)
    assert listed == [layer for layer in layers if (ROOT / "skipner_spacy" / layer).is_dir()]


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    broken = []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        path = (ROOT / page).parent / (target or Path(page).name)
        titles = re.findall(r"^#+ (.*)", read(path), re.M) if anchor and path.exists() else []
        anchors = {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}
        if not path.exists() or (anchor and anchor not in anchors):
            broken.append(f"{target}#{anchor}")
    assert not broken
