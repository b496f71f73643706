"""A run's summary: JSON for a scheduler, and a few lines for a person."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pwsd.errors import PwsdError, UsageError, exit_status
from pwsd.formats.files import absolute, exists, is_remote, open_raw, write_bytes
from pwsd.formats.inputs import is_within, resolved
from pwsd.formats.schema import read_schema

SUMMARY_NAME = "_summary.json"
SUMMARY_FORMAT = read_schema("summary")["properties"]["format"]["const"]
_REJECTED_FILES_SHOWN = 5
_IS_REPORTED = "pwsd_is_reported"

Summary = dict[str, Any]


def new_summary(command: str, output: str) -> Summary:
    """Return the summary of a run that has just begun."""
    return {
        "format": SUMMARY_FORMAT,
        "command": command,
        "status": "running",
        "exit_status": None,
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": 0.0,
        "output": output,
        **dict.fromkeys(("inputs", "input_bytes", "records", "text_bytes", "skipped", "rejects"), 0),
        "rejected": [],
        "resumed": 0,
        "files": [],
    }


def failed(summary: Summary, error: BaseException) -> Summary:
    outcome = {"status": "interrupted"} if isinstance(error, KeyboardInterrupt) else {"status": "failed"}
    return summary | outcome | {"exit_status": exit_status(error)} | ({"error": str(error)} if str(error) else {})


def summary_bytes(summary: Summary) -> bytes:
    return json.dumps(summary, indent=1).encode() + b"\n"


def summary_place(path: str, output: str) -> str:
    """Return where --summary goes. Even a failed run writes it, so make sure that this can do no harm."""
    place = resolved(absolute(path))
    if output and is_within(place, resolved(absolute(output))):
        raise UsageError(f"--summary lies in {output}, which gets a {SUMMARY_NAME} anyway; choose a file outside it.")
    if exists(place) and not _is_summary(place):
        raise UsageError(f"{path} exists and is no summary of pwsd's; give --summary another file.")
    return place


def report_failure(summary: Summary, error: BaseException, places: Sequence[str]) -> None:
    """Write the summary of the first to report this failure, who knows most about it."""
    if not hasattr(error, _IS_REPORTED):
        setattr(error, _IS_REPORTED, True)
        for place in places:
            with suppress(OSError):
                write_bytes(place, summary_bytes(failed(summary, error)))


def report_early_failure(path: str, command: str, output: str, error: BaseException) -> None:
    with suppress(PwsdError, OSError):
        report_failure(new_summary(command, output and absolute(output)), error, [summary_place(path, output)])


def _is_summary(path: str) -> bool:
    """Whether a file that exists is a run's summary, or empty, as a scheduler may have made it."""
    if not is_remote(path) and not Path(path).is_file():
        return False
    with open_raw(path) as file:
        start = file.read(100)
    return not start or f'"{SUMMARY_FORMAT}"'.encode() in start


def closing_lines(summary: Summary) -> list[str]:
    megabytes, seconds = summary["text_bytes"] / 1e6, summary["seconds"]
    read = f"{counted(summary['records'], 'record')} ({megabytes:,.1f} MB of text)"
    lines = [f"Wrote {summary['output']} from {read} in {counted(summary['inputs'], 'file')}, in {seconds:,.1f} s."]
    if summary.get("unchanged"):
        lines.append(
            f"Kept the results of {counted(summary['unchanged'], 'unchanged input')}; --force makes them again."
        )
    if summary.get("kept"):
        lines.append(f"Kept the earlier results of {counted(summary['kept'], 'other input')}; --delete removes them.")
    if "sampled" in (details := summary["details"]):
        lines.append(
            f"Learned from the seeds and {details['labelled']:,} of {details['sampled']:,} sampled sites of raw text."
        )
    if summary["resumed"]:
        lines.append(f"Resumed: an earlier run had finished {counted(summary['resumed'], 'piece')}.")
    if summary["skipped"]:
        lines.append(f"Skipped {counted(summary['skipped'], 'entry', 'entries')} such as redirects and titles.")
    if summary["rejects"]:
        lines.append(f"Set aside {counted(summary['rejects'], 'record')} in {summary['output']}/_rejects:")
        for file in summary["rejected"][:_REJECTED_FILES_SHOWN]:
            more = f" (and {file['rejects'] - 1:,} more)" if file["rejects"] > 1 else ""
            lines.append(f"  {file['file']}, {file['first']}{more}.")
    return lines


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
