"""Plots, drawn with matplotlib, which is in the `report` extra."""

import io
from collections.abc import Sequence

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pwsd.evaluation.evaluation import CurvePoint
from pwsd.kernels.arrays import Doubles, Longs

_LINE, _BASELINE = "#1d5fa7", "#777777"


def coverage_chart(coverage: Doubles, accuracy: Doubles, baseline: float, scorer: str) -> Figure:
    figure, axes = _blank("Sites answered, surest first (%)")
    axes.plot(coverage, accuracy, color=_LINE, label=scorer, marker="o", markersize=4, markevery=[-1][: len(coverage)])
    axes.axhline(baseline, color=_BASELINE, linestyle="--", label="most frequent label, all sites")
    axes.set_xlim(0, 101)
    axes.legend(frameon=False)
    return figure


def calibration_chart(sure: Doubles, right: Doubles, sizes: Longs, error: float) -> Figure:
    """A dot's area tells how many answers it stands for."""
    figure, axes = _blank("Probability given (%)")
    axes.plot([0, 100], [0, 100], color=_BASELINE, linestyle="--", label="perfect")
    axes.plot(100 * sure, 100 * right, color=_LINE, label=f"calibration error {error:.3f}")
    axes.scatter(100 * sure, 100 * right, 8 + 200 * sizes / max(int(sizes.sum()), 1), color=_LINE)
    axes.legend(frameon=False)
    return figure


def learning_chart(points: Sequence[CurvePoint], scorer: str) -> Figure:
    figure, axes = _blank("Training examples")
    sizes, accuracy, baseline = zip(*points, strict=True)
    axes.plot(sizes, accuracy, color=_LINE, marker="o", markersize=4, label=scorer)
    axes.plot(sizes, baseline, color=_BASELINE, linestyle="--", label="most frequent label")
    axes.set_xlim(left=0)
    axes.legend(frameon=False)
    return figure


def as_svg(figure: Figure) -> bytes:
    """The same figure gives the same bytes."""
    with rc_context({"svg.hashsalt": "pwsd"}):
        figure.savefig(image := io.BytesIO(), format="svg", metadata={"Date": None})
    return image.getvalue()


def _blank(across: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(5.6, 3.4), layout="constrained")
    axes = figure.add_subplot(xlabel=across, ylabel="Accuracy (%)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    return figure, axes
