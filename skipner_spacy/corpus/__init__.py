"""From unlabelled text to silver data and a lexicon."""
