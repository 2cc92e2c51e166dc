"""Setting a pipeline up for a command."""

from collections.abc import Mapping
from typing import Any

from spacy.attrs import IS_SPACE, LANG, LIKE_EMAIL, NORM
from spacy.language import Language

from skipner_spacy.registry import FACTORY


def configure(nlp: Language, options: Mapping[str, Any]) -> list[Any]:
    """Change the settings of the pipeline's `skipner_crf` components, and return those.

    The keys of `options` are names of both settings and options. `None` changes nothing.
    """
    pipes: list[Any] = [
        pipe for name, pipe in nlp.pipeline if nlp.get_pipe_meta(name).factory == FACTORY
    ]
    for name, value in options.items():
        if value is not None and not pipes:
            raise ValueError(
                f"The pipeline has no {FACTORY} component, so it has no {name} to set. "
                f"Leave out --{name.replace('_', '-')}."
            )
        for pipe in pipes if value is not None else ():
            if name == "catalogue":
                pipe.set_catalogue(value)  # A saved model may hold an older copy of that file.
            else:
                pipe.cfg[name] = value
    return pipes


def skip_unread_attributes(nlp: Language) -> None:
    """Stop spaCy from computing for each new word what neither we nor another component reads."""
    if all(nlp.get_pipe_meta(name).factory == FACTORY for name in nlp.pipe_names):
        vocab: Any = nlp.vocab
        read = IS_SPACE, LANG, LIKE_EMAIL, NORM
        vocab.lex_attr_getters = {k: get for k, get in vocab.lex_attr_getters.items() if k in read}
