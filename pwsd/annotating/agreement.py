"""Make one job's edits agree with the words that another puts before them: "an eight dollar fine"."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Longs
from pwsd.kernels.strings import Strings
from pwsd.tasks.annotations import Annotations
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import SENTENCE_START, Tokens

_REACH = 20  # Tokens on each side, within the sentence.


def in_agreement(
    tokens: Tokens, readings: Annotations, edits: Annotations, read: Callable[[Tokens], Annotations]
) -> Annotations:
    """Read again what directly follows one of the edits, in its sentence with that edit made."""
    if not len(readings) or not len(edits):
        return readings
    following = np.minimum(readings.start.searchsorted(edits.end), len(readings) - 1)
    next_token = np.minimum(tokens.start.searchsorted(edits.end), len(tokens) - 1)
    touches = (readings.start[following] == tokens.start[next_token]) & (edits.end <= readings.start[following])
    touches &= (readings.replacement[following] >= 0) & (edits.replacement >= 0)
    if not len(touching := touches.nonzero()[0]):
        return readings

    data, following = tokens.batch.texts.data, following[touching]
    befores, afters = [], []
    for edit, reading in zip(touching.tolist(), following.tolist(), strict=True):
        start, end = _surroundings(tokens, int(edits.start[edit]), int(readings.end[reading]))
        new = edits.replacements[edits.replacement[edit]].encode()
        gap = data[edits.end[edit] : readings.start[reading]].tobytes()
        befores.append(data[start : edits.start[edit]].tobytes() + new + gap)
        afters.append(data[readings.start[reading] : end].tobytes())
    texts = Strings.of_bytes([before + after for before, after in zip(befores, afters, strict=True)])
    again = read(tokenize(Batch(texts, tokens.batch.wrapped)))
    if not len(again):
        return readings

    starts = texts.offsets[:-1] + [len(before) for before in befores]
    found = np.minimum(again.start.searchsorted(starts), len(again) - 1)
    is_same = (again.start[found] == starts) & (again.end[found] - starts == (readings.end - readings.start)[following])
    following, found = following[is_same], found[is_same]
    words = again.replacements.take(again.replacement[found]).to_list()
    label = readings.label.copy()
    label[following] = again.label[found]
    return _with_replacements(replace(readings, label=label), following, words)


def _surroundings(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    first, after = tokens.start.searchsorted(np.array([start, end], np.int32)).tolist()
    earliest, latest = first - _REACH, min(after + _REACH, len(tokens))
    while first > earliest and not tokens.flags[first] & SENTENCE_START:
        first -= 1
    while after < latest and not tokens.flags[after] & SENTENCE_START:
        after += 1
    return min(int(tokens.start[first]), start), max(int(tokens.end[after - 1]), end)


def _with_replacements(found: Annotations, places: Longs, texts: list[str]) -> Annotations:
    replacement = found.replacement.copy()
    replacement[places] = len(found.replacements) + np.arange(len(places))
    return replace(found, replacement=replacement, replacements=Strings.joined([found.replacements, Strings.of(texts)]))
