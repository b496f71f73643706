"""Which input each file in an output of `annotate` came from, so that a run replaces its own inputs' files alone."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NotRequired, TypedDict

from pwsd.errors import InputError, UsageError
from pwsd.formats.files import is_remote, names_under
from pwsd.formats.inputs import Input, resolved
from pwsd.formats.readers import without_suffixes

from ..runtime.publishing import Succession, earlier_summary
from ..runtime.reading import Report
from ..runtime.summary import SUMMARY_NAME
from .unchanged import Note

_WRITTEN_NAME = re.compile(
    r"_rejects/(?P<input>.+?)(-\d{5,})?\.(rejected|reasons\.jsonl)|(?P<stem>.+)\.(jsonl|parquet|txt)(\.\w+)?"
)
_PART = re.compile(r"-\d{5,}$")


class Result(TypedDict):
    """An entry of the summary's `results`."""

    input: str | None  # None where the summary that listed the files did not tell.
    records: int
    files: list[str]
    made: NotRequired[Note]


class EarlierResults:
    """What an output holds, divided into the results of a run's inputs and those of others."""

    def __init__(self, output: str, inputs: Sequence[Input], delete: bool) -> None:
        self._output, self._inputs, self._delete = output, inputs, delete
        summary = earlier_summary(output)
        self._earlier_output = summary.get("output", output)
        self._by_path = {path: found for found in inputs for path in (resolved(found.path), found.path)}
        self._by_name = {name: found for found in inputs for name in (without_suffixes(found.name), found.name)}
        self._archives = {found.archive.path for found in inputs if found.archive}
        self._of_input: dict[Input, list[Result]] = {}
        self._kept: list[Result] = []
        for result in _still_there(_results_in(summary.get("results", []), summary.get("files", [])), output):
            if summary["status"] != "done":  # It was stopped while it replaced the objects in a store.
                result.pop("made", None)
            if found := self._input_of(result):
                self._of_input.setdefault(found, []).append(result)
            elif not delete and not self._was_in_archive(result):
                self._kept.append(result)

    @property
    def keeps_any(self) -> bool:
        return bool(self._kept)

    def note_of(self, found: Input) -> Note:
        return next((result.get("made", "") for result in self._of_input.get(found, ())), "")

    def check_unused(self, names: Mapping[Input, Sequence[str]]) -> None:
        """Refuse a name that another input's result has, as a file or as a folder."""
        files = {name: result for result in self._kept for name in result["files"]}
        taken = {folder: result for name, result in files.items() for folder in _folders_of(name)} | files
        for found, name in ((found, name) for found, own in names.items() for name in own):
            if other := taken.get(name) or next(filter(None, map(files.get, _folders_of(name))), None):
                raise UsageError(
                    f"{found.path} would be written as {self._output}/{name}, in place of the result of "
                    f"{other['input'] or 'another input'}; choose another -o, "
                    "or give --delete to drop all earlier results."
                )

    def succession(
        self, written: Mapping[Input, list[str]], reports: Sequence[Report], notes: Mapping[Input, Note], unchanged: int
    ) -> Succession:
        """`written` has the names of the new files, and `reports` one report for each input."""
        files = {
            found: [*report.reject_files, *written[found]] for found, report in zip(self._inputs, reports, strict=True)
        }
        self.check_unused(files)
        results = list(self._kept)
        predecessors: dict[str, frozenset[str]] = {}
        guards = not self._delete and not all(report.is_empty for report in reports)  # That fails in any case.
        for (found, names), report in zip(files.items(), reports, strict=True):
            earlier = self._of_input.get(found, [])
            if report.is_empty and guards and (records := sum(result["records"] for result in earlier)):
                raise InputError(
                    f"{found.path} holds no record, where it held {records:,}, so {self._output} is left as it was; "
                    "check what made the input, or give --delete to drop the earlier result."
                )
            predecessors |= dict.fromkeys(names, frozenset(name for result in earlier for name in result["files"]))
            records = report.records - report.blank_lines
            results.append(Result(input=found.path, records=records, files=sorted(names), made=notes[found]))
        kept = {name for result in self._kept for name in result["files"]}
        told = {"unchanged": unchanged, "kept": len({*map(_owner, self._kept)}), "results": results}
        return Succession(kept, predecessors, told)

    def _input_of(self, result: Result) -> Input | None:
        """An input is the same under another name for its file, or after it has moved along with the output."""
        if (path := result["input"]) is None:
            stem = _stem_of(result["files"][0])
            return self._by_name.get(stem) or self._by_name.get(_PART.sub("", stem))
        return next(filter(None, map(self._by_path.get, self._spellings(path))), None)

    def _was_in_archive(self, result: Result) -> bool:
        spellings = self._spellings(result["input"]) if self._archives and result["input"] else ()
        return any(path.startswith(f"{archive}/") for path in spellings for archive in self._archives)

    def _spellings(self, path: str) -> list[str]:
        folder, _, name = path.rpartition("/")
        real = f"{resolved(folder)}/{name}"  # A link to a file may have led to another file then.
        if any(map(is_remote, (path, self._output, self._earlier_output))):
            return [path, real]
        is_copy = Path(self._earlier_output).exists()  # Of the inputs along with the output.
        moved = os.path.normpath(Path(self._output, os.path.relpath(path, self._earlier_output)))
        return [path, real, *[moved] * (not Path(path).exists() or is_copy)]


def _results_in(results: list[Result], files: Sequence[str]) -> list[Result]:
    """A file that no result lists is one of its own, and is known by its name alone."""
    listed = {SUMMARY_NAME, *(name for result in results for name in result["files"])}
    return [*results, *(Result(input=None, records=0, files=[name]) for name in files if name not in listed)]


def _still_there(results: Sequence[Result], output: str) -> list[Result]:
    there = set(names_under(output)) if results else set()
    for result in results:
        result["files"] = [name for name in result["files"] if name in there]
    return [result for result in results if result["files"]]


def _owner(result: Result) -> str:
    return result["input"] or without_suffixes(_PART.sub("", _stem_of(result["files"][0])))


def _stem_of(name: str) -> str:
    match = _WRITTEN_NAME.fullmatch(name)
    return match["input"] or match["stem"] if match else name


def _folders_of(name: str) -> list[str]:
    return [str(folder) for folder in PurePosixPath(name).parents[:-1]]
