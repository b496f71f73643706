"""A small network that reads six words at a time, and tells each word's tag and its part in a noun phrase.

A word chooses a row of weights: its own if it is common, otherwise that of its class and case. The rows of a window
are summed. The first lanes of the sum score the tags, and all lanes, cut off at 0, feed the four outputs.
"""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from pwsd.arrays import Bytes, Flags, Ints
from pwsd.english.lexicon import Lexicon
from pwsd.english.lookup import FINE_CLASSES
from pwsd.english.tags import Tag
from pwsd.text.jit import filling_kernel
from pwsd.text.tokens import ALL_CAPS, CAPITALIZED, SENTENCE_START

Rows = NDArray[np.uint16]
Logits = NDArray[np.int8]

WORDS_BEFORE, WORDS_AFTER = 3, 2
WINDOW = WORDS_BEFORE + 1 + WORDS_AFTER
LANES, TAG_LANES = 64, len(Tag)
OUTPUTS = 4
STARTS_PHRASE, FOLLOWS_ARTICLE, IS_HEAD, GOES_ON = range(OUTPUTS)
LOGIT_SCALE = 8  # Outputs are log-odds in eighths.
OUTPUT_SHIFT = 12
CASES = 3  # Small, capitalized, all capitals.
FIRST_OWN_ROW = 1 + 2 * FINE_CLASSES  # Row 0 stands beyond the sentence.
_CACHE_LINE = 64


@dataclass(frozen=True)
class Network:
    own_rows: Ints  # `entry * CASES + case` of the words that have a row to themselves.
    weights: NDArray[np.int8]  # [row, place in the window, lane]
    output_weights: NDArray[np.int16]  # [output, lane]
    output_biases: Ints

    @classmethod
    def load(cls, folder: Path) -> "Network":
        with np.load(folder / "network.npz") as stored:
            return cls(**{**stored, "weights": _aligned(stored["weights"])})

    def save(self, folder: Path) -> None:
        np.savez(folder / "network.npz", **{field.name: getattr(self, field.name) for field in fields(self)})

    def predict(self, rows: Rows, flags: Flags) -> tuple[Bytes, Logits]:
        """Given the result of `padded_rows`, return each word's tag, and [word, output]."""
        tags, logits = np.empty(len(flags), np.uint8), np.empty((len(flags), OUTPUTS), np.int8)
        _predict(tags, logits, rows, flags, self.weights, self.output_weights, self.output_biases)
        return tags, logits


def row_table(lexicon: Lexicon, own_rows: Ints) -> Rows:
    """Return [entry, case]: the row of weights for each way to write each word."""
    table = 1 + 2 * lexicon.fine_class[:, np.newaxis] + np.array([0, 1, 1], np.uint16)
    table.ravel()[own_rows] = FIRST_OWN_ROW + np.arange(len(own_rows))
    return table


def padded_rows(table: Rows, entries: Ints, flags: Flags) -> Rows:
    """Return the words' rows, with WORDS_BEFORE zeros before each sentence and after the last."""
    rows = np.zeros(len(entries) * (1 + WORDS_BEFORE) + WORDS_BEFORE, np.uint16)
    return rows[: _fill_rows(rows, table, entries, flags) + WORDS_BEFORE]


def _aligned(array: NDArray[np.int8]) -> NDArray[np.int8]:
    room = np.empty(array.size + _CACHE_LINE, np.int8)
    aligned = room[-room.ctypes.data % _CACHE_LINE :][: array.size].reshape(array.shape)
    aligned[:] = array
    return aligned


@filling_kernel
def _fill_rows(rows: Rows, table: Rows, entries: Ints, flags: Flags) -> int:
    place = 0
    for at in range(len(entries)):
        place += WORDS_BEFORE * ((flags[at] & SENTENCE_START != 0) | (at == 0))
        case = max(2 * (flags[at] & ALL_CAPS != 0), flags[at] & CAPITALIZED != 0)
        rows[np.uint64(place)] = table[np.uint64(entries[at]), np.uint64(case)]
        place += 1
    return place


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
        results = _read_window(rows, place, weights, output_weights)
        tags[at] = results[OUTPUTS]
        for output in range(OUTPUTS):
            logits[at, output] = min(max((results[output] + output_biases[output]) >> OUTPUT_SHIFT, -127), 127)
        place += 1


@intrinsic
def _read_window(typing_context: Any, rows: Any, place: Any, weights: Any, output_weights: Any) -> Any:
    """Return the outputs' sums and the best tag, as whole-vector operations: Numba would widen each lane to 64 bits."""
    result = types.UniTuple(types.int32, OUTPUTS + 1)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows, weights, output_weights = (
            context.make_array(signature.args[n])(context, builder, arguments[n]).data for n in (0, 2, 3)
        )
        long, int32 = ir.IntType(64), ir.IntType(32)

        def vector(bits: int, lanes: int = LANES) -> Any:
            return ir.VectorType(ir.IntType(bits), lanes)

        def load(data: Any, index: Any, bits: int) -> Any:
            return builder.load(builder.bitcast(builder.gep(data, [index]), vector(bits).as_pointer()), align=1)

        def reduce(operation: str, values: Any) -> Any:
            kind = values.type
            name = f"llvm.vector.reduce.{operation}.v{kind.count}i{kind.element.width}"
            function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind.element, [kind]), name)
            return builder.call(function, [values])

        total = zero = vector(16)([0] * LANES)
        for offset in range(WINDOW):
            row = builder.zext(builder.load(builder.gep(rows, [builder.add(arguments[1], long(offset))])), long)
            index = builder.add(builder.mul(row, long(WINDOW * LANES)), long(offset * LANES))
            total = builder.add(total, builder.sext(load(weights, index, 8), vector(16)))

        active = builder.sext(builder.select(builder.icmp_signed(">", total, zero), total, zero), vector(32))
        sums = [
            reduce("add", builder.mul(active, builder.sext(load(output_weights, long(n * LANES), 16), vector(32))))
            for n in range(OUTPUTS)
        ]
        # With its number in the low bits, the greatest score names its own tag.
        numbers, tag_vector = list(range(TAG_LANES)), vector(16, TAG_LANES)
        scores = builder.shuffle_vector(total, total, vector(32, TAG_LANES)(numbers))
        best = reduce(
            "smax", builder.add(builder.mul(scores, tag_vector([TAG_LANES] * TAG_LANES)), tag_vector(numbers))
        )
        return context.make_tuple(
            builder, result, [*sums, builder.and_(builder.sext(best, int32), int32(TAG_LANES - 1))]
        )

    return result(rows, types.int64, weights, output_weights), generate
