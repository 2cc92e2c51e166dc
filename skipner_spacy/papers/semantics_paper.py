"""The experiments of Bergamaschi et al., with the figures that they report."""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skipner_spacy.papers.curves import curves_table, plot_curves
from skipner_spacy.papers.findings import (
    Cell,
    Chapter,
    Plot,
    Section,
    Table,
    all_positive,
    as_large_as,
    judged,
)
from skipner_spacy.papers.labelled import count_labelled
from skipner_spacy.papers.trials import SHARES, Trial, Trials, difference
from skipner_spacy.training import tuning
from skipner_spacy.training.tuning_plot import plot_surfaces

TITLE = "Effects of semantic analysis (Bergamaschi, Cappelli, Circiello and Varone)"
PRESETS = STANDARD, SEMANTIC = "standard", "semantic"

SIZES = {
    "The paper's training data": {"Documents": 1_000},
    "The paper's test data": {"Documents": 400},
}
BEST_RHOS = {STANDARD: "0.2, 0.1", SEMANTIC: "0.2, 0.2"}
# Precision, recall and F1.
FIGURE_4 = {
    STANDARD: {
        "LOC": (87.86, 87.75, 87.80),
        "PER": (87.80, 90.92, 89.33),
        "ORG": (83.73, 73.79, 78.45),
        "MISC": (80.90, 75.07, 77.87),
        "Macro": (85.07, 81.88, 83.36),
        "Micro": (85.90, 82.87, 84.41),
    },
    SEMANTIC: {
        "LOC": (90.04, 88.96, 89.50),
        "PER": (90.33, 92.97, 91.63),
        "ORG": (82.50, 78.13, 80.25),
        "MISC": (82.28, 75.64, 78.82),
        "Macro": (86.29, 83.92, 85.05),
        "Micro": (87.07, 85.26, 86.16),
    },
}
_GAIN = "semantic less standard"


@dataclass(frozen=True)
class SemanticsPaper:
    """Runs the experiments of Bergamaschi et al. on a recipe's data."""

    trials: Trials
    folder: Path  # for the plots
    n_jobs: int

    def run(self) -> Chapter:
        """Run all the experiments."""
        steps = self.data, self.surfaces, self.labels, self.decoding, self.curves
        return Chapter(TITLE, [step() for step in steps])

    @functools.cached_property
    def _points(self) -> list[tuning.Point]:
        """The best first."""
        trials = self.trials
        rhos = trials.recipe.report.rhos or tuning.GRID
        return tuning.tune(
            trials.sets[0].train,
            trials.recipe.lang,
            trials.settings(features=SEMANTIC, epochs=None),
            trials.cache.root / "tuning",
            presets=PRESETS,
            rho1s=rhos,
            rho2s=rhos,
            n_folds=1,
            n_jobs=self.n_jobs,
            track=trials.track,
        )

    def _best(self, preset: str) -> tuning.Point:
        return next(point for point in self._points if point.features == preset)

    def _trial(self, preset: str, share: float = 1, decoding: str = "posterior") -> Trial:
        settings = self._best(preset).applied_to(self.trials.settings(features=preset))
        settings = settings.model_copy(update={"decoding": decoding})
        return self.trials.run(f"{preset}, {decoding}", self.trials.sets[0], settings, share)

    def data(self) -> Section:
        """Describe the labelled data."""
        return Section(
            "The data",
            "The paper has CoNLL-2003, whose sizes it gives roughly, the CRF Wapiti, and the "
            "proprietary Cogito for tags, senses, relations and topics. Here the labels are those "
            "below, and WordNet and our own rules stand in for Cogito.",
            [count_labelled(self.trials.sets[:1], SIZES)],
        )

    def surfaces(self) -> Section:
        """Score each pair of penalties (Figure 3)."""
        scores = {(p.features, p.rho1, p.rho2): 100 * p.macro_f for p in self._points}
        rhos = sorted({point.rho1 for point in self._points})
        grids = {
            preset: np.array([[scores[preset, rho1, rho2] for rho2 in rhos] for rho1 in rhos])
            for preset in PRESETS
        }
        best = [self._best(preset) for preset in PRESETS]
        rows: list[list[Cell]] = [
            [
                p.features,
                f"{p.rho1:g}, {p.rho2:g}",
                BEST_RHOS[p.features],
                p.epochs,
                100 * p.macro_f,
            ]
            for p in best
        ]
        tables = [Table(["Features", "Best rho1, rho2", "The paper's", "Epochs", "Macro F1"], rows)]
        for preset, grid in grids.items():
            rows = [[f"{rho:g}", *row] for rho, row in zip(rhos, grid.tolist(), strict=True)]
            tables.append(Table(["rho1 \\ rho2", *(f"{rho:g}" for rho in rhos)], rows, preset))
        both, gains = np.mean(list(grids.values()), axis=0), grids[SEMANTIC] - grids[STANDARD]
        by_rho1, by_rho2 = both[0, 0] - both[-1, 0], both[0, 0] - both[0, -1]
        largest = max(rho for point in best for rho in (point.rho1, point.rho2))
        plot_surfaces(self._points, path := self.folder / "semantics-surfaces.png")
        return Section(
            "Figure 3: the penalties",
            "Macro F1 on a tenth of the training data, with seven tenths to train on and two to "
            "choose the epoch. This is one split and one seed, where the paper has ten splits, so "
            "these claims have no intervals.",
            tables,
            [
                judged(
                    "The best penalties are at most 0.5.",
                    largest <= 0.5,
                    f"The largest of them is {largest:g}.",
                ),
                judged(
                    "A large rho1 does more harm than a large rho2.",
                    by_rho1 > by_rho2,
                    f"At {rhos[-1]:g}, rho1 costs {by_rho1:.1f} and rho2 {by_rho2:.1f}.",
                ),
                judged(
                    "The surface with semantics is higher by 1.5 points or more.",
                    bool(np.median(gains) >= 1.5),
                    f"The median gain is {np.median(gains):+.1f}, and {np.sum(gains > 0)} of "
                    f"{gains.size} points are higher.",
                ),
            ],
            Plot(path.name, "Macro F1 over rho1 and rho2; the tables have the values."),
        )

    def labels(self) -> Section:
        """Score both presets on each label (Figure 4)."""
        without, with_ = trials = [self._trial(preset) for preset in PRESETS]
        tables = []
        for preset, trial in zip(PRESETS, trials, strict=True):
            ours = {label: trial.scores(label) for label in trial.labels}
            ours |= {
                "Macro": np.mean(list(ours.values()), axis=0).tolist(),
                "Micro": trial.scores(),
            }
            rows: list[list[Cell]] = [
                [name, *scores, *FIGURE_4[preset].get(name, [None] * 3)]
                for name, scores in ours.items()
            ]
            header = ["Label", "P", "R", "F1", "The paper's P", "R", "F1"]
            tables.append(Table(header, rows, preset))
        by_label = {label: difference([with_], [without], [label]) for label in with_.labels}
        macro = difference([with_], [without], with_.labels)
        gains = by_label | {"Macro": macro, "Micro": difference([with_], [without])}
        theirs = {n: f - FIGURE_4[STANDARD][n][2] for n, (*_, f) in FIGURE_4[SEMANTIC].items()}
        rows = [[name, gain, theirs.get(name)] for name, gain in gains.items()]
        return Section(
            "Figure 4: scores by label",
            f"On {self.trials.sets[0].name}. Each preset is trained on all the training data with "
            "its best penalties and epochs, and decodes by posteriors.",
            [*tables, Table(["Label", "Gain in F1", "The paper's"], rows, _GAIN)],
            [
                as_large_as("Semantics adds 1.5 points or more.", 1.5, "Macro F1", macro),
                all_positive("Semantics helps every label.", by_label),
            ],
        )

    def decoding(self) -> Section:
        """Compare Viterbi with posterior decoding."""
        rows: list[list[Cell]] = []
        claims = []
        for preset in PRESETS:
            viterbi, posterior = self._trial(preset, decoding="viterbi"), self._trial(preset)
            gain = difference([posterior], [viterbi])
            rows.append([preset, viterbi.f(), posterior.f(), gain])
            text = f"The decoding makes no significant difference ({preset})."
            claims.append(
                judged(text, gain.low <= 0 <= gain.high, f"Posterior less Viterbi: {gain}")
            )
        return Section(
            "Viterbi against posterior decoding",
            "Micro F1 of the same weights. The paper gives no figures.",
            [Table(["Features", "Viterbi", "Posterior", "Difference"], rows)],
            claims,
        )

    def curves(self) -> Section:
        """Compare the presets on growing shares of the training data."""
        curves = {preset: [self._trial(preset, share) for share in SHARES] for preset in PRESETS}
        without, with_ = curves.values()
        gains = [difference([a], [b]) for a, b in zip(with_, without, strict=True)]
        growth = difference([with_[0], without[-1]], [without[0], with_[-1]])
        evidence = {f"The gain at {SHARES[0]:.0%} less that at 100%": growth}
        return Section(
            "Semantics with less training data",
            "Micro F1, with the penalties and epochs of the whole set. Each seed draws its own "
            "documents. The paper leaves its figures to a longer version.",
            [curves_table(curves, ["Gain", *gains])],
            [all_positive("Semantics matters more when there is little data.", evidence)],
            plot_curves(curves, self.trials.sets[0].name, self.folder / "semantics-curves.png"),
        )
