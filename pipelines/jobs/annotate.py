"""The annotate job: from dumps to a folder of annotated files."""

from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from itertools import groupby, islice
from os import fspath
from pathlib import PurePosixPath
from typing import Any, Unpack

import pyarrow as pa

from pwsd.annotating.annotator import Annotator
from pwsd.annotating.writers import writer
from pwsd.annotating.writers.base import Annotated, Layout
from pwsd.api import Options, annotator_for
from pwsd.errors import InputError, ModelError, UsageError
from pwsd.formats.files import AnyPath, absolute, path_list
from pwsd.formats.inputs import Input
from pwsd.formats.json_shapes import MOST_FIELDS, Shape, merged, widened
from pwsd.formats.markups import AUTO, NONE, markup_of
from pwsd.formats.options import ReadOptions, WriteOptions
from pwsd.formats.readers import without_suffixes
from pwsd.model.model import is_bundled

from ..runtime.options import RunOptions
from ..runtime.pieces import Piece, is_parquet, part_suffix
from ..runtime.reading import Report, parsed, read_records
from ..runtime.run import Run, reported_run
from ..runtime.steps import report_progress
from ..runtime.summary import Summary
from .results import EarlierResults
from .unchanged import Outcome, checksum_of, seal_of, source_digest, unchanged_outcome

_SUFFIXES = {"jsonl": ".jsonl", "parquet": ".parquet", "text": ".txt"}


def annotate_files(
    inputs: AnyPath | Sequence[AnyPath],
    output: AnyPath,
    jobs: str | Sequence[str],
    *,
    reading: ReadOptions | None = None,
    writing: WriteOptions | None = None,
    running: RunOptions | None = None,
    **options: Unpack[Options],
) -> Summary:
    """Do what `pwsd annotate` does, and return the run's summary. The other options are those of `pwsd.annotate`."""
    reading, writing = reading or ReadOptions(), writing or WriteOptions()
    options["wrapped"] = reading.wrapped or options.get("wrapped", False)
    reading = replace(reading, wrapped=options["wrapped"], markup=options.get("markup", AUTO))
    running = running or RunOptions.of()
    with reported_run("annotate", fspath(output), reading, running) as run:
        job = _Job.of([jobs] if isinstance(jobs, str) else jobs, options, writing)
        way = repr((job.fingerprint, writing, reading, source_digest()))
        with run.started(path_list(inputs), way):
            return _annotate(run, job, way)


def _annotate(run: Run, job: _Job, way: str) -> Summary:
    writing = job.writing
    earlier = EarlierResults(run.output, run.inputs, writing.delete)

    def unchanged(found: Input) -> Outcome | None:
        return None if writing.force else unchanged_outcome(found, way, earlier.note_of(found), run.output)

    with ThreadPoolExecutor(run.options.workers) as threads:
        kept = {found: one for found, one in zip(run.inputs, threads.map(unchanged, run.inputs), strict=True) if one}
    # The columns of Parquet are known only when all the pieces are.
    ahead = None if writing.format == "parquet" else partial(_write_parts, run, job)
    pieces = run.pieces([found for found in run.inputs if found not in kept], ahead)
    if earlier.keeps_any:  # Better to learn it now than after the work.
        layouts = {found: (len(one.parts), one.format) for found, one in kept.items()}
        layouts |= {piece.input: (piece.count, _output_format(piece, writing)) for piece in pieces}
        earlier.check_unused(_output_names(layouts, writing))
    outcomes = dict(kept)
    for found, group in groupby(zip(pieces, _write_parts(run, job, pieces), strict=True), lambda pair: pair[0].input):
        own, written = zip(*group, strict=True)
        outcomes[found] = Outcome.of_parts([*map(_part_path, own)], written)
    outcomes = {found: outcomes[found] for found in run.inputs}
    names = _output_names({found: (len(one.parts), one.format) for found, one in outcomes.items()}, writing)
    files = {name: path for found, one in outcomes.items() for name, path in zip(names[found], one.parts, strict=True)}
    counts = sum((one.annotations for one in outcomes.values()), Counter[str]())
    reports = run.checked([one.report for one in outcomes.values()])
    notes = {found: one.note(found, way, names[found]) for found, one in outcomes.items()}
    succession = earlier.succession(names, reports, notes, len(kept))
    return run.publish(files, reports, {"jobs": job.names, "annotations": dict(counts)}, succession)


def _write_parts(run: Run, job: _Job, pieces: Sequence[Piece]) -> list[dict[str, Any]]:
    shapes = _json_shapes(run, pieces) if job.writing.format == "parquet" else {}
    parts = [_Part(piece.key, piece.size, piece, shapes.get(piece.input.name)) for piece in pieces]
    has_markup = any(markup_of(piece.input.path, piece.options.markup) != NONE for piece in pieces)
    return run.steps("Annotating", partial(_write_part, job), parts, job.holds_gil or has_markup)


@dataclass(frozen=True)
class _Job:
    """All that a worker needs in order to load the same models as the driver did."""

    names: list[str]
    options: Options
    fingerprint: str
    holds_gil: bool
    writing: WriteOptions

    @classmethod
    def of(cls, names: Sequence[str], options: Options, writing: WriteOptions) -> _Job:
        models = path_list(options.get("model") or [])
        options = {**options, "model": [name if is_bundled(name) else absolute(name) for name in models]}
        annotator = annotator_for(names, options)
        options["lexicon"] = annotator.options.lexicon
        if writing.format == "text" and not annotator.rewrites:
            raise UsageError("--format text holds the rewritten text alone, and no job here edits; choose jsonl.")
        holds_gil = any(model.task.holds_gil for model in annotator.models.values())
        return cls(list(dict.fromkeys(names)), options, annotator.fingerprint, holds_gil, writing)

    @cached_property
    def annotator(self) -> Annotator:
        """Kept, so that a model that is rebuilt during the run cannot get mixed into the output."""
        annotator = annotator_for(self.names, self.options)
        if annotator.fingerprint != self.fingerprint:  # A cluster's worker may remember a model from an earlier run.
            annotator = Annotator(self.names, annotator.options)
        if annotator.fingerprint != self.fingerprint:
            raise ModelError("A worker has another model or version of pwsd than the run began with; run again.")
        return annotator

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "annotator"}


@dataclass(frozen=True)
class _Part:
    key: str
    size: int
    piece: Piece
    shape: Shape


def _part_path(piece: Piece) -> str:
    return f"{piece.work}/parts/{piece.key}"


def _write_part(job: _Job, part: _Part) -> dict[str, Any]:
    piece, annotator, writing = part.piece, job.annotator, job.writing
    report, counts = Report(piece.input.name, "" if piece.number else checksum_of(piece.input)), Counter[str]()

    def annotated() -> Generator[Annotated]:
        for records in read_records(piece, report):
            chosen = piece.options.markup  # The suffix of a file of records says nothing about their texts.
            batch = records.batch if chosen == AUTO else replace(records.batch, markup=chosen)
            found = annotator.annotate(batch, by_line=records.fields is None)
            for findings in found:
                counts[findings.task] += len(findings)
            yield Annotated(records, found, keeps_lines=batch.markup == NONE or not annotator.is_spoken)
            report_progress(report.text_bytes / max(piece.size, 1))

    output_format = _output_format(piece, writing)
    writing.check_compression(output_format)
    added = writing.added_fields(annotator.rewrites)
    layout = Layout(
        piece.source, added, writing.compression, part.shape, output_format == "parquet" and is_parquet(piece)
    )
    with closing(annotated()) as blocks:
        writer(output_format).write(_part_path(piece), blocks, layout)
    seals = {path: seal_of(path) for path in (_part_path(piece), *report.reject_files.values())}
    return {"format": output_format, "annotations": counts, "report": asdict(report), "seals": seals}


def _output_format(piece: Piece, writing: WriteOptions) -> str:
    return writing.format or ("parquet" if is_parquet(piece) else "jsonl")


def _json_shapes(run: Run, pieces: Sequence[Piece]) -> dict[str, Shape]:
    """Find the columns of each JSON input before any is written, so that all its parts have the same."""
    candidates = [piece for piece in pieces if piece.known_format in ("jsonl", "json", None)]
    shapes: dict[str, Shape] = {}
    for piece, shape in zip(candidates, run.steps("Finding the fields", _shape_of, candidates), strict=True):
        shapes[piece.input.name] = shape = merged(shapes.get(piece.input.name), shape)
        if isinstance(shape, str):
            raise InputError(
                f"The records of {piece.input.path} have over {MOST_FIELDS:,} different fields, "
                "or one whose name is no Unicode, which Parquet cannot hold; choose --format jsonl."
            )
    return shapes


def _shape_of(piece: Piece) -> Shape:
    shape = None
    for records in parsed(piece):
        if not isinstance(records.fields, pa.Array):
            return None
        shape = widened(shape, records.fields) if records.count else shape
    return shape


def _output_names(layouts: Mapping[Input, tuple[int, str]], writing: WriteOptions) -> dict[Input, list[str]]:
    """Name each input's parts, from their number and format: by its own name with the new suffix.

    Where two would then be alike, they keep their old suffixes too.
    """

    def name(stem: str, found: Input, number: int) -> str:
        count, output_format = layouts[found]
        packed = f".{writing.compression}" if writing.compression and output_format != "parquet" else ""
        return stem + part_suffix(number, count) + _SUFFIXES[output_format] + packed

    parts = [(found, number) for found, (count, _) in layouts.items() for number in range(count)]
    short = [name(without_suffixes(found.name), found, number) for found, number in parts]
    crowded = {parts[at][0] for at in _clashing(short)}
    names = [
        name(found.name, found, number) if found in crowded else short[at] for at, (found, number) in enumerate(parts)
    ]
    for at in _clashing(names):
        raise InputError(f"{parts[at][0].path} and another input would both be written as {names[at]}; rename one.")
    remaining = iter(names)
    return {found: list(islice(remaining, count)) for found, (count, _) in layouts.items()}


def _clashing(names: Sequence[str]) -> list[int]:
    """Return the places of the names that another file, or a folder, has too."""
    taken = Counter(names) + Counter({str(folder) for name in names for folder in PurePosixPath(name).parents})
    return [at for at, name in enumerate(names) if taken[name] > 1]
