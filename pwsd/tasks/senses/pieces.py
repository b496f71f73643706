"""Tokens cut at hyphens and apostrophes, so that a target is found in "lead-free" and in "l'avocat"."""

from dataclasses import dataclass

import numpy as np

from pwsd.kernels.arrays import Bytes, Hashes, Ints
from pwsd.kernels.hashing import HASH_START, hash_finish
from pwsd.kernels.jit import filling_kernel, kernel
from pwsd.kernels.strings import Strings
from pwsd.text import tokens as flag
from pwsd.text import utf8
from pwsd.text.characters import UPPER, character_table, fold, hash_character, read_character
from pwsd.text.tokens import TokenColumns, Tokens

WHOLE = 1 << 30
_NEVER_CUT = flag.PROTECTED | flag.PUNCTUATION
_NOT_INHERITED = flag.STARTS | flag.SPACE_BEFORE | flag.CAPITALIZED


@dataclass(frozen=True)
class Pieces:
    words: Tokens
    owner: Ints  # The token that each piece came from.
    spelled: Hashes  # As `words.word`, but a number keeps its digits: a target may hold one.

    def spellings(self) -> Strings:
        numbers = np.flatnonzero(self.words.word == flag.NUM)
        return Strings.joined([self.words.spellings(), fold(self.words.written(numbers))])


def cut_into_pieces(tokens: Tokens) -> Pieces:
    data, table = tokens.batch.texts.data, character_table()
    room = len(data)  # Pages that stay untouched cost nothing.
    start, end, owner = np.empty((3, room), np.int32)
    count = _cut(start, end, owner, tokens.columns, table)
    start, end, owner = start[:count], end[:count], owner[:count]
    word, flags = tokens.word.take(owner), tokens.flags.take(owner)
    spelled = word.copy()
    fresh = np.flatnonzero((word == flag.NUM) | (end - start != (tokens.end - tokens.start).take(owner)))
    if len(fresh):
        spelled[fresh] = letter_hashes(data, start[fresh], end[fresh], WHOLE)
        opens_with_digit = data[start[fresh]] - np.uint8(utf8.ZERO) < 10
        word[fresh] = np.where((word[fresh] == flag.NUM) | opens_with_digit, flag.NUM, spelled[fresh])
        later = fresh[start[fresh] != tokens.start[owner[fresh]]]
        is_capital = (data[start[later]] < utf8.FIRST_NON_ASCII) & (table[data[start[later]]] & UPPER != 0)
        flags[later] = flags[later] & ~np.uint16(_NOT_INHERITED) | is_capital * np.uint16(flag.CAPITALIZED)
    return Pieces(Tokens(tokens.batch, start, end, word, flags), owner, spelled)


def letter_hashes(data: Bytes, start: Ints, end: Ints, letters: int) -> Hashes:
    """Hash each span's first so many folded letters, or its last if `letters` is negative."""
    return _letter_hashes(data, start, end, letters, character_table())


@kernel
def _letter_hashes(data: Bytes, start: Ints, end: Ints, letters: int, table: Ints) -> Hashes:
    hashes = np.empty(len(start), np.uint64)
    for span in range(len(start)):
        at, stop, state, left = start[span] + 0, end[span] + 0, HASH_START, abs(letters)
        if letters < 0:
            at, seen = stop, 0
            while at > start[span] and seen < left:
                at -= 1
                seen += data[at] & utf8.MARK_MASK != utf8.CONTINUATION_MARK
        while at < stop and left:
            _, code, at = read_character(data, at, stop, table)
            state, left = hash_character(state, code), left - 1
        hashes[span] = hash_finish(state)
    return hashes


@filling_kernel
def _cut(starts: Ints, ends: Ints, owners: Ints, tokens: TokenColumns, table: Ints) -> int:
    """An apostrophe before a last single letter, as in "n't", is no place to cut."""
    data, start, end, _, flags = tokens
    count = 0
    for token in range(len(start)):
        begin, stop = start[token] + 0, end[token] + 0
        if not flags[token] & _NEVER_CUT:
            for at in range(begin + 1, stop - 1):
                byte = data[np.uint64(at)]
                if byte < utf8.ZERO or byte == utf8.PUNCTUATION_LEAD:
                    _, code, after = read_character(data, at, stop, table)
                    is_joiner = code in (utf8.HYPHEN, utf8.APOSTROPHE)
                    if is_joiner and at > begin and after < stop - (code == utf8.APOSTROPHE):
                        starts[count], ends[count], owners[count] = begin, at, token
                        begin, count = after, count + 1
        starts[count], ends[count], owners[count] = begin, stop, token
        count += 1
    return count
