"""Building as a transform for your own Beam pipelines."""

import hashlib
import uuid
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import accumulate, groupby
from os import fspath
from pathlib import Path
from typing import Any

from pwsd.building.counting import count_piece
from pwsd.building.finishing import CountedPiece, Finishing
from pwsd.errors import InputError, UsageError
from pwsd.files import AnyPath, absolute, is_remote, remove
from pwsd.settings import CorpusSettings
from pwsd.strings import Strings
from pwsd.tasks import make_task, settings_of
from pwsd.text.batch import Batch

from .beam_import import beam
from .build import step_memory
from .options import RunOptions
from .publishing import beside, check_replaceable, locked, publish_folder
from .transforms import Element, text_of

_BATCH_BYTES = 1 << 20

CountedPart = tuple[CountedPiece, tuple[str, str]]  # With a name and a checksum for the manifest.


class BuildModel(beam.PTransform):
    """Build a model from strings or dicts, each a document, and give its path. Options are those of `pwsd build`.

    The documents are shuffled into `parts` by a hash of their text, so their order changes no byte of the model.
    A part must fit in a worker's memory, and every worker must see the output's folder.
    """

    def __init__(
        self,
        output: AnyPath,
        *,
        task: str = "articles",
        text_field: str = "text",
        parts: int = 16,
        wrapped: bool = False,
        **given: Any,
    ) -> None:
        super().__init__()
        settings = settings_of(task, given)
        if not isinstance(settings, CorpusSettings):
            raise UsageError(f"The {task} task needs tagged examples, not raw text; use build_model.")
        self._task, self._settings, self._parts, self._wrapped = task, settings, parts, wrapped
        self._text_field, self._output = text_field, absolute(fspath(output))
        self._work = beside(self._output, f"work-{uuid.uuid4().hex}")
        check_replaceable(self._output, "build")

    def expand(self, texts: beam.PCollection) -> beam.PCollection:
        return (
            texts
            | "Choose parts" >> beam.Map(_with_part, self._text_field, self._parts)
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
        task, memory = make_task(self._task, self._settings), step_memory(RunOptions.of(1))
        counted = count_piece(task, self._batches(ordered), f"{self._work}/{name}", memory)
        return (f"{self._work}/{name}", counted), (name, content.hexdigest())

    def _batches(self, texts: Sequence[bytes]) -> Iterator[Batch]:
        placed = zip(accumulate(map(len, texts)), texts, strict=True)
        for _, together in groupby(placed, key=lambda pair: pair[0] // _BATCH_BYTES):
            yield Batch(Strings.of_bytes([text for _, text in together]), self._wrapped)

    def _finish(self, parts: Sequence[CountedPart]) -> str:
        finishing = Finishing(self._task, self._settings, self._work, step_memory(RunOptions.of(1)))
        try:
            pieces, inputs = [piece for piece, _ in parts], [named for _, named in parts]
            files = finishing.model_files(pieces, inputs, lambda _, function, items: [*map(function, items)])
            with nullcontext() if is_remote(self._output) else locked(Path(beside(self._output, "lock")), self._output):
                publish_folder(files, self._output, "build")
        finally:
            remove(self._work)
        return self._output


def _with_part(element: Element, text_field: str, parts: int) -> tuple[int, bytes]:
    text = text_of(element, text_field)
    try:
        encoded = text.encode()
    except UnicodeEncodeError:
        raise InputError(f"The text {text[:40]!a} holds a lone surrogate; decode it with its true encoding.") from None
    return zlib.crc32(encoded) % parts, encoded
