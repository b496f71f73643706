"""A sketch of the tokens around numbers, short enough for one regular expression to find their spans in.

A token with a digit stands in the sketch as it is written, in angle brackets, with "?" for each byte outside ASCII.
Any other token is one byte: a code for its roles if it has any, or else "W" for a capitalized word, "w" for another
word and ";" for a mark. Between two tokens stands nothing, a blank, "|" where a sentence starts, or a line end.
A space written as an HTML entity is a blank, and so is a line end within a sentence of wrapped text.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from pwsd.kernels.arrays import Bytes, Hashes, Ints
from pwsd.kernels.hashing import hash_span
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.key_index import KeyIndex, place_of
from pwsd.kernels.strings import hashes_of
from pwsd.tasks.numbers.vocabulary import SPACE_ENTITIES
from pwsd.text import tokens as flag
from pwsd.text import utf8
from pwsd.text.tokens import TokenColumns, Tokens

_FIRST_CODE = utf8.FIRST_NON_ASCII
_LOOK_BACK = 3  # Tokens. No number has more before its first digit.
_LONGEST_COPY = 24  # Bytes of a token with digits.
_BLANK, _BAR, _NEWLINE, _OPEN, _CLOSE, _OTHER, _CAPITALIZED, _WORD, _MARK, _HYPHEN, _STOP = b" |\n<>?Ww;-."
_BULLETS = tuple(b"-*+")
_ROMAN_LETTERS = tuple(b"IVXLC")
# The last bytes of the no-break space, of the last in the run of spaces from U+2000, and of the narrow no-break space.
_NO_BREAK_END, _HAIR_SPACE_END, _NARROW_END = (space.encode()[-1] for space in "\u00a0\u200a\u202f")


class Sketcher:
    def __init__(self, words_of_role: Mapping[str, Iterable[str]]) -> None:
        """A word that ends in a hyphen stands for every hyphenated word that begins so."""
        roles_of_word: dict[str, tuple[str, ...]] = {}
        for role, words in words_of_role.items():
            for word in dict.fromkeys(words):
                roles_of_word[word] = (*roles_of_word.get(word, ()), role)
        self._code = {roles: code for code, roles in enumerate(dict.fromkeys(roles_of_word.values()), _FIRST_CODE)}
        codes = {word: self._code[roles] for word, roles in roles_of_word.items()}
        codes |= dict.fromkeys(SPACE_ENTITIES, _BLANK)
        self._words = KeyIndex.of(hashes_of(codes))
        self._codes = np.array([0, *codes.values()], np.uint8)

    def pattern(self, role: str) -> str:
        """Return a character class for the tokens that have a role, to be encoded as Latin-1."""
        return "[" + "".join(chr(code) for roles, code in self._code.items() if role in roles) + "]"

    def sketch(self, tokens: Tokens) -> tuple[bytes, Ints]:
        """Return the sketch, and the token that each of its bytes stands for."""
        data = tokens.batch.texts.data
        room = len(data) + 3 * len(tokens) + 1  # Pages that stay untouched cost nothing.
        sketch, owner = np.empty(room, np.uint8), np.empty(room, np.int32)
        size = _fill(sketch, owner, tokens.columns, self._words.slots, self._codes)
        return sketch[:size].tobytes(), owner


@inline
def _is_roman(data: Bytes, start: int, end: int) -> bool:
    while start < end and data[start] in _ROMAN_LETTERS:
        start += 1
    return start == end or (start == end - 1 and data[start] == _STOP)


@inline
def _is_one_blank(data: Bytes, at: int, length: int) -> bool:
    """Tell a plain, no-break or thin space from other gaps, such as a tab or a line separator."""
    if length == 3 and data[at] == utf8.PUNCTUATION_LEAD:
        return data[at + 2] <= _HAIR_SPACE_END or data[at + 2] == _NARROW_END
    return (length == 1 and data[at] == _BLANK) or (length == 2 and data[at + 1] == _NO_BREAK_END)


@inline
def _code_of(data: Bytes, start: int, end: int, flags: int, words: Hashes, codes: Bytes) -> int:
    if flags & (flag.HYPHENATED | flag.HAS_DIGIT) == flag.HYPHENATED:
        for at in range(end - 1, start, -1):
            end = at + 1 if data[at] == _HYPHEN else end
    code = codes[place_of(words, hash_span(data, start, end)) + 1]
    is_tag = data[start] == _OPEN and data[end - 1] == _CLOSE
    return 0 if flags & flag.PROTECTED and code != _BLANK and not is_tag else code


@filling_kernel
def _fill(sketch: Bytes, owner: Ints, tokens: TokenColumns, words: Hashes, codes: Bytes) -> int:
    data, start, end, _, flags = tokens
    size, drawn = 0, -2  # The last token in the sketch.
    for anchor in range(len(flags)):
        if not flags[anchor] & (flag.HAS_DIGIT | flag.CAPITALIZED) or anchor <= drawn:
            continue
        if not flags[anchor] & flag.HAS_DIGIT and not _is_roman(data, start[anchor] + 0, end[anchor] + 0):
            continue
        for at in range(max(anchor - _LOOK_BACK, drawn + 1, 0), len(flags)):
            gap = start[at] - end[at - 1] if at == drawn + 1 else -1
            is_blank = gap > 0 and _is_one_blank(data, end[at - 1] + 0, gap)
            if flags[at] & flag.LINE_START:
                is_blank = gap > 0 and not flags[at] & flag.SENTENCE_START and data[start[at]] not in _BULLETS
            if (gap and not is_blank) or flags[at] & flag.DOCUMENT_START:
                sketch[size], owner[size], size = _NEWLINE, at, size + 1
            elif gap:
                sketch[size], owner[size], size = _BAR if flags[at] & flag.SENTENCE_START else _BLANK, at, size + 1
            code, drawn = _code_of(data, start[at] + 0, end[at] + 0, flags[at] + 0, words, codes), at
            if flags[at] & flag.HAS_DIGIT and not code:
                sketch[size], owner[size], size = _OPEN, at, size + 1
                for byte in data[start[at] : min(end[at], start[at] + _LONGEST_COPY)]:
                    sketch[size], size = byte if byte < utf8.FIRST_NON_ASCII else _OTHER, size + 1
                code = _CLOSE
            plain = _MARK if flags[at] & flag.PUNCTUATION else _CAPITALIZED if flags[at] & flag.CAPITALIZED else _WORD
            sketch[size], owner[size], size = code or plain, at, size + 1
            if not code and at >= anchor:
                break
    return size
