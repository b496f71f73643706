"""The README's chart: restoring articles, accuracy against speed."""

from collections.abc import Mapping
from pathlib import Path


def draw_chart(measured: Mapping[str, tuple[float, float]], wabbit_rate: float | None, path: Path) -> None:
    """Each point is a scorer's MB a CPU second and its F1."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3), layout="constrained")
    axes = figure.subplots()
    axes.scatter(*zip(*measured.values(), strict=True), s=60, zorder=3)
    for name, point in measured.items():
        axes.annotate(name, point, (-8, -3), textcoords="offset points", ha="right")
    if wabbit_rate:
        axes.axvline(wabbit_rate, color="grey", linestyle="--", label="speed of Vowpal Wabbit's scoring alone")
        axes.legend(loc="lower left", framealpha=1)
    axes.set(xlabel="MB of text a CPU second", ylabel="F1 on held-out Wikipedia", ylim=(50, 86))
    axes.set_xlim(0, 1.1 * axes.get_xlim()[1])
    axes.set_title("Restoring articles", loc="left")
    axes.grid(alpha=0.25)
    figure.savefig(path, dpi=130)
