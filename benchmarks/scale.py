"""Build from, and annotate, a corpus whose vocabulary grows, and many small files: `python -m benchmarks.scale`.

Prints a table of time, peak memory of all processes together, and peak scratch disk. Needs psutil.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, cycle
from pathlib import Path

import click
import numpy as np
import psutil

from benchmarks.common import data_option, print_head, print_row
from pwsd.formats.files import create, read_input

SHORTEST_RESPELLED, SHARE_RESPELLED = 7, 0.1
SECONDS_BETWEEN_LOOKS, LOOKS_BETWEEN_DISK_WALKS = 0.1, 20
COLUMNS = ("input", "job", "text MB", "seconds", "MB/s", "CPU seconds", "memory MiB", "scratch MB", "output MB")


def growing_text(corpus: Path) -> Iterator[bytes]:
    """Yield the corpus's JSON Lines files over and over, each time with new words."""
    random = np.random.default_rng(0)
    for path in cycle(sorted(corpus.glob("*.jsonl*"))):
        yield respelled(read_input(path), random)


def respelled(content: bytes, random: np.random.Generator) -> bytes:
    """Give some long words two new last letters."""
    data = np.frombuffer(content, np.uint8).copy()
    ends = np.flatnonzero(data == ord(" "))
    ends = ends[random.random(len(ends)) < SHARE_RESPELLED]
    letters = data[ends[:, None] - np.arange(1, SHORTEST_RESPELLED + 1)]
    ends = ends[((letters >= ord("a")) & (letters <= ord("z"))).all(axis=1)]
    data[ends - 1], data[ends - 2] = random.integers(ord("a"), ord("z") + 1, (2, len(ends)), np.uint8)
    return data.tobytes()


def write_large(corpus: Path, folder: Path, size: int) -> None:
    for number, content in enumerate(growing_text(corpus)):
        content = content[: content.find(b"\n", size) + 1 or None]
        with create(folder / f"{number:05}.jsonl.zst", "zst") as file:
            file.write(content)
        if (size := size - len(content)) <= 0:
            return


def write_small(corpus: Path, folder: Path, files: int) -> None:
    """Write a document in each file."""
    documents = (line for content in growing_text(corpus) for line in content.splitlines(keepends=True))
    for number, document in zip(range(files), documents, strict=False):
        with create(folder / f"{number // 1000:03}" / f"{number:06}.jsonl") as file:
            file.write(document)


def disk_bytes(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += Path(parent, name).stat().st_blocks * 512
    return total


def memory_bytes(process: psutil.Process) -> int:
    total = 0
    with suppress(psutil.NoSuchProcess):
        for member in process, *process.children(recursive=True):
            total += member.memory_info().rss
    return total


def measure(arguments: Sequence[str | Path], output: Path) -> list[str]:
    """Run a command, and return its figures."""
    work = output.with_name("work")
    command = [sys.executable, "-m", "pwsd.pipelines.cli", *arguments, "-o", output, "--work-dir", work]
    memory = scratch = 0
    start, before = time.monotonic(), os.times()
    with subprocess.Popen(command) as run:
        process = psutil.Process(run.pid)
        for look in count():
            memory = max(memory, memory_bytes(process))
            if look % LOOKS_BETWEEN_DISK_WALKS == 0:
                scratch = max(scratch, disk_bytes(work))
            with suppress(subprocess.TimeoutExpired):
                run.wait(SECONDS_BETWEEN_LOOKS)
                break
    if run.returncode:
        sys.exit(f"pwsd {arguments[0]} ended with status {run.returncode}.")
    seconds, after = time.monotonic() - start, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    megabytes = json.loads((output / "_summary.json").read_bytes())["text_bytes"] / 1e6
    written = disk_bytes(output)
    scratch = max(scratch, written)  # The output is made in the work folder.
    sizes = (f"{size:,.0f}" for size in (memory / 2**20, scratch / 1e6, written / 1e6))
    shutil.rmtree(output)
    return [f"{megabytes:,.0f}", f"{seconds:,.1f}", f"{megabytes / seconds:.1f}", f"{cpu:,.1f}", *sizes]


@click.command(help=__doc__)
@data_option
@click.option("--gigabytes", type=float, multiple=True, help="A size of the large corpus. [default: 0.5 and 5]")
@click.option("--files", type=int, multiple=True, help="A number of small files. [default: 2,000 and 20,000]")
@click.option("--scorer", help="For the build. [default: all that a default build holds]")
@click.option("--memory", default="2G", show_default=True)
def main(data: Path, gigabytes: Sequence[float], files: Sequence[int], scorer: str | None, memory: str) -> None:
    if not gigabytes and not files:
        gigabytes, files = [0.5, 5], [2000, 20_000]
    jobs = {
        "build": ["build", "articles", *(["--scorer", scorer] if scorer else [])],
        "annotate": ["annotate", "--job", "restore", "--format", "text"],
    }
    cases = [(f"{size:g} GB", write_large, int(size * 1e9)) for size in gigabytes]
    cases += [(f"{amount:,} files", write_small, amount) for amount in files]
    print_head(*COLUMNS)
    for name, write, amount in cases:
        with tempfile.TemporaryDirectory(prefix="pwsd-scale-") as folder:
            write(data / "corpus", inputs := Path(folder, "in"), amount)
            for job, command in jobs.items():
                print_row([name, job, *measure([*command, inputs, "--memory", memory], Path(folder, "out"))])


if __name__ == "__main__":
    main()
