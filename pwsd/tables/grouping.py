"""Sort rows of small integers and add up the equal ones.

NumPy sorts 64-bit numbers with vector instructions, several times faster than it sorts anything else. So each column
is replaced by its values' ranks, and the columns are packed into as few words as they fit.
"""

from dataclasses import dataclass

import numpy as np

from pwsd.kernels.arrays import Hashes, Ints, Longs
from pwsd.kernels.jit import filling_kernel, kernel

_WORD_BITS = 64


@dataclass(frozen=True)
class Ranking:
    """The values that occur in some columns."""

    values: Ints  # In order.
    ranks: Ints  # Each value's place in `values`.

    @classmethod
    def of(cls, columns: Ints, limit: int, with_zero: bool = False) -> Ranking:
        """`columns` is [column, row], and its values are below `limit`."""
        ranks, values = np.zeros(limit, np.int32), np.empty(limit + 1, np.int32)
        ranks[0] = with_zero
        for column in columns:
            _mark(ranks, column)
        return cls(values[: _rank_marked(ranks, values)], ranks)

    @property
    def bits(self) -> int:
        return max(len(self.values) - 1, 0).bit_length()


def group_rows(columns: Ints, count: Longs | None, limit: int) -> tuple[Ints, Longs]:
    """Return the distinct rows of [column, row] in order, and their summed counts. Without `count`, each counts 1."""
    rankings = [Ranking.of(column[None], limit) for column in columns]
    if count is None and sum(ranking.bits for ranking in rankings) <= _WORD_BITS:
        return _count_in_one_word(columns, rankings)
    # Each word keeps its low bits for the row's number, so that sorting it also gives the order.
    number_bits = max(columns.shape[1], 1).bit_length()
    words, order = _packed(columns, rankings, number_bits), np.arange(columns.shape[1])
    for word in words:
        numbered = _numbered(word, order)
        numbered.sort()
        order = _reordered(order, numbered, np.uint64((1 << number_bits) - 1))
    firsts, totals = _add_equal_rows(words, order, np.ones(len(order), np.int64) if count is None else count)
    return columns.take(firsts, axis=1), totals


def renumbered(columns: Ints, new_values: Ints, out: Ints | None = None) -> Ints:
    result = np.empty(columns.shape, np.int32) if out is None else out
    for column, target in zip(columns, result, strict=True):
        _renumber(column, new_values, target)
    return result


def _count_in_one_word(columns: Ints, rankings: list[Ranking]) -> tuple[Ints, Longs]:
    """A sorted word holds the whole row, so no row has to be fetched from its old place."""
    [word] = _packed(columns, rankings, 0)
    word.sort()
    totals = np.empty(len(word), np.int64)
    word = word[: _keep_distinct(word, totals)]
    distinct, shift = np.empty((len(columns), len(word)), np.int32), 0
    for column, ranking in zip(distinct[::-1], rankings[::-1], strict=True):
        _unpack(column, word, ranking.values, np.uint64(shift % _WORD_BITS), np.uint64((1 << ranking.bits) - 1))
        shift += ranking.bits
    return distinct, totals[: len(word)]


def _packed(columns: Ints, rankings: list[Ranking], lowest_bit: int) -> Hashes:
    """Return [word, row], the least significant word first."""
    places, word, shift = [], 0, lowest_bit
    for column, ranking in zip(columns[::-1], rankings[::-1], strict=True):
        if ranking.bits:
            if shift + ranking.bits > _WORD_BITS:
                word, shift = word + 1, lowest_bit
            places.append((word, column, ranking.ranks, np.uint64(shift)))
            shift += ranking.bits
    words = np.zeros((word + 1, columns.shape[1]), np.uint64)
    for word, column, ranks, bit in places:
        _pack(words[word], column, ranks, bit)
    return words


@filling_kernel
def _mark(marks: Ints, column: Ints) -> None:
    for row in range(len(column)):
        marks[np.uint32(column[row])] = 1


@filling_kernel
def _rank_marked(marks: Ints, values: Ints) -> int:
    count = 0
    for value in range(len(marks)):
        is_marked, marks[value], values[np.uint64(count)] = marks[value], count, value
        count += is_marked
    return count


@filling_kernel
def _renumber(column: Ints, new_values: Ints, target: Ints) -> None:
    for row in range(len(column)):
        target[row] = new_values[np.uint32(column[row])]


@filling_kernel
def _pack(word: Hashes, column: Ints, ranks: Ints, shift: np.uint64) -> None:
    for row in range(len(word)):
        word[row] |= np.uint64(ranks[np.uint32(column[row])]) << shift


@filling_kernel
def _unpack(column: Ints, word: Hashes, values: Ints, shift: np.uint64, mask: np.uint64) -> None:
    for row in range(len(word)):
        column[row] = values[(word[row] >> shift) & mask]


@filling_kernel
def _keep_distinct(ordered: Hashes, totals: Longs) -> int:
    group, times, previous = -1, 0, np.uint64(0)
    for place in range(len(ordered)):
        value = ordered[place]
        is_new = (value != previous) | (place == 0)
        group, times, previous = group + is_new, 1 if is_new else times + 1, value
        ordered[np.uint64(group)], totals[np.uint64(group)] = value, times
    return group + 1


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
