import os
import subprocess
import sys

import pytest

_HELPER = """
from pwsd.kernels.jit import inline
FACTOR = {}
@inline
def plus(value):
    return value + {}
"""
_KERNEL = """
import sys
import numpy as np
from helper import FACTOR, plus
from pwsd.kernels.jit import kernel
@kernel
def compute(value):
    return np.full(1, plus(value) * FACTOR)
print(compute(1)[0], bool(compute.stats.cache_hits), "numba.np.linalg" in sys.modules)
"""
_TUPLES = """
from collections import namedtuple
Pair = namedtuple("Pair", "{}")
Box = namedtuple("Box", "pair")
"""
_TUPLE_KERNELS = """
from helper import Box, Pair
from pwsd.kernels.jit import kernel
@kernel
def given(pair):
    return pair.low
@kernel
def nested(box):
    return box.pair.low
@kernel
def made():
    return Pair(low=1, high=2)[0]
pair = Pair(low=1, high=2)
print(given(pair), nested(Box(pair)), made(), sum(len(one.stats.cache_hits) for one in (given, nested, made)))
"""
# Modes would not stop root.
_READ_ONLY = """
import os, runpy, sys
def refuse(event, details):
    if event == "os.mkdir" or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)):
        raise OSError(30, "Read-only file system")
sys.addaudithook(refuse)
runpy.run_path(sys.argv[0].replace("main.py", "kernel.py"), run_name="__main__")
"""


@pytest.fixture
def run(tmp_path):
    def run(factor=2, step=1):
        (tmp_path / "helper.py").write_text(_HELPER.format(factor, step))
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run([sys.executable, "-B", tmp_path / "kernel.py"], env=environment, capture_output=True)
        assert done.stderr.count(b"Compiling") == (b" False " in done.stdout)
        return done.stdout.decode()

    (tmp_path / "kernel.py").write_text(_KERNEL)
    return run


def test_a_cached_kernel_loads_without_the_compiler_until_a_helper_or_constant_changes(run):
    assert run(2, 1) == "4 False True\n"
    assert run(2, 1) == "4 True False\n"
    assert run(2, 2) == "6 False True\n"
    assert run(3, 2) == "9 False True\n"


def test_a_kernel_is_compiled_again_when_another_file_reorders_the_fields_of_its_tuple(tmp_path):
    (tmp_path / "kernel.py").write_text(_TUPLE_KERNELS)
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for fields, printed in ("low high", b"1 1 1 0\n"), ("low high", b"1 1 1 3\n"), ("high low", b"1 1 2 0\n"):
        (tmp_path / "helper.py").write_text(_TUPLES.format(fields))
        assert subprocess.check_output([sys.executable, "-B", tmp_path / "kernel.py"], env=environment) == printed


def test_a_truncated_kernel_is_compiled_again(run, tmp_path):
    run()
    [stored] = tmp_path.glob("cache/**/*.kernel")
    stored.write_bytes(stored.read_bytes()[:-100])
    assert [run(), run()] == ["4 False True\n", "4 True False\n"]


def test_a_warm_cache_is_used_where_nothing_can_be_written(run, tmp_path):
    run()
    (tmp_path / "main.py").write_text(_READ_ONLY)
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert subprocess.check_output([sys.executable, "-B", tmp_path / "main.py"], env=environment) == b"4 True False\n"
