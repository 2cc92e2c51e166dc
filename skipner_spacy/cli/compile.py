"""`skipner compile`."""


def compile_kernels() -> None:
    """Compile the loops that tag and redact, so that no later run has to."""
    from skipner_spacy.conversations.warm_up import warm_up

    warm_up()
