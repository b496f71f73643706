"""How to read the inputs and how to run a job, as plain data. `--help` reads this, so nothing heavy is imported."""

import codecs
import math
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from pwsd.errors import UsageError
from pwsd.files import COMPRESSIONS

from .fields import field_names

INPUT_FORMATS = ("text", "jsonl", "json", "csv", "parquet", "wikiextractor", "mediawiki", "wet")
QUOTINGS = ("auto", "csv", "none")
OUTPUT_FORMATS = ("jsonl", "parquet", "text")
PARQUET_CODECS = {None: "snappy", "gz": "gzip", "zst": "zstd"}
PART_BYTES = 32 << 20
LEAST_WORKER_MEMORY = 512 << 20
_DEFAULT_WORKER_MEMORY = 1 << 30
_LATER = ("columns", "quoting")
_LOCAL_RUNNERS = ("direct", "switchingdirect", "fnapi")
_REJECTS_ALWAYS_ALLOWED, _SHARE_OF_REJECTS_ALLOWED = 10, 0.01


@dataclass(frozen=True)
class ReadOptions:
    """All that decides which texts a file gives."""

    text_field: str | Sequence[str] = "text"  # Names or dotted paths.
    encoding: str = "utf-8"
    wrapped: bool = False
    input_format: str | None = None  # By default, a file's name or its first bytes tell.
    part_bytes: int = PART_BYTES  # A file of over twice this size, unpacked, is cut into pieces of about this size.
    columns: Sequence[str] = ()  # The names of the columns of a table without a header.
    quoting: str = "auto"

    def __repr__(self) -> str:
        """Count caches are filed under this, so an option that format 1 lacked shows only where it is given."""
        given = [one.name for one in fields(self) if one.name not in _LATER or getattr(self, one.name) != one.default]
        return f"ReadOptions({', '.join(f'{name}={getattr(self, name)!r}' for name in given)})"

    @property
    def fields(self) -> tuple[str, ...]:
        return field_names(self.text_field)

    def __post_init__(self) -> None:
        if not self.fields:
            raise UsageError("No field is named; give the one that holds the text.")
        object.__setattr__(self, "text_field", self.fields if len(self.fields) > 1 else self.fields[0])
        columns = self.columns.split(",") if isinstance(self.columns, str) else self.columns
        object.__setattr__(self, "columns", tuple(name.strip() for name in columns))
        _check_choice("quoting", self.quoting, QUOTINGS)
        _check_choice("input format", self.input_format, INPUT_FORMATS)
        try:
            "".encode(self.encoding)
        except LookupError, UnicodeError:
            raise UsageError(f"There is no encoding {self.encoding!r}; give one such as cp1252 or utf-16.") from None
        object.__setattr__(self, "encoding", codecs.lookup(self.encoding).name.removesuffix("-sig"))


@dataclass(frozen=True)
class WriteOptions:
    """How `annotate` writes."""

    format: str | None = None  # By default jsonl, or parquet for a Parquet input.
    compression: str | None = None
    field_prefix: str = ""
    delete: bool = field(default=False, repr=False)  # Remove the results of inputs that this run does not have.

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
    def of(cls, workers: int | None = None, memory: int | None = None, **others: Any) -> RunOptions:
        """Make the options with the command line's defaults."""
        return cls(*workers_and_memory(workers, memory), **others)

    @property
    def worker_memory(self) -> int:
        return self.memory // self.workers


def is_local(runner: str | None) -> bool:
    """The name DirectRunner first tries Prism, which downloads a program. FnApiRunner is its batch engine."""
    return not runner or runner.rpartition(".")[2].lower().removesuffix("runner") in _LOCAL_RUNNERS


def workers_and_memory(workers: int | None, memory: int | None) -> tuple[int, int]:
    """Fill in the defaults: all cores as far as the budget allows, and 1G a worker up to half of the memory.

    In a container or a service, its own limits count, not the machine's.
    """
    import proclimits  # Not at the top: `--help` starts sooner without it.

    cores = min(os.process_cpu_count() or 1, math.ceil(proclimits.get_cpu_limit() or sys.maxsize))
    budget = proclimits.get_memory_budget()
    available = budget.limit if budget else proclimits.get_machine_memory_bytes() or sys.maxsize
    memory = memory or min((workers or cores) * _DEFAULT_WORKER_MEMORY, available // 2)
    return workers or max(1, min(cores, memory // LEAST_WORKER_MEMORY)), memory


def _check_choice(what: str, given: str | None, choices: tuple[str, ...]) -> None:
    if given not in (None, *choices):
        raise UsageError(f"There is no {what} {given!r}; choose among {', '.join(choices)}.")
