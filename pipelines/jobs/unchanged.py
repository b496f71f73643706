"""What `annotate` notes about each result, so that a later run can tell that it would write the same bytes."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import xxhash

import pwsd
from pwsd.formats.checksums import digest
from pwsd.formats.files import file_system, is_remote, open_raw
from pwsd.formats.inputs import Input

from ..runtime.reading import Report, by_input

type Note = str  # The `made` of a result in the summary: JSON, in one string so that it takes one line.

_SOURCE_SUFFIXES = (".py", ".json", ".toml", ".tsv", ".txt")


@dataclass(frozen=True)
class Outcome:
    """The result of one input."""

    format: str
    parts: list[str]  # Where its files lie now.
    report: Report
    annotations: Counter[str]
    seals: dict[str, str]  # Of each part and each file of rejects, by where it lies.

    @classmethod
    def of_parts(cls, paths: list[str], written: Sequence[Mapping[str, Any]]) -> Outcome:
        [report] = by_input(Report(**part["report"]) for part in written)
        counts = sum((Counter(part["annotations"]) for part in written), Counter[str]())
        seals = {path: seal for part in written for path, seal in part["seals"].items()}
        return cls(written[0]["format"], paths, report, counts, seals)

    def note(self, found: Input, way: str, names: Sequence[str]) -> Note:
        """`way` is all that decides the result besides the input. `names` are those of the parts in the output."""
        note = {
            "key": _key(found, way),
            "size": found.size,
            "stamp": found.stamp,
            "format": self.format,
            "parts": {name: self.seals[path] for name, path in zip(names, self.parts, strict=True)},
            "rejects": {name: self.seals[path] for name, path in self.report.reject_files.items()},
            "report": asdict(replace(self.report, reject_files={})),
            "annotations": self.annotations,
        }
        return json.dumps(note)


def unchanged_outcome(found: Input, way: str, made: Note, output: str) -> Outcome | None:
    """Return the result that an output holds, if the input, the way and the result's own files are as noted."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return _checked(found, way, json.loads(made), output)
    return None


def _checked(found: Input, way: str, note: dict[str, Any], output: str) -> Outcome | None:
    if note["key"] != _key(found, way) or note["size"] != found.size:
        return None
    if note["stamp"] != found.stamp and note["report"]["sha256"] != (checksum_of(found) or None):
        return None
    seals = {f"{output}/{name}": seal for name, seal in (note["parts"] | note["rejects"]).items()}
    if not all(_agree(seal, seal_of(path)) for path, seal in seals.items()):
        return None
    report = replace(Report(**note["report"]), reject_files={name: f"{output}/{name}" for name in note["rejects"]})
    parts = [f"{output}/{name}" for name in note["parts"]]
    return Outcome(note["format"], parts, report, Counter(note["annotations"]), seals)


def checksum_of(found: Input) -> str:
    """An object has none: its stamp follows its content, and it would have to be fetched twice."""
    return "" if is_remote(found.copy or found.path) else found.checksum()


def seal_of(path: str) -> str:
    """Return a file's size and a quick hash of it or, of an object, the size alone."""
    if is_remote(path):
        return f"{file_system(path).size(path)}:"
    with open_raw(path) as file:
        return f"{Path(path).stat().st_size}:{hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()}"


def _agree(seal: str, other: str) -> bool:
    """One of them may be of an object, where the work folder and the output lie in different places."""
    return seal.startswith(other) or other.startswith(seal)


def _key(found: Input, way: str) -> str:
    return digest(way, found.name)


@cache
def source_digest() -> str:
    """An install from git can have other rules under the same version number."""
    folders = Path(pwsd.__file__).parent, Path(__file__).parents[1]
    paths = sorted({path for folder in folders for path in folder.rglob("*") if path.suffix in _SOURCE_SUFFIXES})
    return digest(sorted(xxhash.xxh3_64_hexdigest(path.read_bytes()) for path in paths))
