"""What the readers, the writers and the component agree on about a `Doc`."""

from collections.abc import Sequence

# The whitespace token that ends a sequence. Unlike a sentence start it is part of the text, so it
# survives spaCy's corpus reader.
BREAK = "\n\n"

# A key of `Doc.user_data`: the list of labels that the doc's annotators looked for. Where it is
# set, a token outside all entities may still be part of an entity with any other label.
MARKED_LABELS = "marked_labels"

# What people are called in the label sets `names` and `ontonotes`.
PERSON_LABELS = ("PER", "PERSON")

# The values of `Token.ent_iob`. A token that begins an entity with no label is blocked.
IOB_UNSET, IOB_INSIDE, IOB_OUTSIDE, IOB_BEGIN = range(4)

# Further keys of `Doc.user_data`: the day of the conversation as ISO text, the list of its
# speakers' names, and the `Memory` of what was said before the doc.
CONVERSATION_DATE = "conversation_date"
SPEAKERS = "speakers"
MEMORY = "skipner_memory"


def person_number(labels: Sequence[str]) -> int:
    """Return the place of people's label among some labels, or -1."""
    for label in PERSON_LABELS:
        if label in labels:
            return labels.index(label)
    return -1
