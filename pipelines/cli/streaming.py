"""Run one job from a file or a pipe to standard output."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import click
import numpy as np

from pwsd.annotating.annotator import Annotator
from pwsd.annotating.records import json_lines
from pwsd.annotating.rewrite import rewrite, select
from pwsd.errors import UsageError
from pwsd.formats.batch import Batch
from pwsd.formats.files import open_input
from pwsd.kernels.strings import Strings
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.settings import JobOptions

from .blocks import LineBatches, Read

_REST_OF_WORD = re.compile(rb"(?<=[A-Za-z])[a-z]*|")


def filter_file(job: str, file: str, diff: bool, options: JobOptions) -> None:
    if sys.stdout is None:
        raise UsageError("Standard output is closed; send it to a file or a pipe.")
    output = sys.stdout.buffer
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    with _reader(file) as read:
        annotator = Annotator([job], options)
        batches = LineBatches(read, "Standard input" if file == "-" else file, options.wrapped)
        for number, batch in enumerate(batches):
            found = annotator.annotate(batch)
            if annotator.rewrites:
                output.write(b"" if number else batches.byte_order_mark)
                output.write(rewrite(batch, marked(batch, found, coloured) if diff else found).data.data)
            else:
                output.write(json_lines(batch, found))
            output.flush()


def marked(batch: Batch, annotations: Sequence[Annotations], coloured: bool) -> list[Annotations]:
    """Return edits that show the old words beside the new."""
    text = batch.texts.data.tobytes()

    def mark(template: str, words: str, colour: str) -> str:
        return "" if not words else click.style(template % words, fg=colour) if coloured else template % words

    shown = []
    for found in annotations:
        edits = select(found, found.replacement >= 0)
        starts, ends, marks = edits.start.tolist(), edits.end.tolist(), []
        for index, limit in enumerate([*starts[1:], len(text)][: len(starts)]):
            # An edit that changes a capital ends within its word.
            rest = _REST_OF_WORD.match(text, ends[index], limit) if starts[index] < ends[index] else None
            tail = rest[0].decode() if rest else ""
            old, new = text[starts[index] : ends[index]].decode(), edits.replacements[edits.replacement[index]]
            marks.append(mark("[-%s-]", old + tail, "red") + mark("{+%s+}", new + tail, "green"))
            ends[index] += len(tail)
        places = np.arange(len(marks), dtype=np.int32)
        shown.append(replace(edits, end=np.array(ends, np.int32), replacement=places, replacements=Strings.of(marks)))
    return shown


@contextmanager
def _reader(file: str) -> Iterator[Read]:
    """Read past any buffer: it would wait to be filled, and hold a lock that Python needs in order to exit."""
    if file == "-":
        if sys.stdin is None:
            raise UsageError("Standard input is closed; give a FILE to read.")
        yield partial(os.read, sys.stdin.fileno())
    else:
        with open_input(file) as stream:
            yield getattr(stream, "raw", stream).read
