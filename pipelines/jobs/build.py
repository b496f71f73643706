"""The job `build`: count raw text on Beam and merge it into a model, or train one on tagged examples."""

import logging
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import compress
from os import fspath
from typing import TYPE_CHECKING, Any

from pwsd.errors import UsageError
from pwsd.formats.checksums import digest
from pwsd.formats.files import AnyPath, absolute, path_list, read_bytes, write_bytes
from pwsd.formats.inputs import Input, is_within, resolved
from pwsd.formats.options import ReadOptions
from pwsd.model.manifest import MANIFEST_NAME, all_inputs, parse_manifest
from pwsd.tasks import define, spec_of
from pwsd.tasks.settings import BootstrapSettings, CorpusSettings
from pwsd.tasks.spec import Definition

from ..runtime.options import RunOptions
from ..runtime.pieces import Piece
from ..runtime.publishing import Files
from ..runtime.reading import Report, read_batches, reads_as_reported
from ..runtime.run import Run, reported_run
from ..runtime.steps import report_progress, stop_if_aborted
from ..runtime.summary import Summary
from .count_cache import CountCache, Counted, open_cache

if TYPE_CHECKING:
    from pwsd.model.model import Model

_MEMORY_TO_WORK_AHEAD = 1280 << 20


def build_model(
    task: str,
    inputs: AnyPath | Sequence[AnyPath],
    output: AnyPath,
    *,
    seeds: Sequence[AnyPath] = (),
    teacher: AnyPath | None = None,
    review: AnyPath | None = None,
    base: AnyPath | None = None,
    cache: AnyPath | None = None,
    reading: ReadOptions | None = None,
    running: RunOptions | None = None,
    **given: Any,
) -> Summary:
    """Do what `pwsd build` does, and return the run's summary. The other options are the task's, such as `scorer`."""
    arguments, output = path_list(inputs), fspath(output)
    reading, running = reading or ReadOptions(), running or RunOptions.of()
    with reported_run("build", output, reading, running) as run:
        definition, start = (define(task, **given), None) if base is None else _based(task, fspath(base), given, run)
        caches = [fspath(cache)] if cache else []
        settings, key = definition.settings, repr(definition.stored())
        if cache and not isinstance(settings, CorpusSettings):
            raise UsageError(f"--cache keeps the counts of a raw corpus, and a {task} model needs none; leave it out.")
        if seeds:
            if not isinstance(settings, BootstrapSettings):
                raise UsageError(f"The {task} task reads its labels off raw text; leave out --seeds.")
            from .bootstrap import Growing, bootstrap_model  # Not at the top: other builds start sooner without it.

            name, sheet = (None if path is None else fspath(path) for path in (teacher, review))
            growing = Growing(path_list(seeds), name, sheet, start)
            return bootstrap_model(run, definition.make_task(), arguments, growing)
        if teacher is not None or review is not None:
            raise UsageError(
                "--teacher and --review work on raw text; give that as the input, and the examples as --seeds."
            )
        if not isinstance(settings, CorpusSettings):
            _check_example_options(reading)
            with run.started(arguments, key + start.digest if start else key, unpacks=False):
                return _from_examples(run, definition, arguments, reading.encoding, start)
        of_base = [f"{start.name}/{name}" for name in start.files] if start else []  # It may lie among the inputs.
        with (
            run.started(arguments, key + start.digest if start else key, [*caches, *of_base]),
            open_cache(caches[0], definition, reading, run.output) if caches else nullcontext() as opened,
        ):
            return _from_corpus(run, definition, opened, start)


def _based(task: str, name: str, given: Mapping[str, Any], run: Run) -> tuple[Definition, Model]:
    from pwsd.learning.corpus.adapting import definition_from
    from pwsd.model.model import Model

    if not (issubclass(spec_of(task).settings, CorpusSettings) or spec_of(task).takes_base):
        raise UsageError(f"A {task} model cannot start from another; leave out --base.")
    if not name:
        raise UsageError(f"--base is empty; give a model's folder, or {task} for the bundled one.")
    base = Model.named(name)
    if run.output and is_within(resolved(absolute(base.name)), run.output):
        # Each rerun would also count the text once more.
        raise UsageError(f"The base {name} would be lost when {run.output} is replaced; give -o another folder.")
    return definition_from(base, task, given), base


def _from_corpus(run: Run, definition: Definition, cache: CountCache | None, base: Model | None) -> Summary:
    def cached(found: Input) -> Counted | None:
        return cache.find(found, partial(reads_as_reported, run.whole(found))) if cache else None

    counted = {found: known for found in run.inputs if (known := cached(found))}

    def reports() -> list[Report]:
        return run.checked([counted[found].report for found in run.inputs])

    def named_checksums() -> list[tuple[str, str]]:
        return [(report.name, report.sha256) for report in reports()]

    def model_key() -> str:
        return digest(version("pwsd"), definition.stored(), named_checksums(), *([base.digest] if base else []))

    if cache and len(counted) == len(run.inputs) and (files := cache.model(model_key())):
        return _published(run, files, reports(), cached_inputs=len(counted))
    if cache:
        with ThreadPoolExecutor(run.options.workers) as threads:
            counted = dict(compress(counted.items(), list(threads.map(cache.is_whole, counted))))
    cached_inputs = len(counted)
    for found, fresh in _count(run, definition, [found for found in run.inputs if found not in counted]).items():
        counted[found] = fresh
        if cache and found.is_unchanged():
            cache.keep(found, fresh)

    from pwsd.learning.corpus.adapting import Base
    from pwsd.learning.corpus.finishing import Finishing
    from pwsd.scorers.refined.network_fit import FitOptions

    if base:
        _warn_of_repeats(base, reports())
    copy = Base.copy_of(base, f"{run.work}/base") if base else None
    fit_options = FitOptions(
        _advance,
        works_ahead=(run.options.worker_memory if run.options.runner else run.options.memory) > _MEMORY_TO_WORK_AHEAD,
    )
    finishing = Finishing(definition, f"{run.work}/{model_key()}", run.options.step_memory, fit_options, copy)
    pieces = [piece for found in run.inputs for piece in counted[found].pieces]
    files = finishing.model_files(pieces, named_checksums(), run.steps)
    if cache:
        cache.keep_model(model_key(), files)
        cache.forget_all_but(run.inputs)
    return _published(run, files, reports(), cached_inputs=cached_inputs)


def _warn_of_repeats(base: Model, reports: Sequence[Report]) -> None:
    counted = {found["sha256"] for found in all_inputs(base.manifest)}
    if repeats := [report.name for report in reports if report.sha256 in counted and not report.is_empty]:
        named = repeats[0] + f" and {len(repeats) - 1:,} more of the inputs" * (len(repeats) > 1)
        logging.getLogger("pwsd").warning("The base has already learned from %s, which will count twice.", named)


def _count(run: Run, definition: Definition, inputs: Sequence[Input]) -> dict[Input, Counted]:
    count = partial(run.steps, "Counting", partial(_count_piece, definition, run.options.step_memory))
    results = count(pieces := run.pieces(inputs, count))
    counted = {found: Counted(report, []) for found, report in zip(inputs, run.reports(pieces), strict=True)}
    for piece, result in zip(pieces, results, strict=True):
        counted[piece.input].pieces.append((_prefix(piece), result))
    return counted


def _count_piece(definition: Definition, memory: int, piece: Piece) -> dict[str, Any]:
    from pwsd.learning.corpus.counting import count_piece

    return count_piece(definition.make_task(), read_batches(piece), _prefix(piece), memory)


def _prefix(piece: Piece) -> str:
    return f"{piece.work}/counts/{piece.key}"


def _advance(share: float) -> None:
    stop_if_aborted()
    report_progress(share)


@dataclass(frozen=True)
class _Training:
    paths: tuple[str, ...]
    encoding: str
    inputs: tuple[Input, ...]
    work: str

    @property
    def key(self) -> str:
        return digest(self.paths, self.encoding, self.inputs)

    @property
    def size(self) -> int:
        return sum(found.size for found in self.inputs)


def _check_example_options(reading: ReadOptions) -> None:
    for name in "text_field", "wrapped", "input_format", "columns", "quoting":
        if getattr(reading, name) != getattr(ReadOptions, name):
            raise UsageError(
                f"--{name.replace('_', '-')} is for raw text, and without --seeds the inputs are tagged examples, "
                "which are known by their content and the names of their columns; leave it out."
            )


def _from_examples(
    run: Run, definition: Definition, arguments: Sequence[str], encoding: str, base: Model | None
) -> Summary:
    """Tagged examples are few enough for one worker."""
    paths = tuple(sorted({absolute(argument) for argument in arguments}))
    training = _Training(paths, encoding, tuple(run.inputs), run.work)
    [trained] = run.steps("Training", partial(_train, definition, base.files if base else None), [training])
    report = Report(run.inputs[0].name, records=trained["examples"], text_bytes=trained["text_bytes"])
    return _published(run, {name: f"{run.work}/{training.key}/{name}" for name in trained["files"]}, [report])


def _train(definition: Definition, base_files: Mapping[str, bytes] | None, training: _Training) -> dict[str, Any]:
    from pwsd.learning.training import train
    from pwsd.model.model import Model

    task = definition.make_task()
    examples = task.read_examples(training.paths, training.encoding)
    base = Model(base_files, "to start from") if base_files else None
    model = train(task, examples, [(found.name, found.checksum()) for found in training.inputs], base)
    for name, content in model.files.items():
        write_bytes(f"{training.work}/{training.key}/{name}", content)
    return {"files": list(model.files), "examples": len(examples.sites), "text_bytes": len(examples.batch.texts.data)}


def _published(run: Run, files: Files, reports: Sequence[Report], **details: int) -> Summary:
    content = files[MANIFEST_NAME]
    manifest = parse_manifest(content if isinstance(content, bytes) else read_bytes(content), run.output)
    return run.publish(files, reports, {**{name: manifest[name] for name in ("task", "sites", "rows")}, **details})
