"""What kind each Unicode character is, and what it folds to.

The table is frozen, so that tokens do not depend on Python's version. `python -m pwsd.text.characters` rewrites it.
"""

import unicodedata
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

_LAST = 0x20000  # Ideographs start here, and this entry stands for all that follow.
_PATH = Path(__file__).parent / "data" / "characters.npz"
_KIND_OF_CATEGORY = {
    **{"Ll": LOWER, "Lu": UPPER, "Lt": UPPER, "Lm": CASELESS, "Lo": CASELESS, "Ps": OPENER, "Pe": CLOSER},
    **dict.fromkeys(("Nd", "Nl", "No"), DIGIT),
    **dict.fromkeys(("Mn", "Mc", "Me"), MARK),
    **dict.fromkeys(("Zs", "Zl", "Zp", "Cc", "Cf"), SPACE),
    "Sc": CURRENCY,
}
_SPECIAL_KINDS = {
    "_": CASELESS,
    "\u00ad\u200c\u200d": MARK,  # The soft hyphen and the zero-width joiners stand inside words.
    "-\u2010\u2011,": JOINER,
    ".": JOINER | STOP,
    "'’": JOINER | QUOTE,
    '"“”‘«»‹›*': QUOTE,  # These open or close by their place. An asterisk is Markdown's emphasis.
    "¿¡": OPENER,
    "!?…։؟۔।॥።。！？": STOP,
}
_SPECIAL_FOLDS = {"’": "'", "‘": "'", "“": '"', "”": '"', "\u2010": "-", "\u2011": "-"}


@cache
def character_table() -> Ints:
    with np.load(_PATH) as stored:
        return stored["entries"] + (np.arange(_LAST + 1, dtype=np.int32) << FOLD_SHIFT)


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
    entry = table[np.uint64(code if code < _LAST else _LAST)]
    return entry & (1 << FOLD_SHIFT) - 1, entry >> FOLD_SHIFT if code < _LAST else code, end  # type: ignore[return-value]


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
    codes = np.where(codes < _LAST, character_table()[np.minimum(codes, _LAST)] >> FOLD_SHIFT, codes)
    data = np.frombuffer(codes.astype("<i4").tobytes().decode("utf-32-le").encode(), np.uint8)
    return Strings(data, _character_starts(data)[np.searchsorted(_character_starts(texts.data), texts.offsets)])


def _character_starts(data: Bytes) -> np.ndarray:
    return np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))


def _write_table() -> None:
    special_kinds = {character: kind for characters, kind in _SPECIAL_KINDS.items() for character in characters}
    entries = np.empty(_LAST + 1, np.int32)
    for code in range(_LAST + 1):
        character = chr(code)
        kind = special_kinds.get(character, _KIND_OF_CATEGORY.get(unicodedata.category(character), 0))
        folded = character.casefold() if len(character.casefold()) == 1 else character.lower()[0]
        # Distances compress far better than code points.
        entries[code] = (ord(_SPECIAL_FOLDS.get(character, folded)) - code) << FOLD_SHIFT | kind
    np.savez_compressed(_PATH, entries=entries)


if __name__ == "__main__":
    _write_table()
