"""Files of many compressed streams, unpacked by several threads."""

import bz2
import io
import lzma
import random
from functools import partial

import pytest

from pwsd.errors import InputError
from pwsd.formats import packing

PACKERS = {"bz2": bz2.compress, "xz": partial(lzma.compress, preset=0)}
pytestmark = pytest.mark.parametrize("compression", PACKERS)


@pytest.fixture(autouse=True)
def shared(monkeypatch):
    """Give the shares that the threads unpacked."""
    for name, size in ("_SHARE_BYTES", 1000), ("_MOST_SHARE_BYTES", 8000), ("_MOST_UNPACKED_SHARE_BYTES", 50_000):
        monkeypatch.setattr(packing, name, size)
    results, unpacked = [], packing._unpacked
    monkeypatch.setattr(packing, "_unpacked", lambda *given: results.append(data := unpacked(*given)) or data)
    return results


def streams(count=40):
    pick = random.Random(0)
    return [pick.randbytes(pick.randrange(900)) for _ in range(count)]


def unpack(packed, compression):
    with packing.decompressed(io.BytesIO(packed), compression, "dump", threads=3) as file:
        return file.read()


def test_the_threads_unpack_all_but_the_end(compression, shared):
    assert unpack(b"".join(map(PACKERS[compression], streams())), compression) == b"".join(streams())
    assert sum(map(len, shared)) > 0.8 * sum(map(len, streams()))


@pytest.mark.parametrize("odd", ["empty", "long", "repetitive", "nested"])
@pytest.mark.parametrize("place", [0, 20, 40])
def test_an_odd_stream_changes_nothing(compression, odd, place):
    pack, parts, noise = PACKERS[compression], streams(), random.Random(1).randbytes
    nested = b"".join(noise(500) + pack(noise(500)) for _ in range(5))  # xz stores these bytes as they are.
    parts.insert(place, {"empty": b"", "long": noise(30_000), "repetitive": b"a" * 200_000, "nested": nested}[odd])
    assert unpack(b"".join(map(pack, parts)), compression) == b"".join(parts)


def test_damage_and_a_missing_end_are_named(compression):
    packed = b"".join(map(PACKERS[compression], streams()))
    for spoilt in packed[:9000] + b"spoilt" + packed[9006:], packed[:-5], b"":
        with pytest.raises(InputError, match="dump is truncated"):
            unpack(spoilt, compression)
