"""Unlabelled text and word vectors, from which a lexicon is made."""
