from pathlib import Path

import pytest

from skipner_spacy.project.recipe import Labelled, Recipe, Silver, Teacher, read_recipe

ROOT = Path(__file__).parents[2]
DATA = "train: [a.conll]\ntest: [b.conll]\n"
TEXT = DATA + "text: [calls]\n"
SILVER = "text: [calls]\nsilver: {pipeline: p, label_map: {}, words: {calls: 9}"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_and_read(text):
        Path("mine.yml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_recipe(Path("mine.yml"))

    return write_and_read


@pytest.mark.parametrize("name", ["sample", "switchboard", "conll", "english"])
def test_the_projects_recipes_are_sound(name):
    assert read_recipe(ROOT / "configs" / f"{name}.yml").train


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + DATA.replace("\n", "\r\n"),
        "test:\n  - b.conll\ntrain:\n- {data: a.conll}\n",
        DATA + "text:\n#  - calls\nmodel:\n",
        DATA + "lang: eng\n",
    ],
)
def test_other_ways_to_write_a_recipe_give_the_same(read, text):
    assert read(text) == read(DATA)


def test_a_label_that_is_mapped_to_nothing_is_dropped(read):
    recipe = read("train: [{data: a, label_map: {DATE: null}}]\ntest: [b]")
    assert recipe.train[0].label_map == {"DATE": None}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a recipe"),
        ("- a", "not a recipe"),
        (DATA + "text: [a\n", "line 3"),
        (DATA + "train: [c.conll]\n", "duplicate key"),
        (DATA.encode() + b"# caf\xe9\n", "line 3: not UTF-8"),
        ("train: [a]", "both `train` and `test`"),
        ("train: a\ntest: [b]", "train = 'a'.*list"),
        (DATA + "speech:", "speech = None"),
        (DATA + "txt: [a]", "no setting txt"),
        (DATA + "lang: klingon", "lang = 'klingon'.*such as en"),
        (DATA + "lang: de\nresume: true", "English. For de, leave out `resume`"),
        (DATA + "model: {rho1: -1}", r"model\.rho1 = -1"),
        (TEXT + "vectors: {weights: {word: 1}}", "'word'.*'words'"),
        (TEXT + "taxonomy: [{data: a, kind: csv}]", "kind = 'csv'"),
        (TEXT + "teacher: {pipeline: p, train: [c]}", "not both"),
        (DATA + "teacher: {pipeline: p}", "no `text`"),
        (DATA + "taxonomy: [a]", "no `text`"),
        ("train: ['silver:student']\ntest: [b]", "no `silver` section"),
        (DATA + SILVER.replace("[calls]", "[other]") + "}", "calls, which `text` does not list"),
        (DATA + SILVER + "}\nteacher: {train: ['silver:teacher']}", "teacher_share = 0"),
        ("train: ['silver:student']\ntest: [b]\n" + SILVER + ", teacher_share: 1}", "empty"),
    ],
)
def test_an_error_names_the_file_and_the_cause(read, text, cause):
    with pytest.raises(ValueError, match=rf"(?s)^mine\.yml\b(?!.*mine\.yml).*{cause}"):
        read(text)


OVERLAPS = pytest.mark.parametrize(
    ("one", "other"),
    [
        ("a.conll", "./x/../a.conll"),
        ("labels", "labels/a.conll"),
        ("labels/a.conll", "labels"),
        ("swne", "swne:train"),
        ("swne:test", "swne:heldout"),
        ("swne:heldout", "swne:dev"),
    ],
)


@OVERLAPS
def test_the_teacher_may_not_train_on_the_models_labels(read, one, other):
    recipe = f"text: [t]\ntrain: ['{one}']\ntest: [b]\nteacher:\n  train: ['{other}']\n"
    with pytest.raises(ValueError, match="leak its labels"):
        read(recipe)
    assert read(recipe + "  may_share_labels: true").teacher.train


@OVERLAPS
@pytest.mark.parametrize("rest", ["train: ['{}']", "train: [c]\nteacher: {{train: ['{}']}}"])
def test_nobody_may_train_on_the_test_data(read, one, other, rest):
    with pytest.raises(ValueError, match="is test data"):
        read(f"text: [t]\ntest: ['{one}']\n{rest.format(other)}")


def test_other_splits_and_like_names_are_no_leak(read):
    assert read("train: ['swne:train', labels]\ntest: ['swne:heldout', labels2]").test


def test_the_docs_example_is_a_recipe_and_they_list_every_key(read):
    page = (ROOT / "docs" / "workflow.md").read_text(encoding="utf-8")
    assert read(page.split("```yaml")[1].split("```")[0]).resume
    keys = {key for part in (Recipe, Labelled, Teacher, Silver) for key in part.model_fields}
    assert {key for key in keys if f"`{key}`" not in page} == set()
