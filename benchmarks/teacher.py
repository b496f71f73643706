"""Learn interest and line from a few seeds, with and without a teacher; and from all the examples with the corpus."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click
import numpy as np

from benchmarks.common import data_option, print_head, print_row
from benchmarks.lee_senses import INTEREST_TRAIN_SIZE, LINE_TRAIN_SIZE
from pwsd.evaluation.outcomes import judge
from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Floats, Longs
from pwsd.kernels.strings import Strings
from pwsd.learning.bootstrapping.rounds import Bootstrap, Sampler
from pwsd.learning.teaching.encoder import encoder_named
from pwsd.learning.teaching.labelling import taught_labels
from pwsd.learning.teaching.windows import Window
from pwsd.learning.training import train
from pwsd.tasks import define
from pwsd.tasks.base import Examples
from recipes.corpus import all_genres, read_texts

TRAIN_SIZES = {"interest": INTEREST_TRAIN_SIZE, "line": LINE_TRAIN_SIZE}
SEEDS_A_SENSE = 15
TASK = define("senses", scorer="refined").make_task()


class Reader:
    """Reads each window once, however many draws ask for it."""

    def __init__(self, teacher: str) -> None:
        self._encoder, self._known = encoder_named(teacher), dict[Window, Floats]()

    def __call__(self, step: str, windows: Sequence[Window]) -> Floats:
        if new := sorted({*windows} - self._known.keys(), key=lambda window: (len("".join(window)), window)):
            self._known |= zip(new, self._encoder.vectors(new), strict=True)
        return np.array([self._known[window] for window in windows])


def bootstrap_of(examples: Examples, seeds: Longs, raw: Iterable[Batch]) -> Bootstrap:
    given = Examples(examples.batch, examples.sites.take(seeds))
    sampler = Sampler.of(TASK, given)
    return Bootstrap(TASK, given, sampler, sampler.sample(raw))


def few_seeds(examples: Examples, draw: int, read: Reader) -> list[float]:
    """A quarter of the other examples are kept out of the raw text too."""
    shuffled, labels = np.random.default_rng(draw).permutation(len(examples.sites)), examples.sites.label
    seeds = np.concatenate([shuffled[labels[shuffled] == label][:SEEDS_A_SENSE] for label in np.unique(labels)])
    others = shuffled[~np.isin(shuffled, seeds)]
    unseen, raw = np.split(others, [len(others) // 4])
    bootstrap = bootstrap_of(examples, seeds, [Batch(examples.batch.texts.take(raw))])
    rounds = [bootstrap.unlabelled, *bootstrap.rounds()]
    taught = taught_labels(bootstrap, read, TASK.settings.teacher_sample)
    ways = (rounds[0], raw), (rounds[bootstrap.best_round()], raw), (taught, raw), (taught, unseen)
    results = [judge(train(TASK, bootstrap.examples(given)), None, examples, tested) for given, tested in ways]
    return [*(100 * result.right.mean() for result in results), results[-1].calibration_error()]


def all_examples(examples: Examples, size: int, corpus: Sequence[Batch], read: Reader, draw: int) -> list[float]:
    seeds, tested = np.split(np.random.default_rng(draw).permutation(len(examples.sites)), [size])
    bootstrap = bootstrap_of(examples, seeds, corpus)
    ways = bootstrap.unlabelled, taught_labels(bootstrap, read, TASK.settings.teacher_sample)
    return [100 * judge(train(TASK, bootstrap.examples(one)), None, examples, tested).right.mean() for one in ways]


@click.command(help=__doc__)
@data_option
@click.option("--teacher", default="google-bert/bert-base-uncased", show_default=True)
@click.option("--draws", default=5, show_default=True)
@click.argument("parts", nargs=-1, type=click.Choice(["few", "all"]))
def main(data: Path, teacher: str, draws: int, parts: Sequence[str]) -> None:
    read = Reader(teacher)
    words = {word: TASK.read_examples([str(data / "senses" / f"{word}.xml.xz")]) for word in TRAIN_SIZES}
    if "few" in parts or not parts:
        print_head("word", "seeds alone", "bootstrapped", "taught", "taught, on unseen sentences", "calibration error")
        for word, examples in words.items():
            *accuracy, error = np.mean([few_seeds(examples, draw, read) for draw in range(draws)], axis=0).tolist()
            print_row([word, *accuracy, f"{error:.3f}"])
    if "all" in parts or not parts:
        print_head("word", "examples", "alone", "taught on the corpus")
        texts = [text for path in all_genres(data, 12) for text in read_texts(path)]
        for word, examples in words.items():
            lines = [line for text in texts if word in text for line in text.splitlines() if word in line]
            corpus, size = [Batch(Strings.of(lines))], TRAIN_SIZES[word]
            runs = [all_examples(examples, size, corpus, read, draw) for draw in range(draws)]
            print_row([word, size, *np.mean(runs, axis=0).tolist()])


if __name__ == "__main__":
    main()
