"""The README's chart: restoring articles, accuracy against speed."""

from collections.abc import Mapping
from pathlib import Path

# MB a CPU second and F1 on wikipedia-dev, as measured while pwsd was designed, on a machine of the same kind.
_REPORTED = {"DistilBERT, fine-tuned": (0.016, 82.1), "window network, a prototype": (17, 75.6)}


def draw_chart(measured: Mapping[str, tuple[float, float]], wabbit_rate: float | None, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for points, label, fill in (
        (measured, "measured by this benchmark", "C0"),
        (_REPORTED, "not measured by it", "white"),
    ):
        axes.scatter(*zip(*points.values(), strict=True), s=60, color=fill, edgecolors="C0", label=label, zorder=3)
        for name, (rate, f1) in points.items():
            side = 1 if rate < 1 else -1
            axes.annotate(
                name, (rate, f1), (8 * side, -3), textcoords="offset points", ha="left" if side > 0 else "right"
            )
    if wabbit_rate:
        axes.axvline(wabbit_rate, 0, 0.1, color="grey", label="speed of Vowpal Wabbit's scoring alone")
    axes.set(xscale="log", xlabel="MB of text a CPU second", ylabel="F1 on held-out Wikipedia", ylim=(55, 86))
    axes.set_title("Restoring articles", loc="left")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.25)
    axes.legend(loc="lower left", frameon=False)
    figure.savefig(path, dpi=130)
