"""The text that the refined scorer is fitted on, kept beside the runs so that no input is read twice."""

import hashlib
from contextlib import ExitStack
from typing import Any

import pyarrow as pa

from pwsd.formats.batch import Batch
from pwsd.formats.files import create, open_raw
from pwsd.formats.schema import arrow_schema
from pwsd.kernels.strings import Strings

PASSAGES_SUFFIX = ".passages"
_SCHEMA = arrow_schema("passages")
_OPTIONS = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)


class PassageWriter(ExitStack):
    def __init__(self, prefix: str) -> None:
        super().__init__()
        self.written: list[dict[str, Any]] = []
        self._path = prefix + PASSAGES_SUFFIX

    def add(self, batch: Batch, sites: int) -> None:
        if not self.written:
            file = self.enter_context(create(self._path))
            self._writer = self.enter_context(pa.ipc.new_file(file, _SCHEMA, options=_OPTIONS))
        self._writer.write_batch(pa.record_batch([batch.texts.to_arrow()], schema=_SCHEMA))
        content = hashlib.sha256(batch.texts.data.data)
        content.update(batch.texts.offsets.data)
        self.written.append(
            {
                "hash": content.hexdigest()[:16],
                "number": len(self.written),
                "sites": sites,
                "bytes": len(batch.texts.data),
                "wrapped": batch.wrapped,
                "context": batch.context,
            }
        )


def read_passage(prefix: str, passage: dict[str, Any]) -> Batch:
    with open_raw(prefix + PASSAGES_SUFFIX) as file:
        texts = pa.ipc.open_file(file).get_batch(passage["number"])["text"]
    return Batch(Strings.from_arrow(texts), passage["wrapped"], passage["context"])
