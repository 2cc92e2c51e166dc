"""How a model is trained where the settings leave the choice to us."""

from typing import NamedTuple

from skipner_spacy.crf.optimiser import TrainerSettings
from skipner_spacy.model.settings import TrainingSettings

_N_LBFGS_STEPS = 100
_MAX_EPOCHS = 50


class Hyperparameters(NamedTuple):
    """The values that training uses. A setting replaces the field of its name."""

    epochs: int | None = None
    rho2: float = 0.3
    learn_rate: float = 0.05
    margin: float = 0.0
    damping: float = TrainerSettings.damping
    batch_size: int = TrainerSettings.batch_size
    dropout: float = 0.3
    hidden: tuple[str, ...] = ("word",)  # the kinds of column that dropout hides
    # A small training set takes more epochs, so that about so many tokens are visited.
    n_visits: int = 500_000
    min_epochs: int = 10
    # Whether only the weights change by which words, alone or in pairs, score their own tags.
    moves_only_words: bool = False

    def overridden(self, settings: TrainingSettings) -> "Hyperparameters":
        """Return a copy with the values that the settings give."""
        return self._replace(**settings.model_dump(include=set(self._fields), exclude_none=True))

    def online(self, settings: TrainingSettings) -> TrainerSettings:
        """Return the settings of the online trainer."""
        return TrainerSettings(
            rho1=settings.rho1,
            rho2=self.rho2,
            learn_rate=self.learn_rate,
            margin=self.margin,
            damping=self.damping,
            batch_size=self.batch_size,
            seed=settings.seed,
        )

    def n_epochs(self, n_tokens: int) -> int:
        """Return how often to go through a training set of this size."""
        return self.epochs or min(max(self.n_visits // n_tokens, self.min_epochs), _MAX_EPOCHS)


# All were chosen on dev sets, and on folds of training sets.
_TABLE_2 = Hyperparameters(margin=3, n_visits=3_500_000)
_BY_PRESET = {
    "default": Hyperparameters(margin=3),
    "baseline": _TABLE_2,
    "shape": _TABLE_2,
    # Affixes and pairs of fine clusters tell a word as surely as the word does. A model that always
    # has them learns its names by heart, and leaves the vectors unread.
    "paper": _TABLE_2._replace(
        batch_size=1_000, dropout=0.5, hidden=("word", "prefix", "suffix", "cluster")
    ),
}


def choose_hyperparameters(settings: TrainingSettings) -> Hyperparameters:
    """Return the values for training from zero: the preset's, or those that the settings give."""
    if settings.trainer == "online":
        return _BY_PRESET.get(settings.features, Hyperparameters()).overridden(settings)
    if settings.margin:
        raise ValueError('CRFsuite has no margin. Leave it unset, or use the trainer "online".')
    return Hyperparameters(epochs=_N_LBFGS_STEPS).overridden(settings)
