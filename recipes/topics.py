"""Make `topics.npz`: stems are clustered by the words that stand near them."""

from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from pwsd.english.lexicon import Lexicon
from pwsd.english.lookup import look_up
from pwsd.errors import InputError
from pwsd.formats.language import LANGUAGE_FOLDER, current_language
from pwsd.kernels.arrays import Floats, Hashes, Ints, Longs
from pwsd.kernels.jit import filling_kernel
from pwsd.tasks.senses.topics import TOPICS
from pwsd.text.tokens import HAS_DIGIT, PUNCTUATION
from recipes.clustering import cluster, unit_vectors
from recipes.command import Recipe, data_option, output_option, wikipedia_option
from recipes.corpus import Part, corpus_files, tokenized
from recipes.editions import add_editions, npz

_SKIPPED = 50  # The commonest stems belong to every topic.
_STEMS, _NEIGHBOURS, _REACH = 30_000, 4000, 6
_STEMS_FOR_AXES, _DIMENSIONS = 12_000, 150


def train_topics(parts: Sequence[Part], topics: int = TOPICS) -> tuple[Hashes, Longs]:
    """Return the common stems and the topic of each."""
    language, sequences = current_language(), []
    lexicon = Lexicon.load(language["lexicon.npz"])
    for tokens, _ in tokenized(parts):
        known = look_up(tokens, language)
        sequences.append(lexicon.stem_entry[known.entry[known.is_known & ~tokens.has(PUNCTUATION | HAS_DIGIT)]])
    frequency = np.sum([np.bincount(stems, minlength=len(lexicon.keys)) for stems in sequences], axis=0)
    chosen = np.argsort(-frequency, kind="stable")[_SKIPPED : min(_STEMS, np.count_nonzero(frequency))]
    if len(chosen) < topics:
        raise InputError(f"The corpus has too few English words for {topics} topics; give a larger one.")
    rank = np.full(len(frequency), -1, np.int32)
    rank[chosen] = np.arange(len(chosen))
    counts = np.zeros((len(chosen), min(_NEIGHBOURS, len(chosen))), np.float32)
    for ranks in map(rank.take, sequences):
        _count_neighbours(counts, ranks[ranks >= 0])
    weights = np.sqrt(frequency[chosen])
    return lexicon.keys[chosen], cluster(_vectors(counts), weights, topics, np.random.default_rng(0))


def _vectors(counts: Floats) -> Floats:
    """Return the main components of log(1 + how many times likelier than chance each neighbour is)."""
    chance = counts.sum(axis=0) / counts.sum()
    counts /= np.maximum(counts.sum(axis=1, keepdims=True), 1)
    counts /= chance
    np.log1p(counts, out=counts)
    counts -= counts[:_STEMS_FOR_AXES].mean(axis=0)
    rows = unit_vectors(counts)
    strengths, axes = np.linalg.eigh(rows[:_STEMS_FOR_AXES].T @ rows[:_STEMS_FOR_AXES])
    scales = np.maximum(strengths[-_DIMENSIONS:], 1e-3) ** -0.25
    return unit_vectors(np.asarray(rows @ axes[:, -_DIMENSIONS:] * scales, np.float32))


@filling_kernel
def _count_neighbours(counts: Floats, ranks: Ints) -> None:
    for at in range(len(ranks)):
        for near in range(max(at - _REACH, 0), min(at + _REACH + 1, len(ranks))):
            if near != at and ranks[near] < counts.shape[1]:
                counts[ranks[at], ranks[near]] += 1


@click.command(cls=Recipe)
@data_option
@wikipedia_option
@output_option(LANGUAGE_FOLDER)
def main(data: Path, wikipedia_files: int, output: Path) -> None:
    """Learn topics from the corpus, with the current lexicon."""
    stems, topics = train_topics([Part.read(path) for path in corpus_files(data, wikipedia_files)])
    add_editions({"topics.npz": npz({"stems": stems, "topics": topics.astype(np.uint16)})}, output)


if __name__ == "__main__":
    main()
