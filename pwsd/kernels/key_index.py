"""A hash table from 64-bit hashes to their place in a list, in one array that can be memory-mapped.

A slot holds a key's high bits above its place plus one; the low bits chose the slot.
"""

from dataclasses import dataclass

import numpy as np

from pwsd.kernels.arrays import Hashes, Ints
from pwsd.kernels.jit import inline, kernel
from pwsd.kernels.simd import prefetch

_LOOK_AHEAD, _KEYS_AT_ONCE = 128, 256


@dataclass(frozen=True)
class KeyIndex:
    slots: Hashes

    def __post_init__(self) -> None:
        self.slots.flags.writeable = False

    @classmethod
    def of(cls, keys: Hashes) -> KeyIndex:
        """Index the keys; of equal keys, the first is found."""
        slots = np.zeros(1 << (2 * len(keys) + 1).bit_length(), np.uint64)
        _insert_all(slots, keys)
        return cls(slots)

    def find(self, keys: Hashes) -> Ints:
        """Return each key's place, or -1, in the shape of `keys`. The key 0 is never found."""
        return _find_all(self.slots, keys.ravel()).reshape(keys.shape)


def earliest_places(keys: Hashes) -> Ints:
    """Return the place where each key first stands, or -1 for the key 0."""
    return KeyIndex.of(keys).find(keys)


@inline
def slot_of(slots: Hashes, key: np.uint64) -> np.uint64:
    """Return the slot that holds the key, or the empty one where it belongs."""
    mask = np.uint64(len(slots) - 1)
    at = key & mask
    while slots[at] != 0 and (slots[at] ^ key) > mask:
        at = (at + np.uint64(1)) & mask
    return at


@inline
def place_of(slots: Hashes, key: np.uint64) -> np.int64:
    return np.int64(slots[slot_of(slots, key)] & np.uint64(len(slots) - 1)) - 1


@kernel
def _insert_all(slots: Hashes, keys: Hashes) -> None:
    mask = np.uint64(len(slots) - 1)
    for place in range(len(keys)):
        prefetch(slots, keys[min(place + _LOOK_AHEAD, len(keys) - 1)] & mask)
        at = slot_of(slots, keys[place])
        if slots[at] == 0 and keys[place] != 0:
            slots[at] = (keys[place] & ~mask) | np.uint64(place + 1)


@kernel
def _find_all(slots: Hashes, keys: Hashes) -> Ints:
    """Whether a key's first slot settles it cannot be predicted, so the other keys are listed without a branch."""
    mask = np.uint64(len(slots) - 1)
    places, unsettled = np.empty(len(keys), np.int32), np.empty(_KEYS_AT_ONCE + 1, np.uint64)
    for start in range(0, len(keys), _KEYS_AT_ONCE):
        count = 0
        for index in range(start, min(start + _KEYS_AT_ONCE, len(keys))):
            prefetch(slots, keys[np.uint64(min(index + _LOOK_AHEAD, len(keys) - 1))] & mask)
            key = keys[np.uint64(index)]
            slot = slots[key & mask]
            places[np.uint64(index)], unsettled[np.uint64(count)] = np.int64(slot & mask) - 1, index
            count += (slot != 0) & ((slot ^ key) > mask)
        for waiting in range(count):
            places[unsettled[waiting]] = place_of(slots, keys[unsettled[waiting]])
    return places
