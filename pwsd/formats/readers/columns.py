"""The texts within a table's columns: what `fields.texts_of` gives for each row, a column at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pwsd.formats.batch import Places
from pwsd.formats.fields import FieldError, joined, no_text_field
from pwsd.formats.json_encoding import concatenated, is_list
from pwsd.kernels.arrays import Longs
from pwsd.kernels.strings import Strings

_NO_ROWS = np.empty(0, np.int64)
_TEXT_TYPES = (
    *(pa.string(), pa.large_string(), pa.string_view()),
    *(pa.binary(), pa.large_binary(), pa.binary_view(), pa.null()),
)


class Texts(NamedTuple):
    texts: pa.LargeBinaryArray  # Not yet known to be UTF-8.
    rows: Longs  # The row of each.
    paths: pa.LargeStringArray | None  # None where each row has its one text, in a plain field.
    textless: Longs  # Rows with an empty list, which need no text.

    def places(self, row_count: int) -> Places | None:
        if self.paths is None:
            return None
        return Places(self.rows.searchsorted(np.arange(row_count + 1)), Strings.from_arrow(self.paths))


def texts_in(table: pa.RecordBatch, fields: Sequence[str]) -> Texts:
    """Leave out the nulls. Raises `FieldError`."""
    names = table.schema.names
    if len(fields) == 1 and (at := text_column(names, fields[0])) is not None and _holds_text(table.field(at).type):
        return _leaves(Texts(table.column(at), np.arange(len(table)), None, _NO_ROWS))
    parts = [_follow(table, field) for field in fields]
    rows = np.concatenate([part.rows for part in parts])
    order = np.argsort(rows, kind="stable")
    texts, paths = pa.concat_arrays([part.texts for part in parts]), pa.concat_arrays([part.paths for part in parts])
    return Texts(texts.take(order), rows[order], paths.take(order), np.concatenate([part.textless for part in parts]))


def text_column(names: Sequence[str], wanted: str) -> int | None:
    """Find a column by its exact name, or else whatever the letter case and the spaces around it."""
    if wanted in names:
        return names.index(wanted)
    loose = [name.strip().casefold() for name in names]
    return loose.index(wanted.casefold()) if wanted.casefold() in loose else None


def _follow(table: pa.RecordBatch, field: str) -> Texts:
    names, columns, rest = table.schema.names, table.columns, field
    no_paths = pa.repeat(pa.scalar("", pa.large_string()), len(table))
    reached, path = Texts(None, np.arange(len(table)), no_paths, _NO_ROWS), ""
    while rest:
        name, _, rest = (rest, "", "") if text_column(names, rest) is not None else rest.partition(".")
        if (at := text_column(names, name)) is None:
            raise FieldError(no_text_field(field, [joined(path, name) for name in names]))
        reached = reached._replace(texts=columns[at], paths=concatenated([reached.paths, "." * bool(path) + names[at]]))
        path = joined(path, names[at])
        while is_list(reached.texts.type):
            reached = _elements(reached)
        kind = reached.texts.type
        names, columns = (kind.names, reached.texts.flatten()) if pa.types.is_struct(kind) else ([], [])
    if not _holds_text(kind):
        raise FieldError(f"the field {field!r} holds {kind}; name one of strings by --text-field")
    return _leaves(reached)


def _elements(lists: Texts) -> Texts:
    lengths = pc.list_value_length(lists.texts).fill_null(-1).to_numpy()
    parents = np.repeat(np.arange(len(lengths)), np.maximum(lengths, 0))
    indices = pa.array(np.arange(len(parents)) - parents.searchsorted(parents)).cast(pa.large_string())
    paths = concatenated([lists.paths.take(parents), "[", indices, "]"]) if lists.paths is not None else None
    textless = np.append(lists.textless, lists.rows[lengths == 0])
    return Texts(lists.texts.flatten(), lists.rows[parents], paths, textless)


def _leaves(reached: Texts) -> Texts:
    texts = decoded(reached.texts).cast(pa.large_binary())
    if not texts.null_count:
        return reached._replace(texts=texts)
    is_text = texts.is_valid()
    paths = None if reached.paths is None else reached.paths.filter(is_text)
    return Texts(texts.filter(is_text), reached.rows[np.asarray(is_text)], paths, reached.textless)


def decoded(column: pa.Array) -> pa.Array:
    """Arrow cannot take from a dictionary of views, which is what Polars makes."""
    is_coded = pa.types.is_dictionary(column.type) and _holds_text(column.type)
    return column.dictionary.cast(pa.large_binary()).take(column.indices) if is_coded else column


def _holds_text(kind: pa.DataType) -> bool:
    return (kind.value_type if pa.types.is_dictionary(kind) else kind) in _TEXT_TYPES
