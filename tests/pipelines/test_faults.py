"""Real processes that are killed, interrupted or out of disk."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import psutil
import pytest

from pwsd.model.model import Model
from pwsd.pipelines.runtime.publishing import beside, locked
from tests.pipelines.dumps import PWSD, as_jsonl, contents, prose, summary_in, wait_until, write

COMMANDS = {"annotate": ["annotate", "--job", "speak"], "build": ["build", "articles", "--scorer", "pwsd"]}
STATUS = {"SIGKILL": -signal.SIGKILL, "SIGINT": 130, "full disk": 1}
# Where in a run the faults strike. Publishing comes last, and has the most ways to go wrong.
SHARES = {"SIGKILL": (0.05, 0.3, 0.55, 0.7, 0.8, 0.9), "SIGINT": (0.3, 0.75), "full disk": (0.15, 0.4, 0.65)}


@pytest.fixture(scope="module", params=COMMANDS)
def job(request, tmp_path_factory, pwsd_process):
    """A command, an older output of it, and the output of an unbroken run that replaced that."""
    folder = tmp_path_factory.mktemp(request.param)
    for seed in range(4):
        write(folder / f"in/{seed}.jsonl", as_jsonl(prose(40, seed)) + "broken\n" * (seed == 1))
    command = COMMANDS[request.param]
    assert pwsd_process(*command, folder / "in/0.jsonl", "-o", folder / "old").status == 0
    shutil.copytree(folder / "old", folder / "new")
    unbroken = pwsd_process(*command, folder / "in", "-o", folder / "new")
    assert unbroken.status == 3
    return [*command, folder / "in"], folder / "old", contents(folder / "new"), unbroken.moments


@pytest.mark.parametrize(("fault", "share"), [(fault, share) for fault in SHARES for share in SHARES[fault]])
def test_the_output_stays_whole_and_the_same_command_finishes_it(pwsd_process, job, tmp_path, fault, share):
    command, old, new, moments = job
    out = shutil.copytree(old, tmp_path / "out")
    broken = pwsd_process(*command, "-o", out, fault=fault, moment=int(share * moments))
    assert broken.status == STATUS[fault] or (fault == "full disk" and contents(out) == new)
    assert "Traceback" not in broken.errors
    if broken.status == 1:
        assert broken.errors.count("\n") == 1 and "no room on the disk" in broken.errors
    assert contents(out) in (contents(old), new)
    finished = len(list(tmp_path.glob(".out.pwsd-work/*/done/*/[!.]*")))
    was_published = contents(out) == new  # Then the fault struck while the work was being removed.
    assert pwsd_process(*command, "-o", out).status == 3
    assert contents(out) == new
    assert summary_in(out)["resumed"] in (range(finished + 1) if was_published else [finished])
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_write_that_fails_half_way_is_not_taken_for_finished(pwsd_process, job, tmp_path):
    command, _, new, _ = job
    broken = pwsd_process(*command, "-o", tmp_path / "out", fault="file size", moment=1000)
    assert broken.status == 1 and "no room on the disk" in broken.errors
    assert not (tmp_path / "out").exists()
    assert pwsd_process(*command, "-o", tmp_path / "out").status == 3
    assert contents(tmp_path / "out") == new


def test_a_second_run_on_one_output_is_turned_away(pwsd_process, job, tmp_path):
    command, old, _, _ = job
    out = shutil.copytree(old, tmp_path / "out")
    with locked(Path(beside(str(out), "lock")), str(out)):
        second = pwsd_process(*command, "-o", out)
    assert second.status == 1 and "Another pwsd run" in second.errors
    assert contents(out) == contents(old)


def test_a_reader_sees_a_whole_model_during_rebuilds(pwsd_process, tmp_path):
    def build(seed):
        corpus = write(tmp_path / "corpus.txt", "\n".join(prose(50, seed)))
        assert pwsd_process(*COMMANDS["build"], corpus, "-o", tmp_path / "model").status == 0

    def read_until_stopped():
        seen = set()
        while not stopped.is_set():
            seen.add(Model.open(tmp_path / "model").digest)
        return seen

    build(0)
    stopped = Event()
    with ThreadPoolExecutor(1) as thread:
        reader = thread.submit(read_until_stopped)
        try:
            build(1)
            build(2)
        finally:
            stopped.set()
    assert len(reader.result()) >= 2


def test_worker_processes_end_with_their_driver_and_a_killed_one_is_reported(pwsd_process, tmp_path):
    def workers_of(driver):
        return [child for child in psutil.Process(driver.pid).children() if "--process-name" in child.cmdline()]

    for number in range(1400):
        write(tmp_path / f"in/{number}.txt", f"Page {number}")
    arguments = [*COMMANDS["annotate"], tmp_path / "in", "-o", tmp_path / "out", "--format", "text", "--workers", "2"]
    with subprocess.Popen([*PWSD, *arguments], stderr=subprocess.PIPE, text=True) as driver:
        wait_until(lambda: len(workers_of(driver)) == 2)
        workers_of(driver)[0].kill()
        assert driver.stderr.read().startswith("Error: A worker was killed")
    shutil.rmtree(tmp_path / ".out.pwsd-work")
    with subprocess.Popen([*PWSD, *arguments], stderr=subprocess.PIPE, text=True) as driver:
        wait_until(lambda: any(tmp_path.glob(".out.pwsd-work/*/done/*/[!.]*")))
        driver.kill()
        assert "Error" not in driver.stderr.read()  # The pipe ends only when the workers, who share it, have too.
    assert pwsd_process(*arguments[:-1], "1").status == 0
    assert 0 < summary_in(tmp_path / "out")["resumed"] < 1400
    assert (tmp_path / "out/12.txt").read_text() == "Page twelve"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' terminals end differently")
def test_a_terminal_shows_progress_and_ctrl_c_ends_the_run_quietly(tmp_path):
    write(tmp_path / "a.txt.zst", ("\n".join(prose(10_000)) + "\n") * 40, "zst")
    ours, theirs = os.openpty()
    command = [*PWSD, *COMMANDS["annotate"], tmp_path / "a.txt.zst", "-o", tmp_path / "out"]

    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}, preexec_fn=heed_ctrl_c) as run:
        os.close(theirs)
        shown = b""
        while b"B/s" not in shown:
            shown += os.read(ours, 4096)
        run.send_signal(signal.SIGINT)
    os.close(ours)
    assert b"Annotating" in shown and b"left" in shown
    assert run.returncode == 130 and not (tmp_path / "out").exists()
