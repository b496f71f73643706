"""Find the runs of tokens that are read as one number, such as "$3.45 billion", "5 May" or "10:30 p.m."."""

import re
from dataclasses import dataclass
from itertools import chain

import numpy as np

from pwsd.kernels.arrays import Ints, Mask
from pwsd.kernels.strings import hashes_of
from pwsd.tasks.numbers.grammar import compiled_grammar
from pwsd.text.tokens import (
    ABBREVIATION,
    ALL_CAPS,
    CAPITALIZED,
    HAS_DIGIT,
    LINE_START,
    OPENING_DOUBLE_QUOTE,
    SENTENCE_START,
    Tokens,
)

(_CLOSING_QUOTE,) = hashes_of('"')


@dataclass(frozen=True)
class Spans:
    tokens: Tokens
    first: Ints  # Places in `tokens`.
    last: Ints
    start: Ints  # Byte offsets.
    end: Ints

    def __len__(self) -> int:
        return len(self.first)


def find_spans(tokens: Tokens) -> Spans:
    """Every token with a digit, outside protected text, lies in exactly one span."""
    sketcher, pattern = compiled_grammar()
    sketch, owner = sketcher.sketch(tokens)
    bounds = np.fromiter(chain.from_iterable(map(re.Match.span, pattern.finditer(sketch))), np.int32)
    first, last = owner[bounds[::2]], owner[bounds[1::2] - 1]
    end = tokens.end[last]
    if len(dotted := (tokens.flags[last] & ABBREVIATION).nonzero()[0]):  # The sentence keeps its full stop.
        following = last[dotted] + 1
        is_numeral = first[dotted] + 1 == following  # So does the "V." of a heading.
        is_numeral &= tokens.flags[last[dotted]] & HAS_DIGIT == 0
        ends = (following == len(tokens)) | (tokens.flags.take(following, mode="clip") & SENTENCE_START != 0)
        # So does a unit before a capital, though "p.m." may go on with a day.
        is_unit = (tokens.flags[last[dotted]] & CAPITALIZED == 0) & (
            tokens.batch.texts.data[end[dotted] - 3] != ord(".")
        )
        ends |= is_unit & (tokens.flags.take(following, mode="clip") & (CAPITALIZED | ALL_CAPS) == CAPITALIZED)
        end[dotted] -= ends | is_numeral
    if len(quoted := (tokens.word[last] == _CLOSING_QUOTE).nonzero()[0]):
        quoted = quoted[_close_quotations(tokens, last[quoted])]
        last[quoted] -= 1
        end[quoted] = tokens.end[last[quoted]]
    return Spans(tokens, first, last, tokens.start[first], end)


def _close_quotations(tokens: Tokens, marks: Ints) -> Mask:
    """Tell which of these marks end a quotation on their line, and so are no inches."""
    word = tokens.word
    events = np.flatnonzero((word == OPENING_DOUBLE_QUOTE) | (word == _CLOSING_QUOTE) | tokens.has(LINE_START))
    return word[events[events.searchsorted(marks) - 1]] == OPENING_DOUBLE_QUOTE
