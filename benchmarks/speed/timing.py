"""Run whole processes, and take their time and memory."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

PWSD = [sys.executable, "-m", "pwsd.pipelines.cli"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    memory: int  # The peak of the largest process, in MiB.
    megabytes: float = 0  # Of text.

    @property
    def rate(self) -> float:
        return self.megabytes / self.seconds

    @property
    def cpu_rate(self) -> float:
        return self.megabytes / self.cpu_seconds


@dataclass(frozen=True)
class Bench:
    data: Path
    scratch: Path
    chart: Path | None

    def wikipedia(self, first: int, last: int) -> list[Path]:
        return [self.data / f"corpus/wikipedia-{number:02}.jsonl.zst" for number in range(first, last + 1)]

    def job(self, *arguments: object, output: str = "out", times: int = 1) -> Cost:
        """Run `pwsd build` or `pwsd annotate` into a new folder, and return the quickest of so many runs."""
        costs = []
        for _ in range(times):
            shutil.rmtree(self.scratch / output, ignore_errors=True)
            costs.append(timed(*PWSD, *arguments, "-o", self.scratch / output))
        cost = min(costs, key=lambda cost: cost.seconds)
        summary = json.loads((self.scratch / output / "_summary.json").read_bytes())
        return Cost(cost.seconds, cost.cpu_seconds, cost.memory, summary["text_bytes"] / 1e6)


def timed(*command: object) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.decode()}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10)


def output_of(*command: object) -> str:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True).stdout
