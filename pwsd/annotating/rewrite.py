"""Apply the edits of several jobs to the original text, together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Bytes, Ints, Longs, Mask
from pwsd.kernels.jit import inline, kernel
from pwsd.kernels.strings import Strings
from pwsd.tasks.annotations import Annotations

_COLUMNS = ("start", "end", "label", "probability", "replacement")
_OPENING_ARTICLES = ("the ", "a ", "an ")


class _Spans(NamedTuple):
    start: Ints
    end: Ints
    replacement: Ints


def rewrite(batch: Batch, annotations: Sequence[Annotations]) -> Strings:
    """Return each text with the edits made, and without the batch's context."""
    edits, _ = in_text_order(annotations)
    texts, new = batch.texts, edits.replacements
    spans = _Spans(edits.start, edits.end, edits.replacement)
    return Strings(*_rewrite(texts.data, texts.offsets, batch.context, spans, new.data, new.offsets))


def edits_of(task: str, label: str, start: Ints | Longs, end: Ints | Longs, new: Strings) -> Annotations:
    """Return edits that no model chose, with a replacement for each."""
    places, sure = np.arange(len(start), dtype=np.int32), np.ones(len(start), np.float32)
    spans = start.astype(np.int32), end.astype(np.int32)
    return Annotations(task, *spans, np.zeros_like(places), Strings.of([label]), sure, places, new)


def select(annotations: Annotations, chosen: Mask | Longs | slice) -> Annotations:
    return replace(annotations, **{name: getattr(annotations, name)[chosen] for name in _COLUMNS})


def in_text_order(annotations: Sequence[Annotations]) -> tuple[Annotations, Ints]:
    """Merge findings by start and end. Also return the place in `annotations` that each came from."""
    if len(annotations) == 1:
        return annotations[0], np.zeros(len(annotations[0]), np.int32)
    sources = np.repeat(np.arange(len(annotations), dtype=np.int32), [len(part) for part in annotations])
    start, end, label, probability, replacement = (
        np.concatenate([getattr(part, name) for part in annotations]) for name in _COLUMNS
    )
    label += np.cumsum([0, *(len(part.labels) for part in annotations)], dtype=np.int32)[sources]
    shifts = np.cumsum([0, *(len(part.replacements) for part in annotations)], dtype=np.int32)
    replacement += shifts[sources] * (replacement >= 0)
    labels = Strings.joined([part.labels for part in annotations])
    replacements = Strings.joined([part.replacements for part in annotations])
    order = np.argsort(start.astype(np.int64) << 32 | end, kind="stable")
    merged = Annotations(
        "", start, end, label, labels, probability, replacement, replacements, joined_pronunciations(annotations)
    )
    return select(merged, order), sources[order]


def joined_pronunciations(annotations: Sequence[Annotations]) -> Strings | None:
    """Return one for each label of each part, unless no part has any."""
    if not any(part.pronunciations for part in annotations):
        return None
    none = np.empty(0, np.uint8)
    return Strings.joined(
        [part.pronunciations or Strings(none, np.zeros(len(part.labels) + 1, np.int64)) for part in annotations]
    )


def without_clashes(standing: Sequence[Annotations], new: Annotations) -> tuple[list[Annotations], Annotations]:
    """Drop the new edits that clash with standing ones, and fit those to the words now inserted before them."""
    fitted = []
    for old in standing:
        if len(old) and len(new):
            at = np.minimum(old.end.searchsorted(new.start, "right"), len(old) - 1)
            clashes = (old.start[at] < new.end) & (new.start < old.end[at])
            if old.task == new.task:
                clashes |= np.isin(new.start, old.start)
            else:
                old, doubled = _after_insertions(old, new, at)
                clashes |= doubled
            new = select(new, ~clashes)
        fitted.append(old)
    return fitted, new


def _after_insertions(old: Annotations, new: Annotations, following: Longs) -> tuple[Annotations, Mask]:
    """Mind insertions right before another task's edit: "the" before "the third of May", "The" before "Twenty"."""
    doubled = np.zeros(len(new), np.bool_)
    replacement = old.replacement.copy()
    lowered: list[str] = []
    touching = (new.start == new.end) & (new.end == old.start[following]) & (old.replacement[following] >= 0)
    for index in np.flatnonzero(touching).tolist():
        words = old.replacements[old.replacement[following[index]]]
        doubled[index] = words.lower().startswith(_OPENING_ARTICLES)
        if not doubled[index] and words[:1].isupper() and new.replacements[new.replacement[index]].istitle():
            replacement[following[index]] = len(old.replacements) + len(lowered)
            lowered.append(words[0].lower() + words[1:])
    replacements = Strings.joined([old.replacements, Strings.of(lowered)])
    return replace(old, replacement=replacement, replacements=replacements), doubled


@inline
def append_bytes(target: Bytes, size: int, source: Bytes, start: int, end: int) -> int:
    """Copy `source[start:end]` after the first `size` bytes of the target, and return its new size."""
    for at in range(end - start):
        target[np.uint64(size + at)] = source[np.uint64(start + at)]
    return size + end - start


@kernel
def _rewrite(
    data: Bytes, offsets: Longs, context: int, spans: _Spans, new: Bytes, new_offsets: Longs
) -> tuple[Bytes, Longs]:
    start, end, replacement = spans
    room = len(data)
    for place in replacement:
        room += new_offsets[place + 1] - new_offsets[place] if place >= 0 else 0
    result, result_offsets = np.empty(room, np.uint8), np.empty(len(offsets), np.int64)
    result_offsets[0] = size = edit = offsets[0]
    copied = context
    for text in range(1, len(offsets)):
        while edit < len(start) and start[edit] < offsets[text]:
            place = replacement[edit]
            if place >= 0:
                size = append_bytes(result, size, data, copied, max(int(start[edit]), copied))
                size = append_bytes(result, size, new, new_offsets[place], new_offsets[place + 1])
                copied = max(int(end[edit]), copied)
            edit += 1
        size = append_bytes(result, size, data, copied, max(offsets[text], copied))
        result_offsets[text], copied = size, max(offsets[text], copied)
    return result[:size], result_offsets
