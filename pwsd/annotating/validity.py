"""Keep a document what it was: no edit may touch a locked span, or change what its parser takes for markup."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from pwsd.annotating.placing import Edit
from pwsd.kernels.arrays import Mask
from pwsd.text.markup import prose_of
from pwsd.text.markup.prose import SIGN, Prose, Span

_TRIES = 4


def covered(size: int, spans: Iterable[Span]) -> Mask:
    """Tell which of so many bytes lie in some span."""
    mask = np.zeros(size, np.bool_)
    reached = 0
    for start, end in sorted(spans):
        mask[max(start, reached) : end], reached = True, max(end, reached)
    return mask


def sound_runs(prose: Prose, markup: str, edits_by_run: Mapping[int, Sequence[Edit]]) -> set[int]:
    """Return the runs whose edits leave the markup as it is. Deleting "the" before "# of rows" would open a heading."""
    runs = set(edits_by_run)
    if all(_is_between_words(edit, prose.source) for edits in edits_by_run.values() for edit in edits):
        return runs
    editable = _editable(prose).tobytes()
    for _ in range(_TRIES):
        owned = sorted((edit, run) for run in runs for edit in edits_by_run[run])
        edits = [edit for edit, _ in owned]
        repairs = ruler_repairs(prose, edits)
        edited = _applied(prose.source, sorted(edits + repairs))
        marks = [edit._replace(new=b"\1" * len(edit.new)) for edit in edits]
        marks += [edit._replace(new=bytes(len(edit.new))) for edit in repairs]
        expected = np.frombuffer(_applied(editable, sorted(marks)), np.bool_)
        differs = (_editable(prose_of(edited, markup)) != expected) & (np.frombuffer(edited, np.uint8) > ord(" "))
        if not differs.any():
            return runs
        growth = np.cumsum([0, *(len(edit.new) - edit.end + edit.start for edit in edits[:-1])])
        places = np.array([edit.start for edit in edits]) + growth
        nearest = ((places[1:] + places[:-1]) // 2).searchsorted(np.flatnonzero(differs))
        if not (runs := runs - {owned[at][1] for at in np.unique(nearest).tolist()}):
            break
    return set()


def ruler_repairs(prose: Prose, edits: Sequence[Edit]) -> list[Edit]:
    """Lengthen the underlines that no longer span their titles. The edits are in order."""
    repairs = []
    for (start, end), (ruler_start, ruler_end) in prose.rulers:
        if within := edits[bisect_left(edits, (start,)) : bisect_left(edits, (end,))]:
            shifted = [Edit(edit.start - start, edit.end - start, edit.new) for edit in within]
            missing = _width(_applied(prose.source[start:end], shifted).decode()) - (ruler_end - ruler_start)
            if missing > 0:
                repairs.append(Edit(ruler_start, ruler_start, prose.source[ruler_start : ruler_start + 1] * missing))
    return repairs


def _is_between_words(edit: Edit, source: bytes) -> bool:
    """Letters for letters, or words that come or go after a word, mean nothing in any markup."""
    old, before = source[edit.start : edit.end], source[max(edit.start - 2, 0) : edit.start]
    follows_word = before[:1].isalpha() and before[1:] == b" "
    return (old.isalpha() and edit.new.isalpha()) or (follows_word and (old + edit.new).replace(b" ", b"").isalpha())


def _editable(prose: Prose) -> Mask:
    pieces = np.fromiter(chain.from_iterable(prose.pieces), np.int32).reshape(-1, 4)
    _, starts, ends, _ = pieces[pieces[:, 0] <= SIGN].T
    steps = np.zeros(len(prose.source) + 1, np.int8)
    steps[starts] = 1
    steps[ends] -= 1
    return steps[:-1].cumsum(dtype=np.int8) > 0


def _applied(text: bytes, edits: Sequence[Edit]) -> bytes:
    parts: list[bytes] = []
    copied = 0
    for start, end, new in edits:
        parts += text[copied:start], new
        copied = end
    return b"".join([*parts, text[copied:]])


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text.expandtabs())
