"""A real Dask scheduler and two workers, on loopback."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest

from tests.pipelines.dumps import as_jsonl, contents, prose, wait_until, write

pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
IMPATIENT = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "3s"}  # Dask would call a killed worker for 30 s.
FILES = 24
JOBS = {
    "annotate": ["annotate", "--job", "speak"],
    "build": ["build", "articles", "--scorer", "pwsd"],
    "bootstrap": ["build", "numbers", "--scorer", "decision-list", "--rounds", "2", "--seeds", "SEEDS"],
}
SEEDS = "sentence,target,label\n" + "".join(
    f"They built it in {1900 + n}.,{1900 + n},NYER\nShe sold {20 + n} cakes.,{20 + n},NUM\n" for n in range(8)
)


class Cluster(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._folder, self._workers, self._started = folder, [], 0
        self._start("scheduler", "--port", "0", "--scheduler-file", folder / "scheduler.json")
        wait_until(self._address)
        self.options = ["--runner", "DaskRunner", "--dask_client_address", self._address()]

    def have_two_workers(self):
        while len(self._workers) < 2:
            self._workers.append(self._start("worker", self._address(), "--nthreads", "1", "--no-nanny"))
            self._started += 1
        wait_until(lambda: (self._folder / "log").read_text().count("Registered to:") >= self._started)

    def kill_a_worker(self):
        self._workers.pop().kill()

    def _address(self):
        with suppress(OSError, ValueError):
            return json.loads((self._folder / "scheduler.json").read_bytes())["address"]

    def _start(self, *arguments):
        with (self._folder / "log").open("a") as log:
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = self.enter_context(
                subprocess.Popen(command, cwd=self._folder, env=os.environ | IMPATIENT, stdout=log, stderr=log)
            )
        self.callback(process.kill)
        return process


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.mark.parametrize("job", JOBS)
def test_a_cluster_that_loses_a_worker_gives_the_bytes_of_a_local_run(pwsd_process, cluster, tmp_path, job):
    for seed in range(FILES):
        write(tmp_path / f"in/{seed}.jsonl", as_jsonl(prose(100, seed)) + "broken\n" * (seed == 1))
    seeds = write(tmp_path / "seeds.csv", SEEDS)
    command = [*(seeds if word == "SEEDS" else word for word in JOBS[job]), tmp_path / "in", "-o"]
    local = pwsd_process(*command, tmp_path / "local")
    assert local.status == 3, local.errors

    def finished():
        return len(list(tmp_path.glob("shared/*/*/done/*/[!.]*")))

    cluster.have_two_workers()
    with ThreadPoolExecutor(1) as thread:
        run = thread.submit(
            pwsd_process, *command, tmp_path / "out", "--work-dir", tmp_path / "shared", *cluster.options
        )
        wait_until(lambda: run.done() or finished())
        cluster.kill_a_worker()
        assert 0 < finished() < FILES
    assert run.result().status == 3, run.result().errors
    assert contents(tmp_path / "out") == contents(tmp_path / "local")


def test_a_workers_complaint_reaches_the_user_as_one_sentence(pwsd_process, cluster, tmp_path):
    cluster.have_two_workers()
    dump = write(tmp_path / "a.txt.gz", "no archive")
    result = pwsd_process(*JOBS["annotate"], dump, "-o", tmp_path / "out", *cluster.options)
    assert result.status == 1 and result.errors.startswith(f"Error: {dump} is truncated, damaged")
    assert result.errors.count("\n") == 1
