"""Run jobs over documents with markup: on their prose alone, with the findings carried back."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pwsd.annotating.placing import Edit, Placer
from pwsd.annotating.rewrite import in_text_order
from pwsd.annotating.validity import covered, ruler_repairs, sound_runs
from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Mask
from pwsd.kernels.strings import Strings
from pwsd.tasks.annotations import Annotations
from pwsd.text.markup import prose_of
from pwsd.text.markup.prose import Prose

MARKUP_TASK = "markup"  # Of the edits that keep a document valid.
_REPAIR = -1


class _Placed(NamedTuple):
    start: int
    end: int
    row: int  # Among the findings in the prose, or _REPAIR.
    new: bytes | None


def annotate_documents(batch: Batch, annotate: Callable[[Batch], list[Annotations]]) -> list[Annotations]:
    """Return what `annotate` finds in the prose, and then any repairs of the markup."""
    data, bounds = batch.texts.data, batch.texts.offsets.tolist()
    proses = [prose_of(data[start:end].tobytes(), batch.markup) for start, end in pairwise(bounds)]
    view = _view(proses)
    view_starts = view.texts.offsets
    by_step = annotate(view)
    found, steps = in_text_order(by_step)
    new_texts = [text.encode() for text in found.replacements.to_list()]
    placed: list[_Placed] = []
    for document, (first, last) in enumerate(pairwise(found.start.searchsorted(view_starts).tolist())):
        if first < last:
            starts, ends = (np.array([found.start[first:last], found.end[first:last]]) - view_starts[document]).tolist()
            news = [new_texts[place] if place >= 0 else None for place in found.replacement[first:last].tolist()]
            findings = map(_Placed, starts, ends, range(first, last), news, strict=True)
            shift = bounds[document]
            placed += [
                _Placed(start + shift, end + shift, row, new)
                for start, end, row, new in _in_document(proses[document], batch.markup, findings)
            ]
    placed.sort(key=lambda one: one[:3])
    results = [
        _as_columns(part.task, [one for one in placed if one.row != _REPAIR and steps[one.row] == step], found)
        for step, part in enumerate(by_step)
    ]
    repairs = [one for one in placed if one.row == _REPAIR]
    return [*results, _as_columns(MARKUP_TASK, repairs, _UNDERLINE)] if repairs else results


def _view(proses: Sequence[Prose]) -> Batch:
    """Each document is a text, and each run a line of it."""
    runs = Strings.of_bytes(
        [b"".join(prose.shown[first:last]) for prose in proses for first, last in pairwise(prose.run_starts)]
    )
    texts = Strings(runs.data, runs.offsets[np.cumsum([0, *(len(prose.labels) for prose in proses)])])
    labels = np.flatnonzero([is_label for prose in proses for is_label in prose.labels])
    return Batch(texts, labels=runs.offsets[np.add.outer(labels, [0, 1]).ravel()])


def _in_document(prose: Prose, markup: str, findings: Iterable[_Placed]) -> list[_Placed]:
    placer, locked = Placer(prose), covered(len(prose.source) + 1, prose.locked_spans())
    tags: list[_Placed] = []
    by_run: dict[int, list[_Placed]] = defaultdict(list)
    for start, end, row, new in findings:
        if new is None:
            if (span := placer.span(start, end)) and not locked[span[0]]:
                tags.append(_Placed(*span, row, None))
        elif (edits := placer.edits(start, end, new)) and not any(_is_locked(edit, locked) for edit in edits):
            by_run[placer.run_at(start)] += (_Placed(at, to, row, text) for at, to, text in edits)
    if not by_run:
        return tags
    edits_by_run = {run: [Edit(one.start, one.end, one.new or b"") for one in some] for run, some in by_run.items()}
    runs = sound_runs(prose, markup, edits_by_run)
    repairs = ruler_repairs(prose, sorted(edit for run in runs for edit in edits_by_run[run]))
    kept = [one for run in runs for one in by_run[run]]
    return tags + kept + [_Placed(start, end, _REPAIR, new) for start, end, new in repairs]


def _is_locked(edit: Edit, locked: Mask) -> bool:
    return bool(locked[edit.start : max(edit.end, edit.start + 1)].any())


def _as_columns(task: str, placed: Sequence[_Placed], found: Annotations) -> Annotations:
    start, end, row = np.array([one[:3] for one in placed], np.int32).reshape(-1, 3).T.copy()
    replacement = np.array([-1 if one.new is None else at for at, one in enumerate(placed)], np.int32)
    replacements = Strings.of_bytes([one.new or b"" for one in placed])
    label, probability = found.label[row], found.probability[row]
    return Annotations(
        task, start, end, label, found.labels, probability, replacement, replacements, found.pronunciations
    )


_ZERO = np.zeros(1, np.int32)
_UNDERLINE = Annotations(
    MARKUP_TASK, _ZERO, _ZERO, _ZERO, Strings.of(["underline"]), np.ones(1, np.float32), _ZERO, Strings.of([""])
)
