"""The style ssml: each reading as a <sub> or a <phoneme> around its written form, all else escaped, within <speak>."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from pwsd.annotating.rewrite import edits_of, in_text_order
from pwsd.annotating.styles.script import STYLE_TASK
from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Ints, Longs, Mask
from pwsd.kernels.strings import Strings, copy_spans
from pwsd.tasks.annotations import Annotations

_OPENING, _CLOSING = b"<speak>", b"</speak>"
# Where a <sub> follows a full stop, espeak-ng 1.51 loses the pause, or else the word.
_SENTENCE_BREAK = b"<s/>"
_ESCAPES = {b"&": b"&amp;", b"<": b"&lt;", b">": b"&gt;", b'"': b"&quot;"}
_UNSAFE = re.compile(rb"[&<>\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")  # XML has no way to write the last ones.
_MAY_BE_UNSAFE = np.array([bool(_UNSAFE.match(bytes([byte, 0xBF, 0xBF]))) for byte in range(256)])
_LINE_END = re.compile(rb"(\r?\n)")
_WORD = re.compile(rb"[\w\x80-\xff]")


def with_substitutions(batch: Batch, found: Sequence[Annotations], are_readings: Sequence[bool]) -> list[Annotations]:
    """Return the findings in SSML, and then the edits that escape the rest of the text."""
    data = batch.texts.data
    at = batch.context + _MAY_BE_UNSAFE.take(data[batch.context :]).nonzero()[0]
    edits = _all_edits(found)
    at = at[~_are_edited(at, edits)]
    unsafe = [match for start in at.tolist() if (match := _UNSAFE.match(data.data, start))]
    start, end = np.array([match.span() for match in unsafe], np.int32).reshape(-1, 2).T
    escapes = edits_of(STYLE_TASK, "escape", start, end, Strings.of_bytes([_escape(match) for match in unsafe]))
    return [*(_marked_up(batch.texts, edits, *pair) for pair in zip(found, are_readings, strict=True)), escapes]


def enclosed(batch: Batch, found: Sequence[Annotations], units: Longs) -> list[Annotations]:
    """Put each unit within <speak>. The last of `found` are the style's own edits.

    What is inserted at the end of a text would fall to the next, so the closing tag joins an edit of what it follows.
    """
    data, results = batch.texts.data, list(found)
    start, end = units.T
    is_open = np.ones(len(units), np.bool_)
    for place, edits in enumerate(found):
        if len(edits) and edits.replacement[0] >= 0:
            results[place], closed = _with_tags(edits, start, end)
            is_open &= ~closed
    last = end[is_open] - 1
    for _ in range(3):
        last -= data[last] & 0xC0 == 0x80
    characters = Strings(*copy_spans(data, last, end[is_open]))
    closings = [one + _CLOSING if one != b"\n" else _CLOSING + one for one in _as_bytes(characters)]
    opened = start[~_are_edited(start, _all_edits(results), margin=1)]
    tags = [
        edits_of(STYLE_TASK, "speak", opened, opened, Strings.of_bytes([_OPENING] * len(opened))),
        edits_of(STYLE_TASK, "speak", last, end[is_open], Strings.of_bytes(closings)),
    ]
    return [*results[:-1], replace(in_text_order([*tags, results[-1]])[0], task=STYLE_TASK)]


def _with_tags(edits: Annotations, start: Longs, end: Longs) -> tuple[Annotations, Mask]:
    """Write the tags that fall within edits into them. Also tell which units that closes."""
    changed: dict[int, bytes] = {}

    def text_of(edit: int) -> bytes:
        return changed.get(edit) or edits.replacements[edits.replacement[edit]].encode()

    closing = np.minimum(edits.end.searchsorted(end), len(edits) - 1)
    closes = (edits.start[closing] < end) & (end <= edits.end[closing])
    for edit, at in zip(closing[closes].tolist(), end[closes].tolist(), strict=True):
        text = text_of(edit)
        if at < edits.end[edit]:  # A reading that runs over a line's end.
            changed[edit] = _LINE_END.sub(rb"%b\1%b" % (_CLOSING, _OPENING), text) if edit not in changed else text
        else:
            body = text if edit in changed else text.removesuffix(b"\n")
            changed[edit] = body + _CLOSING + text[len(body) :]
    replacement = edits.replacement.copy()
    replacement[list(changed)] = len(edits.replacements) + np.arange(len(changed))
    replacements = Strings.joined([edits.replacements, Strings.of_bytes(list(changed.values()))])
    return replace(edits, replacement=replacement, replacements=replacements), closes


def _all_edits(found: Sequence[Annotations]) -> Annotations:
    return in_text_order([one for one in found if (one.replacement >= 0).all()])[0]


def _are_edited(places: Ints | Longs, edits: Annotations, margin: int = 0) -> Mask:
    """Tell which bytes lie within an edit, after its first `margin` bytes."""
    return np.append(edits.start, np.iinfo(np.int32).max)[edits.end.searchsorted(places, "right")] <= places - margin


def _marked_up(texts: Strings, edits: Annotations, found: Annotations, is_reading: bool) -> Annotations:
    if (found.replacement < 0).any():
        return found
    new = _as_bytes(found.replacements.take(found.replacement))
    if is_reading:
        written = _as_bytes(Strings(*copy_spans(texts.data, found.start.astype(np.int64), found.end.astype(np.int64))))
        if found.pronunciations:
            marked = list(map(_phoneme, written, _as_bytes(found.pronunciations.take(found.label)), strict=True))
        else:
            marked = list(map(_substitution, written, new, strict=True))
        for at in _after_full_stops(texts, found, edits).tolist():
            marked[at] = _SENTENCE_BREAK * marked[at].startswith(b"<sub") + marked[at]
    else:
        marked = list(map(_escaped, new))
    places: Ints = np.arange(len(found), dtype=np.int32)
    return replace(found, replacement=places, replacements=Strings.of_bytes(marked))


def _after_full_stops(texts: Strings, found: Annotations, edits: Annotations) -> Longs:
    """Return the edits that follow a full stop and a space, unless that stop is read away as in "Dr. "."""
    stop = found.start - 2
    fits = (stop >= texts.offsets[texts.offsets.searchsorted(found.start, "right") - 1]) & ~_are_edited(stop, edits)
    return (fits & (texts.data[stop.clip(0)] == ord(".")) & (texts.data[found.start - 1] == ord(" "))).nonzero()[0]


@lru_cache(maxsize=1 << 15)
def _substitution(written: bytes, spoken: bytes) -> bytes:
    """No element runs over a line's end, since each line may be a document."""
    old, new = _LINE_END.split(written), _LINE_END.split(spoken)
    if len(old) == len(new) > 1 and written.strip():
        return b"".join(map(_substitution, old, new, strict=True))
    if len(new) > 1 or not _WORD.search(words := spoken.strip()):
        return _escaped(spoken)
    before, _, after = spoken.partition(words)
    return b'%b<sub alias="%b">%b</sub>%b' % (before, _as_attribute(words), _escaped(b" ".join(written.split())), after)


@lru_cache(maxsize=1 << 12)
def _phoneme(written: bytes, sounds: bytes) -> bytes:
    if b"\n" in written:
        return _escaped(written)
    return b'<phoneme alphabet="ipa" ph="%b">%b</phoneme>' % (_as_attribute(sounds), _escaped(written))


def _as_attribute(text: bytes) -> bytes:
    return _escaped(text).replace(b'"', _ESCAPES[b'"'])


def _escaped(text: bytes) -> bytes:
    return _UNSAFE.sub(_escape, text)


def _escape(unsafe: re.Match[bytes]) -> bytes:
    return _ESCAPES.get(unsafe[0], b" ")


def _as_bytes(strings: Strings) -> list[bytes]:
    data = strings.data.tobytes()
    return [data[start:end] for start, end in pairwise(strings.offsets.tolist())]
