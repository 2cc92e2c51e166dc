"""The surface of macro F1 over rho1 and rho2. It needs the extra `plots`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from skipner_spacy.core.files import replacing
from skipner_spacy.training.tuning import Point

_MAX_LABELS = 5  # on an axis; more would overlap


def plot_surfaces(points: Sequence[Point], path: Path) -> None:
    """Draw a panel for each preset, all on one scale. The grid's values are evenly spaced."""
    presets = list(dict.fromkeys(point.features for point in points))[::-1]
    scores = [100 * point.macro_f for point in points]
    low, high = np.floor(min(scores)), np.floor(max(scores)) + 1
    figure = Figure(figsize=(6.5 * len(presets), 5.5))
    figure.subplots_adjust(left=0, right=1, bottom=0, top=0.94, wspace=0)
    for number, preset in enumerate(presets, 1):
        own = sorted(point for point in points if point.features == preset)
        rho1s, rho2s = sorted({p.rho1 for p in own}), sorted({p.rho2 for p in own})
        heights = np.reshape([100 * point.macro_f for point in own], (len(rho1s), len(rho2s)))
        x, y = np.indices(heights.shape)
        axes = figure.add_subplot(1, len(presets), number, projection="3d", computed_zorder=False)
        if min(heights.shape) > 1:
            axes.plot_surface(x, y, heights, norm=Normalize(low, high), cmap="viridis", alpha=0.9)
        axes.scatter(x, y, heights, color="black", s=4)
        top = int(heights.argmax())
        axes.scatter(x.flat[top], y.flat[top], heights.flat[top], color="red", s=50)
        axes.set_xticks(range(len(rho1s)), _tick_labels(rho1s))
        axes.set_yticks(range(len(rho2s)), _tick_labels(rho2s))
        axes.set_xlabel("rho1", labelpad=14)
        axes.set_ylabel("rho2", labelpad=14)
        axes.set(zlabel="macro F1", zlim=(low, high))
        axes.set_title(
            f"{preset}: {heights.max():.1f} at rho1 = {own[top].rho1:g}, rho2 = {own[top].rho2:g}"
        )
        axes.view_init(elev=25, azim=40)
        axes.set_box_aspect(None, zoom=0.95)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=110)


def _tick_labels(rhos: list[float]) -> list[str]:
    step = 1 + len(rhos) // (_MAX_LABELS + 1)
    return ["" if i % step else f"{rho:g}" for i, rho in enumerate(rhos)]
