"""A run's summary: JSON for a scheduler, and a few lines for a person."""

import json
from pathlib import Path
from typing import Any

from pwsd.files import is_remote, open_raw
from pwsd.schema import read_schema

SUMMARY_NAME = "_summary.json"
SUMMARY_FORMAT = read_schema("summary")["properties"]["format"]["const"]
_REJECTED_FILES_SHOWN = 5

Summary = dict[str, Any]


def summary_bytes(summary: Summary) -> bytes:
    return json.dumps(summary, indent=1).encode() + b"\n"


def is_summary(path: str) -> bool:
    """Whether a file that exists is a run's summary, or empty, as a scheduler may have made it."""
    if not is_remote(path) and not Path(path).is_file():
        return False
    with open_raw(path) as file:
        start = file.read(100)
    return not start or f'"{SUMMARY_FORMAT}"'.encode() in start


def closing_lines(summary: Summary) -> list[str]:
    megabytes, seconds = summary["text_bytes"] / 1e6, summary["seconds"]
    read = f"{_counted(summary['records'], 'record')} ({megabytes:,.1f} MB of text)"
    lines = [f"Wrote {summary['output']} from {read} in {_counted(summary['inputs'], 'file')}, in {seconds:,.1f} s."]
    if summary["resumed"]:
        lines.append(f"Resumed: an earlier run had finished {_counted(summary['resumed'], 'piece')}.")
    if summary["skipped"]:
        lines.append(f"Skipped {_counted(summary['skipped'], 'entry', 'entries')} such as redirects and titles.")
    if summary["rejects"]:
        lines.append(f"Set aside {_counted(summary['rejects'], 'record')} in {summary['output']}/_rejects:")
        for file in summary["rejected"][:_REJECTED_FILES_SHOWN]:
            more = f" (and {file['rejects'] - 1:,} more)" if file["rejects"] > 1 else ""
            lines.append(f"  {file['file']}, {file['first']}{more}.")
    return lines


def _counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
