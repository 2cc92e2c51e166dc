"""What a model reads besides the text, and all the columns that follow from it."""

from dataclasses import dataclass, field

from skipner_spacy.core.arrays import Hashes
from skipner_spacy.features.columns.affixes import AFFIXES
from skipner_spacy.features.columns.base import Columns, Reader, TokenColumn, View
from skipner_spacy.features.columns.casing import case_columns
from skipner_spacy.features.columns.cues import CUES
from skipner_spacy.features.columns.lexical import lexicon_columns
from skipner_spacy.features.columns.patterns import STANDARD
from skipner_spacy.features.columns.phrase_matches import name_columns
from skipner_spacy.features.columns.questions import QUESTIONS
from skipner_spacy.features.columns.runs import RUNS
from skipner_spacy.features.columns.spelling import SPELLING
from skipner_spacy.features.semantic.senses import Meanings
from skipner_spacy.knowledge.network import Network
from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.lexicon.phrases import Phrases


def given_column(name: str, title: str) -> TokenColumn:
    """A column that an earlier step has filled with the hashes of strings."""

    def read(view: View, codes: Hashes) -> None:
        codes[0] = view.tokens.given[name]

    def describe(view: View, position: int) -> str:
        return title.format(view.tokens.strings[int(view[name][position])])

    return TokenColumn(Reader(read), describe)


@dataclass(frozen=True)
class Resources:
    """Lexicons and lists of names, by the prefix of their columns."""

    lexicons: dict[str, Lexicon] = field(default_factory=dict)
    name_lists: dict[str, Phrases] = field(default_factory=dict)
    has_pos: bool = False
    network: Network | None = None
    # The kinds of earlier component whose annotations replace our own rules.
    upstream: tuple[str, ...] = ()
    # Whether a document in Title Case is read as one without case.
    lowers_title_case: bool = False

    def columns(self) -> Columns:
        """Return every column that templates may name."""
        columns = {**AFFIXES, **SPELLING, **STANDARD, **QUESTIONS, **RUNS, **CUES}
        columns |= case_columns(lowers_title_case=self.lowers_title_case)
        if self.has_pos:
            columns["pos"] = given_column("pos", "word is tagged {}")
        if self.network is not None:
            columns |= Meanings(self.network, is_parsed="parser" in self.upstream).columns()
        if "lemmatizer" in self.upstream:
            columns["lemma"] = given_column("lemma", 'word has the lemma "{}"')
        if "textcat" in self.upstream:
            columns["topic"] = given_column("topic", 'the text is about "{}"')
        for prefix, lexicon in self.lexicons.items():
            columns |= lexicon_columns(prefix, lexicon)
            columns |= name_columns(prefix, lexicon.phrases)
        for prefix, names in self.name_lists.items():
            columns |= name_columns(prefix, names)
        return columns
