"""Make one set of edits out of two, of which the later edits the result of the earlier."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pwsd.annotating.rewrite import in_text_order, joined_pronunciations, rewrite, select
from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Longs
from pwsd.kernels.strings import Strings, copy_spans
from pwsd.tasks.annotations import Annotations


def composed(
    earlier: Sequence[Annotations],
    middle: Strings,
    later: Sequence[Annotations],
    context: int,
    later_leads: bool = False,
) -> list[Annotations]:
    """Return both as findings in the original text. `middle` is what `earlier` made of it, without its context.

    Edits that overlap become one, with the label of the earlier or, with `later_leads`, of the later.
    """
    (first, first_part), (second, second_part) = _edits(earlier), _edits(later)
    first_growth, second_growth = _growth(first), _growth(second)
    grown = np.append(0, first_growth.cumsum())
    # In the middle text, each earlier edit has an output and each later one an input.
    start = np.concatenate([first.start + grown[:-1] - context, second.start])
    end = np.concatenate([first.end + grown[1:] - context, second.end])
    order = np.argsort(start << 32 | end, kind="stable")
    reached = np.maximum.accumulate(end[order])
    bounds = np.append((start[order] >= np.append(0, reached)[:-1]).nonzero()[0], len(order))
    spans = np.array([start[order[bounds[:-1]]], reached[bounds[1:] - 1]])

    def growth_at_bounds(*growth: Longs) -> Longs:
        total = np.append(0, np.concatenate(growth)[order].cumsum())[bounds]
        return np.array([total[:-1], total[1:]])

    old = (spans + context - growth_at_bounds(first_growth, np.zeros_like(second_growth))).astype(np.int32)
    new = spans + growth_at_bounds(np.zeros_like(first_growth), second_growth)
    replacements = Strings(*copy_spans(rewrite(Batch(middle), [second]).data, new[0], new[1]))
    rank = order + len(order) * (order < len(first)) if later_leads else order
    leader = np.minimum.reduceat(rank, bounds[:-1]) % max(len(order), 1)
    labels = Strings.joined([first.labels, second.labels])
    label = np.concatenate([first.label, second.label + len(first.labels)])[leader]
    probability = np.concatenate([first.probability, second.probability])[leader]
    places = np.arange(len(leader), dtype=np.int32)
    merged = Annotations(
        "", old[0], old[1], label, labels, probability, places, replacements, joined_pronunciations([first, second])
    )
    part = np.concatenate([first_part, second_part + len(earlier)])[leader]
    parts = [*earlier, *(_traced(found, first, grown, context) for found in later)]
    return [
        found if _only_tags(found) else replace(select(merged, part == at), task=found.task)
        for at, found in enumerate(parts)
    ]


def _only_tags(found: Annotations) -> bool:
    return len(found) > 0 and found.replacement[0] < 0


def _edits(parts: Sequence[Annotations]) -> tuple[Annotations, Longs]:
    found, part = in_text_order([select(one, slice(0)) if _only_tags(one) else one for one in parts])
    return found, part.astype(np.int64)


def _growth(edits: Annotations) -> Longs:
    return np.diff(edits.replacements.offsets)[edits.replacement] - (edits.end - edits.start)


def _traced(found: Annotations, edits: Annotations, grown: Longs, context: int) -> Annotations:
    """Carry tags from the middle text to the original. One that meets an edit takes in all of it."""
    if not _only_tags(found):
        return found
    start, end = found.start + context, found.end + context
    before, after = (edits.end + grown[1:]).searchsorted(start, "right"), (edits.start + grown[:-1]).searchsorted(end)
    start = np.minimum(start - grown[before], np.append(edits.start, np.iinfo(np.int32).max)[before])
    end = np.maximum(end - grown[after], np.append(0, edits.end)[after])
    return replace(found, start=start.astype(np.int32), end=end.astype(np.int32))
