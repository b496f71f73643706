"""From the counted pieces of a corpus to the files of a model, as steps that any runner can share out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pwsd.building.counting import SHARDS
from pwsd.building.fitting import StoredPassage, fit_scorer
from pwsd.building.merging import choose_heads, gather_small_runs, merge_runs, merge_shard
from pwsd.errors import InputError
from pwsd.files import file_checksum, write_bytes
from pwsd.manifest import MANIFEST_NAME, checksum, digest, manifest_bytes
from pwsd.model import learned_files
from pwsd.settings import CorpusSettings
from pwsd.strings import Strings
from pwsd.tables.runs import BLOCK_ROWS
from pwsd.tables.shards import shard_name
from pwsd.tasks import make_task

CountedPiece = tuple[str, dict[str, Any]]  # The prefix of a piece's files, and what `count_piece` returned.
_MOST_RUNS_AT_ONCE = 100  # Each is an open file.
_BYTES_OF_ROW = 4  # Only for sharing the work out, and for showing progress.


@dataclass(frozen=True)
class Merge:
    """One item of work: some runs to read, and the part of them to write."""

    runs: tuple[str, ...]
    size: int
    folder: str
    shard: int = 0

    @property
    def key(self) -> str:
        return digest(self.runs, self.folder, self.shard)

    @property
    def target(self) -> str:
        return f"{self.folder}/{self.key}"


# Calls a function for each item, under a label, and returns the results, which are JSON.
Steps = Callable[[str, Callable[[Merge], Any], Sequence[Merge]], list[Any]]


@dataclass(frozen=True)
class Finishing:
    task: str
    settings: CorpusSettings
    folder: str  # For the files made on the way. It differs whenever the inputs or the settings do.
    rows_in_memory: int
    advance: Callable[[float], None] = lambda share: None  # Told the share done of the fit, a single long step.

    def model_files(
        self, pieces: Sequence[CountedPiece], inputs: Sequence[tuple[str, str]], steps: Steps
    ) -> dict[str, bytes | str]:
        """Return each file's content, or its path. `inputs` pairs file names with checksums."""
        if not (sites := sum(piece["sites"] for _, piece in pieces)):
            raise InputError(f"The input holds no example for the {self.task} task; check that it is English text.")
        runs = self._few_runs(pieces, steps)
        paths, size = tuple(path for path, _ in runs), sum(size for _, size in runs)
        heads = choose_heads(paths, self.settings, self.rows_in_memory).to_list() if self.settings.heads else None
        side_positions = sorted({position for _, piece in pieces for position in piece["side_positions"]})
        merges = [Merge(paths, size // SHARDS, self.folder, shard) for shard in range(SHARDS)]
        shards = steps("Merging", partial(self._write_shard, heads, side_positions), merges)
        rows = sum(shard["rows"] for shard in shards)
        files = {shard_name(merge.shard, SHARDS): merge.target for merge in merges}
        checksums = {name: shard["sha256"] for name, shard in zip(files, shards, strict=True)}
        if "refined" in self.settings.scorers():
            passages = [(prefix, notes) for prefix, piece in pieces for notes in piece["passages"]]
            fit = Merge(tuple(files.values()), size, self.folder)
            min_count = max(shard["min_count"] for shard in shards)
            [learned] = steps("Fitting", partial(self._fit, rows, min_count, passages), [fit])
            files |= {name: f"{fit.target}-{name}" for name in learned}
            checksums |= learned
        return {**files, MANIFEST_NAME: manifest_bytes(self.task, self.settings, sites, rows, inputs, checksums)}

    def _few_runs(self, pieces: Sequence[CountedPiece], steps: Steps) -> list[tuple[str, int]]:
        """Merge until the runs that are left can all be read side by side. Return their paths and sizes."""
        described = [(prefix + run["suffix"], run) for prefix, piece in pieces for run in piece["runs"]]
        runs = [(path, run["rows"] * _BYTES_OF_ROW) for path, run in described if run["is_split"]]
        small = [(path, run["rows"] * _BYTES_OF_ROW) for path, run in described if not run["is_split"]]
        merges = [self._merge_of(group) for group in _groups_within(small, self.rows_in_memory * _BYTES_OF_ROW)]
        if merges:
            steps("Gathering", _gather, merges)
        runs += [(merge.target, merge.size) for merge in merges]
        at_once = max(2, min(_MOST_RUNS_AT_ONCE, self.rows_in_memory // BLOCK_ROWS))
        while len(runs) > at_once:
            # The smallest runs go first, and only as many as must.
            runs.sort(key=lambda run: run[1])
            count = min(-(-(len(runs) - at_once) // (at_once - 1)), len(runs) // at_once)
            taken = min(count * at_once, len(runs) - at_once + count)
            merges = [self._merge_of(runs[first:taken:count]) for first in range(count)]
            steps("Combining", self._combine, merges)
            runs = runs[taken:] + [(merge.target, merge.size) for merge in merges]
        return runs

    def _merge_of(self, runs: Sequence[tuple[str, int]]) -> Merge:
        return Merge(tuple(path for path, _ in runs), sum(size for _, size in runs), self.folder)

    def _combine(self, merge: Merge) -> None:
        merge_runs(merge.runs, merge.target, self.rows_in_memory)

    def _write_shard(self, heads: list[str] | None, side_positions: list[str], merge: Merge) -> dict[str, Any]:
        kept = None if heads is None else Strings.of(heads)
        limits = self.settings, side_positions, self.rows_in_memory
        return {
            **merge_shard(merge.runs, merge.shard, merge.target, kept, *limits),
            "sha256": file_checksum(merge.target),
        }

    def _fit(self, rows: int, min_count: int, passages: list[StoredPassage], fit: Merge) -> dict[str, str]:
        task = make_task(self.task, self.settings)
        files = learned_files(fit_scorer(task, fit.runs, rows, min_count, passages, self.advance))
        for name, content in files.items():
            write_bytes(f"{fit.target}-{name}", content)
        return {name: checksum(content) for name, content in files.items()}


def _gather(merge: Merge) -> None:
    gather_small_runs(merge.runs, merge.target)


def _groups_within(runs: Sequence[tuple[str, int]], limit: int) -> Iterator[list[tuple[str, int]]]:
    group: list[tuple[str, int]] = []
    size = 0
    for run in runs:
        if group and size + run[1] > limit:
            yield group
            group, size = [], 0
        group.append(run)
        size += run[1]
    if group:
        yield group
