"""Put spaces around a reading that would run into its neighbours, and leave no double space where a symbol goes."""

import numpy as np

from pwsd.kernels.arrays import Bytes, Ints, Longs
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.strings import Strings
from pwsd.text import utf8

_BLANK, _LINE, _WORD, _OPENER, _CLOSER, _OTHER = range(6)
_ROLES = np.full(256, _WORD, np.uint8)
_ROLES[: utf8.BLANK + 1] = _BLANK
for _role, _marks in (_LINE, b"\r\n"), (_OPENER, b"("), (_CLOSER, b".,;:!?)"), (_OTHER, b"'\"-\xc2\xe2"):
    _ROLES[list(_marks)] = _role


def spaced(
    texts: Strings, start: Ints, end: Ints, words: Strings, reading: Ints, taken: Longs
) -> tuple[Ints, Ints, Strings]:
    """Return the edits' spans, and a replacement for each. `taken` are the spans that another task reads as words."""
    new, text = words.take(reading), texts.offsets.searchsorted(start, "right")
    marked = texts.data.copy()
    if len(taken):
        marked[taken[:, 0]] = marked[taken[:, 1] - 1] = utf8.SMALL_A
    spans = np.array([start, end, texts.offsets[text - 1], texts.offsets[text]], np.int32)
    data, offsets = np.empty(len(new.data) + 2 * len(new), np.uint8), np.zeros(len(new) + 1, np.int64)
    _fill(data, offsets, spans, marked, new.data, new.offsets, _ROLES)
    return spans[0], spans[1], Strings(data[: offsets[-1]], offsets)


@inline
def _role_before(text: Bytes, at: int, roles: Bytes) -> int:
    """A wide character goes by its first byte."""
    at -= 1
    while at > 0 and text[at] & utf8.MARK_MASK == utf8.CONTINUATION_MARK:
        at -= 1
    return int(roles[text[at]])


@filling_kernel
def _fill(data: Bytes, offsets: Longs, spans: Ints, text: Bytes, new: Bytes, new_offsets: Longs, roles: Bytes) -> None:
    size, before = 0, _LINE
    for edit in range(spans.shape[1]):
        start, end, first, stop = spans[0, edit] + 0, spans[1, edit] + 0, spans[2, edit], spans[3, edit]
        is_chained = edit > 0 and spans[1, edit - 1] == start  # Then `before` is what the last edit left.
        if start == first:
            before = _LINE
        elif not is_chained:
            before = _role_before(text, start, roles)
        has_next = end < stop and edit + 1 < spans.shape[1] and spans[0, edit + 1] == end
        after = _OTHER if has_next else int(roles[text[end]]) if end < stop else _LINE
        low, high = new_offsets[edit], new_offsets[edit + 1]
        if low < high and roles[new[low]] == _CLOSER and before == _LINE:
            low = high
        role = int(roles[new[low]]) if low < high else _BLANK
        if role == _WORD:
            needs_space = before in (_WORD, _CLOSER)
        else:
            needs_space = role == _BLANK and before in (_WORD, _CLOSER) and after == _WORD
            if before == _BLANK and not is_chained and (role == _CLOSER or (low == high and after in (_CLOSER, _LINE))):
                spans[0, edit], before = start - 1, _WORD
            elif low == high and before in (_BLANK, _LINE) and after == _BLANK:
                spans[1, edit] = end + 1
        if needs_space:
            data[size], size, before = utf8.BLANK, size + 1, _BLANK
        for at in range(low, high):
            data[size], size, before = new[at], size + 1, role
        if role in (_WORD, _CLOSER) and after == _WORD:
            data[size], size = utf8.BLANK, size + 1
        offsets[edit + 1] = size
