"""Run `pwsd` commands as real processes, with a fault at a chosen moment.

Each is forked from this program, which has loaded Beam and the kernels, so that a test can afford many.
A moment is a change to the file system. They are counted through Python's audit hook.
"""

import errno
import itertools
import json
import os
import resource
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from unittest import mock

from pwsd.pipelines.cli import main
from pwsd.pipelines.runtime.own_process import tune_process

_WRITES = ("os.rename", "os.link", "os.mkdir")
_REMOVALS = ("os.remove", "os.rmdir")


def run_command(arguments, fault, moment, log):
    moments = itertools.count()

    def watch(event, details):
        writes = event in _WRITES or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR))
        if not writes and event not in _REMOVALS:
            return
        os.write(log, b".")
        now = next(moments)
        if fault == "full disk" and writes and now >= moment:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        if fault in ("SIGKILL", "SIGINT", "SIGTERM") and now == moment:
            os.kill(os.getpid(), getattr(signal, fault))
            time.sleep(0.05)

    if fault == "file size":
        resource.setrlimit(resource.RLIMIT_FSIZE, (moment, moment))
    sys.addaudithook(watch)
    sys.argv[1:] = arguments
    main()


def forked(arguments, fault, moment):
    with tempfile.TemporaryFile() as errors, tempfile.TemporaryFile() as log:
        if not (child := os.fork()):
            os.dup2(errors.fileno(), 2)
            signal.alarm(200)
            status = 99
            try:
                run_command(arguments, fault, moment, log.fileno())
            except SystemExit as request:
                status = request.code
            finally:
                os._exit(status)
        _, waited, usage = os.wait4(child, 0)
        errors.seek(0)
        return {
            "status": os.waitstatus_to_exitcode(waited),
            "errors": errors.read().decode(),
            "moments": log.tell(),
            "peak_megabytes": usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10),
        }


def warm_up():
    """Beam's own threads must not start before the fork, so its pipeline is left out here."""

    def run_in_turn(label, function, bundles, options):
        return lambda: [*map(function, bundles)]

    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch("pwsd.pipelines.runtime.runner.started_pipeline", run_in_turn),
    ):
        (text := Path(folder, "a.txt")).write_text("The dog saw a cat in 1984. The dog saw the cat.\n" * 5)
        for command in ["annotate", "--job", "speak", "--job", "tag"], ["build", "articles", "--scorer", "pwsd"]:
            with suppress(SystemExit):
                main([*command, str(text), "-o", f"{folder}/{command[0]}"])


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell makes background jobs ignore it.
    tune_process()
    warm_up()
    for line in sys.stdin:
        print(json.dumps(forked(*json.loads(line))), flush=True)
