"""How a model is trained where the settings leave the choice to us."""

from typing import NamedTuple

from skipner_spacy.model.settings import TrainingSettings

_N_LBFGS_STEPS = 100
_MIN_EPOCHS, _MAX_EPOCHS = 10, 50


class Hyperparameters(NamedTuple):
    """The values that training uses. A setting replaces the field of its name."""

    epochs: int | None = None
    rho2: float = 0.3
    learn_rate: float = 0.05
    margin: float = 0.0
    dropout: float = 0.3
    hidden: tuple[str, ...] = ("word",)  # the kinds of column that dropout hides
    # A small training set takes more epochs, so that about so many tokens are visited.
    n_visits: int = 500_000

    def n_epochs(self, n_tokens: int) -> int:
        """Return how often to go through a training set of this size."""
        return self.epochs or min(max(self.n_visits // n_tokens, _MIN_EPOCHS), _MAX_EPOCHS)


# All were chosen on dev sets, and on folds of training sets.
_TABLE_2 = Hyperparameters(margin=3, n_visits=3_500_000)
_BY_PRESET = {
    "default": Hyperparameters(margin=3),
    "baseline": _TABLE_2,
    "shape": _TABLE_2,
    # Affixes and pairs of fine clusters tell a word as surely as the word does. A model that always
    # has them learns its names by heart, and leaves the vectors unread.
    "paper": _TABLE_2._replace(dropout=0.5, hidden=("word", "prefix", "suffix", "cluster")),
}
# Without a lower rate and a firmer pull, a few hundred utterances undo more than they teach.
_RESUMED = Hyperparameters(rho2=3, learn_rate=0.02)


def choose_hyperparameters(
    settings: TrainingSettings, *, is_resumed: bool = False
) -> Hyperparameters:
    """Return the defaults for the preset and the trainer, with the settings that are given."""
    if settings.trainer == "online":
        usual = _RESUMED if is_resumed else _BY_PRESET.get(settings.features, Hyperparameters())
    elif is_resumed:
        raise ValueError('CRFsuite cannot go on from earlier weights. Use the trainer "online".')
    elif settings.margin:
        raise ValueError('CRFsuite has no margin. Leave it unset, or use the trainer "online".')
    else:
        usual = Hyperparameters(epochs=_N_LBFGS_STEPS)
    return usual._replace(
        **settings.model_dump(include=set(Hyperparameters._fields), exclude_none=True)
    )
