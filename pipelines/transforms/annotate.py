"""The jobs as transforms for your own Beam pipelines. Elements are strings or dicts, and are batched inside."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, ClassVar, Unpack

import orjson

from pwsd.annotating.records import annotations_to_json
from pwsd.annotating.rewrite import rewrite
from pwsd.api import Options, annotator_for, batch_of
from pwsd.errors import InputError
from pwsd.formats.batch import Places
from pwsd.formats.fields import FieldError, texts_of
from pwsd.formats.options import ReadOptions, WriteOptions

from ..runtime.beam_import import beam

_BATCH_CHARACTERS = 512 << 10
_COST_OF_A_TEXT = 16  # In characters, so that empty texts fill a batch too.

Element = str | Mapping[str, Any]
Fields = str | Sequence[str]
WindowedValue = beam.utils.windowed_value.WindowedValue


class Annotate(beam.PTransform):
    """Run one job, or several together. Each element is a document, and comes out as a record, as in `pwsd annotate`.

    A dict keeps its fields, and gains `annotations` and, where a job edits, `rewritten`. A string becomes such a dict.
    Each keeps its event time and window.
    The other options are those of `pwsd.annotate`; a model must lie where every worker can read it.
    """

    _keeps_strings: ClassVar[bool] = False

    def __init__(
        self,
        jobs: str | Sequence[str],
        *,
        text_field: Fields = "text",
        field_prefix: str = "",
        **options: Unpack[Options],
    ) -> None:
        super().__init__()
        annotator_for(jobs, options)  # A wrong option fails here, not on a worker.
        fields, writing = ReadOptions(text_field).fields, WriteOptions(field_prefix=field_prefix)
        self._work = _AnnotateInBatches(jobs, options, fields, writing, self._keeps_strings)

    def expand(self, elements: beam.PCollection) -> beam.PCollection:
        return elements | "Annotate" >> beam.ParDo(self._work)


class _OneJob(Annotate):
    _job: ClassVar[str]
    _keeps_strings = True

    def __init__(self, *, text_field: Fields = "text", field_prefix: str = "", **options: Unpack[Options]) -> None:
        super().__init__(self._job, text_field=text_field, field_prefix=field_prefix, **options)


class RestoreArticles(_OneJob):
    """Put articles into text that has none. A string comes out rewritten, and a dict as from `Annotate`."""

    _job = "restore"


class CorrectArticles(_OneJob):
    """Insert, delete and replace articles. A string comes out rewritten, and a dict as from `Annotate`."""

    _job = "correct"


class SpeakNumbers(_OneJob):
    """Write numbers out as they are spoken. A string comes out rewritten, and a dict as from `Annotate`."""

    _job = "speak"


class TagSenses(_OneJob):
    """Tag the senses of words and numbers. Each element comes out as a record, as from `Annotate`."""

    _job, _keeps_strings = "tag", False


class _AnnotateInBatches(beam.DoFn):
    """Beam's own batching would give all elements of a batch one timestamp."""

    def __init__(
        self, jobs: Fields, options: Options, fields: Sequence[str], writing: WriteOptions, keeps_strings: bool
    ) -> None:
        self._jobs, self._options, self._keeps_strings = jobs, options, keeps_strings
        self._fields, self._writing = fields, writing

    def setup(self) -> None:
        annotator_for(self._jobs, self._options)  # It is loaded once in a process, and shared by its threads.

    def start_bundle(self) -> None:
        self._waiting: list[WindowedValue] = []
        self._texts: list[dict[str, str]] = []
        self._size = 0

    def process(
        self, element: Element, windowed: Any = beam.DoFn.WindowedValueParam, window: Any = beam.DoFn.WindowParam
    ) -> Iterator[Any]:
        """Asking for `window` makes Beam call this once for each window of an element, and add none to a result."""
        texts = texts_in(element, self._fields)
        self._waiting.append(windowed)
        self._texts.append(texts)
        self._size += _COST_OF_A_TEXT + sum(map(len, texts.values()))
        if self._size >= _BATCH_CHARACTERS:
            yield from self.finish_bundle()

    def finish_bundle(self) -> Iterator[Any]:
        waiting, texts = self._waiting, self._texts
        self.start_bundle()
        results = self._results([windowed.value for windowed in waiting], texts) if waiting else ()
        for windowed, result in zip(waiting, results, strict=True):
            yield windowed.with_value(result)

    def _results(self, elements: Sequence[Element], texts: Sequence[Mapping[str, str]]) -> Iterator[Any]:
        annotator = annotator_for(self._jobs, self._options)
        batch = batch_of([text for some in texts for text in some.values()], annotator)
        found = annotator.annotate(batch)
        rewritten = iter(rewrite(batch, found).to_list() if annotator.rewrites else ())
        if self._keeps_strings and all(isinstance(element, str) for element in elements):
            yield from rewritten
            return
        names = self._writing.added_fields(annotator.rewrites)
        arrays = annotations_to_json(batch, found, Places.of(texts)).to_list()
        for element, paths, array in zip(elements, texts, arrays, strict=True):
            by_path: dict[str, Any] = dict(zip(paths, islice(rewritten, len(paths)), strict=False))
            if self._keeps_strings and isinstance(element, str):
                yield by_path[""]
                continue
            record: dict[str, Any] = {self._fields[0]: element} if isinstance(element, str) else {**element}
            if names[0] in record or names[-1] in record:
                taken = next(name for name in names if name in record)
                raise InputError(f"A record already has the field {taken!r}; give a field_prefix, such as 'pwsd_'.")
            record[names[0]] = orjson.loads(array)
            if annotator.rewrites:
                record[names[1]] = by_path.get("", by_path)
            yield record


def texts_in(element: Element, fields: Sequence[str]) -> dict[str, str]:
    if isinstance(element, str):
        return {"": element}
    if not isinstance(element, Mapping):
        raise TypeError(f"An element must be a str or a dict, not {type(element).__name__}.")
    try:
        return texts_of(element, fields, "text_field")
    except FieldError as error:
        raise InputError(f"In a record {error}.") from None
