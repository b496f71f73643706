"""Time pwsd, and its peers where they are installed (duckdb, vowpalwabbit, wetext): `python -m benchmarks.speed`.

Prints Markdown tables. Run it on a machine that is doing nothing else; all parts take about half an hour on two cores.
"""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.common import data_option
from benchmarks.speed import builds, interfaces, peers
from benchmarks.speed.timing import Bench

PARTS = {
    "peers": peers.beside_peers,
    "start": interfaces.start_up,
    "interfaces": interfaces.matrix,
    "builds": builds.other_builds,
    "rebuild": builds.rebuilds,
    "second-night": builds.second_night,
    "one-dump": builds.one_dump,
    "workers": builds.workers,
    "default-build": builds.default_build,
}


@click.command(help=__doc__)
@data_option
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--chart", type=click.Path(path_type=Path), help="Where `peers` draws accuracy against speed.")
def main(data: Path, parts: Sequence[str], chart: Path | None) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory(prefix="pwsd-speed-") as scratch:
        for name in parts or PARTS:
            print(f"\n{name}\n", flush=True)
            PARTS[name](Bench(data, Path(scratch), chart))


if __name__ == "__main__":
    main()
