"""Training that starts from the shipped model, through `fit`, `initialize` and `update`."""

import itertools
import pickle
import random
import warnings
from pathlib import Path

import pytest
import spacy
from spacy.training import Example

from skipner_spacy.formats.labelled import map_labels, read_labelled
from skipner_spacy.pipeline.loading import find_pipe, load_pipeline

ASSETS = Path(__file__).parents[2] / "assets"
TEXT = "my friend Susan Miller moved to Chicago on Friday to work for Microsoft at five o'clock"
PLANS = ["flexi", "maxi", "gold plus", "family saver", "duo", "basic"]
FRAMES = ["i want {} please", "switch me to {}", "i am on {} now", "is {} cheaper", "i use {}"]


@pytest.fixture(scope="module")
def shipped():
    return load_pipeline()


@pytest.fixture(scope="module")
def calls(shipped):
    return read_labelled(ASSETS / "train.jsonl", shipped)


@pytest.fixture(scope="module")
def talk():
    texts = [path.read_text(encoding="utf-8") for path in sorted(ASSETS.glob("text/*.txt"))]
    return [text.lower().replace("\n", "\n\n") for text in texts]


@pytest.fixture(scope="module")
def fit(shipped, labelled):
    def run(texts, **options):
        nlp = load_pipeline()
        docs = [labelled(shipped, text) if isinstance(text, str) else text for text in texts]
        return nlp, find_pipe(nlp).fit(docs, **options)

    return run


def relabelled(docs, **names):
    docs = [doc.copy() for doc in docs]
    for doc in docs:
        map_labels(doc, names)
    return docs


def test_with_no_distance_the_model_is_the_shipped_one(fit, calls, shipped, results, talk):
    nlp, _ = fit(calls[:3], distance="none")
    for new, old in zip(results(nlp(talk[0])), results(shipped(talk[0])), strict=True):
        assert new == pytest.approx(old, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ask [Bob|Person]", [("Susan Miller", "Person")]),
        (
            "to [Rome|gpe] with [IBM|organisation]",
            [("Chicago", "gpe"), ("Microsoft", "organisation")],
        ),
        ("come on [Monday|date]", [("Friday", "date")]),
        ("we use [whatever|company]", [("Microsoft", "company")]),
    ],
)
def test_only_the_datas_labels_are_written_and_under_its_names(fit, found, text, expected):
    nlp, pipe = fit([text])
    assert pipe.labels == tuple(sorted(label for _, label in expected))
    for copy in (nlp, pickle.loads(pickle.dumps(nlp))):
        assert found(copy(TEXT)) == expected
    [first, *_] = nlp(TEXT).ents
    assert pipe.explain(first).probability == pytest.approx(first._.confidence, abs=1e-4)


def test_a_label_of_personal_data_starts_from_that_part(fit, found):
    nlp, _ = fit(["my number is [415 555 0173|phone]"])
    number = "two oh two five five five oh one four eight"
    assert found(nlp(f"you can call me on {number} after five")) == [(number, "phone")]


def test_labels_with_unknown_names_are_matched_by_overlap(fit, calls, found):
    nlp, pipe = fit(relabelled(calls, PER="A", LOC="B", ORG="C", MISC="D"), distance="none")
    assert found(nlp(TEXT)) == [("Susan Miller", "A"), ("Chicago", "B"), ("Microsoft", "C")]
    assert "C starts as ORG, by overlap." in str(pipe.training_report)


def test_a_label_that_a_part_has_too_is_matched_in_the_model_itself(fit, found):
    names = ("b o b", "ann lee", "m e y e r", "tom hart", "susan jones")
    nlp, pipe = fit([*(f"my name is [{name}|who]" for name in names), "hello", "thank you"])
    assert "who starts as PERSON" in str(pipe.training_report)
    assert found(nlp(TEXT)) == [("Susan Miller", "who")]


def test_a_label_that_is_narrower_than_ours_is_new_and_starts_from_it(fit, labelled, found):
    teams = ["the Lakers", "the Yankees", "Arsenal", "the Celtics", "Juventus", "the Red Sox"]
    firms = ["Microsoft", "Boeing", "Siemens", "Pfizer", "Google", "Toyota", "Walmart", "Intel"]
    texts = [f"I root for [{team}|TEAM]." for team in teams] + [f"I work at {x}." for x in firms]
    with warnings.catch_warnings(action="error"):
        nlp, pipe = fit([text.replace("[the ", "the [") for text in texts])
    assert "TEAM is new, and starts from ORG" in str(pipe.training_report)
    assert found(nlp("I root for the Knicks.\n\nI work at Samsung.")) == [("Knicks", "TEAM")]


@pytest.mark.parametrize("resume", [False, True])
def test_rows_that_all_hold_a_new_label_do_not_spread_it(fit, talk, shipped, found, resume):
    rows = [frame.format(f"[{plan}|PLAN]") for frame, plan in itertools.product(FRAMES, PLANS)]
    nlp, _ = fit(rows, resume=resume)
    assert found(nlp("please switch me to gold plus")) == [("gold plus", "PLAN")]
    assert not found(nlp("i want help please\n\nswitch me to a manager\n\ni use it"))
    new = [ent for text in talk for ent in found(nlp(text))]
    old = [ent for text in talk for ent in found(shipped(text))] * resume
    assert len(set(new) ^ set(old)) <= 3


def test_rows_that_were_picked_for_a_label_do_not_give_it_to_all_companies(fit, found):
    tools = [
        "zendesk",
        "salesforce",
        "slack",
        "jira",
        "hubspot",
        "notion",
        "trello",
        "asana",
        "dropbox",
        "github",
    ]
    nlp, _ = fit([f"{verb} [{tool}|TOOL]" for verb in ("we use", "log in to") for tool in tools])
    assert found(nlp(f"we use jira\n\n{TEXT}")) == [("jira", "TOOL")]


def test_labels_that_are_noise_do_not_move_the_model_far(fit, calls, shipped):
    docs, choose = [doc.copy() for doc in calls[:6]], random.Random(0).choice
    for doc in docs:
        doc.ents = [
            *doc.ents,
            *(
                doc.char_span(t.idx, t.idx + len(t), choose(["PER", "ORG"]))
                for t in list(doc)[::40]
                if t.is_alpha and not t.ent_type
            ),
        ]
    report = fit(docs)[1].training_report
    assert report.distance in ("none", "words")


def test_start_zero_knows_only_its_data(fit, found):
    nlp, pipe = fit(["ask [bob|PER] now", TEXT.replace("Susan Miller", "")] * 5, start="zero")
    assert found(nlp(f"ask bob now\n\n{TEXT}")) == [("bob", "PER")]
    assert pipe.training_report is None
    assert pipe.entity_model.labels == ["PER"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": "shipped", "features": "paper"}, 'with features = "paper"'),
        ({"start": "shipped", "lexicons": []}, 'with lexicons without "builtin"'),
        ({"start": "zero", "resume": True}, "Choose one"),
    ],
)
def test_a_start_that_cannot_be_had_is_refused(fit, options, message):
    with pytest.raises(ValueError, match=message):
        fit(["ask [bob|PER]"], **options)


def test_initialize_starts_from_the_shipped_model(labelled, found):
    nlp = load_pipeline()
    examples = [Example(nlp.make_doc("ask bob"), labelled(nlp, "ask [bob|PERSON]"))]
    nlp.initialize(lambda: examples)
    assert found(nlp(TEXT)) == [("Susan Miller", "PERSON")]
    nlp.update(examples)
    assert found(nlp(TEXT)) == [("Susan Miller", "PERSON")]


def test_updates_without_initialize_go_on_from_the_shipped_model(labelled, shipped, found):
    nlp, before = load_pipeline(), found(shipped(TEXT))
    for marked in ["ask [bob|PER]", *["i want [flexi|PLAN] please"] * 30]:
        doc = labelled(nlp, marked)
        nlp.update([Example(nlp.make_doc(doc.text), doc)])
    assert found(nlp(TEXT)) == found(shipped(TEXT)) == before
    assert found(nlp("i want flexi please")) == [("flexi", "PLAN")]


def test_fine_labels_may_come_one_batch_after_another(labelled, found):
    nlp = load_pipeline()
    texts = ["we flew to [Rome|GPE]", "we sailed on [Lake Erie|LOC]", "on [Monday|DATE]"]
    for marked in texts * 3:
        doc = labelled(nlp, marked)
        nlp.update([Example(nlp.make_doc(doc.text), doc)])
    for doc in (labelled(nlp, marked) for marked in texts):
        assert found(nlp(doc.text)) == found(doc)


def test_updates_leave_out_the_rows_that_initialize_found_unreviewed(calls, found):
    nlp = load_pipeline()
    docs = calls[:2] + relabelled(calls[2:], PER="", LOC="", ORG="", MISC="")
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
    with pytest.warns(UserWarning, match="nobody seems to have reviewed"):
        nlp.initialize(lambda: examples)
    for example in examples * 2:
        nlp.update([example])
    names = {name for doc in calls[2:] for name in found(doc)}
    still = {name for doc in calls[2:] for name in found(nlp(doc.text))}
    assert len(names & still) > 0.7 * len(names)


def test_a_model_with_renamed_labels_can_be_resumed(fit, labelled, found, tmp_path):
    fit(["ask [Bob|person] in [Rome|gpe]"])[0].to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    find_pipe(nlp).fit([labelled(nlp, "[Ann|person] is at [IBM|ORG]")], resume=True)
    assert [label for _, label in found(nlp(TEXT))] == ["person", "gpe", "ORG"]
