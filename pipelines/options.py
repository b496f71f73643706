"""How to read the inputs and how to run a job, as plain data. `--help` reads this, so nothing heavy is imported."""

import codecs
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pwsd.errors import UsageError
from pwsd.files import COMPRESSIONS

INPUT_FORMATS = ("text", "jsonl", "csv", "parquet", "wikiextractor", "mediawiki", "wet")
OUTPUT_FORMATS = ("jsonl", "parquet", "text")
PARQUET_CODECS = {None: "snappy", "gz": "gzip", "zst": "zstd"}
PART_BYTES = 32 << 20
LEAST_WORKER_MEMORY = 512 << 20
_DEFAULT_WORKER_MEMORY = 1 << 30
_LOCAL_RUNNERS = ("direct", "switchingdirect", "fnapi")
_REJECTS_ALWAYS_ALLOWED, _SHARE_OF_REJECTS_ALLOWED = 10, 0.01


@dataclass(frozen=True)
class ReadOptions:
    """All that decides which texts a file gives."""

    text_field: str = "text"
    encoding: str = "utf-8"
    wrapped: bool = False
    input_format: str | None = None  # By default, a file's name or its first bytes tell.
    part_bytes: int = PART_BYTES  # A file of over twice this size, unpacked, is cut into pieces of about this size.

    def __post_init__(self) -> None:
        _check_choice("input format", self.input_format, INPUT_FORMATS)
        try:
            "".encode(self.encoding)
        except (LookupError, UnicodeError):
            raise UsageError(f"There is no encoding {self.encoding!r}; give one such as cp1252 or utf-16.") from None
        object.__setattr__(self, "encoding", codecs.lookup(self.encoding).name.removesuffix("-sig"))


@dataclass(frozen=True)
class WriteOptions:
    """How `annotate` writes."""

    format: str | None = None  # By default jsonl, or parquet for a Parquet input.
    compression: str | None = None
    field_prefix: str = ""

    def __post_init__(self) -> None:
        _check_choice("output format", self.format, OUTPUT_FORMATS)
        _check_choice("compression", self.compression, COMPRESSIONS)
        self.check_compression(self.format)

    def check_compression(self, output_format: str | None) -> None:
        if output_format == "parquet" and self.compression not in PARQUET_CODECS:
            raise UsageError(f"Parquet cannot be compressed with {self.compression}; give --compress gz or zst.")

    def added_fields(self, rewrites: bool) -> tuple[str, ...]:
        return tuple(self.field_prefix + name for name in ("annotations", "rewritten")[: 1 + rewrites])


@dataclass(frozen=True)
class RejectLimit:
    """How many records of one file may be set aside: a number, a percentage, or None for the default rule."""

    given: str | None = None

    def __post_init__(self) -> None:
        if self.given is not None and not re.fullmatch(r"\d+|\d+(\.\d+)?%", self.given, re.ASCII):
            raise UsageError(f"--max-rejects takes a number or a percentage, such as 100 or 5%, not {self.given!r}.")

    def allows(self, rejects: int, records: int) -> bool:
        """`records` counts those that came through."""
        share = rejects / max(rejects + records, 1)
        if self.given is None:
            return share < 1 and (rejects <= _REJECTS_ALWAYS_ALLOWED or share <= _SHARE_OF_REJECTS_ALLOWED)
        return share <= float(self.given[:-1]) / 100 if self.given.endswith("%") else rejects <= int(self.given)


@dataclass(frozen=True)
class RunOptions:
    """How a job runs. None of it changes a byte of the result."""

    workers: int
    memory: int  # Bytes, for all the workers of one machine together.
    work_dir: str | None = None
    max_rejects: RejectLimit = RejectLimit()
    summary: str | None = None  # A further place for the run's summary.
    runner: str | None = None  # None is the local one.
    beam_arguments: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if is_local(self.runner):
            object.__setattr__(self, "runner", None)
        for flag in self.beam_arguments if self.runner is None else ():
            if flag.startswith("--dask_"):
                raise UsageError(f"{flag.partition('=')[0]} needs --runner DaskRunner; give that too.")
            if flag.startswith("--direct_running_mode") and flag != "--direct_running_mode=in_memory":
                raise UsageError(f"With {flag} Beam would listen on the network, unguarded; give --workers instead.")

    @classmethod
    def of(cls, workers: int | None = None, memory: int | None = None, **others: Any) -> "RunOptions":
        """Make the options with the command line's defaults."""
        return cls(*workers_and_memory(workers, memory), **others)

    @property
    def worker_memory(self) -> int:
        return self.memory // self.workers


def is_local(runner: str | None) -> bool:
    """The name DirectRunner first tries Prism, which downloads a program. FnApiRunner is its batch engine."""
    return not runner or runner.rpartition(".")[2].lower().removesuffix("runner") in _LOCAL_RUNNERS


def workers_and_memory(workers: int | None, memory: int | None) -> tuple[int, int]:
    """Fill in the defaults: all cores as far as the budget allows, and 1G a worker up to half of the machine."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    memory = memory or min((workers or cores) * _DEFAULT_WORKER_MEMORY, _machine_memory() // 2)
    return workers or max(1, min(cores, memory // LEAST_WORKER_MEMORY)), memory


def _check_choice(what: str, given: str | None, choices: tuple[str, ...]) -> None:
    if given not in (None, *choices):
        raise UsageError(f"There is no {what} {given!r}; choose among {', '.join(choices)}.")


def _machine_memory() -> int:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    with suppress(OSError, ValueError):  # In a container, its limit counts.
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return memory
