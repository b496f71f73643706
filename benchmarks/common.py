"""What the benchmarks share: the data folder, and Markdown tables."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

data_option = click.option(
    "--data",
    envvar="PWSD_DATA",
    show_envvar=True,
    required=True,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The folder of real data.",
)


def print_table(title: str, columns: Sequence[object], rows: Iterable[Iterable[object]]) -> None:
    print(f"\n{title}\n")
    print_head(*columns)
    for row in rows:
        print_row(row)


def print_head(*columns: object) -> None:
    print_row(columns)
    print_row("---" for _ in columns)


def print_row(cells: Iterable[object]) -> None:
    shown = ("" if cell is None else f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)
