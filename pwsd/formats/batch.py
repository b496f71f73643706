"""The unit of work: the texts of some records."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from pwsd.formats.markups import NONE
from pwsd.kernels.arrays import Longs
from pwsd.kernels.strings import Strings

# Evidence from earlier in a document comes from at most this many bytes back.
LOOK_BACK_BYTES = 4096


@dataclass(frozen=True)
class Batch:
    """Valid UTF-8, under 2 GiB in all. The end of a text ends a document."""

    texts: Strings
    wrapped: bool = False  # Only an empty line ends a sentence, not every line end.
    context: int = 0  # Bytes that open the first text only as evidence: an earlier batch annotated them.
    markup: str = NONE  # With any other, each text is a whole document, and there is no context.
    labels: Longs | None = None  # In the prose of documents: the start and end of each heading, cell and the like.


@dataclass(frozen=True)
class Places:
    """Where the texts of a batch stand within records."""

    first: Longs  # Record `i` has the texts `first[i]:first[i + 1]`.
    paths: Strings  # Of each text. The sole text of a plain field has an empty one.

    @classmethod
    def of(cls, records: Sequence[Collection[str]]) -> Places | None:
        """Take each record's paths. Return None where all records are plain."""
        if all("" in paths for paths in records):
            return None
        first = np.fromiter(accumulate(map(len, records), initial=0), np.int64)
        return cls(first, Strings.of(path for paths in records for path in paths))
