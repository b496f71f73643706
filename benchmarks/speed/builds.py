"""Builds, rebuilds and evaluation."""

import bz2
import shutil
from pathlib import Path

from benchmarks.common import print_head, print_row
from benchmarks.speed.timing import PWSD, Bench, timed
from pwsd.formats.files import read_input

_LEE = "build", "articles", "--scorer", "pwsd"
_SEEDS = Path(__file__).parents[2] / "examples/number-seeds.tsv"


def default_build(bench: Bench) -> None:
    """The default scorer on twelve files, then again with one changed."""
    print_head("default `build articles`", "s", "CPU s", "peak MiB")
    _rebuild(bench, bench.wikipedia(0, 11), ("build", "articles", "--memory", "2G"))


def rebuilds(bench: Bench) -> None:
    print_head("`build articles --scorer pwsd`, 12 files", "s", "CPU s", "peak MiB")
    cost = bench.job(*_LEE, *bench.wikipedia(0, 11))
    print_row(["without a cache", cost.seconds, cost.cpu_seconds, cost.memory])
    _rebuild(bench, bench.wikipedia(0, 11), _LEE)


def second_night(bench: Bench) -> None:
    """Annotate eleven files, and then those and a twelfth, which is of full size."""
    print_head("`annotate --job restore`, 12 files", "s", "CPU s")
    *earlier, new = reversed(bench.wikipedia(0, 11))
    command = *PWSD, "annotate", "--job", "restore", "-o", bench.scratch / "night", *earlier
    timed(*command)
    for name, more in {"one is new": [new], "none is new": [new], "--force": [new, "--force"]}.items():
        cost = timed(*command, *more)
        print_row([name, cost.seconds, cost.cpu_seconds])


def one_dump(bench: Bench) -> None:
    """Three files as one dump, in one stream and in many."""
    print_head("`annotate --job restore`", "one worker, s", "two workers, s")
    text, dump = b"".join(map(read_input, bench.wikipedia(0, 2))), bench.scratch / "dump.jsonl.bz2"
    for name, size in ("bz2, one stream", len(text)), ("bz2, many streams", 1 << 20):
        dump.write_bytes(b"".join(bz2.compress(text[at : at + size]) for at in range(0, len(text), size)))
        costs = (bench.job("annotate", "--job", "restore", dump, "--workers", count) for count in (1, 2))
        print_row([name, *(cost.seconds for cost in costs)])


def workers(bench: Bench) -> None:
    """The corpus several times over, under other names, so that start-up counts for little."""
    (folder := bench.scratch / "copies").mkdir()
    for copy in range(2):
        for path in bench.wikipedia(0, 10):
            (folder / f"{copy}-{path.name}").symlink_to(path.resolve())
    print_head("job", "MB", "one worker, s", "two workers, s", "ratio")
    for command in _LEE, ("annotate", "--job", "restore", "--format", "text"):
        one, two = (bench.job(*command, folder, "--workers", count) for count in (1, 2))
        print_row(
            [
                f"`{' '.join(command)}`",
                round(one.megabytes),
                one.seconds,
                two.seconds,
                f"{one.seconds / two.seconds:.2f}",
            ]
        )


def other_builds(bench: Bench) -> None:
    data = bench.data
    print_head("command", "s", "peak MiB")
    for name, arguments in {
        "`build senses`, homographs": ["senses", data / "senses/homographs.tar.xz"],
        "`build numbers`, google-train": ["numbers", data / "numbers/google-train.tsv.xz"],
        "`build numbers --seeds`, the whole corpus": ["numbers", data / "corpus", "--seeds", _SEEDS],
    }.items():
        cost = bench.job("build", *arguments)
        print_row([name, cost.seconds, cost.memory])
    gold = {
        "articles": "articles/news-dev.txt.xz",
        "senses": "senses/homographs.tar.xz",
        "numbers": "numbers/google-dev.tsv.xz",
    }
    for task, path in gold.items():
        cost = timed(*PWSD, "evaluate", task, data / path)
        print_row([f"`evaluate {task}`, {Path(path).name.partition('.')[0]}", cost.seconds, cost.memory])


def _rebuild(bench: Bench, files: list[Path], command: tuple[str, ...]) -> None:
    corpus, cache = bench.scratch / "corpus", bench.scratch / "cache"
    corpus.mkdir()
    copies = [Path(shutil.copyfile(path, corpus / path.name)) for path in files]

    def show(name: str, *more: object) -> None:
        cost = bench.job(*command, corpus, *more)
        print_row([name, cost.seconds, cost.cpu_seconds, cost.memory])

    show("filling the cache", "--cache", cache)
    show("nothing changed", "--cache", cache)
    with copies[-2].open("ab") as changed:  # A zstd file may have several members.
        changed.write((bench.data / "corpus/state-of-the-union-00.jsonl.zst").read_bytes())
    show("one file changed", "--cache", cache)
    shutil.rmtree(corpus)
    shutil.rmtree(cache)
