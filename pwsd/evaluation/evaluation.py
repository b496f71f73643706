"""Evaluate a built model, or a task's settings on splits of the examples."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import fspath
from typing import Any, NamedTuple

import numpy as np

from pwsd.errors import InputError, UsageError
from pwsd.evaluation.outcomes import Outcomes, judge
from pwsd.evaluation.splits import Split, cross_validation, random_splits
from pwsd.formats.files import AnyPath, path_list
from pwsd.kernels.arrays import Longs
from pwsd.learning.training import train
from pwsd.model.model import Model
from pwsd.scorers.settings import SCORER_NAMES
from pwsd.tasks import define
from pwsd.tasks.base import Examples, Task

DEFAULT_RUNS = 10
_CURVE_SHARES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.7)
_CURVE_RUNS = 5


@dataclass(frozen=True)
class Evaluation:
    examples: Examples
    scorer: str
    runs: list[Outcomes]
    model: Model  # That of the last run.
    train_size: int | None = None  # Where the models were trained on splits.

    def summary(self) -> dict[str, Any]:
        """Return what `evaluate --json` prints."""
        labelled = int(np.count_nonzero(self.examples.sites.label))
        summary = {"task": self.model.task.name, "scorer": self.scorer, **Outcomes.joined(self.runs).figures()}
        summary |= {"examples": labelled, "unlabelled": len(self.examples.sites) - labelled}
        if self.train_size is not None:
            spread = round(float(np.std([100 * run.right.mean() for run in self.runs])), 2)
            summary |= {"train_size": self.train_size, "runs": len(self.runs), "deviation": spread}
        return summary


class CurvePoint(NamedTuple):
    train_size: int
    accuracy: float
    baseline: float


def evaluate(
    task: str,
    gold: AnyPath | Sequence[AnyPath],
    *,
    model: AnyPath | None = None,
    scorer: str | None = None,
    train_size: int | None = None,
    runs: int | None = None,
    folds: int | None = None,
    raw_text: bool = False,
    **settings: Any,
) -> Evaluation:
    """Score a model, by default the bundled one, against files of gold labels.

    With `train_size` or `folds`, train on parts of those files instead, with any `settings` that `build` takes.
    """
    trained = define(task, scorer=scorer or SCORER_NAMES[0], **settings).make_task()
    paths = path_list(gold)
    if sum(way is not None for way in (model, train_size, folds)) > 1:
        raise UsageError("Give only one of --model, --train-size and --folds: the last two train models of their own.")
    if raw_text and (train_size is not None or folds is not None):
        raise UsageError("--raw-text is for a built model; leave out --train-size and --folds.")
    if train_size is None and runs is not None:
        raise UsageError("--runs counts random splits; add --train-size.")
    if train_size is None and folds is None:
        if settings:
            option = min(settings).replace("_", "-")
            raise UsageError(f"--{option} is for training; give it to `pwsd build`, or add --train-size or --folds.")
        built = Model.bundled(task) if model is None else Model.named(fspath(model))
        if built.task.name != task:
            raise UsageError(f"The model {built.name} is for {built.task.name}; give a model for {task}.")
        return evaluate_model(built, built.task.read_examples(paths), scorer, raw_text)
    examples = trained.read_examples(paths)
    _labelled(task, examples)
    if train_size is None:
        return evaluate_splits(trained, examples, cross_validation(examples.sites, folds or 0))
    splits = random_splits(examples.sites, train_size, DEFAULT_RUNS if runs is None else runs)
    return evaluate_splits(trained, examples, splits)


def evaluate_model(model: Model, examples: Examples, scorer: str | None = None, raw_text: bool = False) -> Evaluation:
    scorer = scorer or model.manifest["scorers"][0]
    outcomes = judge(model, scorer, examples, _labelled(model.task.name, examples), raw_text)
    if not (outcomes.answer.any() or outcomes.baseline_right.any()):
        raise InputError(
            f"The model {model.name} knows none of these examples' words; "
            "give another with --model, or train on the examples with --train-size or --folds."
        )
    if not outcomes.right.any() and not np.isin(outcomes.gold, model.table.labels.hashes()).any():
        raise InputError(
            f"The model {model.name} knows none of these examples' labels, so it can get none right; "
            "give another with --model, or train on the examples with --train-size or --folds."
        )
    return Evaluation(examples, scorer, [outcomes], model)


def evaluate_splits(task: Task, examples: Examples, splits: Iterable[Split]) -> Evaluation:
    """Train afresh on each split, and test the best scorer that the task's settings build."""
    scorer, runs = task.settings.scorers()[0], []
    for trained, tested in splits:
        model = train(task, Examples(examples.batch, examples.sites.take(trained)))
        runs.append(judge(model, scorer, examples, tested))
    return Evaluation(examples, scorer, runs, model, len(trained))


def learning_curve(task: Task, examples: Examples, sizes: Iterable[int], runs: int) -> Iterator[CurvePoint]:
    for size in sizes:
        summary = evaluate_splits(task, examples, random_splits(examples.sites, size, runs)).summary()
        yield CurvePoint(size, summary["accuracy"], summary["baseline"])


def curve_up_to(evaluation: Evaluation) -> list[CurvePoint]:
    """Return the learning curve that ends in an evaluation on splits. A built model has none."""
    if evaluation.train_size is None:
        return []
    sizes = sorted({int(share * evaluation.train_size) for share in _CURVE_SHARES} - {0})
    runs, summary = min(len(evaluation.runs), _CURVE_RUNS), evaluation.summary()
    points = learning_curve(evaluation.model.task, evaluation.examples, sizes, runs)
    return [*points, CurvePoint(evaluation.train_size, summary["accuracy"], summary["baseline"])]


def _labelled(task: str, examples: Examples) -> Longs:
    if not examples.sites.label.any():
        raise InputError(f"The input holds no labelled example for the {task} task; check that it is the right file.")
    return np.flatnonzero(examples.sites.label)
