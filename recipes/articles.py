"""Make the article model."""

from pathlib import Path

import click

from pwsd.model.model import BUNDLED
from recipes.building import as_stored, build_model
from recipes.command import Recipe, data_option, output_option, wikipedia_option, workers_option
from recipes.corpus import all_genres
from recipes.english.treebank import TRAINING_PART, plain_text

_SETTINGS = ["--max-entries=5500000"]  # As many as leave the wheel well under 80 MB.


@click.command(cls=Recipe)
@data_option
@wikipedia_option
@workers_option
@output_option(BUNDLED / "articles")
def main(data: Path, wikipedia_files: int, workers: int | None, output: Path) -> None:
    """Build the article model from the corpus and the treebank's text."""
    inputs = as_stored(all_genres(data, wikipedia_files))
    inputs["ewt-train.txt"] = plain_text(data / TRAINING_PART).encode()
    build_model("articles", inputs, output, workers, _SETTINGS)


if __name__ == "__main__":
    main()
