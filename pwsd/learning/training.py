"""Build a model in memory, from labelled sites."""

import io
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from pwsd.errors import InputError
from pwsd.features.sites import Sites
from pwsd.features.slots import ALL_SITES, HEAD, Feature
from pwsd.learning.adding import kept_counts, start_from, with_heads_of
from pwsd.model.manifest import as_base
from pwsd.model.model import Model, index_shards, learned_files
from pwsd.scorers import scorer_class
from pwsd.scorers.base import Learned
from pwsd.scorers.refined.weights import kinds_of
from pwsd.system.memory import release_free_memory
from pwsd.tables.counts import FIRST_WORD_COLUMN, Counts, count_sites
from pwsd.tables.runs import merge_sorted, read_section, write_run
from pwsd.tables.shards import rows_with, shard_name, write_kept_rows, write_shard
from pwsd.tables.table import Table
from pwsd.tasks.base import Examples, Task
from pwsd.text.tokenizer import tokenize

_ROWS_AT_ONCE = 3_000_000


def counted_features(task: Task) -> tuple[Feature, ...]:
    """Return all that the task's scorers need, once each."""
    needed = (feature for name in task.settings.scorers() for feature in scorer_class(name).features(task.design))
    return tuple(dict.fromkeys([ALL_SITES, HEAD, *needed]))


def train(
    task: Task,
    examples: Examples,
    inputs: Sequence[tuple[str, str]] = (),
    base: Model | None = None,
    teacher: Mapping[str, Any] | None = None,
) -> Model:
    """Count the examples that have a label, and fit the scorers. `inputs` and `teacher` are for the manifest."""
    is_labelled = examples.sites.label != 0
    sites = examples.sites if is_labelled.all() else examples.sites.take(is_labelled)
    if not len(sites):
        raise InputError(
            f"The input holds no labelled example for the {task.name} task; check that it is the right file."
        )
    sites = with_heads_of(base, sites) if base else sites.detached()
    shard, rows = _counted_shard(task, examples, sites, kept_counts(base, sites) if base else [])
    table = index_shards([shard], rows)
    start = start_from(base, shard, table) if base else task.start_of_fit(table, sites)
    scorers = map(scorer_class, task.settings.scorers())
    learned: Learned = {
        name: array for one in scorers for name, array in one.fit(table, task.design, sites, start).items()
    }
    if limit := task.settings.entry_limit():
        shard, table, learned = _thinned(task, shard, table, learned, limit)
    files, before = {shard_name(0, 1): shard, **learned_files(learned)}, base.manifest if base else {}
    origins = {"base": as_base(before, base.digest) if base else None, "teacher": teacher or before.get("teacher")}
    model = Model.assemble(task, files, len(sites) + before.get("sites", 0), len(table.label), inputs, **origins)
    model.table = table
    return model


def _thinned(task: Task, shard: bytes, table: Table, learned: Learned, limit: int) -> tuple[bytes, Table, Learned]:
    """Keep the scorers' entries whose weights do most, and all rows that only say what there is to choose from."""
    firsts, weights = table.first[:-1], learned.get("weights")
    importance = np.sqrt(table.totals()) * (
        1 if weights is None else np.add.reduceat(np.abs(weights, dtype=float), firsts)
    )
    positions = {feature.position for feature in (*task.design.window, *task.design.rules, *task.design.rich)}
    may_go = np.flatnonzero(rows_with(shard, "position", sorted(positions))[firsts])
    is_kept = np.ones(len(table), np.bool_)
    is_kept[may_go[np.argsort(-importance[may_go], kind="stable")[limit:]]] = False
    kept = is_kept.repeat(np.diff(table.first))
    rows = write_kept_rows(smaller := io.BytesIO(), shard, kept, spared=())
    table = index_shards([smaller.getvalue()], rows)
    if weights is not None:
        learned = {"weights": weights[kept], "kinds": kinds_of(table, task.design)}
    return smaller.getvalue(), table, learned


def _counted_shard(task: Task, examples: Examples, sites: Sites, earlier: list[Counts]) -> tuple[bytes, int]:
    """Return the shard and its number of rows. The counts, which are far larger, are freed before it is indexed."""
    features = counted_features(task)
    step = _ROWS_AT_ONCE // len(features)
    parts = chain(
        earlier,
        (count_sites(sites.take(part), features) for part in sites.parts(step)),
        (count_sites(*side) for side in task.side_counts(tokenize(examples.batch), sites)),
        *(scorer_class(name).extra_counts(task.design, sites, task.settings) for name in task.settings.scorers()),
    )
    hold = _packed if len(sites) > step else lambda part: iter([part])
    widths, sources = zip(*((len(part.ids), hold(part)) for part in parts), strict=True)
    blocks = merge_sorted(sources, _ROWS_AT_ONCE // 3)
    rows = write_shard(shard := io.BytesIO(), blocks, single_words=max(widths) == FIRST_WORD_COLUMN + 2)
    return shard.getvalue(), rows


def _packed(counts: Counts) -> Iterator[Counts]:
    """Hold them as a run, in a tenth of the memory."""
    write_run(run := io.BytesIO(), [[counts]])
    release_free_memory()
    return read_section(run, 0)
