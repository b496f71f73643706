"""From the counted pieces of a corpus to the files of a model, as steps that any runner can share out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

import numpy as np

from pwsd.errors import InputError
from pwsd.formats.checksums import digest
from pwsd.formats.files import create, file_checksum, read_bytes, write_bytes
from pwsd.formats.grouping import grouped
from pwsd.kernels.strings import Strings
from pwsd.learning.corpus.adapting import Base
from pwsd.learning.corpus.fitting import Shard, StoredPassage, fit_and_prune, fit_from_base, fit_row_weights
from pwsd.learning.corpus.merging import (
    SHARDS,
    choose_heads,
    gather_small_runs,
    merge_runs,
    merge_shard,
    rows_within,
    runs_at_once,
)
from pwsd.model.manifest import with_manifest
from pwsd.model.model import learned_files
from pwsd.scorers.refined.network_fit import FitOptions
from pwsd.system.memory import release_free_memory
from pwsd.tables.shards import shard_name, write_kept_rows
from pwsd.tasks.settings import CorpusSettings
from pwsd.tasks.spec import Definition

CountedPiece = tuple[str, dict[str, Any]]  # The prefix of a piece's files, and what `count_piece` returned.
Written = dict[str, Any]  # A shard's path, rows and checksum, and after the merge its lowest count.
SizedRun = tuple[str, int]

SITES_FOR_A_NETWORK = 150_000
_ENTRIES_TRIED_FOR_ONE_KEPT = 2
_SHARDS_THAT_FREE_MEMORY = 2  # Only what counting left repays the cost of faulting pages in again.
_BYTES_OF_ROW = 4  # Only for sharing the work out, and for showing progress.


@dataclass(frozen=True)
class Step:
    """One item of work: some files to read, and the shard to make of them, if it is only one."""

    sources: tuple[str, ...]
    size: int
    folder: str
    shard: int | None = None

    @property
    def key(self) -> str:
        return digest(self.sources, self.folder, self.shard)

    @property
    def target(self) -> str:
        return f"{self.folder}/{self.key}"


# Calls a function for each item, under a label, and returns the results, which are JSON.
RunSteps = Callable[[str, Callable[[Step], Any], Sequence[Step]], list[Any]]


@dataclass(frozen=True)
class Finishing:
    definition: Definition
    folder: str  # For the files made on the way. It differs whenever the inputs or the settings do.
    memory: int  # About how many bytes a merge may take.
    fit_options: FitOptions = field(default_factory=FitOptions)  # Of the fit, a single long step.
    base: Base | None = None

    @property
    def settings(self) -> CorpusSettings:
        return cast(CorpusSettings, self.definition.settings)

    @property
    def rows_in_memory(self) -> int:
        return rows_within(self.memory)

    def model_files(
        self, pieces: Sequence[CountedPiece], inputs: Sequence[tuple[str, str]], run: RunSteps
    ) -> dict[str, bytes | str]:
        """Return each file's content, or its path. `inputs` pairs file names with checksums."""
        if not (sites := sum(piece["sites"] for _, piece in pieces)):
            task = self.definition.task
            raise InputError(f"The input holds no example for the {task} task; check that it is English text.")
        is_refined, limit = "refined" in self.settings.scorers(), self.settings.corpus_entry_limit()
        is_large = is_refined and self.definition.design.network is not None and sites >= SITES_FOR_A_NETWORK
        # The text cannot tell which of a base's entries matter, so nothing is pruned by importance.
        new_network = is_large and not self.base
        spared = sorted({position for _, piece in pieces for position in piece["side_positions"]})
        tried = limit and limit * (_ENTRIES_TRIED_FOR_ONE_KEPT if new_network else 1)
        shards, learned = self._shards(self._few_runs(pieces, run), tried, spared, run), {}
        if is_refined:
            passages = [(prefix, notes) for prefix, piece in pieces for notes in piece["passages"]]
            size = sum(notes["bytes"] for _, notes in passages)
            fit = Step(tuple(shard["path"] for shard in shards), size, self.folder)
            [learned] = run("Fitting", partial(self._fit, new_network, shards, passages), [fit])
            if new_network:
                masked = [(shard["path"], f"{fit.target}-kept-{number}") for number, shard in enumerate(shards)]
                steps = [Step(sources, size // SHARDS, self.folder) for sources in masked]
                shards = run("Pruning", partial(_prune, spared), steps)
        files = {shard_name(number, SHARDS): shard for number, shard in enumerate(shards)} | learned
        sites += self.base.manifest["sites"] if self.base else 0
        sizes = {"sites": sites, "rows": sum(shard["rows"] for shard in shards)}
        checked = {name: (file["path"], file["sha256"]) for name, file in files.items()}
        return with_manifest(self.definition, sizes, inputs, checked, self.base.described() if self.base else None)

    def _few_runs(self, pieces: Sequence[CountedPiece], run: RunSteps) -> list[SizedRun]:
        """Merge until the runs that are left can all be read side by side."""
        runs, small = (
            [
                (prefix + one["suffix"], one["rows"] * _BYTES_OF_ROW)
                for prefix, piece in pieces
                for one in piece["runs"]
                if one["is_split"] == is_split
            ]
            for is_split in (True, False)
        )
        if steps := [self._merge_of(group) for group in _groups_within(small, self.rows_in_memory * _BYTES_OF_ROW)]:
            run("Gathering", _gather, steps)
            runs += [(step.target, step.size) for step in steps]
        at_once = runs_at_once(self.rows_in_memory)
        while len(runs) > at_once:
            # The smallest runs go first, and only as many as must.
            runs.sort(key=lambda sized: sized[1])
            merges = min(-(-(len(runs) - at_once) // (at_once - 1)), len(runs) // at_once)
            taken = min(merges * at_once, len(runs) - at_once + merges)
            steps = [self._merge_of(runs[first:taken:merges]) for first in range(merges)]
            run("Combining", self._combine, steps)
            runs = runs[taken:] + [(step.target, step.size) for step in steps]
        return runs

    def _shards(self, runs: list[SizedRun], limit: int | None, spared: list[str], run: RunSteps) -> list[Written]:
        whole = self._merge_of(runs)
        heads = (
            choose_heads(whole.sources, self.settings, self.rows_in_memory).to_list() if self.settings.heads else None
        )
        steps = [Step(whole.sources, whole.size // SHARDS, self.folder, shard) for shard in range(SHARDS)]
        return run("Merging", partial(self._write_shard, heads, limit, spared), steps)

    def _merge_of(self, runs: Sequence[SizedRun]) -> Step:
        return Step(tuple(path for path, _ in runs), sum(size for _, size in runs), self.folder)

    def _combine(self, step: Step) -> None:
        release_free_memory()
        merge_runs(step.sources, step.target, self.rows_in_memory)

    def _write_shard(self, heads: list[str] | None, limit: int | None, spared: list[str], step: Step) -> Written:
        assert step.shard is not None
        if step.shard < _SHARDS_THAT_FREE_MEMORY:
            release_free_memory()
        choice = None if heads is None else Strings.of(heads), self.settings, limit, spared
        base = self.base.shard(step.shard) if self.base else None
        merged = merge_shard(step.sources, step.shard, step.target, *choice, self.rows_in_memory, base)
        return merged | _written(step.target)

    def _fit(
        self, new_network: bool, written: list[Written], passages: list[StoredPassage], step: Step
    ) -> dict[str, Written]:
        release_free_memory()
        task = self.definition.make_task()
        shards = [Shard(shard["path"], shard["rows"], shard["min_count"]) for shard in written]
        if self.base:
            learned = fit_from_base(task, shards, passages, self.base.learned(), self.fit_options)
        elif new_network:
            learned, kept = fit_and_prune(
                task, shards, passages, self.settings.corpus_entry_limit() or 0, self.fit_options
            )
            for number, rows in enumerate(kept):
                write_bytes(f"{step.target}-kept-{number}", rows.tobytes())
        else:
            learned = fit_row_weights(task, shards, passages)
        files = learned_files(learned)
        for name, content in files.items():
            write_bytes(f"{step.target}-{name}", content)
        return {name: _written(f"{step.target}-{name}") for name in files}


def _gather(step: Step) -> None:
    gather_small_runs(step.sources, step.target)


def _prune(spared: list[str], step: Step) -> Written:
    release_free_memory()
    shard, kept = map(read_bytes, step.sources)
    with create(step.target) as file:
        rows = write_kept_rows(file, shard, np.frombuffer(kept, np.bool_), spared)
    return {"rows": rows} | _written(step.target)


def _written(path: str) -> Written:
    return {"path": path, "sha256": file_checksum(path)}


def _groups_within(runs: Sequence[SizedRun], limit: int) -> Iterator[list[SizedRun]]:
    """A group ends with the run that reaches its limit, so leave room for the largest."""
    return grouped(runs, lambda sized: sized[1], limit - max((size for _, size in runs), default=0))
