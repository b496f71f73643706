"""What is known of each word out of context: its classes, its base forms and how often it has a capital."""

import io
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from pwsd.english.stripping import IN_CAPITALS, OPENS_SENTENCE
from pwsd.formats.language import read_edition
from pwsd.kernels.arrays import Bytes, Flags, Hashes, Ints, Mask
from pwsd.kernels.hashing import HASH_START, hash_finish, hash_step
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.key_index import KeyIndex, place_of
from pwsd.kernels.simd import prefetch
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.text import utf8
from pwsd.text.tokens import (
    CAPITALIZED,
    HAS_DIGIT,
    HYPHENATED,
    PROTECTED,
    PUNCTUATION,
    SENTENCE_START,
    TokenColumns,
    Tokens,
)

FALLBACK_LEVELS = 7  # The last part of a hyphenated word, with and without its hyphen, then ever shorter endings.
BARE_LAST_PART = 1
CAPITAL_CONTEXTS = 3
_BEFORE_SMALL, _BEFORE_CAPITAL, _BEFORE_OF_AND_CAPITAL = range(CAPITAL_CONTEXTS)
_USUALLY = 50  # Percent.
# A fallback key begins with the word's shape. No word starts with a control character, so these keys are no word's.
_SMALL_SHAPE, _CAPITAL_SHAPE, _DIGIT_SHAPE, _MARK_SHAPE = range(1, 5)
_WITH_HYPHEN = 4  # Added to a shape.
(_OF,) = hashes_of(["of"])
_LOOK_AHEAD = 16


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The entries are the words, commonest first, and then the shapes and endings that unknown words fall back on."""

    text: Bytes
    lengths: Bytes
    fallback_keys: Hashes
    fine_class: NDArray[np.uint16]
    coarse_of_fine: Bytes
    capital_percent: Bytes  # [entry, context], in mid-sentence and above all after an article.
    is_common: Mask  # An everyday English word, not a name or a foreign word.
    singulars: Ints  # [pair, plural or singular]
    stems: Ints  # [pair, inflected or base]

    @staticmethod
    @cache
    def load(sha256: str) -> Lexicon:
        return Lexicon(**np.load(io.BytesIO(read_edition("lexicon.npz", sha256))))

    @cached_property
    def words(self) -> Strings:
        return Strings(self.text, np.concatenate([[0], np.cumsum(self.lengths, dtype=np.int64)]))

    @cached_property
    def keys(self) -> Hashes:
        return np.concatenate([self.words.hashes(), self.fallback_keys])

    @cached_property
    def index(self) -> KeyIndex:
        return KeyIndex.of(self.keys)

    @cached_property
    def coarse_class(self) -> Bytes:
        return self.coarse_of_fine[self.fine_class]

    @cached_property
    def singular_entry(self) -> Ints:
        return self._mapping(self.singulars)

    @cached_property
    def stem_entry(self) -> Ints:
        return self._mapping(self.stems)

    def _mapping(self, pairs: Ints) -> Ints:
        entries = np.arange(len(self.keys), dtype=np.int32)
        entries[pairs[:, 0]] = pairs[:, 1]
        return entries

    def entries_of(self, words: str) -> Ints:
        """Return the entries of those words of a spaced list that are known."""
        entries = self.index.find(hashes_of(words.split()))
        return entries[entries >= 0]

    def entries(self, tokens: Tokens, notes: Bytes | None = None) -> Ints:
        """Return each token's entry. Where `notes` says that a capital was masked, give the word its usual case."""
        entries = np.empty(len(tokens), np.int32)
        notes = np.zeros(len(tokens), np.uint8) if notes is None else notes
        _find_entries(entries, tokens.columns, notes, self.index.slots, self.capital_percent)
        return entries


@inline
def capital_context(word: Hashes, flags: Flags, at: int) -> int:
    """Return the column of `capital_percent` that applies to a word."""
    context = _BEFORE_CAPITAL
    if at + 1 < len(word) and word[at + 1] == _OF and not flags[at + 1] & SENTENCE_START:
        at, context = at + 1, _BEFORE_OF_AND_CAPITAL
    has_capital = at + 1 < len(word) and flags[at + 1] & (CAPITALIZED | SENTENCE_START) == CAPITALIZED
    return context if has_capital else _BEFORE_SMALL


@inline
def fallback_key(data: Bytes, start: int, end: int, flags: int, level: int) -> np.uint64:
    """Return the key that an unknown word tries at this level, or 0."""
    if flags & PROTECTED:
        start, flags = end, CAPITALIZED  # Code and placeholders behave as names do.
    first = end - (FALLBACK_LEVELS - 1 - level)
    if level <= BARE_LAST_PART:
        if not flags & HYPHENATED:
            return np.uint64(0)
        first = end
        while first > start + 1 and data[first - 1] != utf8.HYPHEN:
            first -= 1
        first -= 1 - level
    elif first <= start and first < end:
        return np.uint64(0)
    state = HASH_START
    if level != BARE_LAST_PART:
        shape = _DIGIT_SHAPE if flags & HAS_DIGIT else _CAPITAL_SHAPE if flags & CAPITALIZED else _SMALL_SHAPE
        shape = _MARK_SHAPE if flags & PUNCTUATION else shape
        state = hash_step(state, shape + (_WITH_HYPHEN if flags & HYPHENATED and first < end else 0))
    for at in range(first, end):
        byte = data[at]
        small = byte | utf8.SMALL_BIT if utf8.CAPITAL_A <= byte <= utf8.CAPITAL_Z else byte
        state = hash_step(state, utf8.ZERO if utf8.ZERO <= byte <= utf8.NINE else small)
    return hash_finish(state)


@inline
def _fallback_entry(data: Bytes, start: int, end: int, flags: int, slots: Hashes) -> int:
    for level in range(FALLBACK_LEVELS):  # Rare keys are far from the cache: wait for all of them at once.
        prefetch(slots, fallback_key(data, start, end, flags, level) & np.uint64(len(slots) - 1))
    for level in range(FALLBACK_LEVELS):
        entry = place_of(slots, fallback_key(data, start, end, flags, level))
        if entry >= 0:
            return int(entry)
    return 0


@inline
def entry_for_capitals(data: Bytes, start: int, end: int, flags: int, slots: Hashes) -> int:
    """Return the entry that tells an unknown word's usual case: its first hyphenated part, or else its ending."""
    at, state = np.int64(start), HASH_START
    while at < end and data[at] != utf8.HYPHEN:
        state, at = hash_step(state, data[at] | utf8.SMALL_BIT), at + 1
    entry = int(place_of(slots, hash_finish(state))) if at < end else -1
    return entry if entry >= 0 else _fallback_entry(data, start + 0, end + 0, flags & ~CAPITALIZED, slots)


@filling_kernel
def _find_entries(entries: Ints, tokens: TokenColumns, notes: Bytes, slots: Hashes, capital_percent: Bytes) -> None:
    data, start, end, word, flags = tokens
    for at in range(len(word)):
        coming = np.uint64(min(at + _LOOK_AHEAD, len(word) - 1))
        prefetch(slots, word[coming] & np.uint64(len(slots) - 1))
        prefetch(data, end[coming])  # Few words need their spelling, so it would never be at hand.
        prefetch(start, coming)
        entry = place_of(slots, word[at])
        if notes[at] & (OPENS_SENTENCE | IN_CAPITALS):
            telling = entry if entry >= 0 else entry_for_capitals(data, start[at], end[at], flags[at], slots)
            if capital_percent[telling, capital_context(word, flags, at)] >= _USUALLY:
                flags[at] |= CAPITALIZED
        entries[at] = entry if entry >= 0 else _fallback_entry(data, start[at] + 0, end[at] + 0, flags[at] + 0, slots)
