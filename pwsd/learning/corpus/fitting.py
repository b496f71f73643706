"""Fit the refined scorer on a corpus's passages, and choose the rows to keep."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from pwsd.features.sites import Sites
from pwsd.formats.files import read_bytes
from pwsd.kernels.arrays import Bytes, Mask
from pwsd.kernels.key_index import KeyIndex
from pwsd.learning.corpus.counting import labelled
from pwsd.learning.corpus.passages import read_passage
from pwsd.model.model import index_shards
from pwsd.scorers.base import Learned
from pwsd.scorers.refined.adaptation import adapt_network
from pwsd.scorers.refined.count_codes import dense_counts
from pwsd.scorers.refined.network_fit import DenseTable, FitOptions, Passage, fit_network
from pwsd.scorers.refined.scorer import RefinedScorer
from pwsd.system.memory import release_free_memory
from pwsd.tables.shards import read_shard
from pwsd.tables.table import Entries, all_sites_key
from pwsd.tasks.base import Task
from pwsd.text.tokenizer import tokenize

# Past this, more text improves the counts but hardly the network, and the time to fit it stops growing.
MOST_FITTED_SITES = 32_000_000

StoredPassage = tuple[str, dict[str, Any]]  # The prefix of a piece's files, and what `PassageWriter` noted.


@dataclass(frozen=True)
class Shard:
    path: str
    rows: int
    min_count: int  # It has every entry that was seen so often.


def fit_row_weights(task: Task, shards: Sequence[Shard], stored: Sequence[StoredPassage]) -> Learned:
    table = index_shards([read_bytes(shard.path) for shard in shards], sum(shard.rows for shard in shards))
    return RefinedScorer.fit(table, task.design, Sites.joined([passage.read() for passage in _chosen(task, stored)]))


def fit_and_prune(
    task: Task, shards: Sequence[Shard], stored: Sequence[StoredPassage], limit: int, fit_options: FitOptions
) -> tuple[Learned, list[Mask]]:
    """Fit the network. Return it, and for each shard the rows of the `limit` most important entries."""
    assert task.design.network
    table, sizes = _dense_table(shards)
    release_free_memory()
    learned, importance = fit_network(table, task.design.network, _chosen(task, stored), fit_options)
    importance[table.index.find(all_sites_key())] = np.inf
    del table
    release_free_memory()
    is_kept = np.zeros(len(importance), np.bool_)
    is_kept[np.argsort(-importance, kind="stable")[:limit]] = True
    by_shard = np.split(is_kept, np.cumsum([len(rows) for rows in sizes])[:-1])
    return learned, [np.repeat(kept, rows) for kept, rows in zip(by_shard, sizes, strict=True)]


def fit_from_base(
    task: Task,
    shards: Sequence[Shard],
    stored: Sequence[StoredPassage],
    base: Learned,
    fit_options: FitOptions,
) -> Learned:
    assert task.design.network
    return adapt_network(_dense_table(shards)[0], task.design.network, _chosen(task, stored), base, fit_options)


def _dense_table(shards: Sequence[Shard]) -> tuple[DenseTable, list[Bytes]]:
    """Return the table, and for each shard its entries' numbers of rows."""
    parts = [Entries.from_rows(read_shard(read_bytes(shard.path)), shard.rows) for shard in shards]
    labels = [
        part.labels[label]
        for part in parts
        for entry in np.flatnonzero(part.keys == all_sites_key())
        for label in part.label[part.first[entry] : part.first[entry + 1]]
    ]
    keys, sizes = (
        np.concatenate([part.keys for part in parts]),
        [np.diff(part.first).astype(np.uint8) for part in parts],
    )
    counts, end = np.empty((len(keys), len(labels) + 1), np.int32), 0
    for shard, rows in zip(shards, sizes, strict=True):
        counts[end : (end := end + len(rows))] = dense_counts(parts.pop(0), labels, shard.min_count)
    release_free_memory()
    return DenseTable(KeyIndex.of(keys), counts, labels), sizes


def _chosen(task: Task, stored: Sequence[StoredPassage]) -> list[Passage]:
    """Order the passages by a hash of their content, and take the first."""
    stored = sorted(stored, key=lambda passage: passage[1]["hash"])
    earlier_sites = accumulate((notes["sites"] for _, notes in stored), initial=0)
    return [
        Passage(notes["sites"], partial(_sites_of, task, prefix, notes))
        for (prefix, notes), earlier in zip(stored, earlier_sites, strict=False)
        if earlier < MOST_FITTED_SITES
    ]


def _sites_of(task: Task, prefix: str, notes: dict[str, Any]) -> Sites:
    batch = read_passage(prefix, notes)
    return labelled(task.sites(tokenize(batch)), batch)
