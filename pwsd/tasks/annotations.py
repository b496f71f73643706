"""What a job found in a batch."""

from dataclasses import dataclass

from pwsd.kernels.arrays import Floats, Ints
from pwsd.kernels.strings import Strings


@dataclass(frozen=True)
class Annotations:
    """One task's findings as columns, in text order, without overlaps."""

    task: str
    start: Ints  # Byte offsets into the batch. An insertion has `start == end`.
    end: Ints
    label: Ints  # Places in `labels`.
    labels: Strings
    probability: Floats
    replacement: Ints  # Places in `replacements`, or -1 where the text stays.
    replacements: Strings
    pronunciations: Strings | None = None  # In IPA: one for each of `labels`, which may be empty.

    def __len__(self) -> int:
        return len(self.start)
