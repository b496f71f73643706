"""Install an edited copy of `kinds.json`, the kinds of words that tell a nearby number's sense."""

import json
from pathlib import Path

import click

from pwsd.errors import InputError
from pwsd.formats.language import LANGUAGE_FOLDER
from recipes.command import Recipe, output_option
from recipes.editions import add_editions


def _is_listing(content: bytes) -> bool:
    try:
        kinds = json.loads(content)
    except ValueError:
        return False
    return isinstance(kinds, dict) and all(isinstance(words, str) for words in kinds.values())


@click.command(cls=Recipe)
@click.argument("edited", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@output_option(LANGUAGE_FOLDER)
def main(edited: Path, output: Path) -> None:
    """Make EDITED, a changed copy of kinds.json, the current edition."""
    if not _is_listing(content := edited.read_bytes()):
        raise InputError(f'{edited} must be a JSON object that gives each kind its words: {{"title": "king queen"}}.')
    add_editions({"kinds.json": content}, output)


if __name__ == "__main__":
    main()
