"""Lexicons and lists of names, which tell a model of words that it was not trained on."""

import itertools
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import spacy

from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.lexicon.phrases import Phrases
from skipner_spacy.model.model_files import model_to_files
from skipner_spacy.pipeline.loading import find_pipe

# Spelling does not tell these apart, so only a resource can.
WORDS = [f"some{''.join(middle)}word" for middle in itertools.permutations("aeiklm")][:240]
TOWNS, DRUGS, OTHERS = WORDS[:80], WORDS[80:160], WORDS[160:]
UNSEEN = f"say {TOWNS[-1]} now\n\nsay {DRUGS[-1]} now\n\nsay {OTHERS[-1]} now"
TOWN, DRUG = (TOWNS[-1], "LOC"), (DRUGS[-1], "DRUG")


def save_lexicon(folder, special):
    """Save a lexicon in which some of the words have a vector and a cluster of their own."""
    is_special = np.isin(WORDS, special)
    Lexicon(
        words=WORDS,
        magnitudes=np.ones(len(WORDS), np.uint8),
        vectors=np.column_stack([is_special, ~is_special]).astype(np.float16),
        cluster_sizes=[2],
        clusters=is_special[:, None].astype(np.uint16),
        tag_shares=np.zeros((len(WORDS), 5), np.uint8),
        case_shares=np.zeros((len(WORDS), 4), np.uint8),
        phrases=Phrases.from_names("LOC", ["far away"]),
    ).save(folder)
    return str(folder)


def save_names(path, special):
    path.write_text("\n".join(special), encoding="utf-8")
    return str(path)


@pytest.fixture(params=["lexicons", "names"])
def kind(request):
    return request.param


@pytest.fixture
def paths(kind, tmp_path):
    (folder := tmp_path / "resources").mkdir()
    save = save_lexicon if kind == "lexicons" else save_names
    return [save(folder / "towns", TOWNS), save(folder / "drugs", DRUGS)]


@pytest.fixture
def docs(labelled):
    nlp = spacy.blank("xx")
    towns, drugs = [f"[{w}|LOC]" for w in TOWNS[:-1]], [f"[{w}|DRUG]" for w in DRUGS[:-1]]
    return [labelled(nlp, f"say {word} now") for word in towns + drugs + OTHERS[:-1]]


def test_resources_stack(blank, docs, found, kind, paths):
    nlp, pipe = blank()
    pipe.fit(docs, **{kind: paths})
    assert found(nlp(UNSEEN)) == [TOWN, DRUG]


def test_resuming_adds_a_resource_and_does_not_repeat_one(blank, docs, found, kind, paths):
    nlp, pipe = blank()
    pipe.fit(docs[:79] + docs[-79:], **{kind: paths[:1]}).fit(docs, resume=True, **{kind: paths})
    assert found(nlp(UNSEEN)) == [TOWN, DRUG]
    assert len(model_to_files(pipe.entity_model)) == 3


def test_a_saved_model_runs_and_resumes_without_the_originals(
    blank, docs, found, kind, paths, tmp_path
):
    nlp, pipe = blank(**{kind: paths})
    pipe.fit(docs)
    nlp.to_disk(tmp_path / "model")
    shutil.rmtree(tmp_path / "resources")
    nlp = spacy.load(tmp_path / "model")
    assert found(nlp(UNSEEN)) == [TOWN, DRUG]
    find_pipe(nlp).fit(docs, resume=True)
    assert found(nlp(UNSEEN)) == [TOWN, DRUG]


def test_an_explanation_names_the_resource(blank, docs, kind, paths):
    nlp, pipe = blank(**{kind: paths[:1]})
    features = [r.feature for r in pipe.fit(docs).explain(nlp(UNSEEN).ents[0]).reasons]
    cluster = f"word is in the cluster of {', '.join(TOWNS[:3])}"
    assert (f'word is "{TOWNS[-1]}", listed as towns' if kind == "names" else cluster) in features


@pytest.mark.parametrize("features", ["default", "paper", "baseline", "shape"])
def test_each_presets_reasons_sum_to_the_margin(blank, docs, tmp_path, features):
    lexicons = [save_lexicon(tmp_path, TOWNS)] * (features in ("default", "paper"))
    nlp, pipe = blank("en", features=features, lexicons=lexicons, pos="builtin", epochs=2)
    pipe.fit(docs)
    doc = nlp(f"Say {TOWNS[0].title()} now, far away.\n\n{TOWNS[0]}")
    for span in (doc[:1], doc[1:3], doc[4:6], doc[-1:]):
        explanation = pipe.explain(span)
        total = sum(reason.weight for reason in explanation.reasons)
        assert total == pytest.approx(explanation.margin, abs=1e-3)
        assert total != 0


def test_a_list_may_be_saved_as_people_type_it(blank, docs, tmp_path):
    (tmp_path / "typed").mkdir()
    typed = "\ufeff" + "".join(f' "{town.upper()}" \r\n\r\n' for town in TOWNS[::-1])
    paths = [save_names(tmp_path / "towns", TOWNS), save_names(tmp_path / "typed/towns", [typed])]
    clean, untidy = (blank()[1].fit(docs, names=[path], epochs=1).entity_model for path in paths)
    assert model_to_files(clean) == model_to_files(untidy)


@pytest.mark.parametrize(
    ("content", "message"), [(b"\n \n", "holds no names"), (b"ann\nzo\xeb", "line 2: not UTF-8")]
)
def test_a_bad_list_is_named(blank, docs, tmp_path, content, message):
    (tmp_path / "staff.txt").write_bytes(content)
    with pytest.raises(ValueError, match=f"staff.txt,? {message}"):
        blank()[1].fit(docs, names=[str(tmp_path / "staff.txt")])


def test_the_preset_paper_does_not_learn_names_by_their_clusters_alone(labelled, tmp_path):
    """Each word has clusters of its own, which explain the training data and nothing else."""
    lexicon = Lexicon.load(Path(save_lexicon(tmp_path, TOWNS)))
    own = np.arange(len(WORDS), dtype=np.uint16)[:, None].repeat(40, axis=1)
    replace(lexicon, cluster_sizes=list(range(240, 280)), clusters=own).save(tmp_path)
    nlp = spacy.blank("xx")
    pipe = nlp.add_pipe("skipner_crf", config={"features": "paper", "lexicons": [str(tmp_path)]})
    words = ([f"[{word}|LOC]" for word in TOWNS[:10]] + OTHERS[:30]) * 10
    docs = [labelled(nlp, f"say {word} now") for word in words]

    def n_found(**settings):
        pipe.fit(docs, **settings)
        return sum(len(doc.ents) for doc in nlp.pipe(f"say {town} now" for town in TOWNS[10:]))

    assert (n_found(), n_found(dropout=0)) == (len(TOWNS[10:]), 0)
