"""Each job through each interface: on a sentence, and in bulk."""

import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from statistics import median
from timeit import repeat
from unittest import mock

import orjson

import pwsd
from benchmarks.common import print_head, print_row
from benchmarks.speed.inputs import KINDS
from benchmarks.speed.timing import PWSD, Bench, output_of, timed

JOBS = ("restore", "correct", "speak", "tag")
_FORMATS = ("text", "jsonl", "parquet")
_SENTENCE = "In 1984 company read report on lead pipes, and it took a hour to close 12 of plants."
_CALLS = Path(__file__).with_name("calls.py")


def start_up(bench: Bench) -> None:
    plain, records = _written(bench, [_SENTENCE])
    print_head("job", "first run, compiling, s", "filter, s", "`annotate`, s", "warm Python call, ms")
    with tempfile.TemporaryDirectory() as new, chdir(new), mock.patch.dict(os.environ, PWSD_CACHE=new):
        for package in "pwsd", "pwsd.pipelines", "pwsd.schemas":  # A copy in the working folder is found first.
            source, target = import_module(package).__path__[0], package.replace(".", "/")
            shutil.copytree(source, target, ignore=shutil.ignore_patterns("*.kernel"), dirs_exist_ok=True)
        compiling = [timed(*PWSD, job, plain).seconds for job in JOBS]
        compiling.append(bench.job("build", "articles", records).seconds)
    for job, first in zip(JOBS, compiling, strict=False):
        answer = median(timed(*PWSD, job, plain).seconds for _ in range(5))
        call = median(repeat(lambda job=job: getattr(pwsd, job)(_SENTENCE), number=1, repeat=2000))
        print_row(
            [
                job,
                first,
                f"{answer:.2f}",
                bench.job("annotate", "--job", job, records, times=2).seconds,
                f"{call * 1e3:.2f}",
            ]
        )
    print_row(["build", compiling[-1], "", "", ""])
    print(f"\n`pwsd --help`: {median(timed(*PWSD, '--help').seconds for _ in range(5)):.2f} s")


def matrix(bench: Bench) -> None:
    """MB a CPU second, less what the same command takes on one sentence."""
    sentence = _written(bench, [_SENTENCE])
    start_up_costs = {
        job: list(map(min, _commands(bench, job, *sentence), _commands(bench, job, *sentence), strict=True))
        for job in JOBS
    }
    formats = (f"`annotate` {name}" for name in _FORMATS)
    print_head("text", "job", "filter", *formats, "Python, many", "PTransform", "Python, one by one")
    for kind, make in KINDS.items():
        texts = make(bench.data)
        megabytes, (plain, records) = sum(len(text.encode()) for text in texts) / 1e6, _written(bench, texts)
        for job in JOBS:
            costs = zip(_commands(bench, job, plain, records), start_up_costs[job], strict=True)
            rates = [megabytes / (cost - start) if cost else "" for cost, start in costs]
            calls = [
                1 / float(output_of(sys.executable, "-P", _CALLS, way, job, records))
                for way in ("many", "transform", "one")
            ]
            print_row([kind, job, *rates, *calls])


def _commands(bench: Bench, job: str, plain: Path, records: Path) -> list[float]:
    """Return the CPU seconds of the filter and of each format; 0 for the text format of a job that rewrites nothing."""
    annotate = "annotate", "--job", job, records, "--workers", 1, "--format"
    costs = [0 if (job, name) == ("tag", "text") else bench.job(*annotate, name).cpu_seconds for name in _FORMATS]
    return [timed(*PWSD, job, plain).cpu_seconds, *costs]


def _written(bench: Bench, texts: Sequence[str]) -> tuple[Path, Path]:
    plain, records = bench.scratch / "texts.txt", bench.scratch / "texts.jsonl"
    plain.write_text("\n\n".join(texts) + "\n")
    records.write_bytes(b"".join(orjson.dumps({"id": at, "text": text}) + b"\n" for at, text in enumerate(texts)))
    return plain, records
