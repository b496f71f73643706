"""Find the runs of tokens that are read as one number, such as "$3.45 billion", "5 May" or "10:30 p.m."."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from pwsd.arrays import Bytes, Flags, Hashes, Ints, Longs, Mask
from pwsd.hashing import hash_span
from pwsd.jit import inline, kernel
from pwsd.key_index import KeyIndex, place_of
from pwsd.strings import Strings, copy_spans, hashes_of
from pwsd.tasks.numbers import vocabulary
from pwsd.tasks.numbers.word_classes import HEADINGS, RULERS
from pwsd.text import tokens as flag
from pwsd.text.tokens import Tokens

# What a token can be to a number beside it.
_LEAD = 1 << 0  # Stands before it: "$", "p.", "May".
_SIGN = 1 << 1  # Stands before it and touches it: "-", ".", the "US" of "US$".
_LINK = 1 << 2  # Touches a number on both sides: ":", "/".
_OPERATOR = 1 << 3  # Links numbers across spaces too: "×", "=".
_TAIL = 1 << 4  # Stands after it: "km", "%", "million".
_LAST_TAIL = 1 << 5  # A tail only where no word follows: "in".
_MONTH = 1 << 6
_RATE = 1 << 7  # Follows a slash.
_SLASH = 1 << 8
_MONEY = 1 << 9
_SCALE_LETTER = 1 << 10  # A tail of money only: "bn".
_QUOTE = 1 << 11  # Feet or inches, unless it closes a quotation.
_DEGREE = 1 << 12
_DEGREE_TAIL = 1 << 13  # The C of °C, the N of 40°N.
_PLURAL = 1 << 14
_ROMAN_LEAD = 1 << 15  # After it, even "I" may be a numeral.
_DIGITS = 1 << 16
_TOUCHES = 1 << 17  # No space stands before the token.
_NEAR = 1 << 18  # At most one does.

_ZERO, _PLUS, _PERIOD, _COLON, _BLANK, _OPEN, _CLOSE, _I, _V, _X = b"0+.: ()IVX"
_ROMAN_LETTERS = sum(1 << letter - 64 for letter in b"IVXLCDM")


@dataclass(frozen=True)
class Spans:
    tokens: Tokens
    first: Ints  # Places in `tokens`.
    last: Ints
    start: Ints  # Byte offsets.
    end: Ints

    def __len__(self) -> int:
        return len(self.first)

    def take(self, chosen: Mask | Longs) -> "Spans":
        return Spans(self.tokens, self.first[chosen], self.last[chosen], self.start[chosen], self.end[chosen])

    def written(self) -> Strings:
        return Strings(*copy_spans(self.tokens.batch.texts.data, self.start.astype(np.int64), self.end.astype(np.int64)))


def find_spans(tokens: Tokens) -> Spans:
    """Every token with a digit, outside protected text, lies in exactly one span."""
    data = tokens.batch.texts.data
    anchors, quoted = _anchors(data, tokens.start, tokens.flags)
    around = _NEIGHBOURS + anchors[:, None]
    roles = np.zeros(len(tokens) + 4, np.int32)  # Reading past either end finds a token without a role.
    _assign_roles(roles, anchors, data, tokens.start, tokens.end, tokens.flags, *_listed_roles())
    return Spans(tokens, *_grow(anchors, quoted, roles, data, tokens.start, tokens.end, tokens.flags))


@cache
def _listed_roles() -> tuple[Hashes, Ints]:
    currencies = [name for name in vocabulary.CURRENCIES if len(name) == 1 or name[-1] not in "$£"]
    units = {part for unit in vocabulary.UNITS for part in unit.split()} - {"in", "'", '"', "s", "t", "l", "h"}
    listed = {
        _LEAD: [*vocabulary.LABELS, *vocabulary.MONTHS, *vocabulary.ROADS, *currencies],
        _SIGN: [*vocabulary.SIGNS, ".", "'", "’", "‘", *(name[:-1] for name in vocabulary.CURRENCIES if name[-1] in "$£")],
        _LINK: [*vocabulary.OPERATORS, ":", "—", "⁄", "′", "°"],
        _OPERATOR: ["×", "x", "=", "+", "*", "÷", "±"],
        _TAIL: [*units, *vocabulary.SCALE_WORDS, *vocabulary.HALF_DAYS, *vocabulary.ZONES, *vocabulary.ERAS, *currencies, "%", "‰", "bn"],
        _LAST_TAIL: ["in", "s", "t", "l", "h"],
        _MONTH: vocabulary.MONTHS,
        _RATE: [*vocabulary.UNITS, *vocabulary.RATES],
        _SLASH: ["/"],
        _MONEY: currencies,
        _SCALE_LETTER: vocabulary.SCALE_LETTERS,
        _QUOTE: ["'", '"'],
        _DEGREE: ["°", "′", "″"],
        _DEGREE_TAIL: [*vocabulary.COMPASS, "C", "F", "C.", "F."],
        _PLURAL: ["'s", "’s"],
        _ROMAN_LEAD: [*RULERS, *HEADINGS, *map(str.title, HEADINGS), *map(str.upper, HEADINGS)],
    }
    roles: dict[str, int] = {}
    for role, words in listed.items():
        for word in words:
            roles[word] = roles.get(word, 0) | role
    return KeyIndex.of(hashes_of(roles)).slots, np.array([*roles.values(), 0], np.int32)
