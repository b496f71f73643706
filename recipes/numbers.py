"""Make the number model."""

from collections.abc import Iterable
from pathlib import Path

import click
import orjson

from pwsd.formats.examples.loading import load_files
from pwsd.formats.examples.spreadsheet import read_spreadsheet
from pwsd.model.model import BUNDLED
from recipes.building import as_stored, build_model
from recipes.command import Recipe, data_option, output_option, wikipedia_option, workers_option
from recipes.corpus import all_genres, read_texts
from recipes.number_seeds import Seed, places_of_numbers, seeds_by_pattern, with_other_digits

_EVERYDAY_SEEDS = Path(__file__).parents[1] / "examples" / "number-seeds.tsv"
_COPIES = 6  # Of each of those.
_WIKIPEDIA_FILES = 4  # More would crowd the other genres out.
_SETTINGS = ("--sample", "1500", "--cutoff", "3")


def everyday_seeds() -> list[Seed]:
    rows = [row for file in load_files([str(_EVERYDAY_SEEDS)], "utf-8") for row in read_spreadsheet(file)]
    cuts = [(row, row.sentence.encode()) for row in rows]
    seeds = [
        Seed(row.sentence, text[row.start : row.end].decode(), row.label, len(text[: row.start].decode()))
        for row, text in cuts
    ]
    return with_other_digits(seeds, _COPIES)


def as_lines(seeds: Iterable[Seed]) -> bytes:
    return b"".join(orjson.dumps(seed._asdict()) + b"\n" for seed in seeds)


@click.command(cls=Recipe)
@data_option
@wikipedia_option
@workers_option
@output_option(BUNDLED / "numbers")
def main(data: Path, wikipedia_files: int, workers: int | None, output: Path) -> None:
    """Bootstrap the number model from seeds and the corpus."""
    paths = all_genres(data, min(wikipedia_files, _WIKIPEDIA_FILES))
    places = places_of_numbers(text for path in paths for text in read_texts(path))
    seeds = {
        "corpus-seeds.jsonl": as_lines(seeds_by_pattern(places)),
        "everyday-seeds.jsonl": as_lines(everyday_seeds()),
        **as_stored(data / "numbers" / name for name in ("google-train.tsv.xz", "proteno.jsonl.xz")),
    }
    build_model("numbers", as_stored(paths), output, workers, _SETTINGS, seeds)


if __name__ == "__main__":
    main()
