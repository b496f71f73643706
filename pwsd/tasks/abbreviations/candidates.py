"""Find the few tokens that are not plain words or sentence punctuation."""

from functools import cache
from typing import NamedTuple

import numpy as np

from pwsd.kernels.arrays import Bytes, Hashes, Ints, Longs
from pwsd.kernels.hashing import hash_span
from pwsd.kernels.jit import filling_kernel
from pwsd.kernels.key_index import KeyIndex, place_of
from pwsd.kernels.strings import hashes_of
from pwsd.tasks.abbreviations.forms import forms_in
from pwsd.text import tokens as flag
from pwsd.text import utf8
from pwsd.text.tokens import TokenColumns, Tokens

SENTENCE_MARKS = ".,;:!?'\"()-–—…‘’“”"
_ODD = flag.PROTECTED | flag.HAS_DIGIT | flag.ALL_CAPS | flag.NON_ASCII | flag.ABBREVIATION
_MOST_TOKENS = 3  # Of a written form, such as "w/o".


class Spans(NamedTuple):
    first: Ints  # Places in the tokens.
    last: Ints


class _Known(NamedTuple):
    forms: Hashes  # The slots of an index of their spellings.
    openers: Bytes  # By a word's lowest bits: whether a form may begin with it. It fits in the processor's cache.
    marks: Hashes


def find_candidates(tokens: Tokens, taken: Longs) -> Spans:
    """`taken` is [span, start or end], in order: what is read already."""
    found = Spans(np.empty(len(tokens), np.int32), np.empty(len(tokens), np.int32))
    data = tokens.batch.texts.data
    # Within a word, as in example.org, snake_case or mRNA, these bytes tell that it is no plain one.
    telling = (((data >= utf8.CAPITAL_A) & (data <= utf8.UNDERSCORE)) | (data == utf8.PERIOD)).nonzero()[0]
    count = _fill(found, tokens.columns, taken, np.append(telling, len(data)), _known())
    return Spans(found.first[:count], found.last[:count])


@cache
def _known() -> _Known:
    spellings = [*forms_in("abbreviations"), *(one for one in forms_in("symbols") if one not in SENTENCE_MARKS)]
    openers = np.zeros(1 << 16, np.uint8)
    words = (word for one in spellings for word in (one, one.removesuffix("."), one.partition("/")[0], one[0]))
    openers[hashes_of(word.lower() for word in words).astype(np.uint16)] = True
    marks = hashes_of([*SENTENCE_MARKS.replace("–", ""), "..", "...", "....", "--", "---", "!!", "!!!", "??", "???"])
    return _Known(KeyIndex.of(hashes_of(spellings)).slots, openers, KeyIndex.of(marks).slots)


@filling_kernel
def _fill(found: Spans, tokens: TokenColumns, taken: Longs, telling: Longs, known: _Known) -> int:
    data, start, end, word, flags = tokens
    count = span = sign = reached = 0
    for token in range(len(word)):
        while span < len(taken) and taken[span, 1] <= start[token]:
            span += 1
        limit = taken[span, 0] if span < len(taken) else len(data)
        if token < reached or end[token] > limit:
            continue
        last = -1
        if known.openers[word[token] & np.uint64(len(known.openers) - 1)]:
            for other in range(token, min(token + _MOST_TOKENS, len(word))):
                if end[other] > limit or (other > token and flags[other] & flag.SPACE_BEFORE):
                    break
                if place_of(known.forms, hash_span(data, start[token] + 0, end[other] + 0)) >= 0:
                    last = other
        if last < 0:
            if flags[token] & flag.PUNCTUATION:
                is_glued = token + 1 < len(word) and not flags[token + 1] & (flag.SPACE_BEFORE | flag.PUNCTUATION)
                is_odd = place_of(known.marks, word[token]) < 0 or (is_glued and data[start[token]] == utf8.PERIOD)
            else:
                while telling[sign] <= start[token]:
                    sign += 1
                is_odd = flags[token] & _ODD != 0 or telling[sign] < end[token] or data[start[token]] == utf8.UNDERSCORE
            if not is_odd:
                continue
            last = token
        found.first[count], found.last[count] = token, last
        count, reached = count + 1, last + 1
    return count
