"""Make the list of WordNet's first senses."""

import lzma
from pathlib import Path

import click

import pwsd
from pwsd.errors import InputError
from recipes.command import Recipe, output_option


@click.command(cls=Recipe)
@click.option(
    "--index",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default="/usr/share/wordnet/index.sense",
    show_default=True,
    help="WordNet 3.0's sense index, from Debian's wordnet-sense-index.",
)
@output_option(Path(pwsd.__file__).parent / "tasks" / "senses" / "data" / "first-senses.txt.xz")
def main(index: Path, output: Path) -> None:
    """List the key of the first sense of each lemma and part of speech."""
    rows = map(bytes.split, index.read_bytes().splitlines())  # Key, synset, sense number, count.
    keys = [row[0] + b"\n" for row in rows if row[2:3] == [b"1"]]
    if not keys:
        raise InputError(f"{index} lists no first sense; give WordNet's index.sense.")
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(lzma.compress(b"".join(keys), preset=9 | lzma.PRESET_EXTREME))


if __name__ == "__main__":
    main()
