"""The HTML page in a real browser. The tests are skipped without Playwright or Chromium."""

import csv
import shutil
from collections import Counter
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from skipner_spacy.cli.main import app
from skipner_spacy.core.words import word_key

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

TEXTS = Path(__file__).parents[3] / "assets/text"
BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
pytestmark = pytest.mark.skipif(BROWSER is None, reason="Chromium is not on the PATH")

NAMES = {
    **{"Chrome": "PRODUCT", "Rome": "GPE", "U.S.": "GPE", "Gießen": "GPE", "São Paulo": "GPE"},
    **{"O’Brien": "PERSON", "Sarah Johnson": "PERSON", "Sarah": "PERSON", "Business Plus": "PLAN"},
    **{"two hundred euros": "MONEY", "<b>": '"><i>'},
    **{f"thing{i}": f"LABEL_{i}" for i in range(18)},
}
CALL = [
    *["Ann: Chrome and Chrome again, on Business Plus"] * 2,
    "Bob: from Rome to the U.S. to Gießen to São Paulo with O’Brien <b>",
    "Ann: Sarah Johnson paid two hundred euros, and Sarah said so",
    "Bob: " + " ".join(f"thing{i}" for i in range(18)),
]


def run(*args):
    result = CliRunner().invoke(app, ["tag", *map(str, args)], catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Write `sample.html` and `sample.csv` with the shipped model, and `rules.html` with rules."""
    folder = tmp_path_factory.mktemp("page")
    for suffix in ("html", "csv"):
        run(TEXTS, "--output", folder / f"sample.{suffix}")
    nlp = spacy.blank("en")
    patterns = [{"label": label, "pattern": name} for name, label in NAMES.items()]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe("skipner_crf", config={"label_map": dict.fromkeys(["PER", "LOC", "ORG", "MISC"])})
    nlp.to_disk(folder / "rules")
    (folder / "call.txt").write_text("\n".join(CALL), encoding="utf-8")
    run(folder / "call.txt", "--model", folder / "rules", "--output", folder / "rules.html")
    return folder


@pytest.fixture(scope="module")
def rows(folder):
    with (folder / "sample.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def visit(browser, folder):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))

    def go(name, width=1200, height=800):
        page.set_viewport_size({"width": width, "height": height})
        page.goto((folder / f"{name}.html").as_uri())
        return page

    yield go
    page.close()
    assert not errors


def index(page):
    """Return the name, label and count of each row, with all the rows unfolded."""
    while page.locator("#more").is_visible():
        page.click("#more")
    cells = "(rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent))"
    return [(a, b, int(n)) for a, b, n in page.eval_on_selector_all("#index [data-name]", cells)]


def assert_shows(page, rows):
    """The total, the highlights and the labels' counts are those of the rows."""
    expect(page.locator("mark:not(.off)")).to_have_count(len(rows))
    assert page.inner_text("#total").startswith(f"{len(rows):,} mention")
    for label, n in Counter(row["label"] for row in rows).items():
        assert page.inner_text(f'#labels [data-label="{label}"] .count') == f"{n:,}"


@pytest.mark.parametrize(
    ("percent", "without", "query"),
    [(0, "", ""), (99, "", ""), (100, "", ""), (57, "PER", ""), (90, "LOC", "an"), (0, "", "mar")],
)
def test_the_counts_are_those_of_the_csv(visit, rows, percent, without, query):
    page = visit("sample")
    page.fill("#confidence", str(percent))
    page.fill("#search", query)
    if without:
        page.click(f'#labels [data-label="{without}"]')
    keys = [(word_key(row["entity"]), row["label"]) for row in rows]
    said = ["".join(filter(str.isalnum, word_key(row["text"]))) for row in rows]
    found = {
        key
        for key, text in zip(keys, said, strict=True)
        if query in text or query in "".join(filter(str.isalnum, key[0]))
    }
    passing = [
        (key, row)
        for key, row in zip(keys, rows, strict=True)
        if float(row["confidence"]) >= percent / 100 and row["label"] != without and key in found
    ]
    assert passing or percent == 100
    assert_shows(page, [row for _, row in passing])
    counts = Counter(key for key, _ in passing)
    assert {(word_key(name), label): n for name, label, n in index(page)} == counts
    if passing:
        name, label, _ = index(page)[0]
        page.click("#index [data-name]")
        assert_shows(page, [row for key, row in passing if key == (word_key(name), label)])


def test_the_index_has_entities_and_the_text_has_values(visit):
    page = visit("rules")
    assert {("Sarah Johnson", "PERSON", 2), ("200 EUR", "MONEY", 1)} <= set(index(page))
    assert "Sarah" not in [name for name, _, _ in index(page)]
    expect(page.locator('mark[data-label="MONEY"] i')).to_have_text("200 EUR")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("U.S.", ["U.S.", "Business Plus"]),
        ("us", ["U.S.", "Business Plus"]),
        ("O’Brien", ["O’Brien"]),
        ("o'brien", ["O’Brien"]),
        ("Gießen", ["Gießen"]),
        ("giessen", ["Gießen"]),
        ("sao paulo", ["São Paulo"]),
        ("rome", ["Rome", "Chrome"]),
        ("two hundred", ["200 EUR"]),
        ("nobody", []),
    ],
)
def test_a_search_ignores_accents_and_puts_whole_words_first(visit, query, expected):
    page = visit("rules")
    page.fill("#search", query)
    assert [name for name, _, _ in index(page)] == expected


def test_a_chosen_entity_stays_in_sight_and_one_control_undoes_all(visit, rows):
    page = visit("sample")
    name = index(page)[1][0]
    page.fill("#search", name)
    page.press("#search", "Enter")
    page.fill("#confidence", "30")
    for query in ("", "zzz"):
        page.fill("#search", query)
        expect(page.locator("#chosen")).to_have_text(name)
        expect(page.locator('#index [aria-pressed="true"] .name')).to_have_text(name)
    page.click("#every-label")
    page.click("#reset")
    assert_shows(page, rows)
    expect(page.locator(".turn[hidden], section[hidden], #reset:visible")).to_have_count(0)


def test_a_click_lands_on_the_mention_and_one_more_shows_its_neighbours(visit):
    page = visit("sample")
    mark = page.locator("section").nth(10).locator(".turn").nth(12).locator("xpath=following::mark")
    key = mark.first.get_attribute("data-name")
    page.fill("#search", key)
    page.press("#search", "Enter")
    current = page.locator("mark.current")
    expect(current).to_be_in_viewport()
    expect(current).to_have_attribute("data-name", key)
    n_turns = page.locator(".turn:not([hidden])").count()
    page.click("#around")
    assert page.locator(".turn:not([hidden])").count() > n_turns
    page.click("#reset")
    expect(page.locator(f'mark[data-name="{key}"]').first).to_be_in_viewport()
    mark.first.click()
    expect(mark.first).to_have_class("current")
    expect(mark.first).to_be_in_viewport()
    expect(current.locator("xpath=ancestor::div/preceding-sibling::div[1]")).to_be_in_viewport()


def test_the_arrows_step_through_an_entitys_mentions(visit):
    page = visit("sample", height=390)
    n_mentions = index(page)[0][2]
    page.click("#index [data-name]")
    for button, place in (("#previous", n_mentions), ("#next", 1), ("#next", 2)):
        page.click(button)
        expect(page.locator("#place")).to_have_text(f"{place} of {n_mentions}")
        expect(page.locator("mark.current")).to_be_in_viewport()


@pytest.mark.parametrize("size", [(844, 390), (390, 844), (1100, 600)])
def test_the_index_and_the_text_are_in_view_with_24_labels(visit, size):
    page = visit("rules", *size)
    expect(page.locator("#labels label")).to_have_count(24)
    expect(page.locator("#index [data-name]").nth(3)).to_be_in_viewport(ratio=0.9)
    expect(page.locator("mark").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    looks = """(chips) => chips.map((chip) => getComputedStyle(chip))
        .map((style) => style.backgroundColor + style.outlineStyle)"""
    assert len(set(page.eval_on_selector_all("#labels label", looks))) == 24


def test_the_keyboard_reaches_an_entity_and_the_text_in_a_few_keys(visit):
    page = visit("sample")
    second = page.inner_text("#index [data-name]:nth-child(2) .name")
    for _ in range(7):
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#chosen")).to_have_text(second)
    page.keyboard.press("Tab")
    expect(page.locator("#previous")).to_be_focused()


def test_the_text_is_left_alone_until_the_typing_pauses(visit):
    page = visit("sample")
    n_changes = page.evaluate("""() => {
        const watcher = new MutationObserver(() => {}), search = document.querySelector("#search");
        for (const section of document.querySelectorAll("section")) {
            watcher.observe(section, {attributes: true, subtree: true});
        }
        for (const query of ["z", "zz", "zzz"]) {
            search.value = query;
            search.dispatchEvent(new Event("input", {bubbles: true}));
        }
        return watcher.takeRecords().length;
    }""")
    assert n_changes == 0
    expect(page.locator("#nothing")).to_be_visible()
