"""The jobs as Python functions: one for a text, and an ordered stream for many. Each text is a document of its own."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from os import fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict, Unpack

import orjson

from pwsd.annotating.annotator import Annotator
from pwsd.annotating.explanation import Decision, explain_batch
from pwsd.annotating.records import annotations_to_json
from pwsd.annotating.rewrite import rewrite
from pwsd.errors import InputError, UsageError
from pwsd.formats.batch import Batch
from pwsd.formats.fields import field_names
from pwsd.formats.files import AnyPath, absolute, path_list
from pwsd.formats.grouping import up_to
from pwsd.formats.markups import MAX_DOCUMENT_BYTES, NONE, TOO_LARGE_TO_PARSE, markup_of
from pwsd.kernels.strings import Strings
from pwsd.model.manifest import MANIFEST_NAME
from pwsd.tasks.settings import JobOptions

if TYPE_CHECKING:
    import pyarrow as pa

MAX_TEXT_BYTES = 256 << 20
_BATCH_CHARACTERS = 512 << 10
_COST_OF_A_TEXT = 16  # In characters, so that empty texts fill a batch too.


class Options(TypedDict, total=False):
    """The keyword arguments of every function, named as on the command line."""

    model: AnyPath | Sequence[AnyPath] | None
    scorer: str | None
    wrapped: bool
    locale: str
    confidence: float | None
    markup: str
    leave: Sequence[str]
    style: str
    lexicon: AnyPath | None


class Annotation(TypedDict):
    task: str
    start: int
    end: int
    label: str
    probability: float
    replacement: NotRequired[str]
    rewritten_start: NotRequired[int]
    rewritten_end: NotRequired[int]
    pronunciation: NotRequired[str]


def restore(text: str, **options: Unpack[Options]) -> str:
    """Put articles into text that has none. Articles that are there already stay."""
    return _rewritten(annotator_for("restore", options), [text])[0]


def correct(text: str, **options: Unpack[Options]) -> str:
    """Insert, delete and replace articles. A higher `confidence` makes fewer and safer edits."""
    return _rewritten(annotator_for("correct", options), [text])[0]


def speak(text: str, **options: Unpack[Options]) -> str:
    """Write numbers out as they are spoken and, in the `style` tts, asr or ssml, all else that is no plain word."""
    return _rewritten(annotator_for("speak", options), [text])[0]


def tag(text: str, **options: Unpack[Options]) -> list[Annotation]:
    """Return the senses of the words and numbers."""
    return annotate(text, "tag", **options)


def annotate(text: str, jobs: str | Sequence[str], **options: Unpack[Options]) -> list[Annotation]:
    """Return what one job, or several together, find in the text, without rewriting it."""
    return next(_annotated(annotator_for(jobs, options), [text]))


def restore_many(texts: Iterable[str], **options: Unpack[Options]) -> Iterator[str]:
    """Yield `restore` of each text, in order, working on many at a time."""
    return _rewritten_stream(annotator_for("restore", options), texts)


def correct_many(texts: Iterable[str], **options: Unpack[Options]) -> Iterator[str]:
    """Yield `correct` of each text, in order, working on many at a time."""
    return _rewritten_stream(annotator_for("correct", options), texts)


def speak_many(texts: Iterable[str], **options: Unpack[Options]) -> Iterator[str]:
    """Yield `speak` of each text, in order, working on many at a time."""
    return _rewritten_stream(annotator_for("speak", options), texts)


def tag_many(texts: Iterable[str], **options: Unpack[Options]) -> Iterator[list[Annotation]]:
    """Yield `tag` of each text, in order, working on many at a time."""
    return annotate_many(texts, "tag", **options)


def annotate_many(
    texts: Iterable[str], jobs: str | Sequence[str], **options: Unpack[Options]
) -> Iterator[list[Annotation]]:
    """Yield `annotate` of each text, in order, working on many at a time."""
    annotator = annotator_for(jobs, options)
    return (found for group in _groups(texts) for found in _annotated(annotator, group))


def annotate_table(
    table: Any,
    jobs: str | Sequence[str],
    *,
    text_field: str | Sequence[str] = "text",
    field_prefix: str = "",
    **options: Unpack[Options],
) -> pa.Table:
    """Return an Arrow, pandas or Polars table, or a dataset, as Arrow with the columns that `pwsd annotate` adds."""
    from pwsd.annotating.tables import annotated_table  # Not at the top: the other functions start without Arrow.

    fields = field_names(text_field)
    if not (fields and all(fields)):
        raise UsageError("text_field is empty; name the column that holds the text.")
    return annotated_table(table, annotator_for(jobs, options), fields, field_prefix)


def explain(text: str, jobs: str | Sequence[str] | None = None, **options: Unpack[Options]) -> list[Decision]:
    """Return each decision with its probabilities and weightiest table rows.

    By default the jobs are restore, speak and tag or, where models are given, the first job of each.
    """
    annotator = annotator_for(jobs, options)
    batch = batch_of([text], annotator)
    if batch.markup != NONE:
        raise UsageError("explain takes plain text; give it the sentence without its markup.")
    return explain_batch(annotator, batch)


def annotator_for(jobs: str | Sequence[str] | None, options: Options) -> Annotator:
    if unknown := options.keys() - Options.__optional_keys__:
        raise UsageError(f"There is no option {min(unknown)!r}; choose among {', '.join(Options.__annotations__)}.")
    given = dict(options)
    given.pop("model", None)
    paths = tuple(path_list(options.get("model") or ()))
    names = None if jobs is None else (jobs,) if isinstance(jobs, str) else tuple(jobs)
    stamps = [_stamp(Path(path, MANIFEST_NAME)) for path in paths]
    if lexicon := options.get("lexicon"):
        given["lexicon"] = absolute(fspath(lexicon))
        stamps.append(_stamp(Path(lexicon)))
    return _loaded(names, JobOptions(paths, **given), tuple(stamps))  # type: ignore[arg-type]


@lru_cache(maxsize=16)
def _loaded(jobs: tuple[str, ...] | None, options: JobOptions, stamps: object) -> Annotator:
    return Annotator(jobs, options)


def _stamp(file: Path) -> tuple[int, int] | None:
    """Return something that changes when a local file is written anew."""
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def _rewritten(annotator: Annotator, texts: Sequence[str]) -> list[str]:
    batch = batch_of(texts, annotator)
    return rewrite(batch, annotator.annotate(batch)).to_list()


def _rewritten_stream(annotator: Annotator, texts: Iterable[str]) -> Iterator[str]:
    return (text for group in _groups(texts) for text in _rewritten(annotator, group))


def _annotated(annotator: Annotator, texts: Sequence[str]) -> Iterator[list[Annotation]]:
    """Make each text's objects only when asked for: a whole batch's would keep the garbage collector busy."""
    batch = batch_of(texts, annotator)
    return map(orjson.loads, annotations_to_json(batch, annotator.annotate(batch)).to_list())


def batch_of(texts: Sequence[str], annotator: Annotator) -> Batch:
    try:
        strings = Strings.of_bytes(list(map(str.encode, texts)))
    except UnicodeEncodeError as error:
        raise InputError(
            f"A text holds the lone surrogate {error.object[error.start]!r} at character {error.start}; "
            "decode it again with its true encoding."
        ) from None
    except TypeError:
        wrong = next(text for text in texts if not isinstance(text, str))
        raise TypeError(f"A text must be a str, not {type(wrong).__name__}.") from None
    if len(strings.data) > MAX_TEXT_BYTES:
        raise InputError(f"A text is longer than {MAX_TEXT_BYTES >> 20} MiB; split it at its empty lines.")
    markup = markup_of("", annotator.options.markup)
    if markup != NONE and (strings.offsets[1:] - strings.offsets[:-1] > MAX_DOCUMENT_BYTES).any():
        raise InputError(f"A text {TOO_LARGE_TO_PARSE}.")
    return Batch(strings, annotator.options.wrapped, markup=markup)


def _groups(texts: Iterable[str]) -> Iterator[list[str]]:
    """Yield groups that double in size, so that the first results come at once and the rest in bulk."""
    if isinstance(texts, str | bytes):
        raise TypeError("Give an iterable of texts, or call the function for one text.")
    remaining, limit = chain(texts), 0
    while group := list(up_to(remaining, _cost, limit)):
        yield group
        limit = min(2 * sum(map(_cost, group)), _BATCH_CHARACTERS)


def _cost(text: object) -> int:
    """What is no string ends its group, and so is refused at once."""
    return _COST_OF_A_TEXT + len(text) if isinstance(text, str) else _BATCH_CHARACTERS
