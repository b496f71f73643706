"""`build --cache`: each input's counts, and the last model made of them. schemas/cache.json describes the folder."""

import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, cast

from pwsd.errors import ModelError, UsageError
from pwsd.formats.checksums import checksum, digest
from pwsd.formats.files import absolute, is_remote, names_in, open_raw, read_bytes, remove, write_bytes
from pwsd.formats.inputs import Input, is_within
from pwsd.formats.options import ReadOptions
from pwsd.formats.schema import read_schema
from pwsd.model.manifest import MANIFEST_NAME, listed_files, parse_manifest
from pwsd.model.migration import implied_by_format_1
from pwsd.tasks.settings import CorpusSettings
from pwsd.tasks.spec import Definition

from ..runtime.publishing import Files, locked, place_file
from ..runtime.reading import Report

_MARKER, _ENTRY, _MODEL = "_cache.json", "entry.json", "model"
_READERS = 2  # Goes up when a reader takes other texts from a file than it did.
_FORMAT = {name: read_schema("cache")["properties"][name]["const"] for name in ("format", "format_version")}


@dataclass(frozen=True)
class Counted:
    """What counting one input left."""

    report: Report
    pieces: list[tuple[str, dict[str, Any]]]  # The prefix of each piece's files, and what `count_piece` returned.


class CountCache:
    def __init__(self, folder: str) -> None:
        self._folder = folder

    def find(self, found: Input, reads_alike: Callable[[Report], bool]) -> Counted | None:
        """Return an input's counts if its content and reading are as they were. `is_whole` checks their files."""
        folder, entry = self._entry(found)
        if not entry or entry["size"] != found.size:
            return None
        if entry["stamp"] != found.stamp:
            if found.checksum() != entry["report"]["sha256"]:
                return None
            _write_entry(folder, entry := entry | {"stamp": found.stamp})
        if entry.get("readers") != _READERS:
            if not reads_alike(Report(**entry["report"])):
                return None
            _write_entry(folder, entry | {"readers": _READERS})
        report = Report(**entry["report"])
        report.reject_files = {name: f"{folder}/{stored}" for name, stored in report.reject_files.items()}
        if not all(
            _crc(path) == entry["files"][path.removeprefix(f"{folder}/")] for path in report.reject_files.values()
        ):
            return None
        return Counted(report, [(f"{folder}/{number}", piece) for number, piece in enumerate(entry["pieces"])])

    def is_whole(self, found: Input) -> bool:
        folder, entry = self._entry(found)
        return all(_crc(f"{folder}/{name}") == crc for name, crc in entry["files"].items())

    def keep(self, found: Input, counted: Counted) -> None:
        """The entry is written last, so that a killed run leaves none without its files."""
        folder = self._folder_of(found)
        remove(f"{folder}/{_ENTRY}")
        remove(folder)
        rejects = {name: f"rejects-{number}" for number, name in enumerate(counted.report.reject_files)}
        files = {rejects[name]: path for name, path in counted.report.reject_files.items()}
        for number, (prefix, piece) in enumerate(counted.pieces):
            files |= {f"{number}{suffix}": prefix + suffix for suffix in piece["suffixes"]}
        for name, path in files.items():
            place_file(path, Path(folder, name))
        entry = {
            "size": found.size,
            "stamp": found.stamp,
            "readers": _READERS,
            "report": asdict(replace(counted.report, reject_files=rejects)),
            "pieces": [piece for _, piece in counted.pieces],
            "files": {name: _crc(path) for name, path in files.items()},
        }
        _write_entry(folder, entry)

    def forget_all_but(self, inputs: Sequence[Input]) -> None:
        wanted = {*map(self._folder_of, inputs), f"{self._folder}/{_MODEL}"}
        for name in names_in(self._folder):
            if f"{self._folder}/{name}" not in wanted:
                remove(f"{self._folder}/{name}")

    def model(self, key: str) -> Files | None:
        """Return the files of the last model, if it was made under this key and is undamaged."""
        folder = f"{self._folder}/{_MODEL}/{key}"
        with suppress(OSError, ModelError):
            listed = listed_files(parse_manifest(read_bytes(f"{folder}/{MANIFEST_NAME}"), folder))
            if all(checksum(read_bytes(f"{folder}/{name}")) == sha256 for name, sha256 in listed.items()):
                return {name: f"{folder}/{name}" for name in [*listed, MANIFEST_NAME]}
        return None

    def keep_model(self, key: str, files: Files) -> None:
        remove(f"{self._folder}/{_MODEL}")
        for name, content in files.items():
            place_file(content, Path(self._folder, _MODEL, key, name))

    def _folder_of(self, found: Input) -> str:
        return f"{self._folder}/{digest(found.name)}"

    def _entry(self, found: Input) -> tuple[str, dict[str, Any]]:
        """The entry is empty if it is missing or damaged."""
        folder = self._folder_of(found)
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads(read_bytes(f"{folder}/{_ENTRY}"))
            if stored["digest"] == digest(stored["entry"]):
                return folder, stored["entry"]
        return folder, {}


@contextmanager
def open_cache(folder: str, definition: Definition, reading: ReadOptions, output: str) -> Iterator[CountCache]:
    folder = absolute(folder)
    if is_remote(folder):
        raise UsageError(f"--cache {folder} is in an object store, which has no locks; give a local or mounted folder.")
    folder = str(Path(folder).resolve())
    if is_within(folder, output) or is_within(output, folder):
        raise UsageError(f"--cache {folder} and the model {output} overlap; keep them in separate folders.")
    _claim(folder)
    with locked(Path(folder, "_lock"), folder):
        yield CountCache(_folder_for(folder, definition, reading))


def _folder_for(cache: str, definition: Definition, reading: ReadOptions) -> str:
    """Each way of counting has a folder of its own. Format 1 left the features and language data out of its name."""
    way = definition.task, cast(CorpusSettings, definition.settings).counting(), reading
    meaning = {name: definition.stored()[name] for name in ("features", "language")}
    folder, of_format_1 = Path(cache, digest(*way, meaning)), Path(cache, digest(*way))
    is_migrated = folder.exists() or not of_format_1.exists()
    if not is_migrated and meaning == implied_by_format_1(definition.task, definition.settings.window):
        of_format_1.rename(folder)
    return str(folder)


def _claim(folder: str) -> None:
    marker = f"{folder}/{_MARKER}"
    if not Path(folder).is_file() and not [name for name in names_in(folder) if not name.startswith(".")]:
        write_bytes(marker, json.dumps(_FORMAT).encode())
    try:
        found = json.loads(read_bytes(marker))
        is_ours, version = found["format"] == _FORMAT["format"], int(found["format_version"])
    except OSError, ValueError, KeyError, TypeError:
        is_ours, version = False, 0
    if not is_ours:
        raise UsageError(f"{folder} exists and is no cache of pwsd; give --cache a new or empty folder.")
    if version > _FORMAT["format_version"]:
        raise ModelError(
            f"The cache {folder} has format version {version}, and this pwsd reads up to version "
            f"{_FORMAT['format_version']}; upgrade pwsd, or give --cache another folder."
        )
    if version < _FORMAT["format_version"]:
        write_bytes(marker, json.dumps(_FORMAT).encode())


def _write_entry(folder: str, entry: dict[str, Any]) -> None:
    write_bytes(f"{folder}/{_ENTRY}", json.dumps({"digest": digest(entry), "entry": entry}).encode())


def _crc(path: str) -> int | None:
    with suppress(FileNotFoundError), open_raw(path) as file:
        crc = 0
        while chunk := file.read(1 << 20):
            crc = zlib.crc32(chunk, crc)
        return crc
    return None
