"""The jobs as transforms for your own Beam pipelines. Elements are strings or dicts, and are batched inside."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Unpack

import orjson

from pwsd.api import Options, annotator_for, batch_of
from pwsd.errors import InputError
from pwsd.records import annotations_to_json
from pwsd.rewrite import rewrite

from .beam_import import beam
from .options import WriteOptions
from .readers.base import no_text_field

_BATCH_CHARACTERS = 512 << 10
_COST_OF_A_TEXT = 16  # In characters, so that empty texts fill a batch too.

Element = str | Mapping[str, Any]


class Annotate(beam.PTransform):
    """Run one job, or several together. Each element is a document, and comes out as a record, as in `pwsd annotate`.

    A dict keeps its fields, and gains `annotations` and, where a job edits, `rewritten`. A string becomes such a dict.
    The other options are those of `pwsd.annotate`; a model must lie where every worker can read it.
    """

    _keeps_strings: ClassVar[bool] = False

    def __init__(
        self, jobs: str | Sequence[str], *, text_field: str = "text", field_prefix: str = "", **options: Unpack[Options]
    ) -> None:
        super().__init__()
        annotator_for(jobs, options)  # A wrong option fails here, not on a worker.
        fields = WriteOptions(field_prefix=field_prefix)
        self._work = _AnnotateBatch(jobs, options, text_field, fields, self._keeps_strings)

    def expand(self, elements: beam.PCollection) -> beam.PCollection:
        batching = beam.BatchElements(_BATCH_CHARACTERS, _BATCH_CHARACTERS, element_size_fn=self._work.size_of)
        return elements | "Batch" >> batching | "Annotate" >> beam.ParDo(self._work)


class _OneJob(Annotate):
    _job: ClassVar[str]
    _keeps_strings = True

    def __init__(self, *, text_field: str = "text", field_prefix: str = "", **options: Unpack[Options]) -> None:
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


class _AnnotateBatch(beam.DoFn):
    def __init__(
        self, jobs: str | Sequence[str], options: Options, text_field: str, fields: WriteOptions, keeps_strings: bool
    ) -> None:
        self._jobs, self._options, self._keeps_strings = jobs, options, keeps_strings
        self._text_field, self._fields = text_field, fields

    def setup(self) -> None:
        annotator_for(self._jobs, self._options)  # It is loaded once in a process, and shared by its threads.

    def size_of(self, element: Element) -> int:
        return _COST_OF_A_TEXT + len(text_of(element, self._text_field))

    def process(self, elements: Sequence[Element]) -> Iterator[Any]:
        annotator = annotator_for(self._jobs, self._options)
        texts = [element if isinstance(element, str) else element[self._text_field] for element in elements]
        batch = batch_of(texts, annotator)
        found = annotator.annotate(batch)
        rewritten = rewrite(batch, found).to_list() if annotator.rewrites else []
        if self._keeps_strings and all(isinstance(element, str) for element in elements):
            yield from rewritten
            return
        names = self._fields.added_fields(annotator.rewrites)
        for at, (element, array) in enumerate(zip(elements, annotations_to_json(batch, found).to_list(), strict=True)):
            if self._keeps_strings and isinstance(element, str):
                yield rewritten[at]
                continue
            record = {self._text_field: element} if isinstance(element, str) else {**element}
            if names[0] in record or names[-1] in record:
                taken = next(name for name in names if name in record)
                raise InputError(f"A record already has the field {taken!r}; give a field_prefix, such as 'pwsd_'.")
            record[names[0]] = orjson.loads(array)
            if annotator.rewrites:
                record[names[1]] = rewritten[at]
            yield record


def text_of(element: Element, text_field: str) -> str:
    if isinstance(element, str):
        return element
    if not isinstance(element, Mapping):
        raise TypeError(f"An element must be a str or a dict, not {type(element).__name__}.")
    if text_field not in element:
        raise InputError(f"In a record {no_text_field(text_field, map(str, element), 'text_field')}.")
    if not isinstance(text := element[text_field], str):
        raise InputError(f"The field {text_field!r} of a record is {text!r:.40}, not a string; filter it out.")
    return text
