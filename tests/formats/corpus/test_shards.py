import pytest
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.formats.corpus.shards import Passage, raw_passages, read_shard, write_shards

PASSAGES = st.tuples(st.text().filter(str.split), st.sampled_from([None, (), ("NN",)])).map(
    lambda drawn: Passage(" ".join(drawn[0].split()), drawn[1] and drawn[1] * len(drawn[0].split()))
)


@given(documents=st.lists(st.lists(PASSAGES, max_size=4), min_size=1, max_size=4))
def test_documents_come_back_as_written(tmp_path_factory, documents):
    paths = write_shards(documents, tmp_path_factory.mktemp("shards"), prefix="a")
    assert [document for path in paths for document in read_shard(path)] == [
        document for document in documents if document
    ]


def test_a_huge_line_is_split_over_shards_with_its_tags(tmp_path):
    words = [str(n) for n in range(5_500)]
    passage = Passage(" ".join(words), tuple(words))
    paths = write_shards([[passage]], tmp_path, prefix="a", n_words=2_000)
    shards = [read_shard(path)[0] for path in paths]
    assert [sum(passage.n_words for passage in shard) for shard in shards] == [2_000, 2_000, 1_500]
    assert [word for shard in shards for text, _ in shard for word in text.split()] == words
    assert [tag for shard in shards for _, tags in shard for tag in tags] == words


def test_earlier_shards_go_only_if_they_have_the_same_prefix(tmp_path):
    other = write_shards([raw_passages("xy")], tmp_path, prefix="a-1", n_words=1)
    write_shards([raw_passages("xyz")], tmp_path, prefix="a", n_words=1)
    paths = write_shards([raw_passages("x")], tmp_path, prefix="a", n_words=1)
    assert set(tmp_path.iterdir()) == {*other, *paths}


def test_a_failure_leaves_all_the_previous_shards(tmp_path):
    def failing():
        yield raw_passages("abc")
        raise OSError("The disk is full.")

    paths = write_shards([raw_passages("xyz")], tmp_path, prefix="a", n_words=1)
    with pytest.raises(OSError, match="full"):
        write_shards(failing(), tmp_path, prefix="a", n_words=1)
    assert [read_shard(path) for path in paths] == [[[Passage(text)]] for text in "xyz"]
