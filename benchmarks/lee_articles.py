"""Lee's experiments on articles: `python -m benchmarks.lee_articles`, with the data folder in PWSD_DATA."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np

from benchmarks.common import data_option, print_table
from pwsd.evaluation.outcomes import Outcomes, judge
from pwsd.evaluation.splits import random_splits
from pwsd.features.sites import Sites
from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Hashes
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.learning.training import train
from pwsd.model.model import Model
from pwsd.tasks import define
from pwsd.tasks.base import Examples, Task

COMMON_HEADS, RUNS, TRAINING_SHARE = 1500, 25, 0.9
# By the number of classes. For the commonest heads: the commonest label's share, accuracy and coverage; then overall.
PAPER = {2: (64.7, 83.1, 77.1, 81.2), 3: (58.1, 80.3, None, 81.1)}
# Tables 2 and 3: the baseline and accuracy for two classes, and for three.
PAPER_NOUNS = {
    "year": (50.6, 94.2, 50.8, 91.2),
    "company": (86.1, 89.5, 58.8, 88.4),
    "share": (85.4, 98.5, 51.2, 91.8),
    "market": (91.4, 92.6, 69.3, 80.8),
    "price": (71.3, 88.3, 67.0, 83.1),
    "sale": (87.3, 89.4, 72.1, 87.7),
    "month": (78.3, 94.8, 55.8, 91.8),
    "stock": (89.0, 92.2, 73.6, 82.7),
    "rate": (68.1, 86.5, 61.4, 81.6),
    "president": (56.3, 85.7, 74.9, 79.9),
    "time": (73.8, 89.9, 48.5, 85.4),
    "week": (67.7, 90.9, 60.2, 88.2),
    "business": (84.1, 85.4, 66.9, 75.2),
    "analyst": (84.1, 89.5, 71.0, 88.3),
    "day": (62.0, 90.1, 53.4, 89.0),
    "official": (63.9, 81.1, 76.4, 83.2),
    "issue": (82.7, 87.5, 48.2, 79.9),
    "people": (89.9, 94.9, 87.0, 88.3),
    "investor": (52.3, 77.0, 87.6, 89.5),
    "group": (55.5, 85.2, 37.4, 77.5),
}
PAPER_AVERAGES = {2: (74.0, 89.1), 3: (63.6, 85.2), 4: (None, 84.6)}
_NO_TEXT = Batch(Strings.of([""]))  # Only labels are scored here, so a model needs no text to learn sounds from.

Row = Sequence[Any]


@dataclass(frozen=True)
class Sample:
    """The labelled sites of a corpus's training and test files."""

    task: Task
    training: Sites
    test: Sites

    @classmethod
    def read(cls, training: Sequence[Path], test: Path, classes: int, scorer: str = "pwsd") -> Sample:
        task = define("articles", scorer=scorer, classes=classes).make_task()
        return cls(task, Sites.joined([labelled_sites(task, path) for path in training]), labelled_sites(task, test))

    def outcomes(self, training: Sites, test: Sites) -> Outcomes:
        model = train(self.task, Examples(_NO_TEXT, training))
        return judge(model, None, Examples(_NO_TEXT, test), np.arange(len(test)))


def labelled_sites(task: Task, path: Path) -> Sites:
    sites = task.read_examples([str(path)]).sites
    return sites.take(sites.label != 0).detached()


def percent(right: np.ndarray) -> float | None:
    return 100 * float(right.mean()) if len(right) else None


def commonest_heads(sites: Sites) -> Hashes:
    heads, counts = np.unique(sites.head, return_counts=True)
    return heads[np.argsort(-counts, kind="stable")[:COMMON_HEADS]]


def overall_figures(sample: Sample) -> Row:
    """Return the figures of `PAPER`, then the accuracy of a model of every head, and the number of test sites."""
    heads = commonest_heads(sample.training)
    outcomes = sample.outcomes(sample.training.take(np.isin(sample.training.head, heads)), sample.test)
    covered = np.isin(outcomes.head, heads)
    labels, counts = np.unique(sample.training.label, return_counts=True)
    right = outcomes.gold[covered] == labels[counts.argmax()], outcomes.right[covered], covered, outcomes.right
    return *map(percent, right), percent(sample.outcomes(sample.training, sample.test).right), len(sample.test)


def noun_figures(sample: Sample) -> dict[str, Row]:
    """Return the baseline and accuracy for each of the paper's nouns, over random splits of all their examples."""
    sites, heads = Sites.joined([sample.training, sample.test]), hashes_of(PAPER_NOUNS)
    sites = sites.take(np.isin(sites.head, heads)).detached()
    splits = random_splits(sites, int(TRAINING_SHARE * len(sites)), RUNS)
    outcomes = Outcomes.joined([sample.outcomes(sites.take(trained), sites.take(tested)) for trained, tested in splits])
    figures: dict[str, Row] = {
        noun: [percent(right[outcomes.head == head]) for right in (outcomes.baseline_right, outcomes.right)]
        for noun, head in zip(PAPER_NOUNS, heads, strict=True)
    }
    return figures | {"average": np.mean([pair for pair in figures.values() if None not in pair], axis=0).tolist()}


def bundled_accuracy(test: Path, classes: int) -> float | None:
    """For two classes, the bundled model chooses between its two articles wherever the text has one."""
    model = Model.bundled("articles")
    sites = labelled_sites(model.task, test)
    scores = model.scorer().score(sites)
    labels = model.table.labels.hashes()[scores.labels]
    ruled_out = hashes_of(["none"] if classes == 2 else [])
    best = np.where(np.isin(labels, ruled_out), -1, scores.probabilities).argmax(axis=1)
    return percent((labels[np.arange(len(sites)), best] == sites.label)[~np.isin(sites.label, ruled_out)])


def scorer_rows(training: Sequence[Path], test: Path) -> Iterator[Row]:
    yield "Lee's paper, on the whole Journal", PAPER[2][-1], PAPER[3][-1]
    for scorer in "pwsd", "decision-list", "refined":
        samples = (Sample.read(training, test, classes, scorer) for classes in (2, 3))
        accuracies = (percent(sample.outcomes(sample.training, sample.test).right) for sample in samples)
        yield f"`{scorer}`, trained on the sample", *accuracies
    yield "the bundled model, which has seen none of the Journal", *(bundled_accuracy(test, count) for count in (2, 3))


@click.command()
@data_option
@click.option("--wikipedia-files", default=2, show_default=True, help="How many files of the corpus to train on.")
def main(data: Path, wikipedia_files: int) -> None:
    journal = [data / "syntax/wsj-chunks-train.txt.xz"], data / "syntax/wsj-chunks-test.txt.xz"
    wikipedia = sorted(data.glob("corpus/wikipedia-*"))[:wikipedia_files], data / "articles/wikipedia-dev.txt.xz"
    overall, nouns = [], {}
    for classes in 2, 3, 4:
        if classes in PAPER:
            overall.append((classes, "paper", *PAPER[classes], None, None))
        for name, files in ("WSJ sample", journal), ("Wikipedia", wikipedia):
            sample = Sample.read(*files, classes)
            overall.append((classes, name, *overall_figures(sample)))
            nouns.setdefault(classes, []).append(noun_figures(sample))

    header = "classes, text, baseline, accuracy, coverage, with the default for other heads, every head, test sites"
    print_table(f"The {COMMON_HEADS:,} commonest heads", header.split(", "), overall)
    header = "noun, paper baseline, paper, WSJ baseline, WSJ, Wikipedia baseline, Wikipedia"
    for classes, (on_journal, on_wikipedia) in nouns.items():
        first = 2 * (classes - 2)
        paper = {noun: row[first : first + 2] for noun, row in PAPER_NOUNS.items() if classes in PAPER}
        rows = [
            (noun, *row, *on_journal[noun], *on_wikipedia[noun])
            for noun, row in (paper | {"average": PAPER_AVERAGES[classes]}).items()
        ]
        print_table(f"The paper's 20 nouns, {classes} classes", header.split(", "), rows)
    print_table(
        "Each scorer on the WSJ sample, with every head",
        ["scorer", "two classes", "three classes"],
        [*scorer_rows(*journal)],
    )


if __name__ == "__main__":
    main()
