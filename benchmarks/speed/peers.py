"""Whole jobs beside DuckDB, Vowpal Wabbit and wetext."""

import re
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from benchmarks.common import print_head, print_row
from benchmarks.speed.chart import draw_chart
from benchmarks.speed.inputs import documents
from benchmarks.speed.timing import PWSD, Bench, output_of

_TIMES = 3
_WETEXT_BYTES = 60_000


def beside_peers(bench: Bench) -> None:
    """Each figure, the peers' too, is the best of three runs."""
    duckdb = _peer_rate(bench, "duckdb", bench.wikipedia(0, 5)) if find_spec("duckdb") else None
    wabbit = (
        _peer_rate(bench, "vw", bench.wikipedia(11, 11)) if find_spec("duckdb") and find_spec("vowpalwabbit") else None
    )
    print_head("job", "files", "MB/s", "MB a CPU second", "peer", "times the peer")

    build = bench.job("build", "articles", "--scorer", "pwsd", *bench.wikipedia(0, 5), times=_TIMES)
    print_row(
        [
            "`build articles --scorer pwsd`",
            "00-05",
            build.rate,
            build.cpu_rate,
            *_beside(build.rate, "DuckDB, MB/s", duckdb),
        ]
    )

    def annotate(options: str, first: int, last: int, *more: object, peer: str, peer_rate: float | None) -> float:
        cost = bench.job("annotate", *options.split(), *more, *bench.wikipedia(first, last), times=_TIMES)
        rates = cost.rate, cost.cpu_rate, *_beside(cost.cpu_rate, peer, peer_rate)
        print_row([f"`annotate {options}`", f"{first:02}-{last:02}", *rates])
        return cost.cpu_rate

    bench.job("build", "articles", "--scorer", "pwsd", *bench.wikipedia(0, 3), output="lee")
    lee_model, peer = ("--model", bench.scratch / "lee"), "Vowpal Wabbit"
    lee = annotate("--job restore --scorer pwsd --format text", 4, 11, *lee_model, peer=peer, peer_rate=wabbit)
    refined = annotate("--job restore --format text", 0, 4, peer=peer, peer_rate=wabbit)
    annotate("--job correct --format text", 0, 4, peer=peer, peer_rate=wabbit)
    annotate(
        "--job speak --format text", 0, 4, peer="wetext", peer_rate=_wetext_rate(bench) if find_spec("wetext") else None
    )
    annotate("--job tag --format parquet", 0, 4, peer="", peer_rate=None)
    if bench.chart:
        measured = {"pwsd, refined": (refined, _f1(bench)), "pwsd, Lee's scorer": (lee, _f1(bench, *lee_model))}
        draw_chart(measured, wabbit, bench.chart)
        print("\n" + "; ".join(f"{name}: F1 {f1} on wikipedia-dev" for name, (_, f1) in measured.items()))


def _beside(rate: float, peer: str, peer_rate: float | None) -> tuple[str, str]:
    return (f"{peer}: {peer_rate:.3g}", f"{rate / peer_rate:,.1f}") if peer_rate else ("", "")


def _peer_rate(bench: Bench, peer: str, files: list[Path]) -> float:
    command = sys.executable, bench.tools / "time_peers.py", peer, *files
    return max(float(output_of(*command).split()[-1]) for _ in range(_TIMES))


def _wetext_rate(bench: Bench) -> float:
    from wetext import Normalizer

    normalizer = Normalizer(lang="en", operator="tn")
    lines = [line for text in documents(bench.data, _WETEXT_BYTES) for line in text.splitlines() if line.strip()]
    start = time.process_time()
    for line in lines:
        with suppress(AssertionError):  # It fails on some lines.
            normalizer.normalize(line)
    return sum(len(line.encode()) for line in lines) / 1e6 / (time.process_time() - start)


def _f1(bench: Bench, *options: object) -> float:
    scorer = sys.executable, bench.tools / "score_articles.py", "restore", bench.data / "articles/wikipedia-dev.txt.xz"
    return float(re.findall(r"F1 ([\d.]+)", output_of(*scorer, "--", *PWSD, "restore", *options))[0])
