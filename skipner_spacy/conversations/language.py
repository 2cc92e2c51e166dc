"""Refusing a conversation that is plainly not in the pipeline's language.

Only strong evidence counts, since talk may be short and full of names and numbers.
"""

import re
import runpy
from collections import Counter
from functools import cache
from pathlib import Path

import spacy
from spacy.language import Language

from skipner_spacy.pipeline.builtin import BUILTIN, LANGUAGE, open_lexicon

# Languages in the Latin alphabet for which spaCy lists stop words.
_RIVALS = "af ca cs da de en es et fi fr hr hu id it lt lv nb nl pl pt ro sk sl sq sv tl tr vi"
_UNDECLARED = ("", "auto", "mul", "multi", "und", "unknown")
_WORD = re.compile(r"[^\W\d_]{2,}")
_NOT_LATIN = re.compile(r"[^\x00-\u036f\u1e00-\u1eff]")

# So much of a live call must be heard, as it may open with a greeting in another language.
MIN_LIVE_CHARS = 400
# Most conversations are settled by their start. For the others, samples are spread over all.
_SAMPLE_CHARS = 400
_N_SAMPLES = 50
# Ordinary talk has about twice this share of stop words.
_ENOUGH_OWN = 0.25
# A rival's stop words must make up this share, and so many different words.
_ENOUGH_FOREIGN = 0.12
_MIN_FOREIGN_WORDS = 3
# The most frequent English words, where `los`, `van` and `tom` are too, are no sign of a rival.
_N_ENGLISH_WORDS = 10_000


def check_spoken_language(text: str, declared: str | None, nlp: Language) -> None:
    """Raise a `ValueError` if a text, which its file may say is in `declared`, is foreign."""
    lang = nlp.lang or "xx"
    if lang in ("xx", "mul"):
        return
    is_doubted = not _names_language(declared, nlp)
    if not is_doubted and _share(_words(text[:_SAMPLE_CHARS]), _own_stop_words(lang)) > _ENOUGH_OWN:
        return
    step = max(len(text) // _N_SAMPLES, _SAMPLE_CHARS)
    samples = [text[i : i + _SAMPLE_CHARS] for i in range(0, len(text), step)]
    words = _words(("" if step == _SAMPLE_CHARS else " ").join(samples))
    if not words or _share(words, _own_stop_words(lang)) > _ENOUGH_OWN:
        return
    if rival := _find_rival(words, lang):
        sign = f"its words look like {rival}"
    # A recogniser may mistake the language, or translate from it.
    elif is_doubted and _share(words, common_words(lang)) <= 0.5:
        sign = f"it is marked as {declared!r:.20}"
    else:
        return
    raise ValueError(
        f"{sign}, but the model is for {type(nlp).__name__}. Use a model for that language, or "
        "insist with --any-language (in Python, any_language=True)."
    )


def _names_language(declared: str | None, nlp: Language) -> bool:
    """Whether a name such as `en-US`, `eng` or `english` leaves the language as the pipeline's."""
    name = re.split("[-_ ]", (declared or "").lower())[0]
    if name in (*_UNDECLARED, nlp.lang, type(nlp).__name__.lower()):
        return True
    try:
        return spacy.util.find_matching_language(name) == nlp.lang
    except ValueError:  # Up to spaCy 3.8.7, for what is not a language's code.
        return False


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _share(words: list[str], known: frozenset[str]) -> float:
    return sum(map(known.__contains__, words)) / len(words) if words else 0.0


def _find_rival(words: list[str], lang: str) -> str | None:
    """Return the name of the language that the words are plainly in, if it is not `lang`."""
    letters = "".join(words)
    if lang == LANGUAGE and len(_NOT_LATIN.findall(letters)) > max(0.8 * len(letters), 8):
        return "those of another alphabet"
    counts = Counter(filter(_rivals_words(lang).__contains__, words))
    if len(counts) < _MIN_FOREIGN_WORDS or counts.total() < _ENOUGH_FOREIGN * len(words):
        return None
    # The lexicon takes time to load, and can only clear the text.
    for load_common in (_stop_words, common_words):
        common = load_common(lang)
        signs = {code: (counts.keys() & _stop_words(code)) - common for code in _RIVALS.split()}
        n_signs, code = max((sum(map(counts.__getitem__, signs[code])), code) for code in signs)
        n_own = sum(word in _stop_words(lang) and word not in _stop_words(code) for word in words)
        is_plain = n_signs >= max(_ENOUGH_FOREIGN * len(words), 2 * n_own)
        if not is_plain or len(signs[code]) < _MIN_FOREIGN_WORDS:
            return None
    return spacy.util.get_lang_class(code).__name__


@cache
def _stop_words(lang: str) -> frozenset[str]:
    """Importing a rival's package would compile its tokenizer's rules, which takes far longer."""
    if lang not in _RIVALS.split():
        return frozenset(spacy.util.get_lang_class(lang).Defaults.stop_words)
    path = Path(spacy.__file__).with_name("lang") / lang / "stop_words.py"
    return frozenset(runpy.run_path(str(path))["STOP_WORDS"])


@cache
def _rivals_words(lang: str) -> frozenset[str]:
    return frozenset().union(*map(_stop_words, _RIVALS.split())) - _stop_words(lang)


@cache
def _own_stop_words(lang: str) -> frozenset[str]:
    """In English, without those that are also among the most frequent words of its neighbours."""
    shared = ["no", "me", "he", "in", "so", "an", "also", "was", "am", "do", "as", "on", "is", "of"]
    return _stop_words(lang).difference(shared if lang == LANGUAGE else ())


@cache
def common_words(lang: str) -> frozenset[str]:
    """Return a language's stop words and, for English, its most frequent words."""
    frequent = open_lexicon(BUILTIN).words[:_N_ENGLISH_WORDS] if lang == LANGUAGE else []
    return _stop_words(lang).union(frequent)
