import os
import subprocess
import sys

_HELPER = """
from pwsd.jit import inline
FACTOR = {}
@inline
def plus(value):
    return value + {}
"""
_KERNEL = """
import sys
import numpy as np
from helper import FACTOR, plus
from pwsd.jit import kernel
@kernel
def compute(value):
    return np.full(1, plus(value) * FACTOR)
print(compute(1)[0], bool(compute.stats.cache_hits), "numba.np.linalg" in sys.modules)
"""


def test_a_cached_kernel_loads_without_the_compiler_until_a_helper_or_constant_changes(tmp_path):
    def run(factor, step):
        (tmp_path / "helper.py").write_text(_HELPER.format(factor, step))
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-B", tmp_path / "kernel.py"], env=environment, text=True)

    (tmp_path / "kernel.py").write_text(_KERNEL)
    assert run(2, 1) == "4 False True\n"
    assert run(2, 1) == "4 True False\n"
    assert run(2, 2) == "6 False True\n"
    assert run(3, 2) == "9 False True\n"
