"""Worker processes, for steps that hold the GIL.

`multiprocessing` would run the user's script again in each of them, and leave them running when the driver is killed.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO

from pwsd.errors import PwsdError

from .own_process import tune_process

# Signals to stop, which often go to the whole group, are for the driver to handle.
_PROGRAM = f"""
import signal
for stop in signal.SIGINT, signal.SIGTERM:
    signal.signal(stop, signal.SIG_IGN)
from {__name__} import serve
serve()
"""


class Processes:
    """They load the library while the driver goes on. Several threads may call at once."""

    def __init__(self, count: int) -> None:
        command, pipe = [sys.executable, "-P", "-c", _PROGRAM], subprocess.PIPE
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._started = [subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) for _ in range(count)]
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
        for process in self._started:
            self._idle.put(process)

    def call(self, function: Callable[[], None]) -> None:
        process: Any = self._idle.get()
        try:
            pickle.dump(pickle.dumps(function), process.stdin)
            process.stdin.flush()
            error = pickle.load(process.stdout)
        except BrokenPipeError, EOFError:
            error = PwsdError("A worker was killed, perhaps for want of memory; run again, with fewer --workers.")
        finally:
            self._idle.put(process)
        if error:
            raise error

    def close(self) -> None:
        for process in self._started:
            process.kill()
            with suppress(BrokenPipeError):
                process.communicate()


def serve() -> None:
    """Call the functions that arrive on standard input, and answer each with its error or None."""
    tune_process()
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(sys.stdin.buffer, calls), daemon=True).start()
    from . import reading  # noqa: F401 (every step needs it, and the driver is still importing Beam)

    while True:
        answer = None
        try:
            pickle.loads(calls.get())()
        except Exception as error:
            error.add_note(traceback.format_exc())
            answer = error
        answers.write(pickle.dumps(answer))
        answers.flush()


def _listen(requests: BinaryIO, calls: queue.SimpleQueue[bytes]) -> None:
    """Standard input ends when the driver does, however it ends."""
    try:
        while True:
            calls.put(pickle.load(requests))
    finally:
        os._exit(1)
