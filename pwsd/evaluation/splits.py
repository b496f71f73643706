"""Seeded ways to part labelled sites into training and test, in proportion to each head's labels."""

from collections.abc import Iterator

import numpy as np

from pwsd.errors import UsageError
from pwsd.features.sites import Sites
from pwsd.kernels.arrays import Doubles, Longs

Split = tuple[Longs, Longs]  # The places of the training sites and of the test sites.


def random_splits(sites: Sites, train_size: int, runs: int) -> Iterator[Split]:
    """Take evenly spaced sites from a line-up by label, so that each label gets its share, to within one."""
    random, labelled = np.random.default_rng(0), np.flatnonzero(sites.label)
    if not 0 < train_size < len(labelled):
        raise UsageError(
            f"--train-size must be from 1 to {len(labelled) - 1}, to leave some of the {len(labelled)} examples "
            f"for testing; it is {train_size}."
        )
    if runs < 1:
        raise UsageError(f"--runs must be 1 or more, not {runs}.")
    for _ in range(runs):
        lined_up = _lined_up(sites, labelled, random.random(len(labelled)))
        picked = (np.arange(train_size) * len(labelled) + random.integers(len(labelled))) // train_size
        yield np.sort(lined_up[picked]), np.sort(np.delete(lined_up, picked))


def cross_validation(sites: Sites, count: int) -> Iterator[Split]:
    """Test every site once."""
    labelled = np.flatnonzero(sites.label)
    if not 2 <= count <= len(labelled):
        raise UsageError(f"--folds must be from 2 to the number of examples, {len(labelled)}; it is {count}.")
    lined_up = _lined_up(sites, labelled, np.random.default_rng(0).random(len(labelled)))
    for fold in range(count):
        tested = slice(fold, None, count)
        yield np.sort(np.delete(lined_up, tested)), np.sort(lined_up[tested])


def _lined_up(sites: Sites, labelled: Longs, chance: Doubles) -> Longs:
    return labelled[np.lexsort((chance, sites.label[labelled], sites.head[labelled]))]
