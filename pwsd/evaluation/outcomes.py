"""A scorer's answers set beside the gold labels, and the figures that follow."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from pwsd.features.sites import Sites
from pwsd.kernels.arrays import Doubles, Floats, Hashes, Ints, Longs, Mask
from pwsd.model.model import Model
from pwsd.scorers.base import Scorer
from pwsd.tables.table import Table
from pwsd.tasks.base import Examples
from pwsd.text.tokenizer import tokenize

_FEWEST_FOR_OWN_BASELINE, _FEWEST_OF_A_RIVAL = 10, 3


@dataclass(frozen=True)
class Outcomes:
    """A column for each property of the tested sites."""

    site: Longs  # Its place among the examples.
    head: Hashes
    gold: Hashes
    answer: Hashes  # 0 where the scorer gave none.
    probability: Floats
    right: Mask
    baseline_right: Mask  # Whether the head's commonest label is right.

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
            "calibration_error": round(self.calibration_error(), 4),
        }

    def calibration(self) -> tuple[Doubles, Doubles, Longs]:
        """Return the mean probability, the share right and the number of the answers in each tenth that has any."""
        probability, right = self.probability[self.answer != 0], self.right[self.answer != 0]
        tenth = np.minimum(probability * 10, 9).astype(np.int64)
        sizes = np.bincount(tenth)
        sure, share = (np.bincount(tenth, column)[sizes > 0] / sizes[sizes > 0] for column in (probability, right))
        return sure, share, sizes[sizes > 0]

    def calibration_error(self) -> float:
        sure, share, sizes = self.calibration()
        return float(np.abs(sure - share) @ sizes / max(int(sizes.sum()), 1))


def percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 2) if whole else 0.0


def judge(model: Model, scorer_name: str | None, examples: Examples, tested: Longs, raw_text: bool = False) -> Outcomes:
    """Score the tested sites, which must have labels. With `raw_text`, the model must first find them by itself."""
    scorer, table = model.scorer(scorer_name), model.table
    sites = model.task.with_known_heads(examples.sites.take(tested), scorer)
    others = () if examples.other_labels is None else examples.other_labels[:, tested]
    accepted = np.array([sites.label, *others])

    def is_right(labels: Hashes) -> Mask:
        return (accepted == labels).any(axis=0) & (labels != 0)

    places, probability = _best_in_raw_text(model, scorer, examples, sites) if raw_text else scorer.score(sites).best()
    answer = table.labels.hashes()[places] * (places >= 0)
    entries = table.head_entries(sites)
    if model.task.design.shared_labels:
        entries[entries < 0] = table.all_sites_entry
    baseline = _baseline(table, entries, sites.label)
    return Outcomes(tested, sites.head, sites.label, answer, probability, is_right(answer), is_right(baseline))


def _best_in_raw_text(model: Model, scorer: Scorer, examples: Examples, gold: Sites) -> tuple[Ints, Floats]:
    """Return the answer at the first of the model's own sites that overlaps each gold one, or -1."""
    found = model.task.sites(tokenize(examples.batch), scorer)
    places, probability = scorer.score(found).best()
    at = found.end.searchsorted(gold.start, "right")
    at[np.append(found.start, 0)[at] >= gold.end] = len(found)
    return np.append(places, -1)[at], np.append(probability * model.task.chance_of_site(scorer), np.float32(0))[at]


def _baseline(table: Table, entries: Ints, gold: Hashes) -> Hashes:
    """Take each head's commonest label in training. Balanced seeds have none, so there the gold decides."""
    baseline = table.commonest_labels(entries)
    heads, sizes = np.unique(entries[entries >= 0], return_counts=True)
    for entry in heads[sizes >= _FEWEST_FOR_OWN_BASELINE].tolist():
        counts, own = table.count[table.rows_of(entry)], entries == entry
        is_rival = (3 * counts >= 2 * counts.max()) & (counts >= min(int(counts.max()), _FEWEST_OF_A_RIVAL))
        rivals = table.labels.take(table.label[table.rows_of(entry)][is_rival]).hashes()
        baseline[own] = rivals[(gold[own] == rivals[:, None]).sum(axis=1).argmax()]
    return baseline
