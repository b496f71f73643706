"""Make the list of WordNet's senses and definitions."""

import lzma
from collections import defaultdict
from pathlib import Path

import click

from pwsd.errors import InputError
from pwsd.tasks.senses.wordnet import DICTIONARY
from recipes.command import Recipe, output_option

_PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}


@click.command(cls=Recipe)
@click.option(
    "--wordnet",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default="/usr/share/wordnet",
    show_default=True,
    help="WordNet 3.0's files, from Debian's wordnet-base and wordnet-sense-index.",
)
@output_option(DICTIONARY)
def main(wordnet: Path, output: Path) -> None:
    """List each synset's sense keys, with their ranks, and its definition without the examples."""
    keys = defaultdict(list)
    for key, synset, number, _ in map(str.split, _lines(wordnet / "index.sense")):
        keys[_PARTS[key.partition("%")[2][0]], synset].append(key if number == "1" else f"{key}#{number}")
    lines = [
        f"{' '.join(keys[part, line[:8]])}\t{line.partition(' | ')[2].partition('; "')[0].strip()}\n"
        for part in dict.fromkeys(_PARTS.values())
        for line in _lines(wordnet / f"data.{part}")
        if (part, line[:8]) in keys
    ]
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(lzma.compress("".join(lines).encode(), preset=9 | lzma.PRESET_EXTREME))


def _lines(file: Path) -> list[str]:
    if not file.is_file():
        raise InputError(f"There is no file {file}; check --wordnet.")
    return file.read_text("utf-8").splitlines()


if __name__ == "__main__":
    main()
