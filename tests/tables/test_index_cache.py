import numpy as np
import pytest

from pwsd.tables.index_cache import cached_arrays

DAMAGES = {
    "changed": lambda path: path.write_bytes(path.read_bytes()[:-1] + b"\1"),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-8]),
    "emptied": lambda path: path.write_bytes(b""),
    "removed": lambda path: path.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_array_is_derived_again_once(tmp_path, monkeypatch, damage):
    def derive():
        calls.append(1)
        return {"keys": np.arange(9), "rows": np.ones(3)}

    calls = []
    monkeypatch.setenv("PWSD_CACHE", str(tmp_path))
    cached_arrays("model", derive)
    DAMAGES[damage](next(tmp_path.rglob("keys.npy")))
    for _ in range(2):
        assert cached_arrays("model", derive)["keys"].tolist() == list(range(9))
    assert len(calls) == 2
