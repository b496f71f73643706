"""Make the model of all words."""

from pathlib import Path

import click

from pwsd.model.model import BUNDLED
from recipes.building import as_stored, build_model
from recipes.command import Recipe, data_option, output_option, workers_option

_SETTINGS = ("--english-only", "--scorer=refined", "--max-entries=280000")


@click.command(cls=Recipe)
@data_option
@workers_option
@output_option(BUNDLED / "all-words")
def main(data: Path, workers: int | None, output: Path) -> None:
    """Build the model of all words from SemCor."""
    build_model("senses", as_stored([data / "senses" / "semcor3.0.tar.xz"]), output, workers, _SETTINGS)


if __name__ == "__main__":
    main()
