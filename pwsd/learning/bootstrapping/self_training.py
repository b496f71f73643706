"""Rounds of bootstrapping in which a calibrated scorer labels the raw sites that it is surest of."""

from collections.abc import Callable, Iterator

import numpy as np

from pwsd.features.sites import Sites
from pwsd.kernels.arrays import Hashes
from pwsd.learning.bootstrapping.sampling import ranks_among_equals
from pwsd.scorers.base import Scorer

_LAST_SHARE = 0.7  # Of the sites that a label is expected to have.


def self_training_rounds(trained_with: Callable[[Hashes], Scorer], raw: Sites, rounds: int) -> Iterator[Hashes]:
    """Yield the raw sites' labels after each round, with 0 for none. `trained_with` adds such labels to the seeds.

    Each label of a head has a quota, from what the seeds alone expect. Without one, the commonest would take over.
    """
    labels = np.zeros(len(raw), np.uint64)
    heads, head = np.unique(raw.head, return_inverse=True)
    for number in range(rounds):
        scorer = trained_with(labels)
        scores = scorer.score(raw)
        if not number:
            expected = np.zeros((len(heads), scores.labels.shape[1]))
            np.add.at(expected, head, scores.probabilities)
        place, probability = scores.best()
        group = head * expected.shape[1] + scores.probabilities.argmax(axis=1)
        order = np.lexsort((-probability, group))
        rank = np.empty(len(raw), np.int64)
        rank[order] = ranks_among_equals(group[order])
        quota = expected.ravel()[group] * _LAST_SHARE * (number + 1) / rounds
        labels = scorer.table.labels.hashes()[place] * ((place >= 0) & (rank < quota))
        yield labels
