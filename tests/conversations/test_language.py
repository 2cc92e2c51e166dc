import json
from pathlib import Path

import pytest
import spacy

from skipner_spacy import LiveConversation, read_transcripts

nlp = spacy.blank("en")
FOREIGN = {
    "Spanish": "Hola, buenos días. Gracias por llamar, ¿en qué le puedo ayudar? Quiero saber "
    "cuándo llega mi pedido porque todavía no está aquí.",
    "French": "bonjour je vous appelle parce que je n'ai pas encore reçu ma commande et nous "
    "voudrions savoir quand elle arrive",
    "German": "Guten Tag, ich habe eine Frage zu meiner Rechnung, weil sie noch nicht bei uns ist.",
    "Portuguese": "bom dia eu não recebi ainda minha encomenda e quero saber quando ela vai chegar",
    "Italian": "buongiorno vorrei sapere quando arriva il mio ordine perché non è ancora qui",
    "Dutch": "goedemorgen ik heb een vraag over mijn rekening want die is nog niet bij ons",
    "another alphabet": "Здравствуйте, я хотел бы узнать, когда придёт мой заказ",
}
ENGLISH = [
    "ok",
    "hola maria",
    "4 1 5 5 5 5 0 1 3 4",
    "m e y e r sw1a 1aa",
    "los angeles las vegas el paso del rio la jolla de soto",
    "maria de los santos juan del valle ana van der berg luca di stefano omar al farouk",
    "tom kim sam tim dan ben jan ted pan lin ma ying wei nguyen van minh tran thi anh",
    "mhm uh huh yeah yep nope hmm okay bye",
    "two tacos al pastor con queso una horchata and that's all for me",
    "Ann Lee, 李雷, Иван Петров and محمد",
    "metoprolol lisinopril atorvastatin ebitda capex opex",
    FOREIGN["Spanish"] + " sorry I did not know that you would rather we spoke in English" * 30,
]


@pytest.fixture
def read(tmp_path):
    def read(text, language=None, nlp=nlp, **options):
        segments = [{"start": 0, "end": 1, "text": text}]
        path = tmp_path / "a.json"
        path.write_text(json.dumps({"text": text, "language": language, "segments": segments}))
        return [doc.text for doc in read_transcripts(path, nlp, **options)]

    return read


@pytest.mark.parametrize("language", FOREIGN)
def test_foreign_talk_is_refused_unless_the_user_insists(read, language):
    with pytest.raises(ValueError, match=f"a.json: .*{language}.*--any-language"):
        read(FOREIGN[language])
    assert read(FOREIGN[language], any_language=True) == [FOREIGN[language]]


@pytest.mark.parametrize("text", ENGLISH)
@pytest.mark.parametrize("language", [None, "en-GB", "eng", "english", "auto"])
def test_english_is_never_refused(read, text, language):
    assert read(text, language) == [text]


def test_no_sample_utterance_is_refused():
    for line in (Path(__file__).parents[2] / "assets/test.jsonl").open(encoding="utf-8"):
        assert LiveConversation(nlp).add(f"{json.loads(line)['text']} " * 40)


def test_a_declared_language_counts_unless_the_words_are_english(read):
    with pytest.raises(ValueError, match="marked as 'es'"):
        read("Hola. Gracias.", "es")
    assert read("hello good morning", "cy")


def test_a_pipeline_takes_its_own_language(read):
    assert read(FOREIGN["Spanish"], "spanish", spacy.blank("es"))
    assert read(FOREIGN["Spanish"], "es", spacy.blank("xx"))
    with pytest.raises(ValueError, match="look like German, but the model is for Spanish"):
        read(FOREIGN["German"], nlp=spacy.blank("es"))


def test_a_live_call_may_open_in_another_language_but_not_go_on():
    call = LiveConversation(nlp)
    call.add(FOREIGN["Spanish"])
    with pytest.raises(ValueError, match="Spanish"):
        call.add(FOREIGN["Spanish"] * 3)
