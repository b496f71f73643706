"""The nearest job that each peer can do, and its rate. The peers are optional, so each is imported where it is used.

DuckDB and Vowpal Wabbit cannot find noun phrases. Articles and every eighth token stand in: about as many sites.
"""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import orjson

from benchmarks.speed.inputs import documents
from pwsd.formats.files import read_input

_SITE_EVERY, _WINDOW = 8, 3
_WABBIT_CLASSES = {"a": 2, "an": 2, "the": 3}  # It numbers classes from 1, which is left for no article.
_LONGEST_NGRAM = 4
_WETEXT_BYTES = 60_000


def duckdb_rate(files: Sequence[Path], scratch: Path) -> float:
    """Count Lee's tables into sorted Parquet on two threads, and return MB a second."""
    import duckdb

    with duckdb.connect(config={"threads": 2, "preserve_insertion_order": False}) as database:
        start = time.perf_counter()
        tokens = (
            database.read_json(list(map(str, files)), columns={"text": "VARCHAR"}, format="newline_delimited")
            .select("unnest(text.lower().split(chr(10))) AS line")
            .select("line.regexp_extract_all('[0-9a-z]+|[^0-9a-z ]') AS tokens")
        )
        is_site = f"place % {_SITE_EVERY} = 0 OR tokens[place] IN ('the', 'a', 'an')"
        sites = tokens.select(f"tokens, unnest([place FOR place IN range(1, len(tokens)) IF {is_site}]) AS site")
        offsets = [offset for offset in range(-_WINDOW, _WINDOW + 1) if offset]
        windows = sites.select(
            "tokens[site + 1] AS head, "
            "(CASE tokens[site] WHEN 'a' THEN 1 WHEN 'an' THEN 1 WHEN 'the' THEN 2 ELSE 0 END)::TINYINT AS label, "
            + ", ".join(f'tokens[site + {offset}] AS "{offset}"' for offset in offsets)
        )
        rows = windows.query("windows", "UNPIVOT windows ON * EXCLUDE (head, label) INTO NAME position VALUE word")
        counts = rows.aggregate("head, position, word, label, count(*) AS count").order("ALL")
        counts.write_parquet(str(scratch / "duckdb.parquet"), compression="zstd")
        seconds = time.perf_counter() - start
    return _megabytes(_texts(files)) / seconds


def wabbit_rate(files: Sequence[Path], scratch: Path) -> float:
    """Return MB a CPU second of scoring alone: making the features and training are not timed."""
    from vowpalwabbit import Workspace

    texts, examples, model = _texts(files), scratch / "wabbit.txt", scratch / "wabbit.model"
    with examples.open("w") as file:
        for text in texts:
            file.writelines(wabbit_examples(text))
    common = ["--quiet", "--data", str(examples)]
    Workspace(arg_list=[*common, "--oaa", "3", "--bit_precision", "24", "--final_regressor", str(model)]).finish()
    start = time.process_time()
    Workspace(arg_list=[*common, "--testonly", "--initial_regressor", str(model)]).finish()
    seconds = time.process_time() - start
    return _megabytes(texts) / seconds


def wabbit_examples(text: str) -> Iterator[str]:
    """Yield a line for each site: its class, and the n-grams of the three tokens before it and the four after."""
    tokens = re.findall(r"[,.]|[0-9a-z]+", text.lower())
    width = 2 * _WINDOW + 1
    # The last token is read only alone and with its neighbour.
    spans = [(end - size, end) for size in range(1, _LONGEST_NGRAM + 1) for end in range(size, width)]
    spans += [(width - 1, width), (width - 2, width)]
    for site, token in enumerate(tokens[_WINDOW : -_WINDOW - 2], _WINDOW):
        if site % _SITE_EVERY == 0 or token in _WABBIT_CLASSES:
            context = tokens[site - _WINDOW : site] + tokens[site + 1 : site + _WINDOW + 2]
            features = " ".join(f"{slot}{'_'.join(context[start:end])}" for slot, (start, end) in enumerate(spans))
            yield f"{_WABBIT_CLASSES.get(token, 1)} | {features}\n"


def wetext_rate(data: Path) -> float:
    """Return MB a CPU second of writing text out as it is spoken."""
    from wetext import Normalizer

    normalizer = Normalizer(lang="en", operator="tn")
    lines = [line for text in documents(data, _WETEXT_BYTES) for line in text.splitlines() if line.strip()]
    start = time.process_time()
    for line in lines:
        with suppress(AssertionError):  # It fails on some lines.
            normalizer.normalize(line)
    return _megabytes(lines) / (time.process_time() - start)


def _texts(files: Sequence[Path]) -> list[str]:
    return [orjson.loads(line)["text"] for path in files for line in read_input(path).splitlines()]


def _megabytes(texts: Sequence[str]) -> float:
    return sum(len(text.encode()) for text in texts) / 1e6
