"""Moore's experiments on number senses, beside his figures: `python -m benchmarks.moore_numbers`.

His corpus, the North American News Text, is not available. The senses derived from Google's and Proteno's spoken forms
stand in: their training files for training and seeds, google-dev for testing, and Wikipedia as raw text.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import click
import numpy as np
import orjson

import pwsd
from benchmarks.common import data_option, print_table
from pwsd.evaluation.evaluation import evaluate_model
from pwsd.features.sites import Sites
from pwsd.formats.batch import Batch
from pwsd.formats.files import read_input
from pwsd.kernels.arrays import Mask
from pwsd.kernels.strings import Strings
from pwsd.learning.bootstrapping.rounds import Bootstrap, Sampler, first_labels
from pwsd.learning.training import train
from pwsd.model.model import Model
from pwsd.scorers.decision_list import DecisionList
from pwsd.tasks import define
from pwsd.tasks.base import Examples, Task
from pwsd.tasks.numbers.derivation import folded, number_words
from pwsd.tasks.numbers.settings import Settings

CUTOFFS = (0, 2, 4, 5, 6, 7, 8)
SEED_COUNTS = (5, 10, 20, 40, 60, 100)
SEEDS_TO_BOOTSTRAP = 40
RAW_DOCUMENTS, DOCUMENTS_AT_ONCE = 2000, 50


def numbers_task(**settings: Any) -> Task:
    return define("numbers", **settings).make_task()


def labelled(examples: Examples) -> Examples:
    return replace(examples, sites=examples.sites.take(examples.sites.label != 0))


def draw_seeds(examples: Examples, per_sense: int, draw: int) -> Examples:
    random, label = np.random.default_rng(draw), examples.sites.label
    chosen = [random.permutation(np.flatnonzero(label == sense))[:per_sense] for sense in np.unique(label)]
    return replace(examples, sites=examples.sites.take(np.sort(np.concatenate(chosen))))


def rules_of(model: Model) -> DecisionList:
    return cast(DecisionList, model.scorer("decision-list"))


def percent(mask: Mask) -> float:
    return 100 * float(mask.mean()) if len(mask) else float("nan")


def accuracy(model: Model, test: Examples, scorer: str) -> float:
    return evaluate_model(model, test, scorer).summary()["accuracy"]


def by_cutoff(model: Model, sites: Sites) -> Iterator[tuple[float, float, float]]:
    """Yield coverage, accuracy when abstaining, and accuracy with the commonest sense of the form below the cut-off."""
    _, label, strength = rules_of(model).fired(sites)
    is_right = model.table.labels.hashes()[label] == sites.label
    commonest_is_right = model.table.commonest_labels(model.table.head_entries(sites)) == sites.label
    for cutoff in CUTOFFS:
        covered = strength > cutoff
        yield percent(covered), percent(covered & is_right), percent(np.where(covered, is_right, commonest_is_right))


def supervised(training: Examples, test: Examples) -> None:
    model = train(numbers_task(), training)
    commonest = model.table.commonest_labels(np.array([model.table.all_sites_entry], np.int32))
    rows = [
        ("commonest sense", percent(test.sites.label == commonest), 56.2),
        ("commonest sense of the form", evaluate_model(model, test).summary()["baseline"], ""),
        ("decision list, on its training data", accuracy(model, training, "decision-list"), 97.2),
        ("decision list", accuracy(model, test, "decision-list"), 81.2),
        ("refined (beside Sproat's trees)", accuracy(model, test, "refined"), 97.6),
    ]
    print_table("Supervised", ["method", "accuracy", "Moore"], rows)
    header = "cut-off | coverage | accuracy, abstaining (Moore: 66.0) | accuracy, else commonest (Moore: 81.2)"
    figures = zip(CUTOFFS, by_cutoff(model, test.sites), strict=True)
    print_table("Against the cut-off", header.split(" | "), [(cutoff, *row) for cutoff, row in figures])


def first_round(training: Examples, test: Examples, draws: int) -> None:
    def precision_and_coverage(seeds: Examples) -> tuple[float, float]:
        model = train(numbers_task(scorer="decision-list"), seeds)
        label = first_labels(rules_of(model), seeds.sites, test.sites)
        return percent((model.table.labels.hashes()[label] == test.sites.label)[label >= 0]), percent(label >= 0)

    rows = []
    for count in SEED_COUNTS:
        figures = [precision_and_coverage(draw_seeds(training, count, draw)) for draw in range(draws)]
        rows.append((count, *np.mean(figures, axis=0)))
    print_table("The first round (Moore: gains up to 40 seeds)", ["seeds a sense", "precision", "coverage"], rows)


def accuracy_by_round(seeds: Examples, raw: list[Batch], test: Examples, scorer: str) -> list[float]:
    task = numbers_task(scorer=scorer)
    sampler = Sampler.of(task, seeds)
    bootstrap = Bootstrap(task, seeds, sampler, sampler.sample(raw))
    figures = [
        accuracy(train(task, bootstrap.examples(labels)), test, scorer)
        for labels in (bootstrap.unlabelled, *bootstrap.rounds())
    ]
    return figures + figures[-1:] * (Settings().rounds + 1 - len(figures))


def semi_supervised(training: Examples, raw: list[Batch], test: Examples, draws: int) -> None:
    seeds = [draw_seeds(training, SEEDS_TO_BOOTSTRAP, draw) for draw in range(draws)]
    lists, refined = (
        np.mean([accuracy_by_round(drawn, raw, test, scorer) for drawn in seeds], axis=0)
        for scorer in ("decision-list", "refined")
    )
    rows = [(number or "seeds alone", *pair) for number, pair in enumerate(zip(lists, refined, strict=True))]
    title = f"Bootstrapping from {SEEDS_TO_BOOTSTRAP} seeds a sense (Moore: 75.2, from a baseline of 56.2)"
    print_table(title, ["after round", "decision list", "refined"], rows)


def ambiguous_readings(path: Path) -> None:
    """Score `speak` on NVIDIA's inputs, each of which lists its right readings. Style is left out of the comparison."""
    cases: list[tuple[str, list[list[str]]]] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        text, _, verdict = line.strip().rpartition("~~")
        if verdict == "RAW":
            cases.append((text, []))
        elif verdict == "1":
            cases[-1][1].append(folded(text))
    spoken = [(folded(pwsd.speak(text)), right) for text, right in cases]
    has_digit = np.array([any(map(str.isdigit, text)) for text, _ in cases])
    whole = np.array([said in right for said, right in spoken])
    numbers = np.array([number_words(said) in map(number_words, right) for said, right in spoken])
    parts = ("all", slice(None)), ("with a digit", has_digit)
    rows = [(name, len(whole[part]), percent(whole[part]), percent(numbers[part])) for name, part in parts]
    print_table(
        "Ambiguous readings, by the bundled model", ["inputs", "count", "all words right", "number words right"], rows
    )


@click.command(help=__doc__)
@data_option
@click.option("--draws", default=3, show_default=True, help="Random sets of seeds to average over.")
def main(data: Path, draws: int) -> None:
    task, folder = numbers_task(), data / "numbers"
    training = labelled(task.read_examples([str(folder / "google-train.tsv.xz"), str(folder / "proteno.jsonl.xz")]))
    development = task.read_examples([str(folder / "google-dev.tsv.xz")])
    test = labelled(development)
    lines = read_input(data / "corpus/wikipedia-00.jsonl.zst").splitlines()[:RAW_DOCUMENTS]
    texts = [orjson.loads(line)["text"] for line in lines]
    raw = [Batch(Strings.of(texts[at : at + DOCUMENTS_AT_ONCE])) for at in range(0, len(texts), DOCUMENTS_AT_ONCE)]

    print(f"{len(training.sites):,} numbers for training and {len(test.sites):,} for testing;", end=" ")
    print(f"{len(development.sites) - len(test.sites):,} more in the test file gave no sense.")
    ambiguous_readings(folder / "ambiguous-readings.txt")
    supervised(training, test)
    first_round(training, test, draws)
    semi_supervised(training, raw, test, draws)


if __name__ == "__main__":
    main()
