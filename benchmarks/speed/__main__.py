"""Time pwsd, and its peers where they are installed (duckdb, vowpalwabbit, wetext).

    python -m benchmarks.speed $PWSD_DATA [PART...]

Prints Markdown tables. Run it on a machine that is doing nothing else; all parts take about half an hour on two cores.
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.speed import builds, interfaces, peers
from benchmarks.speed.timing import Bench

PARTS = {
    "peers": peers.beside_peers,
    "start": interfaces.start_up,
    "interfaces": interfaces.matrix,
    "builds": builds.other_builds,
    "rebuild": builds.rebuilds,
    "workers": builds.workers,
    "default-build": builds.default_build,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of real data")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} [default: all]")
    parser.add_argument("--tools", type=Path, help="has time_peers.py and score_articles.py [default: DATA/../tools]")
    parser.add_argument("--chart", type=Path, help="where the part `peers` draws accuracy against speed")
    options = parser.parse_args()
    for unknown in set(options.parts) - PARTS.keys():
        parser.error(f"there is no part {unknown}")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory(prefix="pwsd-speed-") as scratch:
        bench = Bench(options.data, options.tools or options.data.parent / "tools", Path(scratch), options.chart)
        for name in options.parts or PARTS:
            print(f"\n## {name}\n", flush=True)
            PARTS[name](bench)


main()
