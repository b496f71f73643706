"""Count a piece of raw text into runs."""

import uuid
from collections.abc import Iterable
from itertools import batched
from typing import Any

from pwsd.features.sites import Sites
from pwsd.features.slots import Feature
from pwsd.formats.batch import Batch
from pwsd.formats.files import create, remove
from pwsd.learning.corpus.merging import SHARDS, merge_runs, rows_within, runs_at_once, with_head_sections
from pwsd.learning.corpus.passages import PASSAGES_SUFFIX, PassageWriter
from pwsd.learning.training import counted_features
from pwsd.tables.counts import count_by_shard
from pwsd.tables.runs import write_run
from pwsd.tasks.base import Task
from pwsd.text.tokenizer import tokenize

_BYTES_OF_A_VALUE = 14  # Of each slot and each feature of a site, at the peak of counting.
# A piece with fewer rows is not worth splitting by shard until it has been merged with others.
_ROWS_WORTH_SPLITTING = 200_000
_RUNS_WORTH_MERGING = 5


def count_piece(task: Task, batches: Iterable[Batch], prefix: str, memory: int) -> dict[str, Any]:
    """Write runs and passages to files whose paths start with `prefix`, and describe them.

    Sites wait to be counted together until that would take about `memory` bytes.
    """
    features = counted_features(task)
    waiting: dict[tuple[Feature, ...], list[Sites]] = {}
    runs: list[dict[str, Any]] = []
    side_positions: set[str] = set()
    total, attempt = 0, uuid.uuid4().hex[:8]  # A runner may count a piece twice at once, and merging removes runs.

    def spill(kind: tuple[Feature, ...]) -> None:
        held, suffix = waiting.pop(kind), f".{attempt}-{len(runs)}.run"
        rows = sum(map(len, held)) * len(kind)
        is_split = total * len(features) >= _ROWS_WORTH_SPLITTING
        shards = count_by_shard(held, kind, SHARDS if is_split else 1)
        with create(prefix + suffix) as file:
            write_run(file, with_head_sections(shards) if is_split else [shards])
        runs.append({"suffix": suffix, "rows": rows, "is_split": is_split})

    with PassageWriter(prefix) as passages:
        for batch in batches:
            sites, side_counts = task.counted_sites(tokenize(batch))
            sites = labelled(sites, batch)
            total += len(sites)
            if len(sites) and "refined" in task.settings.scorers():
                passages.add(batch, len(sites))
            for part, kind in (sites, features), *((labelled(side, batch), kind) for side, kind in side_counts):
                if not len(part):
                    continue
                if kind is not features:
                    side_positions.update(feature.position for feature in kind)
                waiting.setdefault(kind, []).append(part.detached())
                if sum(map(len, waiting[kind])) * (len(part.slots) + len(kind)) * _BYTES_OF_A_VALUE >= memory:
                    spill(kind)
        for kind in list(waiting):
            spill(kind)
    runs = _merged(runs, prefix, rows_within(memory))
    return {
        "sites": total,
        "runs": runs,
        "passages": passages.written,
        "side_positions": sorted(side_positions),
        "suffixes": [run["suffix"] for run in runs] + [PASSAGES_SUFFIX] * bool(passages.written),
    }


def _merged(runs: list[dict[str, Any]], prefix: str, rows_in_memory: int) -> list[dict[str, Any]]:
    """A piece's runs repeat many rows. Merged now, they take less disk, and a rebuild has less to merge."""
    split = [run for run in runs if run["is_split"]]
    if len(split) < _RUNS_WORTH_MERGING:
        return runs
    runs = [run for run in runs if not run["is_split"]]
    for group in batched(split, runs_at_once(rows_in_memory), strict=False):
        paths, suffix = [prefix + run["suffix"] for run in group], f".merged{group[0]['suffix']}"
        merge_runs(paths, prefix + suffix, rows_in_memory)
        runs.append({"suffix": suffix, "rows": sum(run["rows"] for run in group), "is_split": True})
        for path in paths:
            remove(path)
    return runs


def labelled(sites: Sites, batch: Batch) -> Sites:
    wanted = (sites.label != 0) & (sites.start >= batch.context)
    return sites if wanted.all() else sites.take(wanted)
