"""Cut UTF-8 text into tokens.

Letters and digits joined by hyphens, full stops or apostrophes are one token, and so is 1,864.5. The endings n't, 's,
're, 've, 'll, 'd and 'm are tokens of their own. An abbreviation keeps its full stop.
"""

import numpy as np

from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Bytes, Hashes, Ints, Longs
from pwsd.kernels.hashing import HASH_START, hash_finish, hash_step
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.text import characters, utf8
from pwsd.text import tokens as flag
from pwsd.text.characters import (
    ALPHANUMERIC,
    CASELESS,
    DIGIT,
    JOINER,
    LOWER,
    MARK,
    SPACE,
    UPPER,
    character_table,
    hash_character,
    read_character,
)
from pwsd.text.letters import RUN, read_letters
from pwsd.text.protected import Protected, protected_spans
from pwsd.text.sentences import BEFORE_NUMBERS, NOT_LISTED, listed_kind, mark_sentences
from pwsd.text.tokens import TokenColumns, Tokens

_CAPITAL_I, _N, _T = b"Int"
_EM_DASH = ord("—")
_CLITICS = tuple(int.from_bytes(ending) for ending in (b"s", b"d", b"m", b"re", b"ve", b"ll"))
_THREE_LETTERS = 1 << 2 * utf8.BYTE_BITS  # Two letters, packed into a number, are less.
_NEW_DOCUMENT = flag.STARTS | flag.SPACE_BEFORE


def tokenize(batch: Batch, protected: Protected | None = None) -> Tokens:
    """`protected` stands in for what `protected_spans` finds."""
    texts = batch.texts
    found = TokenColumns.unfilled(texts.data, len(texts.data))  # Pages that stay untouched cost nothing.
    new_line = flag.LINE_START if batch.wrapped else flag.LINE_START | flag.SENTENCE_START
    spans, span_words = protected or protected_spans(texts)
    tokens = found.first(_scan(found, texts.offsets, new_line, spans, span_words, character_table()), batch)
    mark_sentences(tokens)
    return tokens


@inline
def _short_ending(data: Bytes, at: int, stop: int) -> int:
    """Return the bytes of the one or two letters at `at`, in small letters, if the word ends there; otherwise 0."""
    ending = 0
    while at < stop and utf8.SMALL_A <= data[at] | utf8.SMALL_BIT <= utf8.SMALL_Z and ending < _THREE_LETTERS:
        ending = ending << utf8.BYTE_BITS | data[at] | utf8.SMALL_BIT
        at += 1
    if at < stop:
        is_wide_letter = utf8.LETTERS_LEAD <= data[at] < utf8.PUNCTUATION_LEAD
        if is_wide_letter or utf8.ZERO <= data[at] <= utf8.NINE or data[at] == utf8.UNDERSCORE:
            return 0
    return 0 if at + 1 < stop and data[at] == utf8.HYPHEN and data[at + 1] >= utf8.ZERO else ending


@inline
def _read_word(data: Bytes, start: int, stop: int, table: Ints) -> tuple[int, np.uint64, int, bool]:
    """Return a word's end, its unfinished hash, its flags, and whether it is made of initials, as "U.K" is."""
    at, state = start, HASH_START
    kinds = capitals = flags = dots = 0
    part_start = piece_start = start  # After the last hyphen, and after the last full stop.
    while True:
        while at + RUN <= stop:
            length, state, more_capitals, has_small = read_letters(data, at, state)
            kinds |= LOWER * has_small | UPPER * (more_capitals > 0)
            at, capitals = at + length, capitals + more_capitals
            if length < RUN:
                break
        if at == stop or data[np.uint64(at)] == utf8.BLANK:
            break
        kind, code, after = read_character(data, at, stop, table)
        if kind & (ALPHANUMERIC | MARK):
            kinds |= kind
            capitals += kind & UPPER != 0
            flags |= flag.NON_ASCII if after > at + 1 else 0
        elif at > start:
            following = read_character(data, after, stop, table)[0] if kind & JOINER else 0
            if not following & ALPHANUMERIC:
                break
            if code == utf8.COMMA and not (following & DIGIT and utf8.ZERO <= data[at - 1] <= utf8.NINE):
                break
            if code == utf8.APOSTROPHE:
                ending = _short_ending(data, after, stop)
                if ending in _CLITICS:
                    break
                if ending == _T and data[at - 1] | utf8.SMALL_BIT == _N and at - 1 > part_start:
                    at, stop, state = start, at - 1, HASH_START  # Read it again, up to the n of n't.
                    continue
                kinds |= CASELESS
            elif code == utf8.HYPHEN:
                flags |= flag.HYPHENATED
                part_start, dots = after, 0
            elif code == utf8.PERIOD:
                piece_start, dots = after, dots + 1
        state = hash_character(state, code)
        at = after
    if kinds & DIGIT:
        flags |= flag.HAS_DIGIT
        if not kinds & (LOWER | UPPER | CASELESS) and not flags & flag.HYPHENATED:
            return at, np.uint64(0), flags, False
    if capitals > 1 and not kinds & LOWER:
        flags |= flag.ALL_CAPS
    initials = dots > 0 and at - piece_start <= 2 and at - part_start <= 3 * dots + 2 and not kinds & DIGIT
    return at, state, flags, initials


@inline
def _mark_flags(kind: int, after_gap: bool, before_gap: bool) -> int:
    flags = flag.PUNCTUATION
    if kind & characters.OPENER or (kind & characters.QUOTE and after_gap and not before_gap):
        flags |= flag.OPENING
    elif kind & (characters.CLOSER | characters.QUOTE):
        flags |= flag.CLOSING
    if kind & characters.CURRENCY:
        flags |= flag.CURRENCY_SIGN
    return flags | flag.FULL_STOP if kind & characters.STOP else flags


@filling_kernel
def _scan(found: TokenColumns, offsets: Longs, new_line: int, spans: Longs, span_words: Hashes, table: Ints) -> int:
    data, starts, ends, words, token_flags = found
    count = span = 0
    for text in range(len(offsets) - 1):
        at, text_end, pending = offsets[text], offsets[text + 1], _NEW_DOCUMENT
        stop = min(spans[span, 0], text_end) if span < len(spans) else text_end
        after_gap = True  # Whether a quote here would open.
        while at < text_end:
            kind, code, end = read_character(data, at, stop, table)
            if at == stop:
                end, word, flags = spans[span, 1], span_words[span], flag.PROTECTED
                span += 1
                stop = min(spans[span, 0], text_end) if span < len(spans) else text_end
                after_gap = word == flag.BLOCK or (word == flag.TAG and after_gap)
            elif kind & SPACE:
                if code == utf8.NEWLINE:
                    pending |= _NEW_DOCUMENT if pending & flag.LINE_START else new_line
                at, pending, after_gap = end, pending | flag.SPACE_BEFORE, True
                continue
            elif kind & ALPHANUMERIC or (
                code == utf8.APOSTROPHE and not after_gap and _short_ending(data, end, stop) in _CLITICS
            ):
                is_letter = kind & UPPER and data[np.uint64(at)] != _CAPITAL_I
                first_end = end
                end, state, flags, initials = _read_word(data, at, stop, table)
                flags |= flag.CAPITALIZED if kind & UPPER else 0
                word = hash_finish(state) if state else flag.NUM
                if end < stop and data[np.uint64(end)] == utf8.PERIOD and state:
                    dotted = hash_finish(hash_step(state, utf8.PERIOD))
                    listed = listed_kind(dotted)
                    following = end + 1 + (end + 1 < stop and data[end + 1] == utf8.BLANK)
                    has_number = following < stop and utf8.ZERO <= data[following] <= utf8.NINE
                    if listed == BEFORE_NUMBERS and not has_number:
                        listed = NOT_LISTED
                    is_ellipsis = end + 2 < stop and data[end + 1] == utf8.PERIOD
                    if (listed != NOT_LISTED or initials or (is_letter and end == first_end)) and not is_ellipsis:
                        end, word, flags = end + 1, dotted, flags | flag.ABBREVIATION
                after_gap = False
            else:
                state = hash_character(HASH_START, code)
                if code == utf8.ASTERISK or (code < utf8.FIRST_NON_ASCII and not kind & characters.PAIRED):
                    while end < stop and data[end] == code:  # "..." and "--" are one mark.
                        state, end = hash_step(state, code), end + 1
                flags = _mark_flags(kind, after_gap, read_character(data, end, text_end, table)[0] & SPACE != 0)
                word = hash_finish(state)
                if flags & flag.OPENING and code in (utf8.DOUBLE_QUOTE, utf8.APOSTROPHE):
                    word = flag.OPENING_DOUBLE_QUOTE if code == utf8.DOUBLE_QUOTE else flag.OPENING_SINGLE_QUOTE
                after_gap = flags & flag.OPENING != 0 or code == _EM_DASH or (code == utf8.HYPHEN and end > at + 1)
            place = np.uint64(count)
            starts[place], ends[place], words[place], token_flags[place] = at, end, word, flags | pending
            count, at, pending = count + 1, end, 0
            if at < stop and data[np.uint64(at)] == utf8.BLANK:
                at, pending, after_gap = at + 1, flag.SPACE_BEFORE, True
    return count
