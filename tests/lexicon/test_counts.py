import itertools
import re
from collections import Counter, defaultdict

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.formats.corpus.shards import Passage, raw_passages
from skipner_spacy.lexicon.counts import Subset, sampling_rates
from skipner_spacy.lexicon.priors import mine_phrases


def all_words(documents):
    return [word.lower() for passages in documents for p in passages for word in p.text.split()]


def naive_counts(text):
    """Return for each subset a counter of (word, feature), with the features as strings."""
    passages = [passage for document in text.documents for passage in document]
    frequent = Counter(all_words(text.documents))
    for passage in passages:
        words = passage.text.lower().split()
        frequent.update(itertools.pairwise(words))
    labels = {name: label for label, names in text.classes.items() for name in names}

    def tag(words, j):
        if "New" in words[max(j - 1, 0) : j + 1]:
            return f"LOC {words[j]}"
        return labels[words[j]] if words[j].lower() != words[j] else "O"

    def concept(words, j):
        if words[j].lower() in text.classes["food"]:
            return "dish"
        return "city" if tag(words, j).startswith("LOC") else None

    counts = defaultdict(Counter)
    for line, pos in passages:
        words, keys = line.split(), line.lower().split()
        for i, key in enumerate(keys):
            found = {}
            for j in range(max(i - 2, 0), min(i + 3, len(keys))):
                k = j - i
                found[Subset("pos", k)] = pos[j]
                found[Subset("tags", k)] = tag(words, j)
                found[Subset("concepts", k)] = concept(words, j)
                if k != 0 and frequent[keys[j]] >= 2:
                    found[Subset("words", k)] = keys[j]
                if k < 2 and j + 1 < len(keys):
                    found[Subset("pos", k, True)] = pos[j : j + 2]
                    if k in (-2, 1) and frequent[keys[j], keys[j + 1]] >= 2:
                        found[Subset("words", k, True)] = (keys[j], keys[j + 1])
            if i > 0 and line != line.lower():
                found[Subset("case", 0)] = (words[i].islower(), words[i].isupper())
            for subset, feature in found.items():
                if feature and frequent[key] >= 2:
                    counts[subset][key, feature] += 1
    return counts


def profiles(counts):
    """Return how often each feature went with each word, without the features' names."""
    by_feature = defaultdict(list)
    for (word, feature), n in counts:
        by_feature[feature].append((word, n))
    return sorted(map(sorted, by_feature.values()))


def entries(statistics, subset):
    words, matrix = statistics.vocabulary.words, statistics.counts[subset].todok()
    return [((words[row], column), n) for (row, column), n in matrix.items()]


def test_counts_are_those_of_a_naive_counter(statistics, text):
    expected = naive_counts(text)
    assert statistics.counts.keys() == expected.keys()
    for subset, counts in expected.items():
        assert profiles(entries(statistics, subset)) == profiles(counts.items()), subset


def test_the_vocabulary_is_the_frequent_words_in_order(statistics, text):
    words, counts = statistics.vocabulary.words, statistics.vocabulary.counts.tolist()
    expected = {word: n for word, n in Counter(all_words(text.documents)).items() if n >= 2}
    assert dict(zip(words, counts, strict=True)) == expected
    assert counts == sorted(counts, reverse=True)


def test_the_limit_on_words_keeps_the_most_frequent(count, text):
    expected = Counter(all_words(text.documents))
    vocabulary = count(text.documents, max_words=9).vocabulary
    assert [expected[word] for word in vocabulary.words] == [n for _, n in expected.most_common(9)]


@pytest.mark.parametrize(
    ("n_jobs", "limits"),
    [
        (1, {}),
        (2, {"max_occurrences": 2_000, "max_words": 40, "max_word_pairs": 30, "max_phrases": 5}),
    ],
    ids=["whole", "capped"],
)
def test_shards_and_processes_change_nothing(count, text, n_jobs, limits):
    options = limits | {"taxonomy": {"city": ["paris"], "hero": ["paris", "ann"]}, "window": 5}
    options["annotators"] = {"max_taught_words": 3_000}
    one = count(text.documents, **options)
    many = count(text.documents, n_shards=3, n_jobs=n_jobs, **options)
    assert one.vocabulary.words == many.vocabulary.words
    assert one.vocabulary.phrases == many.vocabulary.phrases
    assert all(map(np.array_equal, one.tallies, many.tallies))
    for subset, matrix in one.counts.items():
        assert (matrix != many.counts[subset]).nnz == 0, subset


def test_the_cap_thins_frequent_words_and_spares_rare_ones(count, text):
    capped = count(text.documents, max_occurrences=3_000)
    counted, totals = capped.counts[Subset("pos", 0)].sum(axis=1), capped.vocabulary.counts
    assert counted.sum() == pytest.approx(3_000, rel=0.2)
    assert totals.sum() > 5_000
    assert (counted == totals)[totals < 10].all()


@given(st.lists(st.integers(1, 10**9), min_size=1, max_size=50), st.integers(1, 10**9))
def test_sampling_rates_spend_the_budget(counts, budget):
    kept = sampling_rates(np.array(counts), budget) @ counts
    assert kept == pytest.approx(min(budget, sum(counts)), rel=1e-2)


def test_a_name_of_two_concepts_is_counted_under_both(count, text):
    found = count(text.documents, taxonomy={"city": ["paris"], "hero": ["Paris"]})
    row = found.vocabulary.words.index("paris")
    by_concept = found.counts[Subset("concepts", 0)].toarray()[row]
    assert by_concept.min() > 0
    assert by_concept.sum() == found.vocabulary.counts[row]


def test_the_order_of_a_taxonomys_names_changes_nothing(count):
    document = list(raw_passages(["we saw new york city hall"] * 2))
    names = ["new york", "york city", "city hall"]
    first, second = (
        count([document], taxonomy={"other": names[1:2], "place": order}).counts
        for order in (names, names[::-1])
    )
    assert (first[Subset("concepts", 0)] != second[Subset("concepts", 0)]).nnz == 0


def test_priors_and_phrases_match_counts_by_hand(count):
    lines = (
        ["we saw New York"] * 3 + ["we saw York"] * 2 + ["we saw a York ham", "an old york ham."]
    )
    vocabulary, tallies, _ = count([list(raw_passages([*lines, "we saw Oslo"]))])
    york = vocabulary.words.index("york")
    assert vocabulary.label_names == ["LOC", "PER"]
    # O, then B, I, L and U of each label.
    assert tallies.tags[york].tolist() == [1, 0, 0, 3, 0, 0, 0, 0, 3]
    assert tallies.cases[york].tolist() == [1, 6, 0, 0]
    phrases = mine_phrases(vocabulary, tallies)
    assert phrases.keys == [" new york", " york"]
    assert phrases.labels[:, 0].tolist() == [0, 1]
    # Outside `new york`, `york` is a name 3 times in 4. One extra count discounts both.
    assert phrases.shares.tolist() == [[round(255 * 3 / 4), 0], [round(255 * 3 / 5), 0]]


def test_an_acronym_is_also_listed_as_it_is_spoken(statistics):
    keys = mine_phrases(statistics.vocabulary, statistics.tallies).keys
    assert {" ibm", " i b m"} <= set(keys)
    assert " a n n" not in keys


@pytest.mark.parametrize("recase", [str.lower, str.upper])
def test_text_without_case_adds_nothing_to_the_case_counts(count, text, statistics, recase):
    def cases(found):
        rows = zip(found.vocabulary.words, found.tallies.cases.tolist(), strict=True)
        return {word: row for word, row in rows if word in statistics.vocabulary.words}

    uncased = [[Passage(recase(p.text), p.tags) for p in d] for d in text.documents[:5]]
    assert cases(count(text.documents + uncased)) == cases(statistics)
    assert count(uncased).counts[Subset("case", 0)].nnz == 0


def test_given_pos_tags_stay_and_the_tagger_does_the_rest(count):
    document = [Passage("the dog", ("ART", "SUBST"))] * 2 + [Passage("the dog barked")] * 2
    found = count([document], annotators={"tagger": "builtin"})
    row = found.counts[Subset("pos", 0)].toarray()[found.vocabulary.words.index("the")]
    by_tag = dict(zip(found.vocabulary.pos_names, row.tolist(), strict=True))
    assert {tag: n for tag, n in by_tag.items() if n} == {"ART": 2, "DT": 2}


def test_another_pipeline_teaches_a_sample_of_the_stated_size(count, text):
    plain = [[Passage(passage.text) for passage in document] for document in text.documents]
    found = count(plain, annotators={"max_taught_words": 2_000}, min_count=1)
    assert found.vocabulary.counts.sum() > 5_000
    assert found.tallies.tags.sum() == pytest.approx(2_000, rel=0.5)


def test_a_teacher_that_needs_case_reads_only_cased_documents(count):
    documents = [[Passage("we saw Oslo")] * 2, [Passage("we saw oslo")] * 9]
    assert count(documents, annotators={"teacher_needs_case": True}).tallies.tags.sum() == 6


def test_another_language_is_split_by_its_own_rules(count):
    document = [Passage("L'Università dell'Aquila è bella")] * 2
    found = count([document], annotators={"lang": "it", "teacher": None})
    assert set(found.vocabulary.words) == {"l'", "università", "dell'", "aquila", "è", "bella"}
    assert {subset.type for subset, matrix in found.counts.items() if matrix.nnz} == {
        "words",
        "case",
    }


def test_too_little_text_is_refused(count):
    with pytest.raises(ValueError, match="No word occurs 2 times"):
        count([[Passage("just these words")]])


def test_a_minimum_is_of_conversations(count, text):
    expected = Counter(word for document in text.documents for word in set(all_words([document])))
    mentions = Counter(all_words(text.documents))
    found = count(text.documents, n_shards=2, count_by="conversations", min_count=3).vocabulary
    assert dict(zip(found.words, found.counts.tolist(), strict=True)) == {
        word: mentions[word] for word, n in expected.items() if n >= 3
    }


def test_a_name_from_one_call_is_left_out(count):
    calls = [list(raw_passages([text] * 9)) for text in ("ask Ann", "ask Bob", "ask Bob")]
    found = count(calls, count_by="conversations").vocabulary
    assert (sorted(found.words), found.phrases) == (["ask", "bob"], [" bob"])


def test_a_file_of_many_hours_counts_as_many_conversations(count):
    lines = ["ask Ann"] * 9 + ["yes " * 100] * 130
    assert count([list(raw_passages(lines))], count_by="conversations").vocabulary.words == ["yes"]


def test_with_too_few_conversations_a_word_must_be_in_all(count):
    calls = [list(raw_passages([text] * 9)) for text in ("ask Ann", "ask Bob")]
    with pytest.warns(UserWarning, match=r"fewer conversations \(2\) than the minimum"):
        assert count(calls, count_by="conversations", min_count=5).vocabulary.words == ["ask"]


def test_long_numbers_and_email_addresses_are_kept_only_as_shapes(count, tmp_path):
    nlp = spacy.blank("en")
    pattern = [{"LOWER": {"IN": ["four", "one", "five", "nine"]}, "OP": "+"}]
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "NUMBER", "pattern": pattern}])
    nlp.to_disk(tmp_path)
    lines = [
        "call 4155550134 or 415-555-0134 in 2019",
        "four one five five five five nine",
        "zoe@example.org or zoe dot quill at example dot org",
    ]
    found = count([list(raw_passages(lines))] * 3, annotators={"teacher": str(tmp_path)}).vocabulary
    kept = " ".join([*found.words, *found.phrases])
    assert not re.search("415|555|0134|four|five|zoe|quill", kept)
    assert {"2019", "0000000000", "xxx@xxxxxxx.xxx"} <= set(found.words)
