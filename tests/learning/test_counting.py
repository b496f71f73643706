"""Counting a piece into runs."""

from concurrent.futures import ThreadPoolExecutor

from pwsd.formats.batch import Batch
from pwsd.kernels.strings import Strings
from pwsd.learning.corpus import counting
from pwsd.tasks import define
from tests.pipelines.dumps import prose


def test_two_attempts_at_once_each_leave_their_merged_runs_and_no_others(tmp_path, monkeypatch):
    monkeypatch.setattr(counting, "_ROWS_WORTH_SPLITTING", 0)
    task, prefix = define("articles", scorer="pwsd").make_task(), str(tmp_path / "piece")
    batches = [Batch(Strings.of(prose(20, seed))) for seed in range(6)]
    with ThreadPoolExecutor(2) as threads:
        attempts = list(threads.map(lambda _: counting.count_piece(task, batches, prefix, memory=1000), range(2)))
    listed = {"piece" + suffix for attempt in attempts for suffix in attempt["suffixes"]}
    assert {path.name for path in tmp_path.iterdir()} == listed and all("merged" in name for name in listed)
