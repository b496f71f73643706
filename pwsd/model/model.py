"""A model: the files of its folder, and the table and scorers made from them."""

import io
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pwsd.errors import ModelError
from pwsd.formats.checksums import checksum
from pwsd.formats.files import exists, read_bytes
from pwsd.model.manifest import MANIFEST_NAME, damaged, definition_in, listed_files, parse_manifest, with_manifest
from pwsd.scorers import scorer_class
from pwsd.scorers.base import Learned, Scorer
from pwsd.tables.index_cache import cached_arrays
from pwsd.tables.table import Entries, Table
from pwsd.tasks import BUNDLED_NAMES
from pwsd.tasks.base import Task

if TYPE_CHECKING:
    import pyarrow as pa

BUNDLED = Path(__file__).parents[1] / "models"
_ROWS_WORTH_CACHING = 20_000


class Model:
    def __init__(self, files: Mapping[str, bytes], name: str, stored: bool = False) -> None:
        self.files = files
        self.name = name
        self.manifest = parse_manifest(files[MANIFEST_NAME], name)
        self.digest = checksum(files[MANIFEST_NAME])
        self._stored = stored
        self._scorers: dict[str, Scorer] = {}

    @classmethod
    def open(cls, folder: str | Path) -> Model:
        """Read a model whole, checking every file, even while a rebuild replaces it."""
        folder = str(folder)
        while True:
            manifest = _read_manifest(folder)
            try:
                return cls({MANIFEST_NAME: manifest, **_read_listed_files(folder, manifest)}, folder, stored=True)
            except ModelError:
                if _read_manifest(folder) == manifest:
                    raise

    @staticmethod
    @cache
    def bundled(task: str) -> Model:
        return Model.open(BUNDLED / task)

    @classmethod
    def named(cls, name: str) -> Model:
        """Open a folder or, where there is no model of that name, a bundled one."""
        return cls.bundled(name) if is_bundled(name) else cls.open(name)

    @classmethod
    def assemble(
        cls,
        task: Task,
        files: Mapping[str, bytes],
        sites: int,
        rows: int,
        inputs: Sequence[tuple[str, str]] = (),
        **origins: Mapping[str, Any] | None,
    ) -> Model:
        """Make a model of shards and learned files. `inputs` and `origins` are as `with_manifest` takes them."""
        checked = {name: (content, checksum(content)) for name, content in files.items()}
        return cls(
            with_manifest(task.definition, {"sites": sites, "rows": rows}, inputs, checked, **origins), "in memory"
        )

    def save(self, folder: str | Path) -> None:
        """Write the files into a new local folder."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            Path(folder, name).write_bytes(content)

    @cached_property
    def task(self) -> Task:
        return definition_in(self.manifest).make_task()

    @cached_property
    def table(self) -> Table:
        def index() -> Table:
            return index_shards(self.shards(), self.manifest["rows"])

        if not self._stored or self.manifest["rows"] < _ROWS_WORTH_CACHING:
            return index()
        return Table.from_arrays(cached_arrays(self.digest, lambda: index().to_arrays()), cache_name=self.digest)

    def rows(self) -> pa.Table:
        """Return the count table with its strings, in the order of `table`'s rows."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        return pa.concat_tables(pq.ParquetFile(pa.BufferReader(shard)).read() for shard in self.shards())

    def scorer(self, name: str | None = None) -> Scorer:
        """Return the named scorer, or the best that the model holds."""
        held = self.manifest["scorers"]
        name = name or held[0]
        if name not in held:
            raise ModelError(
                f"The {self.task.name} model {self.name} holds only the {' and '.join(held)} scorer; "
                f"choose that, or build it with --scorer {name}."
            )
        if name not in self._scorers:
            self._scorers[name] = scorer_class(name)(self.table, self.task.design, self.task.settings, self.learned())
        return self._scorers[name]

    def learned(self) -> Learned:
        names = (file["name"] for file in self.manifest["learned"])
        return {Path(name).stem.split("-")[1]: np.load(io.BytesIO(self.files[name])) for name in names}

    def shards(self) -> list[bytes]:
        return [self.files[shard["name"]] for shard in self.manifest["shards"]]


def is_bundled(name: str) -> bool:
    return name in BUNDLED_NAMES and not exists(f"{name}/{MANIFEST_NAME}")


def index_shards(shards: Sequence[bytes], rows: int) -> Table:
    from pwsd.tables.shards import read_shard  # Not at the top: a cached index needs no Parquet reader.

    return Table.of(Entries.from_rows((batch for shard in shards for batch in read_shard(shard)), rows))


def learned_files(learned: Learned) -> dict[str, bytes]:
    files = {}
    for name, array in learned.items():
        np.save(content := io.BytesIO(), array, allow_pickle=False)
        files[f"learned-{name}.npy"] = content.getvalue()
    return files


def _read_manifest(folder: str) -> bytes:
    try:
        return read_bytes(f"{folder}/{MANIFEST_NAME}")
    except FileNotFoundError, NotADirectoryError:
        raise ModelError(f"There is no model at {folder}; give a folder that `pwsd build` made.") from None


def _read_listed_files(folder: str, manifest_content: bytes) -> dict[str, bytes]:
    files = {}
    for name, sha256 in listed_files(parse_manifest(manifest_content, folder)).items():
        try:
            files[name] = read_bytes(f"{folder}/{name}")
        except FileNotFoundError:
            raise damaged(folder, f"{name} is missing") from None
        if checksum(files[name]) != sha256:
            raise damaged(folder, f"{name} does not match its checksum")
    return files
