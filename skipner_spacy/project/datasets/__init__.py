"""Readers for the sources in `sources.yml`. Each fetches its source if the folder lacks it."""

from skipner_spacy.project.datasets.labelled import LABELLED_SOURCES, read_labelled_source
from skipner_spacy.project.datasets.taxonomies import TAXONOMY_SOURCES, read_taxonomy_source
from skipner_spacy.project.datasets.text import TEXT_SOURCES, read_text_source

__all__ = [
    "LABELLED_SOURCES",
    "TAXONOMY_SOURCES",
    "TEXT_SOURCES",
    "read_labelled_source",
    "read_taxonomy_source",
    "read_text_source",
]
