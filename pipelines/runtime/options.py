"""How to run a job, as plain data. `--help` reads this, so nothing heavy is imported."""

import math
import os
import re
import sys
from dataclasses import dataclass
from typing import Any

from pwsd.errors import UsageError

LEAST_WORKER_MEMORY = 512 << 20
_DEFAULT_WORKER_MEMORY = 1 << 30
_MEMORY_OF_PROGRAM = 400 << 20  # Python, Beam, the kernels and the phrase finder.
# A worker's share of memory for a step: the least that it works in, and where it stops getting faster.
_LEAST_MEMORY, _MOST_MEMORY = 48 << 20, 256 << 20
_LOCAL_RUNNERS = ("direct", "switchingdirect", "fnapi")
_REJECTS_ALWAYS_ALLOWED, _SHARE_OF_REJECTS_ALLOWED = 10, 0.01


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

    @property
    def step_memory(self) -> int:
        """The local workers are threads of one program. On a cluster, each is a program of its own."""
        programs = self.workers if self.runner else 1
        spare = (self.memory - programs * _MEMORY_OF_PROGRAM) // self.workers
        return max(_LEAST_MEMORY, min(spare // 2, _MOST_MEMORY))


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
