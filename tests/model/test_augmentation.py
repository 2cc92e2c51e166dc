import spacy

from skipner_spacy.model.augmentation import with_spoken_copies
from skipner_spacy.pipeline.tables import docs_to_table


def test_a_spoken_copy_keeps_only_the_signs_of_entities():
    doc = spacy.blank("en")("Well, Ann paid $5, or 9%.")
    doc.ents = [doc.char_span(15, 17, "MONEY")]
    table = with_spoken_copies(docs_to_table([doc]))
    copy = table.orths[table.is_word & (table.documents == 1)]
    assert " ".join(table.strings[orth] for orth in copy.tolist()) == "well ann paid $ 5 or 9"
