"""Read a piece's records, set the unreadable ones aside, and leave a report of both in the work folder."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field

from pwsd.errors import InputError
from pwsd.formats.batch import Batch
from pwsd.formats.files import create, exists, write_bytes
from pwsd.formats.readers import reader
from pwsd.formats.readers.base import Records, Reject

from .options import RejectLimit
from .pieces import Piece, read_blocks
from .steps import stop_if_aborted

REJECTS_FOLDER = "_rejects"


@dataclass
class Report:
    """What reading an input, or a piece of it, came to. `asdict` of it is JSON."""

    name: str
    sha256: str = ""  # Of the whole input as stored, where `read_batches` read it.
    records: int = 0
    text_bytes: int = 0
    skipped: int = 0
    rejects: int = 0
    first_reject: str = ""
    reject_files: dict[str, str] = field(default_factory=dict)  # Names in the output, and where they lie now.
    blank_lines: int = 0  # Of plain text, in blocks that hold nothing else.
    found_fields: list[str] = field(default_factory=list)  # The text fields that some record has.

    @property
    def is_empty(self) -> bool:
        return self.records == self.blank_lines and not self.rejects

    def add(self, later: Report) -> None:
        self.records += later.records
        self.text_bytes += later.text_bytes
        self.skipped += later.skipped
        self.rejects += later.rejects
        self.first_reject = self.first_reject or later.first_reject
        self.reject_files |= later.reject_files
        self.blank_lines += later.blank_lines
        self.found_fields = sorted({*self.found_fields, *later.found_fields})

    def check(self, limit: RejectLimit) -> None:
        if not limit.allows(self.rejects, self.records):
            raise InputError(
                f"{self.rejects:,} of the {self.rejects + self.records:,} records of {self.name} cannot be read, "
                f"which is more than --max-rejects allows; the first is at {self.first_reject}."
            )


def read_batches(piece: Piece) -> Iterator[Batch]:
    """Yield a piece's texts, for a build. Read to the end, it leaves the report that `Run.reports` gathers."""
    is_first_reading = not exists(report_path(piece))
    report = Report(piece.input.name, piece.input.checksum() if is_first_reading and not piece.number else "")
    for records in read_records(piece, report) if is_first_reading else parsed(piece):
        if records.count:
            yield records.batch
    if is_first_reading:
        write_bytes(report_path(piece), json.dumps(asdict(report)).encode())


def read_records(piece: Piece, report: Report) -> Iterator[Records]:
    """Yield a piece's records, and count them into the report."""
    with ExitStack() as files:
        rejects: _RejectFiles | None = None
        for records in parsed(piece):
            if records.rejects:
                rejects = rejects or _RejectFiles(piece, report, files)
                rejects.write(records.rejects)
            report.add(_report_of(records, piece))
            yield records
    if piece.count == 1:  # Stop a hopeless run early. The pieces of a larger input are judged together, later.
        report.check(piece.limit)


def _report_of(records: Records, piece: Piece) -> Report:
    text = records.batch.texts.data[records.batch.context :]
    is_blank = records.fields is None and text.max(initial=0) <= ord(" ")
    fields = [name for name in piece.options.fields if records.count and name not in records.absent]
    blank_lines = records.count if is_blank else 0
    return Report("", "", records.count, len(text), records.skipped, blank_lines=blank_lines, found_fields=fields)


def reads_as_reported(whole: Piece, report: Report) -> bool:
    """Tell whether today's reader takes as much from an input as the one that made the report."""
    today = Report(report.name)
    for records in parsed(whole):
        today.add(_report_of(records, whole))
        today.rejects += len(records.rejects)
    return (today.records, today.text_bytes, today.rejects) == (report.records, report.text_bytes, report.rejects)


def parsed(piece: Piece) -> Iterator[Records]:
    for kind, block in read_blocks(piece):
        stop_if_aborted()
        yield reader(kind).parse(block, piece.source)


def report_path(piece: Piece) -> str:
    return f"{piece.work}/reports/{piece.key}"


def by_input(reports: Iterable[Report]) -> list[Report]:
    """Add up the reports of pieces, which come in order."""
    totals: dict[str, Report] = {}
    for report in reports:
        totals.setdefault(report.name, Report(report.name, report.sha256)).add(report)
    return list(totals.values())


class _RejectFiles:
    """The rejects of one piece, byte for byte, and a line of JSON for each that says where and why."""

    def __init__(self, piece: Piece, report: Report, files: ExitStack) -> None:
        self._report, self._offset = report, 0
        name = f"{REJECTS_FOLDER}/{piece.input.name}{piece.part_suffix}"
        paths = {suffix: f"{piece.work}/rejects/{piece.key}{suffix}" for suffix in (".rejected", ".reasons.jsonl")}
        report.reject_files = {name + suffix: path for suffix, path in paths.items()}
        self._contents, self._reasons = (files.enter_context(create(path)) for path in paths.values())

    def write(self, rejects: Sequence[Reject]) -> None:
        report = self._report
        report.first_reject = report.first_reject or f"line {rejects[0].line}: {rejects[0].reason}"
        report.rejects += len(rejects)
        for line, reason, content, _ in rejects:
            entry = {"file": report.name, "line": line, "reason": reason, "offset": self._offset, "bytes": len(content)}
            self._reasons.write(json.dumps(entry).encode() + b"\n")
            self._offset += self._contents.write(content)
