"""Add examples to a model whose own examples are gone. Its rows stay, and the new ones move its weights a little."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pwsd.features.sites import Sites
from pwsd.kernels.arrays import Hashes
from pwsd.kernels.hashing import MIX_FACTOR
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import Strings
from pwsd.model.model import Model
from pwsd.scorers.base import Start
from pwsd.tables.counts import HEAD_COLUMN, Counts
from pwsd.tables.shards import read_counts, read_shard, rows_with
from pwsd.tables.table import Table, keys_of_rows

_COUNT_THAT_HALVES = 3  # An entry that the base saw so often moves half as readily as a new one.


def with_heads_of(base: Model, sites: Sites) -> Sites:
    """A word that the base knows keeps its head there, whatever the examples call it."""
    known = base.task.with_known_heads(replace(sites, head=np.zeros_like(sites.head)), base.scorer()).head
    spellings = Strings.joined([sites.spellings(), base.table.labels])
    return replace(sites, head=np.where(known != 0, known, sites.head), spellings=lambda: spellings)


def kept_counts(base: Model, sites: Sites) -> list[Counts]:
    """Leave out the heads for which the examples have none of the base's labels: they ask another question."""
    candidates = base.table.candidates(sites, shared_labels=False)
    shares_label = ((base.table.labels.hashes()[candidates] == sites.label[:, None]) & (candidates >= 0)).any(axis=1)
    replaced = np.setdiff1d(sites.head, sites.head[shares_label])
    if len(lost := np.intersect1d(replaced, sites.head[(candidates >= 0).any(axis=1)])):
        words = ", ".join(sorted(sites.spelled(lost)))
        logging.getLogger("pwsd").warning(
            "Your examples replace the base's, with which they share no label, for: %s.", words
        )
    whole = map(read_counts, base.shards())
    return [counts.take(~np.isin(counts.strings.hashes(), replaced)[counts.ids[HEAD_COLUMN]]) for counts in whole]


def start_from(base: Model, shard: bytes, table: Table) -> Start | None:
    """Carry the base's weights over to the new table, which has one shard."""
    if (weights := base.learned().get("weights")) is None:
        return None
    old = KeyIndex.of(_row_hashes(base.shards(), base.table)).find(_row_hashes([shard], table))
    seen = np.add.reduceat(np.append(base.table.count, 0)[old], table.first[:-1])
    # Back-off rows serve every head, so only the base's many examples may weigh them.
    pliancy = ~rows_with(shard, "head", [""])[table.first[:-1]] / (1 + seen / _COUNT_THAT_HALVES)
    return Start(np.append(weights, 0)[old].astype(np.float32), pliancy.astype(np.float32))


def _row_hashes(shards: Sequence[bytes], table: Table) -> Hashes:
    entries = np.concatenate([keys_of_rows(batch) for shard in shards for batch in read_shard(shard)])
    return entries * MIX_FACTOR + table.labels.hashes()[table.label]
