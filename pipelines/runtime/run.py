"""One run of a job, from its lock to its published output."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pwsd.errors import InputError, PwsdError, UsageError
from pwsd.formats.checksums import digest
from pwsd.formats.files import absolute, exists, is_remote, names_in, remove, write_bytes
from pwsd.formats.inputs import Input, find_inputs, is_within, resolved
from pwsd.formats.options import ReadOptions
from pwsd.system.access import copy_access
from pwsd.system.disk import user_cache

from .options import RunOptions
from .pieces import Piece, cut, pieces_of, ready_pieces, whole_piece
from .publishing import NO_ROOM, Files, Succession, beside, check_replaceable, locked, publish_folder
from .reading import Report, by_input, report_path
from .steps import Item, read_json_files, run_steps
from .summary import SUMMARY_NAME, Summary, new_summary, report_failure, summary_bytes, summary_place
from .unpacking import with_members

_PARSED_IN_PYTHON = ("mediawiki", "wet", "csv")
_BYTES_WORTH_PROCESSES, _PARSED_BYTES_WORTH_PROCESSES = 128 << 20, 16 << 20
_ITEMS_WORTH_PROCESSES = 1000  # So many are small, and their time goes to Python rather than to kernels.


class Run:
    """Made by `reported_run`. Once started, `work` is a folder that every worker sees, and that outlives a failure."""

    def __init__(self, command: str, output: str, reading: ReadOptions, options: RunOptions) -> None:
        self.command, self.reading, self.options = command, reading, options
        self.output = output and resolved(absolute(output))
        self.inputs: list[Input] = []
        self.work = ""
        self._summary_places = [summary_place(options.summary, self.output)] if options.summary else []
        self._begun, self._clock = new_summary(command, self.output), time.monotonic()
        self._reports: Sequence[Report] = ()
        self._done: set[tuple[str, str]] = set()  # Items, by their step's label and their key.
        self._resumed: set[tuple[str, str]] = set()
        self._is_published = False

    @contextmanager
    def started(
        self, arguments: Sequence[str], key: str, also_written: Sequence[str] = (), unpacks: bool = True
    ) -> Iterator[None]:
        """Find the inputs, lock the output and open the work folder, which is removed if the block ends well.

        `key` must describe all that decides the steps' results, besides their items' keys and `reading`.
        """
        if not self.output:
            raise UsageError("-o is empty; give the name of a folder.")
        lock, works = _lock_and_work_folder(self.output, self.options)
        self.inputs = find_inputs(arguments, [self.output, works, *also_written, *self._summary_places])
        if is_within(resolved(works), self.output):
            raise UsageError(f"--work-dir lies in {self.output}, which is replaced whole; choose a folder outside it.")
        with _explained(works, self.output), locked(lock, self.output):
            check_replaceable(self.output, self.command)
            self.work = f"{works}/{digest(version('pwsd'), self.command, key, self.reading)}"
            try:
                self._open_work_folder(works)
                if unpacks:
                    is_named_alone = [found.path for found in self.inputs] == [*map(absolute, arguments)][:1]
                    self.inputs = with_members(self.inputs, is_named_alone, self.work, self.options)
                yield
            except BaseException as error:
                if names_in(self.work):
                    self.report_failure(error, f"{works}/{SUMMARY_NAME}")
                elif not names_in(works):
                    remove(works)
                raise
            with _only_logged(f"The work folder {works} cannot be removed"):
                _remove_work(self.work)
                remove(works)

    def whole(self, found: Input) -> Piece:
        return whole_piece(found, self.reading, self.options.max_rejects, self.work)

    def pieces(self, inputs: Sequence[Input], ahead: Callable[[list[Piece]], object] | None = None) -> list[Piece]:
        """Return the pieces of some of the inputs, in order.

        While a large input is unpacked, `ahead` may get its first pieces. It is to run the step that they meet next.
        """
        wholes = list(map(self.whole, inputs))
        large = [piece for piece in wholes if piece.is_large]
        given = dict.fromkeys(large, 0)

        def meanwhile() -> None:
            ready = {whole: list(ready_pieces(whole, first)) for whole, first in given.items()}
            if ahead and (pieces := [piece for some in ready.values() for piece in some]):
                given.update({whole: given[whole] + len(some) for whole, some in ready.items()})
                ahead(pieces)

        threads = max(self.options.workers // max(len(large), 1), 1)
        has_idle_workers = self.options.runner is None and len(large) < self.options.workers
        cuts, _ = run_steps(
            "Cutting",
            partial(cut, threads),
            large,
            self.work,
            self.options,
            _are_parsed_in_python(large),
            meanwhile if has_idle_workers else None,
        )
        cuts_of = dict(zip(large, cuts, strict=True))
        return [piece for whole in wholes for piece in pieces_of(whole, cuts_of.get(whole, ()))]

    def steps[AnyItem: Item](
        self,
        label: str,
        function: Callable[[AnyItem], Any],
        items: Sequence[AnyItem],
        holds_gil: bool = False,
        threads_only: bool = False,
    ) -> list[Any]:
        """Call a function for each item that no earlier run finished under this label, and return all results."""
        holds_gil = holds_gil and sum(item.size for item in items) > _BYTES_WORTH_PROCESSES
        holds_gil |= _are_parsed_in_python(
            [piece for item in items if isinstance(piece := getattr(item, "piece", item), Piece)]
        )
        holds_gil |= len(items) >= _ITEMS_WORTH_PROCESSES
        results, resumed = run_steps(label, function, items, self.work, self.options, holds_gil and not threads_only)
        self._resumed |= {(label, key) for key in resumed} - self._done
        self._done |= {(label, item.key) for item in items}
        return results

    def reports(self, pieces: Sequence[Piece]) -> list[Report]:
        """Return a report for each input whose pieces `read_batches` has read, or fail on too many rejects."""
        return self.checked(by_input(Report(**fields) for fields in read_json_files([*map(report_path, pieces)])))

    def checked(self, reports: list[Report]) -> list[Report]:
        self._reports = reports
        for report in reports:
            report.check(self.options.max_rejects)
        return reports

    def publish(
        self, files: Files, reports: Sequence[Report], details: Mapping[str, Any], succession: Succession | None = None
    ) -> Summary:
        """Make the output hold these files, the rejects and the summary, in place of what the last run wrote."""
        self._check_complete(self.checked(list(reports)))
        files = {**files, **{name: path for report in reports for name, path in report.reject_files.items()}}
        status = 3 if any(report.rejects for report in reports) else 0
        summary = self._summary() | {"status": "done", "exit_status": status, "files": sorted(files)}
        summary |= {"details": details, **(succession.summary if succession else {})}
        publish_folder({**files, SUMMARY_NAME: summary_bytes(summary)}, self.output, self.command, succession)
        self._is_published = True
        for place in self._summary_places:
            with _only_logged(f"The summary {place} cannot be written"):
                write_bytes(place, summary_bytes(summary))
        return summary

    def report_start(self) -> None:
        """Now is the time to learn that the summary cannot be written. If the run is killed, it says `running`."""
        for place in self._summary_places:
            try:
                write_bytes(place, summary_bytes(self._begun))
            except OSError as error:
                cause = error.strerror or error
                raise PwsdError(f"--summary {place} cannot be written ({cause}); choose another place.") from None

    def report_failure(self, error: BaseException, *further_places: str) -> None:
        """The output stays as it was, so the summary goes where --summary says."""
        places = [] if self._is_published else [*self._summary_places, *further_places]
        report_failure(self._summary(), error, places)

    def _open_work_folder(self, works: str) -> None:
        """It holds texts, so it is private or, as a cluster's workers may be other users, like the output."""
        if not is_remote(works):
            Path(works).mkdir(0o777 if self.options.runner else 0o700, parents=True, exist_ok=True)
            if self.options.runner and not is_remote(self.output) and exists(self.output):
                copy_access(Path(self.output), Path(works))
        for name in names_in(works):
            if f"{works}/{name}" != self.work:
                _remove_work(f"{works}/{name}")

    def _check_complete(self, reports: Sequence[Report]) -> None:
        for found in self.inputs:
            if not found.is_unchanged():
                raise InputError(f"{found.path} changed during the run; run again once it is complete.")
        if all(report.is_empty for report in reports):
            named = f"{self.inputs[0].path} holds" if len(self.inputs) == 1 else f"The {len(self.inputs):,} inputs hold"
            raise InputError(f"{named} no record, so {self.output} is left as it was; check what made the input.")
        if found_fields := {name for report in reports for name in report.found_fields}:
            for name in (name for name in self.reading.fields if name not in found_fields):
                raise InputError(f"No record has the field {name!r}; check --text-field.")

    def _summary(self) -> Summary:
        counted = ("records", "text_bytes", "skipped", "rejects")
        return self._begun | {
            "seconds": round(time.monotonic() - self._clock, 3),
            "inputs": len(self.inputs),
            "input_bytes": sum(found.size for found in self.inputs),
            **{name: sum(getattr(report, name) for report in self._reports) for name in counted},
            "rejected": [
                {"file": report.name, "rejects": report.rejects, "first": report.first_reject}
                for report in self._reports
                if report.rejects
            ],
            "resumed": len(self._resumed),
        }


@contextmanager
def reported_run(command: str, output: str, reading: ReadOptions, options: RunOptions) -> Iterator[Run]:
    """However the block ends, the --summary file tells of it."""
    with _explained(output):
        run = Run(command, output, reading, options)
        run.report_start()
    try:
        with _explained(output):
            yield run
    except BaseException as error:
        run.report_failure(error)
        raise


@contextmanager
def _explained(*places: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError) and error.errno in NO_ROOM:
            raise PwsdError(
                f"There is no room on the disk of {' or '.join(places)} ({error.strerror}); "
                "free some, and the same command resumes."
            ) from None
        if type(error).__module__.partition(".")[0] in ("botocore", "aiobotocore"):
            raise PwsdError(f"S3 cannot be reached ({error}); check the AWS credentials and endpoint.") from None
        raise


@contextmanager
def _only_logged(what: str) -> Iterator[None]:
    """For what follows publishing, since a failure promises that the old output stands."""
    try:
        yield
    except OSError as error:
        logging.getLogger("pwsd").warning("%s (%s).", what, error.strerror or error)


def _remove_work(folder: str) -> None:
    """The markers go first, so that a kill leaves none without its files."""
    for path in f"{folder}/done", f"{folder}/reports", folder:
        if exists(path):
            remove(path)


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
