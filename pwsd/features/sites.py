"""Sites, the places where a choice is made, and the features that describe them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pwsd.features.slots import Feature
from pwsd.kernels.arrays import Hashes, Ints, Longs, Mask
from pwsd.kernels.hashing import key_start, mix
from pwsd.kernels.jit import kernel
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import Strings, hashes_of

_COLUMNS = "start", "end", "head", "label", "values"


@dataclass(frozen=True)
class Sites:
    """A column for each property of the sites, in text order. Strings are held as hashes, and 0 is "none"."""

    start: Ints  # Byte offsets into the batch.
    end: Ints
    head: Hashes
    label: Hashes
    slots: tuple[str, ...]  # Names of what is noted at a site, such as "L1".
    values: Hashes  # [slot, site]. A value holds no space or control character.
    spellings: Callable[[], Strings]  # Every head, label and value, in any order. Only counting and explaining ask.

    def __len__(self) -> int:
        return len(self.start)

    def take(self, chosen: Mask | Longs | slice) -> Sites:
        places = np.arange(len(self))[chosen]
        return replace(self, **{name: getattr(self, name).take(places, axis=-1) for name in _COLUMNS})

    def parts(self, size: int) -> list[slice]:
        return [slice(start, start + size) for start in range(0, len(self), size)]

    def spelled(self, hashes: Hashes) -> list[str]:
        """Return the strings of some of their heads, labels or values."""
        spellings = self.spellings()
        return spellings.take(KeyIndex.of(spellings.hashes()).find(hashes)).to_list()

    def detached(self) -> Sites:
        """Return the same sites without their hold on the tokens, which are far larger."""
        spellings = self.spellings()
        return replace(self, spellings=lambda: spellings)

    @classmethod
    def joined(cls, parts: Sequence[Sites]) -> Sites:
        """Put the sites of several batches together for training. Offsets stay each batch's own."""
        columns = {name: np.concatenate([getattr(part, name) for part in parts], axis=-1) for name in _COLUMNS}
        return cls(**columns, slots=parts[0].slots, spellings=lambda: Strings.joined([p.spellings() for p in parts]))


class FeatureSet:
    """Features in a fixed order, ready to turn sites into the keys of table rows."""

    def __init__(self, features: Sequence[Feature]) -> None:
        self.features = tuple(features)
        self.width = max(len(feature.slots) for feature in features)
        self.by_head = np.array([feature.by_head for feature in features])
        self._slot_numbers: dict[tuple[str, ...], Ints] = {}

    def __len__(self) -> int:
        return len(self.features)

    @cached_property
    def positions(self) -> Hashes:
        return hashes_of(feature.position for feature in self.features)

    def slot_numbers(self, slots: tuple[str, ...]) -> Ints:
        """Return [feature, part]: where each part of a feature stands in `slots`, padded with -1."""
        if slots not in self._slot_numbers:
            numbers = np.full((len(self), self.width), -1, np.int32)
            for row, feature in zip(numbers, self.features, strict=True):
                row[: len(feature.slots)] = [slots.index(name) for name in feature.slots]
            self._slot_numbers[slots] = numbers
        return self._slot_numbers[slots]

    def keys(self, sites: Sites, part: slice = slice(None)) -> Hashes:
        """Return [feature, site]: the hash of (head, position, word), or 0 where a slot is empty."""
        slots = self.slot_numbers(sites.slots)
        return _keys(sites.head[part], sites.values, part.start or 0, self.positions, self.by_head, slots)


@kernel
def _keys(heads: Hashes, values: Hashes, first: int, positions: Hashes, by_head: Mask, slot_numbers: Ints) -> Hashes:
    keys = np.empty((len(positions), len(heads)), np.uint64)
    for feature in range(len(positions)):
        row, position, with_head = keys[feature], positions[feature], by_head[feature]
        for site in range(len(heads)):
            row[site] = key_start(position, heads[site] if with_head else np.uint64(0))
        for slot in slot_numbers[feature]:
            if slot >= 0:
                part = values[slot][first:]
                for site in range(len(heads)):
                    row[site] = mix(row[site], part[site]) * np.uint64((row[site] != 0) & (part[site] != 0))
    return keys
