"""What kind each Unicode character is, and what it folds to.

The table is frozen, so that tokens do not depend on Python's version. `python -m recipes.characters` rewrites it.
"""

from functools import cache
from pathlib import Path

import numpy as np

from pwsd.kernels.arrays import Bytes, Ints
from pwsd.kernels.hashing import hash_step
from pwsd.kernels.jit import inline
from pwsd.kernels.strings import Strings

LOWER, UPPER, CASELESS, DIGIT, MARK, SPACE, JOINER, OPENER, CLOSER, QUOTE, CURRENCY, STOP = (1 << n for n in range(12))
ALPHANUMERIC = LOWER | UPPER | CASELESS | DIGIT
PAIRED = OPENER | CLOSER | QUOTE
FOLD_SHIFT = 12  # An entry of the table is the folded code point above the bits of the kind.

LAST_CODE = 0x20000  # Ideographs start here, and this entry stands for all that follow.
TABLE_PATH = Path(__file__).parent / "data" / "characters.npz"


@cache
def character_table() -> Ints:
    with np.load(TABLE_PATH) as stored:
        return stored["entries"] + (np.arange(LAST_CODE + 1, dtype=np.int32) << FOLD_SHIFT)


def is_blank(line: bytes) -> bool:
    return not line.decode(errors="replace").strip(characters_of_kind(SPACE))


@cache
def characters_of_kind(kind: int) -> str:
    return "".join(map(chr, np.flatnonzero(character_table() & kind)))


@inline
def read_character(data: Bytes, at: int, stop: int, table: Ints) -> tuple[int, int, int]:
    """Return the kind of the character at `at`, its folded code point and its end. A space stands at `stop`."""
    if at >= stop:
        return SPACE, 32, at
    code, end = np.int64(data[np.uint64(at)]), at + 1
    if code >= 0xC0:
        width = 2 + (code >= 0xE0) + (code >= 0xF0)
        code &= 0x7F >> width
        while end < at + width and end < stop:
            code = code << 6 | data[np.uint64(end)] & 0x3F
            end += 1
    entry = table[np.uint64(code if code < LAST_CODE else LAST_CODE)]
    return entry & (1 << FOLD_SHIFT) - 1, entry >> FOLD_SHIFT if code < LAST_CODE else code, end  # type: ignore[return-value]


@inline
def hash_character(state: np.uint64, code: int) -> np.uint64:
    """Go on hashing with the UTF-8 bytes of a code point."""
    if code < 0x80:
        return hash_step(state, code)
    shift = 6 * (1 + (code >= 0x800) + (code >= 0x10000))
    state = hash_step(state, (0xFF80 >> shift // 6) & 0xFF | code >> shift)
    while shift:
        shift -= 6
        state = hash_step(state, 0x80 | code >> shift & 0x3F)
    return state


def fold(texts: Strings) -> Strings:
    """Fold case, quotes and hyphens, as the tokenizer does before it hashes a word."""
    codes = np.frombuffer(texts.data.tobytes().decode().encode("utf-32-le"), "<i4")
    codes = np.where(codes < LAST_CODE, character_table()[np.minimum(codes, LAST_CODE)] >> FOLD_SHIFT, codes)
    data = np.frombuffer(codes.astype("<i4").tobytes().decode("utf-32-le").encode(), np.uint8)
    return Strings(data, _character_starts(data)[np.searchsorted(_character_starts(texts.data), texts.offsets)])


def _character_starts(data: Bytes) -> np.ndarray:
    return np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))
