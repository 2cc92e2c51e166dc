"""The cost of a lexicon, and gensim's: `python benchmarks/vectors.py [tenth|all]...`.

It needs gensim, and so Python 3.13. It reads the text and the teacher of the recipe switchboard,
so run that as far as the step baseline. Each size has one core and a process of its own, in which
gensim then reads the same tokens.
"""

import one_thread  # noqa: F401
from timing import Clock

# isort: split
import multiprocessing
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest import mock

from corpora import DOWNLOADS, WORK
from fitting import peak_megabytes

from skipner_spacy.core.progress import quietly
from skipner_spacy.corpus import corpus_pass
from skipner_spacy.lexicon.build import learn_lexicon
from skipner_spacy.lexicon.tagged import TaggedCorpus
from skipner_spacy.papers.word2vec import train_word2vec
from skipner_spacy.project.recipe import read_recipe
from skipner_spacy.project.steps import count_recipe

RECIPE = read_recipe(Path(__file__).parent.parent / "configs" / "switchboard.yml")
FOLDER = WORK / "switchboard"
STEPS = {"tenth": 10, "all": 1}


def measure(step: int, scratch: Path) -> None:
    """Print the costs for every so many shards."""
    work = scratch / "recipe"
    shutil.copytree(FOLDER / "teacher", work / "teacher")
    (scratch / DOWNLOADS.name).symlink_to(DOWNLOADS.resolve())
    (folder := work / "text" / "shards").mkdir(parents=True)
    for i, shard in enumerate(sorted(FOLDER.glob("text/*/*.txt"))[step // 2 :: step]):
        (folder / f"{i}.txt").symlink_to(shard.resolve())

    clock = Clock()
    tokenising = {
        name: clock.timed("Tokenising", getattr(corpus_pass, name))
        for name in ("read_shard", "_tokenise")
    }
    with mock.patch.multiple(corpus_pass, **tokenising), clock.stage("The rest of counting"):
        statistics = count_recipe(RECIPE, work, n_jobs=1, track=clock.track)
    after_counting = peak_megabytes()
    with clock.stage("The rest of training"):
        learn_lexicon(statistics, RECIPE.vectors, n_jobs=1, track=clock.track)
    vocabulary, shards = statistics.vocabulary, sorted(work.glob("tagged/*"))
    print(f"{vocabulary.counts.sum():,} tokens of {len(vocabulary.words):,} words")
    for name, seconds in clock.seconds.items():
        print(f"  {name}: {seconds:.1f} s")
    n_bytes = sum(path.stat().st_size for path in shards)
    print(
        f"  In all: {clock.seconds.total():.0f} s and {n_bytes / 2**20:,.0f} MB of tagged shards. "
        f"The peak is {after_counting:,.0f} MB after counting, and {peak_megabytes():,.0f} MB at "
        "the end.",
        flush=True,
    )

    corpus, window = TaggedCorpus(shards, 1, quietly), RECIPE.counts.window
    _, theirs = train_word2vec("skip-gram", corpus, vocabulary, RECIPE.vectors, window)
    ours = clock.seconds.total() - clock.seconds["Tokenising"] - clock.seconds["Clustering"]
    print(
        f"  From tokens to vectors: {ours:.0f} s against skip-gram's {theirs:.0f} s, "
        f"{theirs / ours:.1f}x",
        flush=True,
    )


def main(names: list[str]) -> None:
    context = multiprocessing.get_context("spawn")
    for name in names:
        with (
            tempfile.TemporaryDirectory(dir=WORK) as scratch,
            ProcessPoolExecutor(1, context) as pool,
        ):
            pool.submit(measure, STEPS[name], Path(scratch)).result()


if __name__ == "__main__":
    main(sys.argv[1:] or list(STEPS))
