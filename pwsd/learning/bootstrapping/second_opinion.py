"""What a scorer trained on the seeds thinks of raw sites. It keeps one loose rule from taking over a whole head."""

from dataclasses import dataclass

import numpy as np

from pwsd.features.sites import Sites
from pwsd.kernels.arrays import Doubles, Hashes
from pwsd.scorers.base import Scorer

_PLAUSIBLE, _SURE = 0.4, 0.8
_STEPS = 3  # More would let a scorer that is not quite calibrated wipe out the rare labels.


@dataclass(frozen=True)
class SecondOpinion:
    labels: Hashes  # [site, candidate], padded with 0.
    probabilities: Doubles

    @classmethod
    def of(cls, scorer: Scorer, raw: Sites) -> SecondOpinion:
        """Seeds seldom come at natural frequencies, so find those of each head by expectation maximization."""
        scores, table = scorer.score(raw), scorer.table
        entries, head = np.unique(table.head_entries(raw), return_inverse=True)
        rows = table.first[entries, None] + np.arange(scores.labels.shape[1])
        among_seeds = table.count.take(rows, mode="clip") + 1.0
        probabilities = by_seeds = scores.probabilities.astype(np.float64)
        for _ in range(_STEPS):
            in_text = np.zeros(among_seeds.shape)
            np.add.at(in_text, head, probabilities)
            probabilities = by_seeds * (in_text / among_seeds)[head]
            probabilities /= np.maximum(probabilities.sum(axis=1, keepdims=True), np.finfo(np.float64).tiny)
        return cls(table.labels.hashes()[scores.labels] * (scores.labels >= 0), probabilities)

    def checked(self, labels: Hashes) -> Hashes:
        """Take back the labels that the scorer finds unlikely."""
        return labels * ((self.labels == labels[:, None]) & (self.probabilities >= _PLAUSIBLE)).any(axis=1)

    def completed(self, labels: Hashes) -> Hashes:
        """Also give the scorer's own label to the other sites, where it is sure."""
        labels = self.checked(labels)
        return np.where(labels != 0, labels, (self.labels * (self.probabilities >= _SURE)).max(axis=1))
