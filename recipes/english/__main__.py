"""Make `lexicon.npz` and `tagger.npz`. They go together: the tagger knows words by their place in the lexicon."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click
import numpy as np

from pwsd.english.lexicon import Lexicon
from pwsd.english.network import CASES, Network
from pwsd.english.vectors import TAG_LANES
from pwsd.formats.language import LANGUAGE_FOLDER
from recipes.command import Recipe, data_option, output_option, wikipedia_option
from recipes.corpus import Part, everyday, genres, tokenized, wikipedia
from recipes.editions import add_editions, npz
from recipes.english.classes import with_classes
from recipes.english.distil import Examples, teacher_windows, train_network, train_teacher
from recipes.english.inflection import with_base_forms
from recipes.english.treebank import TRAINING_PART, Treebank
from recipes.english.vocabulary import choose_entries, with_capitals

_EVERYDAY_WEIGHT = 2  # In the lexicon. Most of the text is an encyclopedia, so the rest counts for more.
_TREEBANK_WEIGHT = 6
_WIKIPEDIA_FILES_FOR_LEXICON, _WIKIPEDIA_FILES_FOR_TAGGER = 8, 3


def train_lexicon(parts: Sequence[Part], seed: int) -> Lexicon:
    return with_classes(with_capitals(choose_entries(parts), parts), parts, np.random.default_rng(seed))


def train_tagger(lexicon: Lexicon, treebank: Treebank, parts: Sequence[Part], seed: int) -> tuple[Lexicon, Network]:
    """Return the network, and the lexicon with the base forms that the tagged text reveals."""
    random = np.random.default_rng(seed)
    teacher = train_teacher(lexicon, treebank, random)
    examples = [Examples.of(lexicon, treebank.tokens, treebank.tags, treebank.targets())] * _TREEBANK_WEIGHT
    for tokens, weight in tokenized(parts):
        labelled = Examples.of(lexicon, tokens, *teacher.predict(teacher_windows(lexicon, tokens)))
        examples += [labelled.with_imperatives(random)] * weight
    tag_counts = np.zeros((len(lexicon.keys), TAG_LANES), np.int64)
    for part in examples:
        np.add.at(tag_counts.ravel(), part.forms // CASES * TAG_LANES + part.tags, 1)
    return with_base_forms(lexicon, tag_counts, treebank.words), train_network(lexicon, examples, random)


@click.command(cls=Recipe)
@data_option
@wikipedia_option
@click.option("--seed", default=0, show_default=True)
@output_option(LANGUAGE_FOLDER)
def main(data: Path, wikipedia_files: int, seed: int, output: Path) -> None:
    """Learn the lexicon and the tagger from the corpus and the treebank."""
    treebank = Treebank.read(data / TRAINING_PART)
    formal = [Part.read(path) for path in wikipedia(data, min(wikipedia_files, _WIKIPEDIA_FILES_FOR_LEXICON))]
    informal = [Part.read(path, _EVERYDAY_WEIGHT) for path in [*everyday(data), *genres(data)]]
    lexicon = train_lexicon([*formal, *informal, Part(treebank.tokens.batch.texts, _TREEBANK_WEIGHT)], seed)
    tagged = [Part(part.texts) for part in [*formal[:_WIKIPEDIA_FILES_FOR_TAGGER], *informal]]
    lexicon, network = train_tagger(lexicon, treebank, tagged, seed)
    add_editions({"lexicon.npz": npz(asdict(lexicon)), "tagger.npz": npz(asdict(network))}, output)


if __name__ == "__main__":
    main()
