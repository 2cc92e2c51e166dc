"""The experiments of Ma et al., with the figures that they report."""

import functools
from dataclasses import dataclass
from pathlib import Path

from skipner_spacy.core.words import word_key
from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.lexicon.settings import FeatureType
from skipner_spacy.papers.curves import curves_table, plot_curves
from skipner_spacy.papers.findings import (
    Cell,
    Chapter,
    Claim,
    Section,
    Table,
    all_positive,
    as_large_as,
)
from skipner_spacy.papers.labelled import count_labelled
from skipner_spacy.papers.lexicons import Lexicons, Part
from skipner_spacy.papers.trials import SHARES, Data, Trial, Trials, difference
from skipner_spacy.papers.word2vec import N_EPOCHS

TITLE = "Feature-enriched word embeddings (Ma, Kim, Bigot and Khan)"
BASELINE, SKIP_GRAM, CBOW, SKIPNER = "Baseline", "Skip-gram", "CBOW", "SkipNER"

TABLE_3 = {
    "The paper's training data": {"LOC": 14_397, "PER": 4_257, "ORG": 5_311, "MISC": 8_484},
    "The paper's test data": {"LOC": 631, "PER": 342, "ORG": 296, "MISC": 687},
}
TABLE_5 = {
    BASELINE: 66.51,
    SKIP_GRAM: 67.89,
    CBOW: 68.45,
    "GloVe": 67.44,
    "Huang": 67.88,
    "SENNA": 68.29,
    SKIPNER: 70.19,
}
TABLE_6 = {
    "Words": {"PER": 80.6, "LOC": 79.3, "ORG": 51.7, "MISC": 57.0, None: 68.5},
    "POS": {"PER": 82.3, "LOC": 80.6, "ORG": 51.1, "MISC": 57.8, None: 69.4},
    "Self-trained": {"PER": 80.8, "LOC": 79.8, "ORG": 53.6, "MISC": 57.2, None: 68.9},
    "Taxonomic": {"PER": 81.0, "LOC": 80.0, "ORG": 54.0, "MISC": 57.4, None: 69.3},
    "All": {"PER": 81.7, "LOC": 80.9, "ORG": 55.7, "MISC": 57.9, None: 70.2},
}
TABLE_7 = {
    ("texas", SKIP_GRAM): "louisiana, spokane, kansas, sacramento, biloxi",
    ("texas", SKIPNER): "kentucky, kansas, louisiana, florida, minnesota",
    ("cowboys", SKIP_GRAM): "texans, cowboy, bandits, cowgirls, impersonators",
    ("cowboys", SKIPNER): "cheerleaders, texans, yankees, redskins, broncos",
    ("batman", SKIP_GRAM): "superman, superhero, remake, spiderman, catwoman",
    ("batman", SKIPNER): "superman, shrek, starsky, scooby-doo, spiderman",
}
_TYPES: dict[str, FeatureType] = {
    "Words": "words",
    "POS": "pos",
    "Self-trained": "tags",
    "Taxonomic": "concepts",
}
# Each step from the preset `paper` to `default`: the preset, and what the lexicon is without.
_ADDITIONS: dict[str, tuple[str, tuple[Part, ...]]] = {
    "+ the default subset weights, with case": ("paper", ()),
    "+ the preset default, on vectors and clusters": ("default", ("case", "tags", "phrases")),
    "+ case priors and frequency": ("default", ("tags", "phrases")),
    "+ tag priors": ("default", ("phrases",)),
    "+ phrases": ("default", ()),
}


@dataclass(frozen=True)
class VectorsPaper:
    """Runs the experiments of Ma et al. on a recipe's data."""

    trials: Trials
    lexicons: Lexicons
    folder: Path  # for the plots

    def run(self) -> Chapter:
        """Run all the experiments."""
        steps = self.data, self.systems, self.curves, self.types, self.neighbours, self.additions
        return Chapter(TITLE, [step() for step in steps])

    @functools.cached_property
    def _vectors(self) -> dict[str, Path]:
        outside = self.trials.recipe.report.vectors
        return {
            SKIP_GRAM: self.lexicons.word2vec("skip-gram"),
            CBOW: self.lexicons.word2vec("CBOW"),
            **{source: self.lexicons.outside(source) for source in outside},
            SKIPNER: self.lexicons.skipner("paper"),
        }

    def _trial(
        self, name: str, data: Data, lexicon: Path, features: str = "paper", share: float = 1
    ) -> Trial:
        settings = self.trials.settings(features=features, lexicons=[str(lexicon)])
        return self.trials.run(name, data, settings, share)

    def _systems(self, data: Data, share: float = 1) -> dict[str, Trial]:
        baseline = self.trials.run(BASELINE, data, self.trials.settings(features="baseline"), share)
        return {BASELINE: baseline} | {
            name: self._trial(name, data, lexicon, share=share)
            for name, lexicon in self._vectors.items()
        }

    def data(self) -> Section:
        """Describe the labelled data and the vectors (Tables 3 and 4)."""
        recipe, text = self.trials.recipe, self.lexicons.describe_text()
        papers = {name: row | {"Entities": sum(row.values())} for name, row in TABLE_3.items()}
        rows: list[list[Cell]] = []
        for name, folder in self._vectors.items():
            size = Lexicon.load(folder).vectors.shape
            is_outside = name in recipe.report.vectors
            own: list[Cell] = ["its own", None] if is_outside else ["the recipe's", text.n_tokens]
            rows.append([name, *own, *size])
        rows.append(["The paper's, but for Huang and SENNA", "ukWaC", 1_800_000_000, 167_000, 50])
        taxonomies = ", ".join(entry.data for entry in recipe.taxonomy) or "no taxonomy"
        return Section(
            "Tables 3 and 4: the data",
            "The paper has Surdeanu's labels on Switchboard, the web text of ukWaC, and 280 "
            f"concepts of ConceptNet. Here the labels are those below, the text is "
            f"{', '.join(recipe.text)}, and there are {text.n_concepts:,} concepts, from "
            f"{taxonomies}. So compare the differences between systems, and not their scores. "
            "Our tokens are those of the words that have vectors.",
            [
                count_labelled(self.trials.sets, papers),
                Table(["Vectors", "Text", "Tokens", "Words", "Dimensions"], rows),
            ],
        )

    def systems(self) -> Section:
        """Compare the kinds of vectors (Table 5)."""
        results = {data.name: self._systems(data) for data in self.trials.sets}
        whole = self.lexicons.skipner("default")
        names = [BASELINE, *self._vectors]
        rows: list[list[Cell]] = [
            [name, TABLE_5.get(name), *(each[name].f() for each in results.values())]
            for name in names
        ]
        ours = (self._trial("default", data, whole, "default").f() for data in self.trials.sets)
        rows.append(["Our preset default", None, *ours])
        rows += [[n, f, *[None] * len(results)] for n, f in TABLE_5.items() if n not in names]
        leads = {
            name: {
                data: difference([each[SKIPNER]], [each[name]]) for data, each in results.items()
            }
            for name in names[:-1]
        }
        gaps: list[list[Cell]] = [
            [name, TABLE_5[SKIPNER] - TABLE_5[name] if name in TABLE_5 else None, *lead.values()]
            for name, lead in leads.items()
        ]
        claims = []
        for data, each in results.items():
            gains = {n: difference([each[n]], [each[BASELINE]]) for n in self._vectors}
            rivals = {f"over {name}": leads[name][data] for name in names[1:-1]}
            claims += [
                all_positive(f"All vectors improve on the baseline ({data}).", gains),
                all_positive(f"SkipNER beats all other vectors ({data}).", rivals),
                as_large_as(
                    f"SkipNER beats skip-gram by 2 points ({data}).",
                    2,
                    "SkipNER less skip-gram",
                    leads[SKIP_GRAM][data],
                ),
            ]
        return Section(
            "Table 5: F1 by kind of vectors",
            "The baseline has the features of Table 2, and the others add Table 1. SkipNER has the "
            f"paper's feature types at equal weights. Skip-gram and CBOW are gensim's, {N_EPOCHS} "
            "epochs with the same text, vocabulary, window and dimensions.",
            [
                Table(["System", "The paper", *results], rows),
                Table(["SkipNER less", "The paper", *results], gaps),
            ],
            claims,
        )

    def curves(self) -> Section:
        """Compare them on growing shares of the training data (Figure 2)."""
        data = self.trials.sets[0]
        by_share = {share: self._systems(data, share) for share in SHARES}
        curves = {name: [each[name] for each in by_share.values()] for name in by_share[1]}
        generic = [name for name in self._vectors if name != SKIPNER]
        leads, gains = {}, {}
        for share, each in by_share.items():
            for name in generic:
                leads[f"over {name} at {share:.0%}"] = difference([each[SKIPNER]], [each[name]])
                gains[f"{name} at {share:.0%}"] = difference([each[name]], [each[BASELINE]])
        most, whole = by_share[0.8], by_share[1]
        growth = difference([whole[SKIPNER], most[BASELINE]], [whole[BASELINE], most[SKIPNER]])
        return Section(
            "Figure 2: learning curves",
            "Each seed draws its own documents. The paper gives its curves only as a plot.",
            [curves_table(curves)],
            [
                all_positive("SkipNER beats the other vectors at every size.", leads),
                all_positive("The other vectors beat the baseline at every size.", gains),
                all_positive(
                    "SkipNER's lead over the baseline grows from 80% of the data to all of it.",
                    {"The change in its lead": growth},
                ),
            ],
            plot_curves(curves, data.name, self.folder / "vectors-curves.png"),
        )

    def types(self) -> Section:
        """Score vectors that are trained on one type of feature (Table 6)."""
        data, counted = self.trials.sets[0], self.lexicons.describe_text().feature_types
        alone = {
            name: self._trial(f"{name} alone", data, self.lexicons.skipner({kind: 1}))
            for name, kind in _TYPES.items()
            if kind in counted
        }
        together = self._trial(SKIPNER, data, self._vectors[SKIPNER])
        labels = [*together.labels, None]
        header = ["Feature type", *(label or "All" for label in labels)]
        ours: list[list[Cell]] = [
            [name, *map(trial.f, labels)] for name, trial in (alone | {"All": together}).items()
        ]
        theirs: list[list[Cell]] = [[name, *map(row.get, labels)] for name, row in TABLE_6.items()]
        leads = {f"over {name}": difference([together], [trial]) for name, trial in alone.items()}
        claims = [all_positive("All types together beat each alone.", leads)]
        for text, best, its_labels in (
            ("POS is the best single type for PER and LOC.", ["POS"], ["PER", "LOC"]),
            (
                "Self-trained and taxonomic are best for ORG.",
                ["Self-trained", "Taxonomic"],
                ["ORG"],
            ),
        ):
            leads = {
                f"{a} over {b} on {label}": difference([alone[a]], [alone[b]], [label])
                for label in its_labels
                for a in best
                for b in alone
                if label in labels and a in alone and b not in best
            }
            claims += [all_positive(text, leads)] if leads else []
        return Section(
            "Table 6: each feature type alone",
            f"F1 by label on {data.name}. All the vectors are trained from the same counts.",
            [Table(header, ours, "Ours"), Table(header, theirs, "The paper")],
            claims,
        )

    def neighbours(self) -> Section:
        """List the nearest words of some names (Table 7)."""
        folders = {name: self._vectors[name] for name in (SKIP_GRAM, SKIPNER)}
        folders["SkipNER, default weights"] = self.lexicons.skipner("default")
        lexicons = {name: Lexicon.load(folder) for name, folder in folders.items()}
        rows: list[list[Cell]] = []
        for word in self.trials.recipe.report.words:
            for name, lexicon in lexicons.items():
                nearest = lexicon.similar(word, 5) if word_key(word) in lexicon.words else []
                ours = ", ".join(other for other, _ in nearest) or "(too rare in the text)"
                rows.append([word, name, ours, TABLE_7.get((word, name))])
        claim = "SkipNER's neighbours are names of the same kind more often than skip-gram's."
        return Section(
            "Table 7: nearest words",
            "By cosine, the nearest first.",
            [Table(["Word", "Vectors", "Ours", "The paper"], rows)],
            [Claim(claim, "for the reader", "The paper gives only these examples.")],
        )

    def additions(self) -> Section:
        """Measure each step from the paper's model to our default."""
        data, whole = self.trials.sets[0], self.lexicons.skipner("default")
        last = self._trial(SKIPNER, data, self._vectors[SKIPNER])
        rows: list[list[Cell]] = [["SkipNER as in the paper", last.f(), None]]
        for name, (features, missing) in _ADDITIONS.items():
            trial = self._trial(name, data, self.lexicons.without(whole, missing), features)
            rows.append([name, trial.f(), difference([trial], [last])])
            last = trial
        return Section(
            "From the paper's model to ours",
            f"Each row adds to the one above, on {data.name}. The last is the preset default with "
            "a lexicon of the recipe's text.",
            [Table(["System", "F1", "Gain"], rows)],
        )
