"""A small network that reads six words at a time, and tells each word's tag and its part in a noun phrase.

A word chooses a row of weights: its own if it is common, otherwise that of its class and case. The rows of a window
are summed. The first lanes of the sum score the tags, and all lanes, cut off at 0, feed the four outputs.
"""

import io
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pwsd.english.lexicon import Lexicon
from pwsd.english.lookup import FINE_CLASSES
from pwsd.english.vectors import LANES, OUTPUTS, WINDOW, WORDS_BEFORE, Logits, Rows, read_window
from pwsd.formats.language import read_edition
from pwsd.kernels.arrays import Bytes, Flags, Ints
from pwsd.kernels.jit import filling_kernel
from pwsd.kernels.simd import aligned, prefetch
from pwsd.text.tokens import SENTENCE_START, letter_case

CASES = 3  # Small, capitalized, all capitals.
FIRST_OWN_ROW = 1 + 2 * FINE_CLASSES  # Row 0 stands beyond the sentence.
_LOOK_AHEAD = 12


@dataclass(frozen=True)
class Network:
    own_rows: Ints  # `entry * CASES + case` of the words that have a row to themselves.
    weights: NDArray[np.int8]  # [row, place in the window, lane]
    output_weights: NDArray[np.int16]  # [output, lane]
    output_biases: Ints

    @classmethod
    def load(cls, sha256: str) -> Network:
        stored = np.load(io.BytesIO(read_edition("tagger.npz", sha256)))
        return cls(**{**stored, "weights": aligned(stored["weights"])})

    def predict(self, table: Rows, entries: Ints, flags: Flags) -> tuple[Bytes, Logits]:
        """Given the result of `row_table`, return each word's tag, and [word, output]."""
        tags, logits = np.empty(len(flags), np.uint8), np.empty((len(flags), OUTPUTS), np.int8)
        rows = np.empty((len(flags) + 1) * (1 + WORDS_BEFORE) + _LOOK_AHEAD, np.uint16)
        _lay_out_rows(rows, table, entries, flags)
        _predict(tags, logits, rows, flags, self.weights, self.output_weights, self.output_biases)
        return tags, logits


def row_table(lexicon: Lexicon, own_rows: Ints) -> Rows:
    """Return [entry, case]: the row of weights for each way to write each word."""
    table = 1 + 2 * lexicon.fine_class[:, np.newaxis] + np.array([0, 1, 1], np.uint16)
    table.ravel()[own_rows] = FIRST_OWN_ROW + np.arange(len(own_rows))
    return table


@filling_kernel
def _lay_out_rows(rows: Rows, table: Rows, entries: Ints, flags: Flags) -> None:
    """List the words' rows, with enough of row 0 between sentences that no window holds two."""
    place = 0
    for at in range(len(flags)):
        prefetch(table, entries[np.uint64(min(at + 2 * _LOOK_AHEAD, len(flags) - 1))] * CASES)
        for step in range(WORDS_BEFORE):
            rows[np.uint64(place + step)] = 0
        place += WORDS_BEFORE * ((flags[at] & SENTENCE_START != 0) | (at == 0))
        case = letter_case(flags[at])
        rows[np.uint64(place)] = table[np.uint64(entries[at]), np.uint64(case)]
        place += 1
    for step in range(_LOOK_AHEAD):
        rows[place + step] = 0


@filling_kernel
def _predict(
    tags: Bytes,
    logits: Logits,
    rows: Rows,
    flags: Flags,
    weights: NDArray[np.int8],
    output_weights: NDArray[np.int16],
    output_biases: Ints,
) -> None:
    place = -WORDS_BEFORE
    for at in range(len(flags)):
        place += WORDS_BEFORE * ((flags[at] & SENTENCE_START != 0) | (at == 0))
        coming = np.int64(rows[np.uint64(place + _LOOK_AHEAD)])
        for offset in range(WINDOW):
            prefetch(weights, (coming * WINDOW + offset) * LANES)
        tags[at] = read_window(rows, place, weights, output_weights, output_biases, logits[at])
        place += 1
