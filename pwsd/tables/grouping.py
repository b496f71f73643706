"""Sort rows of small integers and add up the equal ones.

NumPy sorts 64-bit numbers with vector instructions, several times faster than it sorts anything
else. So columns are packed into as few words as they fit, each above the row's own number.
"""

import numpy as np

from pwsd.arrays import Hashes, Ints, Longs, Mask
from pwsd.jit import kernel


def group_rows(columns: Ints, count: Longs, limit: int) -> tuple[Ints, Longs]:
    """Return the distinct rows of [column, row] in order, and their summed counts. Values are below `limit`."""
    words = _packed(columns, limit)
    order = sorted_order(words)
    firsts, totals = _add_equal_rows(words, order, count)
    return columns.take(firsts, axis=1), totals


def used_values(columns: Ints, limit: int) -> Mask:
    used = np.zeros(limit, np.bool_)
    for column in columns:
        _mark(used, column)
    return used


def renumbered(columns: Ints, new_values: Ints, out: Ints | None = None) -> Ints:
    result = np.empty(columns.shape, np.int32) if out is None else out
    for column, target in zip(columns, result, strict=True):
        _renumber(column, new_values, target)
    return result


def key_bits(rows: int) -> int:
    """Return how many bits of a word are left above a row's number."""
    return 64 - max(rows, 1).bit_length()


def sorted_order(words: Hashes) -> Longs:
    """Order the rows of [word, row], least significant word first. Only the top `key_bits` may be set."""
    order = np.arange(words.shape[1])
    for word in words:
        numbered = _numbered(word, order)
        numbered.sort()
        order = _reordered(order, numbered, np.uint64((1 << 64 - key_bits(len(order))) - 1))
    return order


def _packed(columns: Ints, limit: int) -> Hashes:
    lowest_bit = 64 - key_bits(columns.shape[1])
    places, word, shift = [], 0, lowest_bit
    for column in columns[::-1]:
        ranks = np.cumsum(used_values(column[None], limit), dtype=np.int32) - np.int32(1)
        if bits := max(int(ranks[-1]), 0).bit_length():
            if shift + bits > 64:
                word, shift = word + 1, lowest_bit
            places.append((word, column, ranks, np.uint64(shift)))
            shift += bits
    words = np.zeros((word + 1, columns.shape[1]), np.uint64)
    for word, *place in places:
        _pack(words[word], *place)
    return words


@kernel
def _mark(used: Mask, column: Ints) -> None:
    for value in column:
        used[np.uint32(value)] = True


@kernel
def _renumber(column: Ints, new_values: Ints, target: Ints) -> None:
    for row in range(len(column)):
        target[row] = new_values[np.uint32(column[row])]


@kernel
def _pack(word: Hashes, column: Ints, ranks: Ints, shift: np.uint64) -> None:
    for row in range(len(word)):
        word[row] |= np.uint64(ranks[np.uint32(column[row])]) << shift


@kernel
def _numbered(word: Hashes, order: Longs) -> Hashes:
    numbered = np.empty(len(word), np.uint64)
    for place in range(len(word)):
        numbered[place] = word[np.uint64(order[place])] | np.uint64(place)
    return numbered


@kernel
def _reordered(order: Longs, numbered: Hashes, number_mask: np.uint64) -> Longs:
    reordered = np.empty(len(order), np.int64)
    for place in range(len(order)):
        reordered[place] = order[numbered[place] & number_mask]
    return reordered


@kernel
def _add_equal_rows(words: Hashes, order: Longs, count: Longs) -> tuple[Longs, Longs]:
    firsts, totals = np.empty(len(order), np.int64), np.zeros(len(order), np.int64)
    group, previous = -1, np.uint64(0)
    for place in range(len(order)):
        row = np.uint64(order[place])
        is_new = place == 0
        for word in range(len(words)):
            is_new |= words[word, row] != words[word, previous]
        group += is_new
        firsts[group] = row
        totals[group] += count[row]
        previous = row
    return firsts[: group + 1], totals[: group + 1]
