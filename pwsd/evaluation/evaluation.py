"""Evaluate a built model, or a task's settings on splits of the examples."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pwsd.errors import InputError
from pwsd.evaluation.outcomes import Outcomes, judge
from pwsd.evaluation.splits import Split, random_splits
from pwsd.model import Model
from pwsd.tasks.base import Examples, Task
from pwsd.training import train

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


def evaluate_model(model: Model, examples: Examples, scorer: str | None = None) -> Evaluation:
    labelled = np.flatnonzero(examples.sites.label)
    if not len(labelled):
        raise InputError(f"The input holds no labelled example for the {model.task.name} task; check the file.")
    scorer = scorer or model.manifest["scorers"][0]
    return Evaluation(examples, scorer, [judge(model, scorer, examples, labelled)], model)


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
