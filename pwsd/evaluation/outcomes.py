"""A scorer's answers set beside the gold labels, and the figures that follow."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from pwsd.kernels.arrays import Floats, Hashes, Longs, Mask
from pwsd.model.model import Model
from pwsd.tasks.base import Examples


@dataclass(frozen=True)
class Outcomes:
    """A column for each property of the tested sites."""

    site: Longs  # Its place among the examples.
    head: Hashes
    gold: Hashes
    answer: Hashes  # 0 where the scorer gave none.
    probability: Floats
    right: Mask
    baseline_right: Mask  # Whether the head's commonest label in training is right.

    def __len__(self) -> int:
        return len(self.site)

    @classmethod
    def joined(cls, parts: Sequence[Outcomes]) -> Outcomes:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def figures(self) -> dict[str, float]:
        """Return the scores in percent. Accuracy counts a missing answer as wrong; precision leaves it out."""
        right, answered = int(self.right.sum()), int(np.count_nonzero(self.answer))
        return {
            "accuracy": percent(right, len(self)),
            "baseline": percent(int(self.baseline_right.sum()), len(self)),
            "coverage": percent(answered, len(self)),
            "precision": percent(right, answered),
            "f1": percent(2 * right, answered + len(self)),
        }


def percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 2) if whole else 0.0


def judge(model: Model, scorer_name: str | None, examples: Examples, tested: Longs) -> Outcomes:
    """Score the tested sites, which must have labels."""
    scorer, table = model.scorer(scorer_name), model.table
    sites = model.task.with_known_heads(examples.sites.take(tested), scorer)
    others = () if examples.other_labels is None else examples.other_labels[:, tested]
    accepted = np.array([sites.label, *others])

    def is_right(labels: Hashes) -> Mask:
        return (accepted == labels).any(axis=0) & (labels != 0)

    places, probability = scorer.score(sites).best()
    answer = table.labels.hashes()[places] * (places >= 0)
    entries = table.head_entries(sites)
    if model.task.design.shared_labels:
        entries[entries < 0] = table.all_sites_entry
    baseline = table.commonest_labels(entries)
    return Outcomes(tested, sites.head, sites.label, answer, probability, is_right(answer), is_right(baseline))
