"""Whole jobs beside DuckDB, Vowpal Wabbit and wetext."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import pwsd
from benchmarks.accuracy.dev_sets import prose
from benchmarks.accuracy.restoring import score_restoring
from benchmarks.common import print_head, print_row
from benchmarks.speed.chart import draw_chart
from benchmarks.speed.peer_jobs import duckdb_rate, wabbit_rate, wetext_rate
from benchmarks.speed.timing import Bench

_TIMES = 3


def beside_peers(bench: Bench) -> None:
    """Each figure but wetext's is the best of three runs."""
    duckdb = _best_rate(duckdb_rate, bench.wikipedia(0, 5), bench.scratch) if find_spec("duckdb") else None
    wabbit = _best_rate(wabbit_rate, bench.wikipedia(11, 11), bench.scratch) if find_spec("vowpalwabbit") else None
    wetext = wetext_rate(bench.data) if find_spec("wetext") else None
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
    lee_model, peer = bench.scratch / "lee", "Vowpal Wabbit"
    lee = annotate(
        "--job restore --scorer pwsd --format text", 4, 11, "--model", lee_model, peer=peer, peer_rate=wabbit
    )
    refined = annotate("--job restore --format text", 0, 4, peer=peer, peer_rate=wabbit)
    annotate("--job correct --format text", 0, 4, peer=peer, peer_rate=wabbit)
    annotate("--job speak --format text", 0, 4, peer="wetext", peer_rate=wetext)
    annotate("--job tag --format parquet", 0, 4, peer="", peer_rate=None)
    if bench.chart:
        measured = {"pwsd, refined": (refined, _f1(bench)), "pwsd, Lee's scorer": (lee, _f1(bench, lee_model))}
        draw_chart(measured, wabbit, bench.chart)
        print("\n" + "; ".join(f"{name}: F1 {f1} on wikipedia-dev" for name, (_, f1) in measured.items()))


def _beside(rate: float, peer: str, peer_rate: float | None) -> tuple[str, str]:
    return (f"{peer}: {peer_rate:.3g}", f"{rate / peer_rate:,.1f}") if peer_rate else ("", "")


def _best_rate(rate: Callable[[Sequence[Path], Path], float], files: Sequence[Path], scratch: Path) -> float:
    return max(rate(files, scratch) for _ in range(_TIMES))


def _f1(bench: Bench, *models: Path) -> float:
    restored = score_restoring(partial(pwsd.restore, model=models), prose(bench.data, "wikipedia-dev"))
    return round(restored.articles.f_score(1), 1)
