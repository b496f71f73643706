"""The command that makes the files in `pwsd/english/data`."""

from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from pwsd.english.lexicon import DATA_FOLDER, Lexicon
from pwsd.english.network import CASES, Network
from pwsd.english.vectors import TAG_LANES
from pwsd.errors import PwsdError
from recipes.english.classes import with_classes
from recipes.english.corpus import Part, tokenized
from recipes.english.distil import Lesson, teacher_windows, train_network, train_teacher
from recipes.english.inflection import with_base_forms
from recipes.english.treebank import Treebank
from recipes.english.vocabulary import choose_entries, with_capitals

_EVERYDAY_WEIGHT = 3  # An encyclopedia has little everyday prose, so what there is counts for more.
_TREEBANK_WEIGHT = 6


def train_lexicon(parts: Sequence[Part], seed: int) -> Lexicon:
    return with_classes(with_capitals(choose_entries(parts), parts), parts, np.random.default_rng(seed))


def train_finder(lexicon: Lexicon, treebank: Treebank, parts: Sequence[Part], seed: int) -> tuple[Lexicon, Network]:
    """Return the network, and the lexicon with the base forms that the tagged text reveals."""
    random = np.random.default_rng(seed)
    teacher = train_teacher(lexicon, treebank, random)
    lessons = [Lesson.of(lexicon, treebank.tokens, treebank.tags, treebank.targets())] * _TREEBANK_WEIGHT
    for tokens, weight in tokenized(parts):
        lessons += [Lesson.of(lexicon, tokens, *teacher.predict(teacher_windows(lexicon, tokens)))] * weight
    tag_counts = np.zeros((len(lexicon.keys), TAG_LANES), np.int64)
    for lesson in lessons:
        np.add.at(tag_counts.ravel(), lesson.forms // CASES * TAG_LANES + lesson.tags, 1)
    return with_base_forms(lexicon, tag_counts, treebank.words), train_network(lexicon, lessons, random)


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("--treebank", "treebank_path", required=True, help="A CoNLL-U file with Penn tags.")
@click.option("--everyday", multiple=True, help="More text, of an everyday kind. It counts three times.")
@click.option("--network-files", default=5, show_default=True, help="How many files of CORPUS the network reads.")
@click.option("-o", "--output", type=click.Path(file_okay=False, path_type=Path), default=DATA_FOLDER)
@click.option("--seed", default=0, show_default=True)
def main(
    corpus: tuple[str, ...], treebank_path: str, everyday: tuple[str, ...], network_files: int, output: Path, seed: int
) -> None:
    """Train word classes and the noun-phrase finder on CORPUS: JSON Lines files with a `text` field."""
    try:
        treebank = Treebank.read(treebank_path)
        formal = [Part.read(path) for path in sorted(corpus)]
        informal = [Part.read(path, _EVERYDAY_WEIGHT) for path in sorted(everyday)]
    except PwsdError as error:
        raise click.ClickException(str(error)) from None
    lexicon = train_lexicon([*formal, *informal, Part(treebank.tokens.batch.texts, _TREEBANK_WEIGHT)], seed)
    lexicon, network = train_finder(lexicon, treebank, [*formal[:network_files], *informal], seed)
    output.mkdir(parents=True, exist_ok=True)
    lexicon.save(output)
    network.save(output)


if __name__ == "__main__":
    main()
