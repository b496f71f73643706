"""The text that is to be said: a batch without its markup, as a list of edits."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from pwsd.annotating.rewrite import edits_of, rewrite, select
from pwsd.formats.batch import Batch
from pwsd.formats.markups import NONE
from pwsd.kernels.arrays import Longs
from pwsd.kernels.strings import Strings
from pwsd.tasks.annotations import Annotations
from pwsd.text import utf8
from pwsd.text.markup import prose_of
from pwsd.text.markup.saying import Change, changes_of_document, changes_of_text
from pwsd.text.protected import Protected, protected_spans

STYLE_TASK = "style"


@dataclass(frozen=True)
class Script:
    batch: Batch
    edits: Annotations  # Those that make it, after the context.
    protected: Protected | None = None  # Its spans, where they are known already.
    cues: Longs | None = None  # [cue, start or end] in the original.

    def without_frames(self, edits: Annotations) -> Annotations:
        """What stands between the cues of subtitles is hidden from the jobs, but stays in the result."""
        if self.cues is None:
            return edits
        return select(edits, self.cues.ravel().searchsorted(edits.start, "right") % 2 == 1)

    def units(self, original: Batch, by_line: bool) -> Longs:
        """Return [unit, start or end] in the original: the cues, lines or texts that each stand alone."""
        if self.cues is not None:
            return self.cues
        data, offsets = original.texts.data, original.texts.offsets
        start, end = np.maximum(offsets[:-1], original.context), offsets[1:]
        if by_line and original.markup == NONE:
            breaks = original.context + (data[original.context :] == utf8.NEWLINE).nonzero()[0]
            start = np.sort(np.append(start, breaks + 1))
            end = np.sort(np.append(end, breaks - (data[np.maximum(breaks - 1, 0)] == ord("\r"))))
        return np.stack([start, end], axis=1)[start < end]


def script_of(batch: Batch) -> Script:
    return _of_text(batch) if batch.markup == NONE else _of_documents(batch)


def _of_text(batch: Batch) -> Script:
    protected = protected_spans(batch.texts)
    edits = _as_edits(changes_of_text(batch.texts, protected))
    if not len(edits):
        return Script(batch, edits, protected)
    count = int(edits.start.searchsorted(batch.context))
    context = batch.context + int(edits.replacements.offsets[count] - (edits.end - edits.start)[:count].sum())
    texts = rewrite(replace(batch, context=0), [edits])
    return Script(replace(batch, texts=texts, context=context), select(edits, slice(count, None)))


def _of_documents(batch: Batch) -> Script:
    changes: list[Change] = []
    cues: list[int] = []
    labels: list[int] = []
    has_cues, said = False, 0
    for start, end in pairwise(batch.texts.offsets.tolist()):
        prose = prose_of(document := batch.texts.data[start:end].tobytes(), batch.markup)
        some, label_bounds = changes_of_document(prose, document)
        changes += ((start + first, start + last, new) for first, last, new in some)
        cues += (start + bound for cue in prose.cues or () for bound in cue)
        labels += (said + bound for bound in label_bounds)
        has_cues = prose.cues is not None
        said += end - start + sum(len(new) - last + first for first, last, new in some)
    edits, spans = _as_edits(changes), np.array(cues, np.int64).reshape(-1, 2)
    text = Batch(rewrite(batch, [edits]), wrapped=True, labels=np.array(labels, np.int64))
    return Script(text, edits, cues=spans[spans[:, 0] < spans[:, 1]] if has_cues else None)


def _as_edits(changes: list[Change]) -> Annotations:
    start, end = np.array([change[:2] for change in changes], np.int32).reshape(-1, 2).T
    return edits_of(STYLE_TASK, "markup", start, end, Strings.of_bytes([change[2] for change in changes]))
