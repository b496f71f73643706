"""Run one job over a file or a pipe, without Beam: to an output, in place, or only to see what it would edit."""

import os
import re
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from pwsd.annotating.annotator import Annotator
from pwsd.annotating.documents import MARKUP_TASK
from pwsd.annotating.rewrite import in_text_order, rewrite
from pwsd.errors import InputError, UsageError
from pwsd.formats.batch import Batch
from pwsd.formats.files import create, open_input, split_compression, unreadable
from pwsd.formats.markups import NONE
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.settings import JobOptions

from ..runtime.blocks import LineBatches, Read
from ..runtime.documents import STANDARD_INPUT, Document, check_rewritable
from ..runtime.options import workers_and_memory

_COPY_BYTES = 1 << 20
_BYTES_FOR_A_WORKER = 2 << 20
_KEPT_BY_STYLES = (NONE, "srt", "vtt")
_LONE_RETURN = re.compile(rb"\r(?!\n)")
_NEXT_WORD = re.compile(rb"[!-/:-@\[-`{-~]{0,8}[\w\x80-\xff]{0,60}+[\x80-\xbf]*+")


class Block(NamedTuple):
    byte_order_mark: bytes  # Of the first block.
    batch: Batch
    found: list[Annotations]

    @property
    def text(self) -> bytes:
        return self.batch.texts.data[self.batch.context :].tobytes()


class Finding(NamedTuple):
    """Lines and columns count from 1, in characters. The end is the first column after the old text."""

    path: str
    line: int
    column: int
    end_column: int
    old: str
    new: str
    probability: float
    message: str


def annotated_blocks(job: str, document: Document) -> Iterator[Block]:
    with _reader(document.path) as read:
        annotator = annotator_of(job, replace(document.options, markup=NONE))
        batches = LineBatches(read, document.name, document.options.wrapped, document.options.markup)
        for number, batch in enumerate(batches):
            yield Block(b"" if number else batches.byte_order_mark, batch, annotator.annotate(batch, by_line=True))


@cache
def annotator_of(job: str, options: JobOptions) -> Annotator:
    return Annotator([job], options)


def findings_in(job: str, document: Document) -> Iterator[Finding]:
    line = 1
    for block in annotated_blocks(job, document):
        text, counted, column = _LONE_RETURN.sub(b"\n", block.text), 0, 1
        for start, end, new, probability in _edits(block):
            line += (passed := text[counted:start]).count(b"\n")
            column = (1 if b"\n" in passed else column) + len(passed.rpartition(b"\n")[2].decode())
            old, counted = text[start:end].decode(), start
            # An insertion, a deletion or a new capital is plain to read only with the word after it.
            needs_word = not old or old.endswith(" ") or (old[-1].isalpha() and text[end : end + 1].isalpha())
            word = found[0].decode() if needs_word and (found := _NEXT_WORD.match(text, end)) else ""
            message = f"{(old + word).strip()} -> {(new + word).strip() or '(nothing)'}"
            yield Finding(document.path, line, column, column + len(old), old, new, round(probability, 4), message)
        line += text.count(b"\n", counted)


def rewrite_in_place(job: str, takes_any_name: bool, document: Document) -> int:
    """Return the number of edits. Without any, the file is not written at all."""
    target, edits, unchanged = Path(document.path).resolve(), 0, 0
    with ExitStack() as files:
        output, stamp = None, _stamp(document.path)
        if not takes_any_name:
            check_rewritable(document)
        if document.options.style != JobOptions.style and document.options.markup not in _KEPT_BY_STYLES:
            raise InputError(
                f"{document.path} would lose its markup and code in the style {document.options.style}, "
                "and is left as it is; drop --in-place, and send the output to another file."
            )
        for block in annotated_blocks(job, document):
            if (edits := edits + sum(1 for _ in _edits(block))) and not output:
                output = files.enter_context(_replacing(target, document))
                _copy_start(document.path, unchanged, output)
            if output:
                output.writelines([block.byte_order_mark, rewrite(block.batch, block.found).data.data])
            unchanged += len(block.byte_order_mark + block.text)
        if output and _stamp(document.path) != stamp:
            raise InputError(f"{document.path} was changed while pwsd worked on it, and is left as it is; run again.")
    return edits


@contextmanager
def shared_out[Result](
    work: Callable[[Document], Result], documents: Sequence[Document], workers: int | None
) -> Iterator[list[Callable[[], Result]]]:
    """Give a function for each document that returns its result. Parsers hold the GIL, so processes share big jobs."""
    tasks: list[Callable[[], Result]] = [partial(work, document) for document in documents]
    sizes = [Path(path).stat().st_size if Path(path).is_file() else None for path, _ in documents]
    most = min(len(sizes), sum(filter(None, sizes)) // _BYTES_FOR_A_WORKER)
    if most < 2 or None in sizes or (count := min(most, workers_and_memory(workers, None)[0])) < 2:
        yield tasks
        return
    from ..runtime.workers import Processes  # Not at the top: a filter on one file starts without it.

    with closing(Processes(count, __name__)) as processes:
        yield [processes.start(partial(_finished, task)) for task in tasks]


def _finished(task: Callable[[], Any]) -> Any:
    return list(result) if isinstance(result := task(), Iterator) else result


def _edits(block: Block) -> Iterator[tuple[int, int, str, float]]:
    found, _ = in_text_order([found for found in block.found if found.task != MARKUP_TASK])
    columns = found.start - block.batch.context, found.end - block.batch.context, found.replacement, found.probability
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return ((start, end, found.replacements[place], chance) for start, end, place, chance in rows if place >= 0)


def _stamp(path: str) -> Sequence[int]:
    try:
        status = Path(path).stat()
    except OSError as error:
        raise unreadable(path, error) from None
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path} is a pipe or a device, which cannot be rewritten; drop --in-place.")
    return status.st_size, status.st_mtime_ns


@contextmanager
def _replacing(target: Path, document: Document) -> Iterator[BinaryIO]:
    try:
        with create(target, split_compression(document.path)[1]) as output:
            yield output
    except OSError as error:
        raise InputError(f"{document.path} cannot be rewritten, and is left as it is: {error.strerror}.") from None


def _copy_start(path: str, size: int, output: BinaryIO) -> None:
    with open_input(path) as original:
        while chunk := original.read(min(size, _COPY_BYTES)):
            size -= output.write(chunk)


@contextmanager
def _reader(path: str) -> Iterator[Read]:
    """Read past any buffer: it would wait to be filled, and hold a lock that Python needs in order to exit."""
    if path == STANDARD_INPUT:
        if sys.stdin is None:
            raise UsageError("Standard input is closed; give a file to read.")
        yield partial(os.read, sys.stdin.fileno())
    else:
        with open_input(path) as stream:
            yield getattr(stream, "raw", stream).read
