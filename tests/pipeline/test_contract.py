"""What holds for a model from either trainer, in either scheme."""

import itertools
import math
import pickle
from collections import defaultdict

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from skipner_spacy.pipeline.tables import table_for

WORDS = ["john", "smith", "new", "york", "blue", "cross", "dallas", "to", "in", "met", "zzz", "Ann"]
short_texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4)
texts = st.lists(st.sampled_from([*WORDS, "\n", "\n\n", " ", "🙂", "."]), max_size=12).map(" ".join)


@pytest.fixture(
    scope="module", params=itertools.product(["online", "crfsuite"], ["BIO", "BILOU"]), ids="-".join
)
def settings(request):
    return dict(zip(["trainer", "scheme"], request.param, strict=True))


@pytest.fixture(scope="module")
def nlp(blank, corpus, settings):
    nlp, pipe = blank(**settings)
    pipe.fit(corpus(nlp))
    return nlp


def run(nlp, doc, **settings):
    pipe = nlp.get_pipe("skipner_crf")
    before = dict(pipe.cfg)
    pipe.cfg.update(settings)
    try:
        return nlp(doc)
    finally:
        pipe.cfg.update(before)


def layouts(start, end, labels):
    """Yield every set of labelled spans that do not overlap."""
    if start == end:
        yield ()
        return
    yield from layouts(start + 1, end, labels)
    for stop, label in itertools.product(range(start + 1, end + 1), labels):
        for rest in layouts(stop, end, labels):
            yield ((start, stop, label), *rest)


def all_paths(nlp, words, keep=lambda layout: True):
    """Return the probability and the tags of each layout, among those that `keep` allows."""
    model = nlp.get_pipe("skipner_crf").entity_model
    tagger = model.tagger
    lattice, _ = tagger.lattice(model.prepare(table_for(model, [Doc(nlp.vocab, words)]))[0])
    scores = lattice.scores[slice(*lattice.bounds[0])].tolist()
    steps = lattice.transitions.scores.tolist()
    weights, paths = {}, {}
    for layout in filter(keep, layouts(0, len(words), tagger.labels)):
        tags = paths[layout] = [0] * len(words)
        for start, end, label in layout:
            begin, inside, last, unit = tagger.scheme.tags[tagger.labels.index(label)].tolist()
            middle = [inside] * (end - start - 2)
            tags[start:end] = [unit] if end - start == 1 else [begin, *middle, last]
        weights[layout] = math.exp(
            sum(row[tag] for row, tag in zip(scores, tags, strict=True))
            + sum(steps[a][b] for a, b in itertools.pairwise(tags))
        )
    total = sum(weights.values())
    return {layout: weight / total for layout, weight in weights.items()}, paths


def span_probabilities(probabilities):
    sums = defaultdict(float)
    for layout, probability in probabilities.items():
        for span in layout:
            sums[span] += probability
    return sums


def layout_of(doc):
    return tuple((ent.start, ent.end, ent.label_) for ent in doc.ents)


def test_it_learns_the_training_data(nlp, corpus, found):
    docs = corpus(nlp)
    assert list(map(found, nlp.pipe(doc.text for doc in docs))) == list(map(found, docs))


def test_it_finds_an_unseen_name_by_its_context(blank, labelled, found, settings):
    nlp, pipe = blank(**settings)
    words = map("".join, itertools.permutations("aeikl"))
    frames = itertools.cycle(["we flew to [{}|LOC] today", "we had some {} today"])
    pipe.fit(labelled(nlp, frame.format(word)) for frame, word in zip(frames, words, strict=False))
    assert found(nlp("we flew to tromso today\n\nwe had some soup today")) == [("tromso", "LOC")]


def test_a_second_fit_forgets_the_first_and_one_seed_gives_one_model(
    nlp, blank, corpus, labelled, settings
):
    other, pipe = blank(**settings)
    pipe.fit([labelled(other, "i take [aspirin|DRUG] daily")]).fit(corpus(other))
    assert pipe.labels == ("LOC", "ORG", "PER")
    assert pipe.to_bytes() == nlp.get_pipe("skipner_crf").to_bytes()


@given(short_texts)
def test_viterbi_gives_the_likeliest_of_all_paths_with_exact_confidences(nlp, words):
    probabilities, _ = all_paths(nlp, words)
    doc = nlp(Doc(nlp.vocab, words))
    assert probabilities[layout_of(doc)] == pytest.approx(max(probabilities.values()), rel=1e-4)
    expected = [span_probabilities(probabilities)[span] for span in layout_of(doc)]
    assert [ent._.confidence for ent in doc.ents] == pytest.approx(expected, abs=1e-5)


@given(short_texts)
def test_posterior_decoding_gives_the_legal_path_with_most_right_tags(nlp, words):
    probabilities, paths = all_paths(nlp, words)
    marginals = defaultdict(float)
    for layout, tags in paths.items():
        for place in enumerate(tags):
            marginals[place] += probabilities[layout]
    n_right = {layout: sum(map(marginals.get, enumerate(tags))) for layout, tags in paths.items()}
    doc = run(nlp, Doc(nlp.vocab, words), decoding="posterior")
    assert n_right[layout_of(doc)] == pytest.approx(max(n_right.values()), abs=1e-5)


@given(short_texts)
def test_candidates_are_all_the_spans_above_their_threshold(nlp, words):
    probabilities = span_probabilities(all_paths(nlp, words)[0])
    group = (doc := run(nlp, Doc(nlp.vocab, words), spans_key="sc", spans_threshold=0.01)).spans[
        "sc"
    ]
    spans = [(span.start, span.end, span.label_) for span in group]
    expected = {
        span: probability for span, probability in probabilities.items() if probability >= 0.01
    }
    assert dict(zip(spans, group.attrs["scores"], strict=True)) == pytest.approx(expected, abs=1e-5)
    assert group.doc is doc


@given(short_texts, st.sampled_from([0.01, 0.2, 0.6, 0.95]))
def test_a_threshold_takes_the_likeliest_spans_above_it_that_do_not_overlap(nlp, words, threshold):
    probabilities, expected = span_probabilities(all_paths(nlp, words)[0]), []
    for span in sorted(probabilities, key=probabilities.get, reverse=True):
        if probabilities[span] >= threshold and all(
            span[1] <= s or e <= span[0] for s, e, _ in expected
        ):
            expected.append(span)
    assert list(layout_of(run(nlp, Doc(nlp.vocab, words), threshold=threshold))) == sorted(expected)


@given(short_texts, st.sampled_from(["PER", "LOC", "PLAN", ""]), st.data())
def test_a_preset_leaves_just_the_paths_that_agree_with_it(nlp, words, label, data):
    start = data.draw(st.integers(0, len(words) - 1))
    end = data.draw(st.integers(start + 1, len(words)))
    preset = (start, end, label)

    def agrees(layout):
        if label in ("PER", "LOC"):
            return preset in layout
        return all(e <= start or end <= s for s, e, _ in layout)

    probabilities, _ = all_paths(nlp, words, agrees)
    doc = Doc(nlp.vocab, words)
    span = Span(doc, *preset)
    doc.set_ents([span] if label else [], blocked=[] if label else [span], default="unmodified")
    doc = nlp(doc)
    assert (preset in layout_of(doc)) == bool(label)
    ours = tuple(span for span in layout_of(doc) if span[2] != "PLAN")
    assert probabilities[ours] == pytest.approx(max(probabilities.values()), rel=1e-4)
    expected = [
        None if s == preset else span_probabilities(probabilities)[s] for s in layout_of(doc)
    ]
    assert [ent._.confidence for ent in doc.ents] == pytest.approx(expected, abs=1e-5)


@given(texts, st.sampled_from([{}, {"decoding": "posterior"}, {"threshold": 0.01}]))
def test_no_entity_has_whitespace_at_an_end_or_holds_a_blank_line(nlp, text, chosen):
    doc = run(nlp, text, **chosen)
    assert all(token.ent_iob_ for token in doc)
    for ent in doc.ents:
        assert ent.text == ent.text.strip()
        assert "\n\n" not in ent.text.replace(" ", "")


@given(st.lists(texts, max_size=5), st.integers(1, 5))
def test_a_docs_batch_and_place_do_not_matter(nlp, results, batch, batch_size):
    alone = [results(nlp(text)) for text in batch]
    assert list(map(results, nlp.pipe(batch[::-1], batch_size=batch_size))) == alone[::-1]


@pytest.fixture(scope="module")
def copies(nlp, tmp_path_factory):
    nlp.to_disk(folder := tmp_path_factory.mktemp("model"))
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    return [spacy.load(folder), rebuilt, pickle.loads(pickle.dumps(nlp))]


@given(texts)
def test_disk_bytes_and_pickle_keep_the_results(nlp, copies, results, text):
    assert [results(copy(text)) for copy in copies] == [results(nlp(text))] * 3


@given(short_texts, st.sampled_from([None, "O", "PER"]), st.data())
def test_an_explanation_adds_up_to_the_log_odds_of_two_paths(nlp, words, against, data):
    start = data.draw(st.integers(0, len(words) - 1))
    end = data.draw(st.integers(start + 1, len(words)))
    probabilities, _ = all_paths(nlp, words)
    doc, span = nlp(Doc(nlp.vocab, words)), (start, end, "LOC")

    def best(keep):
        return max(probability for layout, probability in probabilities.items() if keep(layout))

    if against == "PER":
        rival = best(lambda layout: (start, end, "PER") in layout)
    elif against == "O" or span in layout_of(doc):
        rival = best(lambda layout: all(e <= start or end <= s for s, e, _ in layout))
    else:
        rival = max(probabilities.values())
    explanation = nlp.get_pipe("skipner_crf").explain(Span(doc, *span), against=against)
    log_odds = math.log(best(lambda layout: span in layout) / rival)
    assert explanation.margin == pytest.approx(log_odds, abs=1e-3)
    assert sum(reason.weight for reason in explanation.reasons) == pytest.approx(log_odds, abs=1e-3)
    assert explanation.probability == pytest.approx(
        span_probabilities(probabilities)[span], abs=1e-5
    )
    assert explanation.found == (span in layout_of(doc))


@pytest.mark.parametrize("text", ["", "a", "   ", "\n\n", "🙂 🙂", "x" * 50_000], ids=len)
def test_odd_texts_are_tagged(nlp, text):
    doc = run(nlp, text, spans_key="sc")
    assert doc.text == text
    assert all(token.ent_iob_ for token in doc)


def test_labels_are_kept_as_given(blank, labelled, found, settings, tmp_path):
    labels = ["WORK_OF_ART", "creative-work", "DRUG NAME", "Größe", "O", "B-X"]
    nlp, pipe = blank(**settings)
    pipe.fit([labelled(nlp, f"take [w{i}|{label}] now") for i, label in enumerate(labels)] * 10)
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert [found(loaded(f"take w{i} now"))[0][1] for i in range(len(labels))] == labels


def test_another_language_trains_and_runs(labelled, found, settings):
    nlp = spacy.blank("de")
    pipe = nlp.add_pipe("skipner_crf", config=settings)
    towns = ["Köln", "Gießen", "Bad Tölz"]
    pipe.fit([labelled(nlp, f"Wir fahren nach [{town}|ORT] zurück.") for town in towns] * 50)
    assert found(nlp("Wir fahren nach Bad Tölz zurück.")) == [("Bad Tölz", "ORT")]
