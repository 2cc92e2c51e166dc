import json

import pytest
from spacy.vocab import Vocab

from skipner_spacy.core.conventions import BREAK, MARKED_LABELS
from skipner_spacy.formats.corpus.treebank import Word
from skipner_spacy.project import datasets as corpora
from skipner_spacy.project.datasets.earnings import read_outputs
from skipner_spacy.project.datasets.gum import tag_names
from skipner_spacy.project.fetch import SOURCES


@pytest.fixture
def texts(publish, tmp_path):
    def read(name, files):
        publish(name, files)
        documents = corpora.read_text_source(name, tmp_path)
        return [[passage.text for passage in document] for document in documents]

    return read


@pytest.fixture
def docs(publish, tmp_path):
    def read(spec, files):
        publish(spec.partition(":")[0], files)
        return corpora.read_labelled_source(spec, tmp_path, Vocab())

    return read


def entities(docs):
    return [(ent.text, ent.label_) for doc in docs for ent in doc.ents]


def conllu(*rows):
    lines = (
        f"{i}\t{word}\t_\t_\t{tag}\t_\t0\troot\t_\t{misc}\n"
        for i, (word, tag, misc) in enumerate(rows, 1)
    )
    return "".join(lines) + "\n"


def test_every_source_has_a_reader():
    readers = [*corpora.TEXT_SOURCES, *corpora.LABELLED_SOURCES, *corpora.TAXONOMY_SOURCES]
    # The other is no corpus that a recipe could name.
    assert set(readers) == SOURCES.keys() - {"nemo_itn"}


def test_swda_joins_turns_and_leaves_out_the_labelled_calls(publish, texts):
    publish("swne", {"dat/swne/sw_0007_2001-gold.json": "{}"})
    files = {
        "swda_data/train/2001.txt": "A|This is held out.|sd\n",
        "swda_data/val/2002.txt": "A|Well,|o\nA|we ski.|sd\nB|Where?|qw\n",
    }
    assert texts("swda", files) == [["Well, we ski.", "Where?"]]


def test_self_dialogue_gives_only_the_turns_in_order(texts):
    header = "WorkerId,Answer.sentence1,Answer.sentence10,Answer.sentence2,Answer.sentence3\n"
    table = header + 'W1,User 1: One,Ten,"Two,\nreally",{}\n'
    assert texts("self_dialogue", {"corpus/a/b.csv": table}) == [["One", "Two, really", "Ten"]]


def test_changelog_gives_only_speech(texts):
    episode = (
        "**Ann Lee:** \\[01:46\\] See [Ruby](https://example.org) \\[laughs\\] or `C\\#`.\n\n"
        "**Break:** \\[02:00\\] to \\[03:00\\]\n\n```\nmake all\n```\n\n"
        "**Bo:** It's **very** &quot;fast&quot;.\n"
    )
    assert texts("changelog", {"a/1.md": episode}) == [["See Ruby or C#.", 'It\'s very "fast".']]


def test_wiki_leads_gives_a_repeated_page_once(texts):
    files = {
        "data/traindev_request_tok/a.json": '{"/wiki/Ely": "Ely is flat .", "/wiki/None": ""}',
        "data/traindev_request_tok/b.json": '{"/wiki/Ely": "Ely is flat .", "/wiki/Rye": "Rye ."}',
    }
    assert texts("wiki_leads", files) == [["Ely is flat ."], ["Rye ."]]


def test_wiki_articles_lose_their_titles(texts):
    page = '<doc id="1" title="Ely">\nEly\n\nEly is flat.\n</doc>\n'
    assert texts("wiki_simple", {"extracted/AA/wiki_00": page}) == [["Ely is flat."]]


@pytest.mark.parametrize(
    ("spec", "numbers"),
    [
        ("swne:train", "0125"),
        ("swne:dev", "3"),
        ("swne:test", "4"),
        ("swne:heldout", "34"),
        ("swne", "012345"),
    ],
)
def test_swne_is_split_by_file_number(docs, spec, numbers):
    files = {
        f"dat/swne/sw_000{n}_2003-gold.json": json.dumps(
            {"sentences_exc": [[str(n)]], "named_entities_exc": []}
        )
        for n in range(6)
    }
    assert "".join(doc.text for doc in docs(spec, files)) == numbers


def test_swne_has_the_benchmarks_labels_and_breaks(docs):
    call = {
        "sentences_exc": [["Hi"], ["Fort", "Worth", "in", "May"]],
        "named_entities_exc": [[1, 0, 2, "GPE"], [1, 3, 4, "DATE"]],
    }
    [doc] = docs("swne", {"dat/swne/sw_0000_2003-gold.json": json.dumps(call)})
    assert doc.text == f"Hi{BREAK}Fort Worth in May"
    assert entities([doc]) == [("Fort Worth", "LOC")]


def test_slue_gives_a_doc_for_each_utterance(docs):
    marks = [{"position": [0], "type": "date"}, {"position": [1, 2], "type": "law"}]
    line = json.dumps({"input": ["Today", " Clean", " Act"], "annotation": marks}) + "\n"
    read = docs("slue:dev", {"data/transcript-en-validation-ann-slue.jsonl": line * 2})
    assert [entities([doc]) for doc in read] == [[("Clean Act", "MISC")]] * 2


def test_conll_dev_is_testa(docs):
    files = {
        "corpus/CoNLL-2003/eng.testa": "Ely I-LOC\nwon O\n",
        "corpus/CoNLL-2003/eng.testb": "Rye I-LOC\nlost O\n",
    }
    assert entities(docs("conll2003:dev", files)) == [("Ely", "LOC")]


def test_uner_keeps_only_the_labels_that_it_marks_throughout(docs):
    text = "1\tOf\tB-O\n2\tEly\tB-LOC\n3\tTetris\tB-OTH\n4\tnow\tO\n"
    [doc] = docs("uner_ewt:dev", {"en_ewt-ud-dev.iob2": text})
    assert [token.ent_iob_ for token in doc] == ["O", "B", "O", "O"]
    assert doc.user_data[MARKED_LABELS] == ["PER", "LOC", "ORG"]


def test_btc_drops_at_signs_and_doubts_unlabelled_handles(docs):
    text = "@\tB-PER\nann_l\tB-PER\n\tO\nhi\tO\n\n@\tO\nbo99\tO\n@acme\tB-ORG\n"
    read = docs("btc:test", {"f.conll": text})
    assert [[(token.text, token.ent_iob_) for token in doc] for doc in read] == [
        [("ann_l", "B"), ("hi", "O")],
        [("bo99", ""), ("acme", "B")],
    ]


def test_gum_reads_the_open_genres_of_a_split(docs):
    text = conllu(("Ely", "NNP", "Entity=(1-place-new)"), ("won", "VBD", "_"))
    names = ["GUM_news_a", "GUM_fiction_b", "GUM_news_c"]
    files = {f"dep/{name}.conllu": text for name in names}
    files["splits.md"] = "# Splits\n## dev\n * {}\n * {}\n## train\n * {}\n".format(*names)
    [doc] = docs("gum:dev", files)
    assert [(token.tag_, token.ent_type_) for token in doc] == [("NNP", "LOC"), ("VBD", "")]


def test_ewt_has_tags_and_unknown_entities(docs):
    files = {
        "not-to-release/file-lists/files.dev": "web/a.conllu\n",
        "not-to-release/sources/web/a.conllu": conllu(("Hi", "UH", "_")) * 2,
    }
    [doc] = docs("ewt:dev", files)
    assert [(token.tag_, token.ent_iob) for token in doc] == [("UH", 0), ("", 0), ("UH", 0)]


@pytest.mark.parametrize(
    ("spec", "message"),
    [("slue:heldout", "train, dev, test"), ("wikigold:dev", "no splits"), ("swda", "labelled")],
)
def test_a_wrong_name_or_split_is_refused(docs, spec, message):
    with pytest.raises(ValueError, match=message):
        docs(spec, {})


def test_a_taxonomy_source_gives_pairs(publish, tmp_path):
    publish("dbpedia_types", {"data/dbpedia/db_InsType_mini.txt": "Ely_(town)\ttype\tcity\n"})
    assert list(corpora.read_taxonomy_source("dbpedia_types", tmp_path)) == [("Ely", "city")]


@pytest.mark.parametrize(
    ("sentence", "tags"),
    [
        # Each word is text/tag/head/relation/brackets.
        (
            "the/DT/1/det/(1-organization Bank/NNP/-1/root/ of/IN/3/case/ "
            "Ely/NNP/1/nmod/(2-place) that/WDT/5/nsubj/ shut/VBD/1/acl/1)",
            "O B-ORG I-ORG I-ORG O O",
        ),
        (
            "Senator/NNP/1/nmod:desc/(1-person Ann/NNP/-1/root/ Lee/NNP/1/flat/ 's/POS/1/case/1)",
            "- B-PER I-PER O",
        ),
        ("the/DT/2/det/(1-place Ely/NNP/2/compound/(2-place) shop/NN/-1/root/1)", "O B-LOC O"),
        (
            "Ely/NNP/-1/root/(1-abstract(2-place) or/CC/2/cc/ Bo/NNP/0/conj/(3-person)1)",
            "B-LOC O B-PER",
        ),
        ("Apollo/NNP/-1/root/(1-event 9/CD/0/dep/1)", "B-MISC I-MISC"),
        ("Monday/NNP/-1/root/(1-time)", "O"),
        ("the/DT/1/det/(1-person President/NNP/-1/root/1)", "O -"),
        ("Danes/NNPS/-1/root/(1-person)", "-"),
        ("Tate/NNP/-1/root/(1-place in/IN/2/case/ Ely/NNP/0/nmod/(2-place)1)", "- - -"),
    ],
)
def test_gum_mentions_are_trimmed_to_names(sentence, tags):
    words = [
        Word(text, "_", tag, int(head), relation, f"Entity={brackets}")
        for text, tag, head, relation, brackets in (word.split("/") for word in sentence.split())
    ]
    assert tag_names(words) == tags.split()


def test_multidogo_reads_quoted_turns_and_doubts_unmarked_numbers(docs):
    table = (
        "conversationId\tutterance\tslot-labels\n"
        'a\t"ann \n lee"\tname name\n'
        "a\ttoo short\tO O O\n"
        "a\tto 5512\tO O\n"
    )
    path = "data/paper_splits/splits_annotated_at_turn_level/finance/dev.tsv"
    (doc,) = docs("multidogo:dev", {path: table})
    assert entities([doc]) == [("ann lee", "name")]
    assert [(token.text, token.ent_iob_) for token in doc[-2:]] == [("to", "O"), ("5512", "")]


def test_evi_is_split_by_speaker_and_marks_each_answer_after_a_question(docs):
    table = (
        "dialogue_id\tspeaker_id\titem\ttranscription\n"
        "a\t17\tname\tHeld Out\n"
        "b\t18\tname\t\n"
        "b\t18\tdob\tit's the 9th of May\n"
    )
    (doc,) = docs("evi:train", {"data/dialogues.en.tsv": table})
    assert entities([doc]) == [("9th of May", "dob")]
    assert "birth" in doc.text.split(BREAK)[0]


def test_sgd_is_labelled_with_its_slots(docs):
    slots = [{"slot": "phone_number", "start": 5, "exclusive_end": 13}]
    turns = [{"utterance": "Call 555-0134 now.", "frames": [{"slots": slots}]}]
    files = {
        "train/schema.json": "[{}]",
        "train/dialogues_001.json": json.dumps([{"turns": turns}]),
    }
    assert entities(docs("sgd", files)) == [("555 - 0134", "phone_number")]


def test_addresses_give_streets_without_their_numbers(publish, tmp_path):
    addresses = [{"address1": "12 Elm Row"}, {"address1": "Route Nine"}]
    publish("addresses", {"addresses-us-all.json": json.dumps({"addresses": addresses})})
    assert list(corpora.read_taxonomy_source("addresses", tmp_path)) == [("Elm Row", "street")]


def test_earnings_calls_are_read_by_turn_and_eval_10_is_held_out(texts, tmp_path):
    def call(*rows):
        return "\n".join(["token|speaker|ts|punctuation", *rows])

    said = call("Thanks|1||,", "<inaudible>|1||", "all|1||.", '"Hi*|2||')
    files = {
        "earnings21/eval10-file-metadata.csv": "file_id,company\n7,Acme\n",
        "earnings21/transcripts/nlp_references/7.nlp": call("Held|1||"),
        "earnings21/transcripts/nlp_references/8.nlp": said,
        "earnings21/output/google/7.nlp": call("helped|1||"),
    }
    assert texts("earnings21", files) == [["Thanks, all.", '"Hi']]
    assert read_outputs("google", tmp_path, is_test=True) == {"7": ["helped"]}


def test_meetings_lose_their_marks(texts):
    turns = [{"speaker": "A", "content": "{vocalsound} The T_V_ is @ on ."}]
    files = {"data/Product/all/1.json": json.dumps({"meeting_transcripts": turns})}
    ((said,),) = texts("qmsum", files)
    assert " ".join(said.split()) == "The T V is on ."


def test_multiconer_has_our_labels_and_doubts_products(docs):
    rows = [
        "# id 1",
        "acme _ _ B-CORP",
        "sells _ _ O",
        "tea _ _ B-PROD",
        "to _ _ O",
        "bo _ _ B-PER",
    ]
    (doc,) = docs("multiconer:train", {"data/EN-English/en_train.conll": "\n".join(rows)})
    assert entities([doc]) == [("acme", "ORG"), ("bo", "PER")]
    assert doc[2].ent_iob_ == ""


def test_a_restaurants_caller_has_one_name(docs):
    labels = [
        {"slot": "last_name", "valueSpan": {"startIndex": 3, "endIndex": 6}},
        {"slot": "first_name", "valueSpan": {"endIndex": 2}},
        {"slot": "time", "valueSpan": {"startIndex": 10, "endIndex": 13}},
    ]
    rows = [{"userInput": {"text": "Bo Lee at six"}, "labels": labels}, {"userInput": {}}]
    files = {"span_extraction/restaurant8k/train_0.json": json.dumps(rows)}
    assert entities(docs("restaurant8k:train", files)) == [("Bo Lee", "name"), ("six", "time")]


def brand(name, place):
    return {"locationSet": {"include": [place]}, "tags": {"brand": name}}


@pytest.mark.parametrize(
    ("source", "path", "text", "names"),
    [
        ("given_names", "raw-data/yob1990.txt", "Ann,F,150\nBo,M,9\nZyx,M,5\n", "Ann Ann Bo"),
        ("surnames", "src/nlu/third_party/census_data/dist.all.last", "LEE 1 1 9000\n", "Lee"),
        ("world_names", "forenames.csv", "Romanized Name\nMei\n \n", "Mei " * 4),
        (
            "cities",
            "data/world-cities.csv",
            "name,country\nRye,Canada\nUlm,Germany",
            "Rye " * 3 + "Ulm",
        ),
        (
            "brands",
            "data/brands/shop/tea.json",
            json.dumps({"items": [brand("Acme", "us-tx.geojson"), brand("Tee", "de")]}),
            "Acme",
        ),
    ],
)
def test_lists_give_common_names_more_often(publish, tmp_path, source, path, text, names):
    publish(source, {path: text})
    assert [name for name, _ in corpora.read_taxonomy_source(source, tmp_path)] == names.split()
