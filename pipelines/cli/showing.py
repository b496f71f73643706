"""What the filters print: rewritten text, marked edits, findings, or a count of the files that were rewritten."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import click
import numpy as np

from pwsd.annotating.records import json_lines
from pwsd.annotating.rewrite import rewrite, select
from pwsd.errors import InputError, UsageError
from pwsd.formats.batch import Batch
from pwsd.formats.files import is_remote
from pwsd.kernels.strings import Strings
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.spec import Job

from ..jobs.filtering import Finding, annotated_blocks, findings_in, rewrite_in_place, shared_out
from ..runtime.documents import STANDARD_INPUT, Document, find_documents
from ..runtime.summary import counted

_FAILED, _HAS_FINDINGS = 1, 4
_REST_OF_WORD = re.compile(rb"(?<=[A-Za-z])[a-z]*|")


def filter_files(
    job: Job,
    paths: Sequence[str],
    given: Mapping[str, Any],
    diff: bool = False,
    in_place: bool = False,
    check: bool = False,
    as_json: bool = False,
    workers: int | None = None,
) -> int:
    """Return the exit status. A file that cannot be read does not keep the others from being done."""
    check |= as_json
    if diff + in_place + check > 1:
        raise UsageError("Give only one of --diff, --in-place and --check.")
    if in_place and any(path == STANDARD_INPUT or is_remote(path) for path in paths):
        raise UsageError("--in-place rewrites local files; name some files or folders.")
    if sys.stdout is None and not in_place:
        raise UsageError("Standard output is closed; send it to a file or a pipe.")
    documents = find_documents(paths, job.name, given, prints_text=not (in_place or check))
    if in_place:
        with shared_out(partial(rewrite_in_place, job.name, "markup" in given), documents, workers) as results:
            counts = list(map(_reporting_errors, results))
        edits = [count for count in counts if count]
        files = f"{len(edits):,} of {counted(len(counts), 'file')}"
        click.echo(f"Made {counted(sum(edits), 'edit')} in {files}.", err=True)
    elif check:
        with shared_out(partial(findings_in, job.name), documents, workers) as findings:
            counts = [_reporting_errors(partial(_print_findings, found, as_json)) for found in findings]
    elif diff and [document.path for document in documents] != [paths[0]]:
        counts = [_reporting_errors(partial(_print_changed_lines, job.name, document)) for document in documents]
    else:
        printing = partial(_print_text, job, diff, len(documents) > 1)
        counts = [_reporting_errors(partial(printing, document)) for document in documents]
    return _FAILED if None in counts else _HAS_FINDINGS if check and any(counts) else 0


def _reporting_errors(work: Callable[[], int]) -> int | None:
    try:
        return work()
    except InputError as error:
        if os.environ.get("PWSD_DEBUG"):
            raise
        click.echo(f"Error: {error}", err=True)
        return None


def _print_text(job: Job, diff: bool, ends_line: bool, document: Document) -> int:
    text = b"\n"
    for mark, batch, found in annotated_blocks(job.name, document):
        if job.edits:
            text = mark + rewrite(batch, _marked(batch, found) if diff else found).data.data
        _print([text if job.edits else json_lines(batch, found)])
    _print([b"\n"] * (ends_line and not text.endswith(b"\n")))
    return 0


def _print_changed_lines(job: str, document: Document) -> int:
    number = 0
    for block in annotated_blocks(job, document):
        marked = rewrite(block.batch, _marked(block.batch, block.found, keeps_lines=True)).data.tobytes()
        lines = enumerate(zip(block.text.split(b"\n"), marked.split(b"\n"), strict=True), number + 1)
        _print(b"%b:%d: %b\n" % (os.fsencode(document.path), at, new) for at, (old, new) in lines if old != new)
        number += marked.count(b"\n")
    return 0


def _print_findings(findings: Callable[[], Iterable[Finding]], as_json: bool) -> int:
    count = 0
    for found in findings():
        line = f"{found.path}:{found.line}:{found.column}: {found.message} ({found.probability:.2f})"
        _print([(json.dumps(found._asdict()) if as_json else line).encode(errors="surrogateescape"), b"\n"])
        count += 1
    return count


def _print(parts: Iterable[bytes]) -> None:
    sys.stdout.buffer.writelines(parts)
    sys.stdout.buffer.flush()


def _marked(batch: Batch, annotations: Sequence[Annotations], keeps_lines: bool = False) -> list[Annotations]:
    """Return edits that show the old words beside the new."""
    text = batch.texts.data.tobytes()
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")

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
            new = " ".join(new.splitlines()) if keeps_lines else new
            marks.append(mark("[-%s-]", old + tail, "red") + mark("{+%s+}", new + tail, "green"))
            ends[index] += len(tail)
        places = np.arange(len(marks), dtype=np.int32)
        shown.append(replace(edits, end=np.array(ends, np.int32), replacement=places, replacements=Strings.of(marks)))
    return shown
