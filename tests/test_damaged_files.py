"""Models whose checksums hold, but whose headers, types, shapes or indices are wrong."""

import copy
import io
import json
import random
import zipfile
import zlib

import numpy as np
import pytest
import spacy
import srsly
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from skipner_spacy.core import file_formats, storage
from skipner_spacy.core.file_formats import FileFormat
from skipner_spacy.core.storage import pack, pack_lines, unpacking
from skipner_spacy.knowledge.categories import N_LEVELS
from skipner_spacy.knowledge.network import Network
from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.lexicon.phrases import Phrases
from skipner_spacy.model.pos import PosTagger
from skipner_spacy.pipeline import assembly
from skipner_spacy.pipeline.tables import docs_to_table
from skipner_spacy.pipeline.upstream import read_pos

WORDS = ["we", "met", "ann", "in", "new", "york"]
TAGS = ["PRP", "VBD", "NNP", "IN", "JJ", "NNP"]
ENTS = ["O", "O", "B-PER", "O", "B-GPE", "I-GPE"]
ODD_VALUES = [
    *(None, True, 0, -1, 2, 14, -14, 10**30, 0.5, float("inf"), float("nan"), [], [[]], {}),
    *("", "\ud800", "plain", "BIO", "word", "pos", "pieces", "lexicon.vector", "names.name"),
    *("lexicon", "names", "tagger"),
]
ODD_TYPES = ["?", "i1", "u1", "u2", "i4", ">i4", "i8", "u8", "f2", ">f2", "f4", "f8", "c8", "U1"]


def small_lexicon():
    n, numbers = len(WORDS), np.random.default_rng(0)
    return Lexicon(
        words=WORDS,
        magnitudes=np.full(n, 3, np.uint8),
        vectors=numbers.normal(size=(n, 4)).astype(np.float16),
        cluster_sizes=[2],
        clusters=numbers.integers(0, 2, (n, 1), np.uint16),
        tag_shares=numbers.integers(0, 255, (n, 5), np.uint8),
        case_shares=numbers.integers(0, 255, (n, 4), np.uint8),
        phrases=Phrases.from_names("LOC", ["new york", "york"]),
    )


def small_network():
    def ints(*values):
        return np.array(values, np.int32)

    return Network(
        forms=pack_lines([" met", " ann", " new york"]),
        stems=ints(0, 1, 2),
        rarities=np.ones(3, np.float32),
        first_candidates=ints(0, 1, 3, 4),
        synsets=ints(0, 1, 2, 2),
        priors=np.zeros(4, np.float32),
        are_names=np.array([False, True, True, True]),
        parts=ints(1, 0, 0),
        categories=ints(*([name] * N_LEVELS for name in (1, 2, 2))),
        topics=ints(0, 1, 2),
        first_clues=ints(0, 1, 2, 3),
        clues=ints(1, 0, 0),
        names=pack_lines(["act", "thing"]),
    )


def make_doc(vocab):
    return Doc(vocab, WORDS, tags=TAGS, ents=ENTS)


def build_files(folder):
    """Return the files of a model that has every kind."""
    nlp = spacy.blank("en")
    docs = [make_doc(nlp.vocab)] * 4
    small_lexicon().save(folder)
    (folder / "staff.txt").write_text("ann\n")
    (folder / "pos.npz").write_bytes(
        PosTagger.train(docs_to_table(docs, read_pos(docs))).to_bytes()
    )
    config = {
        "lexicons": [str(folder)],
        "names": [str(folder / "staff.txt")],
        "pos": str(folder / "pos.npz"),
        "semantics": True,
        "learn_rate": 0.5,
        "hierarchy": {"LOC": ["GPE", "FAC"], "PER": ["PERSON"]},
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(assembly, "_open_network", lambda _: small_network())
        pipe = nlp.add_pipe("skipner_crf", config=config).fit(docs)
    part = spacy.blank("en").add_pipe("skipner_crf", config={"features": "numbers"})
    pipe.entity_model.parts = {"numbers": part.fit(docs, lexicons=[]).entity_model}
    return srsly.msgpack_loads(pipe.to_bytes())


def kind_of(name):
    kinds = {"model": "ENTITY_MODEL", "tagger": "POS_TAGGER", "names": "NAME_LIST"}
    kinds |= {"classifier": "SPAN_CLASSIFIER", "numbers.model": "ENTITY_MODEL"}
    stem = name.removesuffix(".npz")
    return getattr(file_formats, kinds.get(stem, stem.upper()))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return build_files(tmp_path_factory.mktemp("parts"))


@pytest.fixture(scope="module")
def pipe():
    return spacy.blank("en").add_pipe(
        "skipner_crf", config={"spans_key": "all", "label_set": "ontonotes"}
    )


def altered(files, name, change):
    """Return the component's bytes after `change(header, arrays)` on one of its files."""

    def rewrite(name, change):
        with unpacking(kind_of(name), files[name], name) as (header, arrays):
            arrays = {key: array.copy() for key, array in arrays.items() if key != "header"}
        change(header, arrays)
        return pack(kind_of(name), header, arrays, compress=False)

    def vouch(header, _):
        header["checksums"][name] = zlib.crc32(files[name])

    files = files | {name: rewrite(name, change)}
    if name != "model.npz":
        files["model.npz"] = rewrite("model.npz", vouch)
    return srsly.msgpack_dumps(files)


def use(pipe):
    doc = pipe(Doc(pipe.vocab, [*WORDS, "unheard", "\n\n", "Ann"]))
    assert all(0 <= ent._.confidence <= 1 for ent in doc.ents)
    assert str(pipe.explain(doc[4:6]))
    return [(ent.text, ent.label_) for ent in doc.ents if ent.end <= len(WORDS)]


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def damage(choose, header, arrays):
    """Change one thing. `choose` picks an item of a list."""
    if choose(["header", "array", "array"]) == "header":
        # Without the checksum of its tagger, a model is a sound one that wants tags upstream.
        keys = [key for key in header if key != "checksums"]
        key = choose(keys + ["templates"] * 4 * ("templates" in header))
        inner = places(header[key]) if isinstance(header[key], dict | list) else ()
        holder, key = choose([(header, key), *inner])
        holder[key] = copy.deepcopy(choose(ODD_VALUES))
        if choose(range(8)) == 0:
            del holder[key]
        return
    array = arrays[key := choose(list(arrays))]
    match choose(["type", "shape", "value", "value"]):
        case "type":
            arrays[key] = array.astype(choose(ODD_TYPES))
        case "shape":
            longer, column = np.concatenate([array, array]), array[..., None]
            shapes = [array[:-1], array[:0], array[..., :0], array.T, array.ravel()[0], array[::-1]]
            arrays[key] = choose([*shapes, longer, column, array.ravel()])
        case "value":
            odd = [0, 1, 10, 255, -1, 2**31 - 1, np.nan, np.inf, array.max() + 1.0]
            with np.errstate(all="ignore"):
                value = np.array(choose(odd)).astype(array.dtype)
            array.flat[choose([0, -1, choose(range(array.size)), slice(None)])] = value


def test_the_model_works_as_it_is(files, pipe):
    assert len(files) == 8
    pipe.from_bytes(altered(files, "lexicon.npz", lambda *_: None))
    assert use(pipe) == [("ann", "PERSON"), ("new york", "GPE")]


@pytest.mark.parametrize(
    "name", ["model", "tagger", "lexicon", "names", "wordnet", "classifier", "numbers.model"]
)
@settings(max_examples=60)
@given(seed=st.integers(0, 2**32))
def test_a_file_with_one_thing_wrong_is_refused_or_works(files, pipe, name, seed):
    choose = random.Random(seed).choice
    data = altered(files, f"{name}.npz", lambda *parts: damage(choose, *parts))
    try:
        pipe.from_bytes(data)
    except ValueError as error:
        assert str(error).startswith("Cannot load model.npz")
    else:
        use(pipe)


def in_header(**values):
    return lambda header, _: header.update(values)


def in_array(key, change):
    return lambda _, arrays: arrays.update({key: change(arrays[key])})


def with_template(*parts, first=0, last=0):
    return lambda header, _: header["templates"].append([parts, first, last])


def not_utf8(text):
    return np.where(text == ord("n"), np.uint8(255), text)


def without_tags(header, arrays):
    header["labels"] = []
    arrays.update({key: arrays[key][:0] for key in ("present", "values")})
    arrays["transitions"] = np.zeros((0, 0), np.float32)


def as_plain(header, _):
    header.update(scheme="plain", labels=list("abcdefghi"))


FAULTS = {
    "a window past the padding": ("model", with_template(["word", 0], last=16)),
    "a shift past the padding": ("model", with_template(["word", -16])),
    "a backward window": ("model", with_template(["word", 0], first=1, last=-1)),
    "an endless window": ("model", with_template(["word", 0], last=float("inf"))),
    "an unknown column": ("model", with_template(["colour", 0])),
    "a pair of vectors": ("model", with_template(["lexicon.vector", 0], ["word", 1])),
    "a label that is half a character": ("model", in_header(labels=["PER", "\ud800"])),
    "a tagger's scheme": ("model", as_plain),
    "one attribute many times": ("model", in_array("attributes", np.ones_like)),
    "weights that are no numbers": ("model", in_array("values", lambda values: values * np.nan)),
    "a classifier that reads tags": ("classifier", with_template(["pos", 0])),
    "a tagger with no tags": ("tagger", without_tags),
    "a tagger with a scheme": ("tagger", in_header(scheme="BILOU", labels=["a"])),
    "vectors too large": ("lexicon", in_array("vectors", lambda x: x.astype(float) * 1e200)),
    "shares that are no numbers": ("lexicon", in_array("tag_shares", lambda x: x * np.nan)),
    "phrases that are not text": ("lexicon", in_array("phrase_text", not_utf8)),
    "a phrase's label past the last": ("names", in_array("phrase_labels", lambda x: x + 1)),
    "a sense past the last": ("wordnet", in_array("synsets", lambda x: x + 1)),
    "categories that are not text": ("wordnet", in_array("names", not_utf8)),
}


@pytest.mark.parametrize(("name", "change"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_found_on_loading_and_its_file_is_named(files, pipe, name, change):
    with pytest.raises(ValueError, match=rf"Cannot load (its file )?{name}\.npz"):
        pipe.from_bytes(altered(files, f"{name}.npz", change))


def test_weights_count_at_their_size_in_memory(files, pipe, monkeypatch):
    def widen(_, arrays):
        n = 2_000
        arrays.update(attributes=np.arange(1, n + 1, dtype=np.uint64), values=np.zeros(0))
        arrays.update(widths=np.full(n, 8, np.uint8), present=np.zeros(9 * n, np.uint8))

    data = altered(files, "model.npz", widen)
    pipe.from_bytes(data)
    monkeypatch.setattr(storage, "MAX_UNPACKED_BYTES", 500_000)
    with pytest.raises(ValueError, match="over 500,000 bytes"):
        pipe.from_bytes(data)


def npy(shape, descr="|u1", body=b""):
    buffer = io.BytesIO()
    fields = {"shape": shape, "descr": descr, "fortran_order": False}
    np.lib.format.write_array_header_1_0(buffer, fields)
    return buffer.getvalue() + body


def text(value):
    return npy((len(value),), body=value.encode())


@pytest.mark.parametrize(
    ("members", "compression"),
    [
        ({"words": npy((10**15,))}, zipfile.ZIP_STORED),
        ({"words": npy((10**15,), "|S0")}, zipfile.ZIP_STORED),
        ({"words": npy((1,), body=b"ab")}, zipfile.ZIP_DEFLATED),
        ({"header": text("[" * 100_000)}, zipfile.ZIP_DEFLATED),
        ({"header": text("[]")}, zipfile.ZIP_DEFLATED),
        ({}, zipfile.ZIP_BZIP2),
    ],
)
def test_a_zip_of_other_make_is_refused(members, compression):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, data in ({"header": text(json.dumps({"format": 1}))} | members).items():
            archive.writestr(f"{name}.npy", data)
    with (
        pytest.raises(ValueError, match="Cannot load it"),
        unpacking(FileFormat(), buffer.getvalue(), "it"),
    ):
        pass
