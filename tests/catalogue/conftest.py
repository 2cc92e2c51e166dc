import pytest
import spacy

PRODUCTS = """name,label,id,alias
Salesforce,PRODUCT,sf,SFDC
Fair,PRODUCT,fair,Fair Wallet
Pixel 8,PRODUCT,p8,
Pixel 8 Pro,PRODUCT,p8-pro,
Model S,PRODUCT,model-s,
Boeing 737,PRODUCT,b737,
Formula One,EVENT,f1,
Office 365,PRODUCT,office,
Rocky II,FILM,rocky-2,
X100,PRODUCT,x100,
IBM,ORG,ibm,International Business Machines
AT&T,ORG,att,
Ford,ORG,ford,
Crédit Agricole,ORG,ca,
Bank of Ireland,ORG,boi,
McDonald's,ORG,mcd,
Illumina,ORG,illumina,
Atorvastatin,DRUG,ato,
Siobhan Kowalczyk,PER,e1,
late fee,TOPIC,fee,
Zorblax,,,
"""


@pytest.fixture
def write(tmp_path):
    def save(text, name="products.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture
def load(write):
    """Make the shipped pipeline with a catalogue."""

    def make(text=PRODUCTS, **settings):
        nlp = spacy.blank("en")
        return nlp, nlp.add_pipe("skipner_crf", config={"catalogue": str(write(text))} | settings)

    return make


@pytest.fixture(scope="session")
def linked():
    return lambda doc: [(ent.text, ent.kb_id_) for ent in doc.ents if ent.kb_id]
