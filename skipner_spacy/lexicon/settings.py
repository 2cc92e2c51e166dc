"""The settings of a lexicon."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveInt

from skipner_spacy.core.validation import Checked
from skipner_spacy.lexicon.tagged import PADDING

FeatureType = Literal["words", "pos", "concepts", "tags", "case"]

PAPER_WEIGHTS: dict[FeatureType, float] = {"words": 1, "pos": 1, "concepts": 1, "tags": 1}
# At equal weights the small subsets dominate, and the vectors show little of a word's meaning.
DEFAULT_WEIGHTS: dict[FeatureType, float] = {
    "words": 1,
    "pos": 0.1,
    "concepts": 0.1,
    "tags": 0.3,
    "case": 0.5,
}


class CountSettings(Checked):
    """What is counted. The limits bound memory, whatever the size of the corpus."""

    window: int = Field(default=2, ge=1, le=PADDING)
    # What the two minimum counts are of. One call may mention a caller many times.
    count_by: Literal["conversations", "mentions"] = "conversations"
    min_count: PositiveInt = 5
    max_words: PositiveInt = 200_000
    max_word_pairs: PositiveInt = 200_000
    max_occurrences: PositiveInt = 16_000_000
    min_phrase_count: PositiveInt = 2
    max_phrases: int = Field(default=800_000, ge=0)


class VectorSettings(Checked):
    """What is learnt from the counts."""

    weights: dict[FeatureType, NonNegativeFloat] | Literal["paper", "default"] = "default"
    n_dimensions: int = Field(default=50, ge=1, le=1024)
    n_negatives: PositiveInt = 5
    max_draws: PositiveInt = 150_000_000
    learn_rate: float = Field(default=0.3, gt=0)
    clusters: tuple[PositiveInt, ...] = (500, 1000, 1500, 2000, 3000)
    seed: int = 0

    def weight(self, feature_type: FeatureType) -> float:
        """Return the weight of each subset of a type. A type that is not listed is off."""
        weights = self.weights
        if isinstance(weights, str):
            weights = PAPER_WEIGHTS if weights == "paper" else DEFAULT_WEIGHTS
        return weights.get(feature_type, 0.0)
