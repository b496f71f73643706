"""The style asr: words in small letters, with one space between them and no punctuation."""

from dataclasses import replace

import numpy as np

from pwsd.annotating.rewrite import edits_of
from pwsd.annotating.styles.script import STYLE_TASK
from pwsd.kernels.arrays import Bytes, Ints, Longs
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.strings import Strings, copy_spans
from pwsd.tasks.annotations import Annotations
from pwsd.text import utf8
from pwsd.text.characters import ALPHANUMERIC, MARK, UPPER, character_table, read_character

_RETURN = ord("\r")
_SPACE, _NOTHING = -1, -2
_ASCII_SMALL = np.frombuffer(bytes(range(256)).lower(), np.uint8)


def transcript_edits(texts: Strings) -> Annotations:
    rows = np.empty((len(texts.data) + 1, 3), np.int32)
    start, end, is_word = rows[: _fill(rows, texts.data, texts.offsets, character_table())].T.astype(np.int64)
    words = Strings(*copy_spans(texts.data, start[is_word >= 0], end[is_word >= 0]))
    wide = np.unique(words.offsets.searchsorted((words.data >= utf8.FIRST_NON_ASCII).nonzero()[0], "right") - 1)
    mended = Strings.of(word.lower().replace("’", "'") for word in words.take(wide).to_list())
    new = Strings.joined([Strings.of([" ", ""]), Strings(_ASCII_SMALL[words.data], words.offsets), mended])
    places = np.arange(len(words)) + 2
    places[wide] = 2 + len(words) + np.arange(len(wide))
    replacement = (is_word == _NOTHING).astype(np.int32)
    replacement[is_word >= 0] = places
    return replace(edits_of(STYLE_TASK, "transcript", start, end, new), replacement=replacement)


@inline
def _word_end(data: Bytes, at: int, stop: int, table: Ints) -> tuple[int, bool]:
    """Return the end of the word at `at`, which may be empty, and whether it changes."""
    start, changes = at, False
    while at < stop:
        if utf8.SMALL_A <= data[np.uint64(at)] <= utf8.SMALL_Z:
            at += 1
            continue
        kind, code, after = read_character(data, at, stop, table)
        if code == utf8.APOSTROPHE and at > start and read_character(data, after, stop, table)[0] & ALPHANUMERIC:
            changes |= after > at + 1
        elif not kind & (ALPHANUMERIC | MARK):
            break
        at, changes = after, changes or kind & UPPER != 0
    return at, changes


@filling_kernel
def _fill(rows: Ints, data: Bytes, offsets: Longs, table: Ints) -> int:
    """Write each edit's start and end, and 0 for a word or else what becomes of a gap."""
    count = 0
    for text in range(len(offsets) - 1):
        at, stop = offsets[text], offsets[text + 1]
        gap, follows_word = at, False
        while True:
            end, changes = _word_end(data, at, stop, table)
            if end == at and at < stop and data[at] != utf8.NEWLINE and data[at] != _RETURN:
                at = read_character(data, at, stop, table)[2]
                continue
            needs_space = follows_word and end > at
            if at > gap and not (needs_space and at == gap + 1 and data[gap] == utf8.BLANK):
                rows[count, 0], rows[count, 1], rows[count, 2] = gap, at, _SPACE if needs_space else _NOTHING
                count += 1
            if changes:
                rows[count, 0], rows[count, 1], rows[count, 2] = at, end, 0
                count += 1
            if at == stop:
                break
            follows_word = end > at
            gap = at = max(end, at + 1)
            if follows_word and at < stop and data[at] == utf8.BLANK:
                at += 1
    return count
