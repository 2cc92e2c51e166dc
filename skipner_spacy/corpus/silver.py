"""Silver data: a sample of cased text, labelled by another pipeline."""

import heapq
import re
from collections.abc import Mapping, Sequence
from itertools import batched
from pathlib import Path

import spacy
from joblib import Parallel, delayed
from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import filter_spans
from threadpoolctl import threadpool_limits

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.corpus.silver_labels import Entity, SilverLabels, digest_text
from skipner_spacy.corpus.teacher import annotate, identify_teacher, load_teacher
from skipner_spacy.formats.corpus.shards import Passage, group_passages, read_shard
from skipner_spacy.formats.long_chunks import tokenize

MAX_RUN_WORDS = 600
# The labels are saved after so many runs, so that an interrupted job loses little.
_RUNS_PER_TASK = 64
# Whoever types this share of their passages carelessly leaves many names in lower case as well.
_CARELESS_SHARE = 0.1
_CARELESS = re.compile(r"^[a-z]| i[ '’]")

# Times keep their article, as in `the last two years`.
_KEEP_THE = ("DATE", "TIME")

# Consecutive passages of one document, which the teacher reads together.
Run = list[Passage]


def sample_runs(shards: Sequence[Path], n_words: int) -> list[Run]:
    """Return properly cased runs of about `n_words` words in all.

    The digests of their texts choose them, so a larger sample begins with a smaller one.
    """
    heap: list[tuple[int, int, Run]] = []
    n_held, seen = 0, set()
    for document in (document for shard in shards for document in read_shard(shard)):
        for run in filter(None, map(_cased, group_passages(document, MAX_RUN_WORDS))):
            if (digest := _digest(run)) not in seen:
                seen.add(digest)
                size = sum(passage.n_words for passage in run)
                heapq.heappush(heap, (-digest, size, run))
                n_held += size
                while n_held - heap[0][1] >= n_words:
                    n_held -= heapq.heappop(heap)[1]
    return [run for _, _, run in sorted(heap, reverse=True)]


def label_runs(
    runs: Sequence[Run], path: Path, teacher: str, *, lang: str, n_jobs: int, track: Track = quietly
) -> list[list[Entity]]:
    """Return each run's entities. `teacher` is loaded only for those that the file `path` lacks."""
    saved = SilverLabels(path)
    if due := [run for run in runs if _digest(run) not in saved.entities]:
        version = identify_teacher(teacher)
        tasks = [
            delayed(_label)(batch, teacher, version, lang)
            for batch in batched(due, _RUNS_PER_TASK, strict=False)
        ]
        results = Parallel(n_jobs, return_as="generator_unordered")(tasks)
        for entities in track(results, f"Labelling with {teacher}", len(tasks)):
            saved.entities |= entities
            saved.save()
    return [saved.entities[_digest(run)] for run in runs]


def labelled_doc(
    run: Run, entities: list[Entity], nlp: Language, label_map: Mapping[str, str]
) -> Doc:
    """Return a run with those of its entities that `label_map` lists, under their new names."""
    doc = _tokenise(run, nlp)
    spans = (
        doc.char_span(start, end, label_map[label])
        for start, end, label in entities
        if label in label_map
    )
    doc.set_ents(filter_spans([name for span in spans if span and (name := _trim(span))]))
    return doc


def _trim(ent: Span) -> Span:
    """Return it without a leading `the` or a final `'s` or punctuation, where corpora disagree.

    An amount gains its currency sign, which spaCy's pipelines leave out of `$20`.
    """
    start, end = int(ent[0].text == "the" and ent.label_ not in _KEEP_THE), len(ent)
    if ent.label_ == "MONEY" and ent.start and ent[0].like_num and ent[0].nbor(-1).is_currency:
        start = -1
    while end > start and (ent[end - 1].lower_ in ("'s", "’s") or _is_mark(ent[end - 1])):
        end -= 1
    return Span(ent.doc, ent.start + start, ent.start + end, ent.label)


def _is_mark(token: Token) -> bool:
    return token.is_punct and token.text != "%"


def _digest(run: Run) -> int:
    return digest_text(BREAK.join(passage.text for passage in run))


def _cased(run: Run) -> Run:
    """Return the passages that mix upper and lower case; none if the run was typed carelessly."""
    if sum(bool(_CARELESS.search(text)) for text, _ in run) >= _CARELESS_SHARE * len(run):
        return []
    return [passage for passage in run if not (passage.text.islower() or passage.text.isupper())]


def _tokenise(run: Run, nlp: Language) -> Doc:
    """Return a run as one doc, with a `BREAK` between its passages."""
    words: list[str] = []
    spaces: list[bool] = []
    for text, tags in run:
        doc = (
            tokenize(nlp.tokenizer, text) if tags is None else Doc(nlp.vocab, words=text.split(" "))
        )
        words += [*(token.text for token in doc), BREAK]
        spaces += [*(bool(token.whitespace_) for token in doc[:-1]), False, False]
    return Doc(nlp.vocab, words=words[:-1], spaces=spaces[:-1])


def _label(runs: Sequence[Run], teacher: str, version: str, lang: str) -> dict[int, list[Entity]]:
    nlp, blank = load_teacher(teacher, version), spacy.blank(lang)
    # The teacher has never seen a break as a token, so it gets a sentence start in its place.
    tokens = [[token for token in _tokenise(run, blank) if token.text != BREAK] for run in runs]
    docs = (
        Doc(
            nlp.vocab,
            words=[token.text for token in words],
            spaces=[bool(token.whitespace_) or _ends_passage(token) for token in words],
            sent_starts=[True, *(_ends_passage(token) or None for token in words[:-1])],
        )
        for words in tokens
    )
    found = {}
    with threadpool_limits(1):
        for run, words, doc in zip(runs, tokens, annotate(nlp, docs), strict=True):
            found[_digest(run)] = [
                (words[ent.start].idx, words[ent.end - 1].idx + len(ent[-1]), ent.label_)
                for ent in doc.ents
            ]
    return found


def _ends_passage(token: Token) -> bool:
    return token.i + 1 < len(token.doc) and token.nbor().text == BREAK
