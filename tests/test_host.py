"""pwsd changes nothing in the program that imports it, and keeps to the limits of the machine that it is given."""

import subprocess
import sys

import pytest
from proclimits import _cgroup

from pwsd.pipelines.runtime.options import workers_and_memory

_HOST = """
import gc, signal, sys
import numba
from numba.core import event
from numba.experimental import jitclass

def state():
    finders = [finder for finder in sys.meta_path if "pwsd" in type(finder).__module__]
    listeners = [one for some in event._registered.values() for one in some]
    return finders, listeners, gc.get_threshold(), signal.getsignal(signal.SIGTERM)

before = state()
import pwsd, pwsd.pipelines
assert pwsd.speak("Page 4") == "Page four"
pwsd.pipelines.annotate_files(sys.argv[1], sys.argv[2], "speak")
assert state() == before

@jitclass([("value", numba.int64)])
class Box:
    def __init__(self, value):
        self.value = value

import boto3
print(Box(3).value)
"""


def test_the_host_keeps_its_imports_and_its_own_numba_code(tmp_path):
    (text := tmp_path / "a.txt").write_text("Page 4")
    assert subprocess.check_output([sys.executable, "-c", _HOST, text, tmp_path / "out"], text=True) == "3\n"


@pytest.mark.skipif(sys.platform != "linux", reason="cgroups are Linux's")
@pytest.mark.parametrize("version", [1, 2])
def test_the_defaults_heed_the_limits_of_an_outer_cgroup(tmp_path, monkeypatch, version):
    if version == 1:
        outer = {"memory.limit_in_bytes": 1 << 30, "cpu.cfs_quota_us": 300_000, "cpu.cfs_period_us": 100_000}
        inner = outer | {"memory.limit_in_bytes": 2**63 - 4096, "cpu.cfs_quota_us": -1}
        others = {"memory.usage_in_bytes": 0, "memory.stat": "total_inactive_file 0", "cpuacct.usage": 0}
        groups, mount = "4:memory,cpu,cpuacct:/outer/inner", "cgroup cgroup rw,memory,cpu,cpuacct"
    else:
        outer = {"memory.max": 1 << 30, "cpu.max": "300000 100000"}
        inner = {"memory.max": "max", "cpu.max": "max 100000"}
        others = {"memory.current": 0, "memory.stat": "inactive_file 0", "cpu.stat": "usage_usec 0"}
        groups, mount = "0::/outer/inner", "cgroup2 cgroup2 rw"
    for folder, limits in (tmp_path / "outer", outer), (tmp_path / "outer/inner", inner):
        folder.mkdir()
        for name, value in (limits | others).items():
            (folder / name).write_text(f"{value}\n")
    for name, content in {"CGROUP": groups, "MOUNTINFO": f"30 23 0:26 / {tmp_path} rw - {mount}"}.items():
        (tmp_path / name).write_text(content + "\n")
        monkeypatch.setattr(_cgroup, f"_PROC_SELF_{name}", tmp_path / name)
    monkeypatch.setattr("os.process_cpu_count", lambda: 64)
    monkeypatch.setattr("proclimits._backend.machine_cpu_count", lambda: 64)
    monkeypatch.setattr(_cgroup, "locate_controllers", _cgroup.locate_controllers.__wrapped__)
    assert workers_and_memory(None, None) == (1, 1 << 29)
    assert workers_and_memory(None, 64 << 30)[0] == 3
