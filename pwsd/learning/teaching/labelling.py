"""Spend the teacher where the tables are unsure: in each round it reads the raw sites that they know least about."""

from collections.abc import Callable, Sequence

import numpy as np

from pwsd.features.sites import Sites
from pwsd.kernels.arrays import Floats, Hashes, Longs
from pwsd.learning.bootstrapping.rounds import Bootstrap
from pwsd.learning.bootstrapping.sampling import ranks_among_equals
from pwsd.learning.teaching.classifier import label_chances
from pwsd.learning.teaching.windows import Window, windows_of
from pwsd.scorers.refined.weights import kinds_of

type Read = Callable[[str, Sequence[Window]], Floats]  # From a step's name and some windows to their vectors.

_ROUNDS = 3
_SEEDS_OF_A_LABEL = 1000  # More teach the teacher little.
_SURE = 0.995  # The tables need no teacher here.
# The teacher's chance that a label needs, by the seeds of its head: the more they teach, the more a wrong label harms.
_SEEDS, _LEAST_CHANCES = (300, 1000), (0.5, 0.9)


def taught_labels(bootstrap: Bootstrap, read: Read, most: int) -> Hashes:
    """Return the raw sites' labels, with 0 for none. The teacher reads at most so many of each head."""
    raw, labels = bootstrap.raw_sites(), bootstrap.unlabelled
    student = bootstrap.scorer("refined", labels)
    table, seeds = student.table, _seeds_to_read(bootstrap.seed_sites(), raw)
    sites = Sites.joined([seeds, raw])
    candidates = table.candidates(sites, student.design.shared_labels)
    gold = (candidates[: len(seeds)] == table.label_index.find(seeds.label)[:, None]).argmax(axis=1)
    kinds, heads = kinds_of(table, student.design), np.sort(seeds.head)
    least = np.interp(heads.searchsorted(raw.head, "right") - heads.searchsorted(raw.head), _SEEDS, _LEAST_CHANCES)
    vectors, asked = [read("Reading the seeds", windows_of(bootstrap.texts, seeds))], np.empty(0, np.int64)
    for number in range(_ROUNDS):
        student = bootstrap.scorer("refined", labels)
        sureness = student.score(raw).best()[1]
        sureness[asked] = 1
        quota = most * (number + 1) // _ROUNDS - most * number // _ROUNDS
        if not len(chosen := _least_sure(raw.head, sureness, quota)):
            continue
        vectors.append(
            read(f"Labelling, round {number + 1} of {_ROUNDS}", windows_of(bootstrap.texts, raw.take(chosen)))
        )
        asked = np.concatenate([asked, chosen])
        known = np.concatenate([np.arange(len(seeds)), len(seeds) + asked])
        chances = label_chances(np.concatenate(vectors), sites.head[known], candidates[known], kinds, gold)[
            len(seeds) :
        ]
        best = candidates[len(seeds) + asked, chances.argmax(axis=1)]
        labels = labels.copy()
        labels[asked] = table.labels.hashes()[best] * (chances.max(axis=1) >= least[asked])
    return labels


def _seeds_to_read(seeds: Sites, raw: Sites) -> Sites:
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(np.isin(seeds.head, raw.head)))
    group = seeds.head[shuffled] * np.uint64(3) + seeds.label[shuffled]
    order = np.argsort(group, kind="stable")
    return seeds.take(np.sort(shuffled[order][ranks_among_equals(group[order]) < _SEEDS_OF_A_LABEL]))


def _least_sure(heads: Hashes, sureness: Floats, quota: int) -> Longs:
    order = np.lexsort((sureness, heads))
    return order[(ranks_among_equals(heads[order]) < quota) & (sureness[order] < _SURE)]
