"""Plain columns for `explain` and `inspect`."""

from collections.abc import Mapping, Sequence

_LABELS_SHOWN = 5


def columns(rows: Sequence[Sequence[str]], indent: int = 2) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [(" " * indent + "  ".join(map(str.ljust, row, widths, strict=True))).rstrip() for row in rows]


def counts_text(counts: Mapping[str, int]) -> str:
    """Name the commonest labels with their counts."""
    ranked = sorted(counts.items(), key=lambda pair: -pair[1])
    shown = ", ".join(f"{label} {count:,}" for label, count in ranked[:_LABELS_SHOWN])
    return shown + (f" and {len(ranked) - _LABELS_SHOWN:,} more" if len(ranked) > _LABELS_SHOWN else "")
