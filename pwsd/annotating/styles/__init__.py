"""The spoken styles. Markup goes, the jobs read what is left, and the style gives that its last form.

Each stage edits the text that the one before it wrote, and the user gets edits of the original.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pwsd.annotating.rewrite import in_text_order, rewrite, select
from pwsd.annotating.styles.composing import composed
from pwsd.annotating.styles.script import STYLE_TASK, script_of
from pwsd.annotating.styles.ssml import enclosed, with_substitutions
from pwsd.annotating.styles.transcript import transcript_edits
from pwsd.formats.batch import Batch
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.settings import ASR, SSML
from pwsd.text.protected import Protected

type Annotate = Callable[[Batch, Protected | None], list[Annotations]]


def annotate_for_speech(
    batch: Batch, style: str, by_line: bool, annotate: Annotate, are_readings: Sequence[bool]
) -> list[Annotations]:
    """Return what `annotate` finds, and then the style's own edits. `are_readings` tells of each of the former."""
    script = script_of(batch)
    text, found = script.batch, annotate(script.batch, script.protected)
    own = select(script.edits, slice(0))
    if style == ASR:
        said = rewrite(text, found)
        *found, own = composed(found, said, [transcript_edits(said)], text.context)
    elif style == SSML:
        *found, own = with_substitutions(text, found, are_readings)
    if text is not batch:
        # The context has no edit by now, and is only left out.
        said = rewrite(text, [select(own, slice(0))])
        later = [replace(one, start=one.start - text.context, end=one.end - text.context) for one in (*found, own)]
        dropped, *found, own = composed([script.edits], said, later, batch.context, later_leads=True)
        own = replace(in_text_order([script.without_frames(dropped), own])[0], task=STYLE_TASK)
    found.append(own)
    return enclosed(batch, found, script.units(batch, by_line)) if style == SSML else found
