"""Tokens as columns, and the values around them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Bytes, Flags, Hashes, Ints, Longs, Mask
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.key_index import earliest_places
from pwsd.kernels.strings import Strings, copy_spans, hashes_of
from pwsd.text.characters import fold

SENTENCE_START = 1 << 0
DOCUMENT_START = 1 << 1  # Also starts a sentence and a line.
LINE_START = 1 << 2
SPACE_BEFORE = 1 << 3  # White space, or the start of a text.
CAPITALIZED = 1 << 4  # The first character is a capital.
ALL_CAPS = 1 << 5  # Two capitals or more, and no small letter.
HAS_DIGIT = 1 << 6  # Of any script, fractions such as ½ included. Set on NUM too, and never on a protected token.
PUNCTUATION = 1 << 7  # Symbols too.
PROTECTED = 1 << 8  # One whole URL, e-mail address, path, code span, line of fenced code, tag or placeholder.
OPENING = 1 << 9  # A bracket or quote that opens.
CLOSING = 1 << 10
CURRENCY_SIGN = 1 << 11
FULL_STOP = 1 << 12  # Any mark that can end a sentence: . ! ? …
ABBREVIATION = 1 << 13  # The token includes its full stop: "Dr.", "U.K."
HYPHENATED = 1 << 14
NON_ASCII = 1 << 15  # A word with letters from outside ASCII.

STARTS = SENTENCE_START | DOCUMENT_START | LINE_START

# Words that stand for a kind of token. No folded text is spelled like them.
STAND_INS = ("NUM", "URL", "CODE", "PLACEHOLDER", "TAG", "BLOCK", "“", "‘")
_STAND_IN_HASHES = hashes_of(STAND_INS)
(
    NUM,
    URL,  # E-mail addresses and paths too.
    CODE,
    PLACEHOLDER,
    TAG,  # Markup within a sentence.
    BLOCK,  # Markup between sentences, or a line of fenced code.
    OPENING_DOUBLE_QUOTE,  # Curly or straight. The closing ones are " and '.
    OPENING_SINGLE_QUOTE,
) = _STAND_IN_HASHES


class TokenColumns(NamedTuple):
    """`Tokens` as a kernel takes them."""

    data: Bytes
    start: Ints
    end: Ints
    word: Hashes
    flags: Flags

    @classmethod
    def unfilled(cls, data: Bytes, room: int) -> TokenColumns:
        start, end = np.empty(room, np.int32), np.empty(room, np.int32)
        return cls(data, start, end, np.empty(room, np.uint64), np.empty(room, np.uint16))

    def first(self, count: int, batch: Batch) -> Tokens:
        return Tokens(batch, self.start[:count], self.end[:count], self.word[:count], self.flags[:count])


@dataclass(frozen=True)
class Tokens:
    """Token `i` is the bytes `batch.texts.data[start[i]:end[i]]`. Tokens are in order and never overlap."""

    batch: Batch
    start: Ints
    end: Ints
    word: Hashes  # Of the folded token, or of its stand-in.
    flags: Flags

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def columns(self) -> TokenColumns:
        return TokenColumns(self.batch.texts.data, self.start, self.end, self.word, self.flags)

    def text(self, index: int) -> str:
        """Return one token as it is written."""
        return self.batch.texts.data[self.start[index] : self.end[index]].tobytes().decode()

    def has(self, flags: int) -> Mask:
        """Tell which tokens have any of the flags."""
        return self.flags & flags != 0

    def written(self, indices: Ints | Longs) -> Strings:
        starts, ends = self.start[indices].astype(np.int64), self.end[indices].astype(np.int64)
        return Strings(*copy_spans(self.batch.texts.data, starts, ends))

    def spellings(self, indices: Longs | None = None) -> Strings:
        """Return the distinct strings behind `word`, and all stand-ins. None holds a space or control character."""
        words = np.concatenate([_STAND_IN_HASHES, self.word if indices is None else self.word[indices]])
        is_first = earliest_places(words) == np.arange(len(words), dtype=np.int32)
        firsts = np.flatnonzero(is_first[len(STAND_INS) :])
        written = self.written(firsts if indices is None else indices[firsts])
        return Strings.joined([Strings.of(STAND_INS), fold(written)])

    def at(self, places: Ints | Longs | slice) -> Tokens:
        return Tokens(self.batch, self.start[places], self.end[places], self.word[places], self.flags[places])

    def take(self, chosen: Mask) -> Tokens:
        """Keep some tokens. Where a sentence, line or document loses its first token, the next one starts it."""
        kept = np.flatnonzero(chosen)
        flags = self.flags[kept]
        dropped = np.flatnonzero(~chosen & self.has(STARTS))
        heirs = np.searchsorted(kept, dropped)
        inherited = heirs < len(kept)
        np.bitwise_or.at(flags, heirs[inherited], self.flags[dropped[inherited]] & STARTS)
        return Tokens(self.batch, self.start[kept], self.end[kept], self.word[kept], flags)


@inline
def letter_case(flags: int) -> int:
    """Return 0 for a small word, 1 for a capitalized one, and 2 for one in capitals."""
    return max(2 * (flags & ALL_CAPS != 0), flags & CAPITALIZED != 0)


def window(tokens: Tokens, column: Hashes, first: Ints, last: Ints, offsets: Sequence[int] | Ints) -> Hashes:
    """Return [offset, site]: a column's values around spans of tokens, and 0 beyond the sentence.

    Negative offsets count back from `first`; 0 and up count on from `last`.
    """
    first, last = np.ascontiguousarray(first, np.int32), np.ascontiguousarray(last, np.int32)
    values = np.empty((len(offsets), len(first)), np.uint64)
    if len(offsets):
        _fill_window(values, tokens.flags, column, first, last, np.asarray(offsets, np.int32))
    return values


@filling_kernel
def _fill_window(values: Hashes, flags: Flags, column: Hashes, first: Ints, last: Ints, offsets: Ints) -> None:
    farthest_back = farthest_on = 0
    for offset in offsets:
        farthest_back, farthest_on = max(farthest_back, -offset), max(farthest_on, offset)
    for site in range(len(first)):
        lowest, highest = first[site] + 0, last[site] + 0
        while lowest > max(first[site] - farthest_back, 0) and not flags[lowest] & SENTENCE_START:
            lowest -= 1
        while highest < min(last[site] + farthest_on, len(flags) - 1) and not flags[highest + 1] & SENTENCE_START:
            highest += 1
        for row in range(len(offsets)):
            at = (first[site] if offsets[row] < 0 else last[site]) + offsets[row]
            values[row, site] = column[np.uint64(at)] if lowest <= at <= highest else np.uint64(0)
