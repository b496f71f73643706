"""Make the homograph model."""

from pathlib import Path

import click

from pwsd.model.model import BUNDLED
from recipes.building import as_stored, build_model
from recipes.command import Recipe, data_option, output_option, workers_option

_EVERYDAY_EXAMPLES = Path(__file__).parent / "data" / "everyday-homographs.tsv"


@click.command(cls=Recipe)
@data_option
@workers_option
@output_option(BUNDLED / "senses")
def main(data: Path, workers: int | None, output: Path) -> None:
    """Build the homograph model from Google's examples and everyday ones."""
    inputs = as_stored([data / "senses" / "homographs.tar.xz", _EVERYDAY_EXAMPLES])
    build_model("senses", inputs, output, workers, ["--english-only"])


if __name__ == "__main__":
    main()
