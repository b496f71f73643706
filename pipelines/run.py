"""One run of a job, from its lock to its published output."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pwsd.errors import InputError, PwsdError, UsageError
from pwsd.files import absolute, exists, is_remote, names_in, remove, user_cache, write_bytes
from pwsd.manifest import digest

from .inputs import Input, find_inputs, is_within, resolved
from .options import ReadOptions, RunOptions
from .pieces import Piece, cut, pieces_of, whole_piece
from .publishing import NO_ROOM, Files, beside, check_replaceable, locked, publish_folder
from .reading import Report, by_input, report_path
from .steps import AnyItem, read_json_files, run_steps
from .summary import SUMMARY_FORMAT, SUMMARY_NAME, Summary, is_summary, summary_bytes

_PARSED_IN_PYTHON = ("mediawiki", "wet", "csv")
_BYTES_WORTH_PROCESSES, _PARSED_BYTES_WORTH_PROCESSES = 128 << 20, 16 << 20
_ITEMS_WORTH_PROCESSES = 1000  # So many are small, and their time goes to Python rather than to kernels.


class Run:
    """Made by `start_run`. `work` is a folder that every worker sees, and that outlives a failure."""

    def __init__(self, command: str, output: str, reading: ReadOptions, options: RunOptions) -> None:
        self.command, self.output, self.reading, self.options = command, output, reading, options
        self.inputs: list[Input] = []
        self.work = ""
        self._started, self._clock = datetime.now(UTC), time.monotonic()
        self._reports: Sequence[Report] = ()
        self._resumed = 0

    def pieces(self, inputs: Sequence[Input]) -> list[Piece]:
        """Return the pieces of some of the inputs, in order."""

        def whole(found: Input) -> Piece:
            return whole_piece(found, self.reading, self.options.max_rejects, self.work)

        wholes = list(map(whole, inputs))
        large = [piece for piece in wholes if piece.is_large]
        cuts, _ = run_steps("Cutting", cut, large, self.work, self.options, _are_parsed_in_python(large))
        cuts_of = dict(zip(large, cuts, strict=True))
        return [piece for whole in wholes for piece in pieces_of(whole, cuts_of.get(whole, ()))]

    def steps(
        self, label: str, function: Callable[[AnyItem], Any], items: Sequence[AnyItem], holds_gil: bool = False
    ) -> list[Any]:
        """Call a function for each item that no earlier run finished under this label, and return all results."""
        holds_gil = holds_gil and sum(item.size for item in items) > _BYTES_WORTH_PROCESSES
        holds_gil |= _are_parsed_in_python(
            [piece for item in items if isinstance(piece := getattr(item, "piece", item), Piece)]
        )
        holds_gil |= len(items) >= _ITEMS_WORTH_PROCESSES
        results, resumed = run_steps(label, function, items, self.work, self.options, holds_gil)
        self._resumed += resumed
        return results

    def reports(self, pieces: Sequence[Piece]) -> list[Report]:
        """Return a report for each input whose pieces `read_batches` has read, or fail on too many rejects."""
        return self.checked(by_input(Report(**fields) for fields in read_json_files([*map(report_path, pieces)])))

    def checked(self, reports: list[Report]) -> list[Report]:
        self._reports = reports
        for report in reports:
            report.check(self.options.max_rejects)
        return reports

    def publish(self, files: Files, reports: Sequence[Report], details: Mapping[str, Any]) -> Summary:
        """Replace the output with these files, the rejects and the summary."""
        self.checked(list(reports))
        for found in self.inputs:
            if not found.is_unchanged():
                raise InputError(f"{found.path} changed during the run; run again once it is complete.")
        files = {**files, **{name: path for report in reports for name, path in report.reject_files.items()}}
        summary = self._summary("done", 3 if any(report.rejects for report in reports) else 0)
        summary |= {"details": details, "files": sorted(files)}
        publish_folder({**files, SUMMARY_NAME: summary_bytes(summary)}, self.output, self.command)
        if self.options.summary:
            write_bytes(self.options.summary, summary_bytes(summary))
        return summary

    def report_failure(self, error: BaseException, folder: str | None) -> None:
        """The output stays as it was, so the summary goes beside the work, and where --summary says."""
        if isinstance(error, KeyboardInterrupt):
            summary = self._summary("interrupted", 130)
        else:
            summary = self._summary("failed", 2 if isinstance(error, UsageError) else 1) | {"error": str(error)}
        for path in filter(None, [self.options.summary, folder and f"{folder}/{SUMMARY_NAME}"]):
            with suppress(OSError):
                write_bytes(path, summary_bytes(summary))

    def _summary(self, status: str, exit_status: int) -> Summary:
        counted = ("records", "text_bytes", "skipped", "rejects")
        return {
            "format": SUMMARY_FORMAT,
            "command": self.command,
            "status": status,
            "exit_status": exit_status,
            "started": self._started.isoformat(timespec="seconds"),
            "seconds": round(time.monotonic() - self._clock, 3),
            "output": self.output,
            "inputs": len(self.inputs),
            "input_bytes": sum(found.size for found in self.inputs),
            **{name: sum(getattr(report, name) for report in self._reports) for name in counted},
            "rejected": [
                {"file": report.name, "rejects": report.rejects, "first": report.first_reject}
                for report in self._reports
                if report.rejects
            ],
            "resumed": self._resumed,
            "files": [],
        }


@contextmanager
def start_run(
    command: str,
    arguments: Sequence[str],
    output: str,
    key: str,
    reading: ReadOptions,
    options: RunOptions,
    also_written: Sequence[str] = (),
) -> Iterator[Run]:
    """Find the inputs, lock the output and open the work folder, which is removed if the block ends well.

    `key` must describe all that decides the steps' results, besides their items' keys and `reading`.
    """
    output = _resolved_output(output, options)
    run, (lock, works) = Run(command, output, reading, options), _lock_and_work_folder(output, options)
    try:
        run.inputs = find_inputs(arguments, [output, works, *also_written, *filter(None, [options.summary])])
        if is_within(resolved(works), output):
            raise UsageError(f"--work-dir lies in {output}, which is replaced whole; choose a folder outside it.")
        with locked(lock, output):
            check_replaceable(output, command)
            run.work = f"{works}/{digest(version('pwsd'), command, key, reading)}"
            for name in names_in(works):
                if f"{works}/{name}" != run.work:
                    _remove_work(f"{works}/{name}")
            try:
                yield run
            except BaseException as error:
                run.report_failure(error, works if names_in(run.work) else None)
                raise
            _remove_work(run.work)
            remove(works)
    except BaseException as error:
        run.report_failure(error, None)
        if isinstance(error, OSError) and error.errno in NO_ROOM:
            raise PwsdError(
                f"There is no room on the disk of {works} or {output} ({error.strerror}); "
                "free some, and the same command resumes."
            ) from None
        if type(error).__module__.partition(".")[0] in ("botocore", "aiobotocore"):
            raise PwsdError(f"S3 cannot be reached ({error}); check the AWS credentials and endpoint.") from None
        raise


@contextmanager
def failure_reported(command: str, output: str, options: RunOptions) -> Iterator[None]:
    """For what comes before `start_run`, such as loading a model: a failure still leaves the --summary file."""
    run = Run(command, _resolved_output(output, options), ReadOptions(), options)
    try:
        yield
    except BaseException as error:
        run.report_failure(error, None)
        raise


def _remove_work(folder: str) -> None:
    """The markers go first, so that a kill leaves none without its files."""
    for path in f"{folder}/done", f"{folder}/reports", folder:
        if exists(path):
            remove(path)


def _resolved_output(output: str, options: RunOptions) -> str:
    """Also make sure that the summary, which even a failed run writes, can do no harm."""
    if not output:
        raise UsageError("-o is empty; give the name of a folder.")
    output = resolved(absolute(output))
    if options.summary and is_within(resolved(absolute(options.summary)), output):
        raise UsageError(f"--summary lies in {output}, which gets a {SUMMARY_NAME} anyway; choose a file outside it.")
    if options.summary and exists(options.summary) and not is_summary(options.summary):
        raise UsageError(f"{options.summary} exists and is no summary of pwsd's; give --summary another file.")
    return output


def _lock_and_work_folder(output: str, options: RunOptions) -> tuple[Path, str]:
    """An object store has no locks, so there the lock holds among the runs of one machine only."""
    name = f"pwsd-{digest(output)}"
    cache = user_cache() / "runs"
    lock = cache / f"{name}.lock" if is_remote(output) else Path(beside(output, "lock"))
    if options.work_dir:
        return lock, f"{absolute(options.work_dir)}/{name}"
    return lock, str(cache / name) if is_remote(output) and options.runner is None else beside(output, "work")


def _are_parsed_in_python(pieces: Sequence[Piece]) -> bool:
    slow = sum(piece.size for piece in pieces if piece.known_format in _PARSED_IN_PYTHON)
    return slow > _PARSED_BYTES_WORTH_PROCESSES
