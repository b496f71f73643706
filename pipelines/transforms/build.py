"""Building as a transform for your own Beam pipelines."""

import hashlib
import uuid
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from itertools import accumulate, groupby
from os import fspath
from pathlib import Path
from typing import Any

from pwsd.errors import InputError, ModelError, UsageError
from pwsd.formats.batch import Batch
from pwsd.formats.files import AnyPath, absolute, exists, is_remote, read_bytes, remove
from pwsd.formats.options import ReadOptions
from pwsd.kernels.strings import Strings
from pwsd.learning.corpus.counting import count_piece
from pwsd.learning.corpus.finishing import CountedPiece, Finishing
from pwsd.model.manifest import MANIFEST_NAME, parse_manifest
from pwsd.tasks import define
from pwsd.tasks.settings import CorpusSettings

from ..runtime.beam_import import beam
from ..runtime.options import RunOptions
from ..runtime.publishing import beside, check_replaceable, locked, publish_folder
from .annotate import Element, Fields, texts_in

_BATCH_BYTES = 1 << 20

CountedPart = tuple[CountedPiece, tuple[str, str]]  # With a name and a checksum for the manifest.


class BuildModel(beam.PTransform):
    """Build a model from strings or dicts, each a document, and give its path. Options are those of `pwsd build`.

    The documents are shuffled into `parts` by a hash of their text, so their order changes no byte of the model.
    All windows make one model.
    A part must fit in a worker's memory, and every worker must see the output's folder.
    """

    def __init__(
        self,
        output: AnyPath,
        *,
        task: str = "articles",
        text_field: Fields = "text",
        parts: int = 16,
        wrapped: bool = False,
        **given: Any,
    ) -> None:
        super().__init__()
        definition = define(task, **given)
        if not isinstance(definition.settings, CorpusSettings):
            raise UsageError(f"The {task} task needs tagged examples, not raw text; use build_model.")
        self._definition, self._parts, self._wrapped = definition, parts, wrapped
        self._fields, self._output = ReadOptions(text_field).fields, absolute(fspath(output))
        self._work = beside(self._output, f"work-{uuid.uuid4().hex}")
        check_replaceable(self._output, "build")

    def expand(self, texts: beam.PCollection) -> beam.PCollection:
        return (
            texts
            | "Join the windows" >> beam.WindowInto(beam.transforms.window.GlobalWindows())
            | "Choose parts" >> beam.FlatMap(_with_parts, self._fields, self._parts)
            | "Shuffle" >> beam.GroupByKey()
            | "Count" >> beam.MapTuple(self._count)
            | "Gather" >> beam.combiners.ToList()
            | "Merge, fit and publish" >> beam.Map(self._finish)
        )

    def _count(self, part: int, texts: Iterable[bytes]) -> CountedPart:
        ordered, name = sorted(texts), f"part-{part:05}"
        content = hashlib.sha256()
        for text in ordered:
            content.update(hashlib.sha256(text).digest())
        task, memory = self._definition.make_task(), RunOptions.of(1).step_memory
        counted = count_piece(task, self._batches(ordered), f"{self._work}/{name}", memory)
        return (f"{self._work}/{name}", counted), (name, content.hexdigest())

    def _batches(self, texts: Sequence[bytes]) -> Iterator[Batch]:
        placed = zip(accumulate(map(len, texts)), texts, strict=True)
        for _, together in groupby(placed, key=lambda pair: pair[0] // _BATCH_BYTES):
            yield Batch(Strings.of_bytes([text for _, text in together]), self._wrapped)

    def _finish(self, parts: Sequence[CountedPart]) -> str:
        """A runner may call this again, after a failure or a success, and even while another call is at work."""
        pieces, inputs = [piece for piece, _ in parts], sorted(named for _, named in parts)
        lock = Path(beside(self._output, "lock"))
        with nullcontext() if is_remote(self._output) else locked(lock, self._output, waits=True):
            try:
                if not self._was_published(pieces, inputs):
                    self._publish(sorted(pieces, key=lambda piece: piece[0]), inputs)
            except InputError, UsageError:  # Trying again would not help.
                remove(self._work)
                raise
            remove(self._work)
        return self._output

    def _publish(self, pieces: Sequence[CountedPiece], inputs: Sequence[tuple[str, str]]) -> None:
        finishing = Finishing(self._definition, self._work, RunOptions.of(1).step_memory)
        files = finishing.model_files(pieces, inputs, lambda _, function, items: [*map(function, items)])
        publish_folder(files, self._output, "build")

    def _was_published(self, pieces: Sequence[CountedPiece], inputs: Sequence[tuple[str, str]]) -> bool:
        """The counts are removed only once the output holds their model."""
        if all(exists(prefix + suffix) for prefix, piece in pieces for suffix in piece["suffixes"]):
            return False
        with suppress(OSError, ModelError):
            manifest = parse_manifest(read_bytes(f"{self._output}/{MANIFEST_NAME}"), self._output)
            return [(named["name"], named["sha256"]) for named in manifest["inputs"]] == inputs
        return False


def _with_parts(element: Element, fields: Sequence[str], parts: int) -> Iterator[tuple[int, bytes]]:
    for text in texts_in(element, fields).values():
        try:
            encoded = text.encode()
        except UnicodeEncodeError:
            cause = f"The text {text[:40]!a} holds a lone surrogate"
            raise InputError(f"{cause}; decode it with its true encoding.") from None
        yield zlib.crc32(encoded) % parts, encoded
