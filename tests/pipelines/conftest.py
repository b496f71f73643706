import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="session")
def pwsd_process():
    """Give a function that runs a command in a process of its own: see forking.py."""
    program = [sys.executable, "-P", Path(__file__).with_name("forking.py")]
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def run(*arguments, fault=None, moment=None):
            print(json.dumps([[*map(str, arguments)], fault, moment]), file=server.stdin, flush=True)
            return SimpleNamespace(**json.loads(server.stdout.readline()))

        yield run
