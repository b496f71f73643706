"""Annotations as users get them: a list for each text, with character offsets, as Arrow or as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import orjson

from pwsd.annotating.rewrite import append_bytes, in_text_order
from pwsd.formats.batch import Batch, Places
from pwsd.formats.schema import read_schema
from pwsd.kernels.arrays import Bytes, Ints, Longs
from pwsd.kernels.jit import inline, kernel
from pwsd.kernels.strings import Strings, copy_spans
from pwsd.tasks.annotations import Annotations

if TYPE_CHECKING:
    import pyarrow as pa

_COLUMNS = read_schema("annotation")["columns"]
_PROBABILITY_UNITS = 10_000
_NEWLINE, _RETURN, _ZERO, _POINT, _COMMA, _LIST_START, _LIST_END, _OBJECT_END = b"\n\r0.,[]}"
_LONGEST_NUMBERS = 4 * 10 + 6  # Four offsets and a probability.
_TASK, _START, _END, _LABEL, _PROBABILITY, _REPLACEMENT, _FIELD, _NEW_START, _NEW_END, _PRONUNCIATION = range(10)
_STRING_COLUMNS = _TASK, _LABEL, _REPLACEMENT, _FIELD, _PRONUNCIATION
_KEYS = [(b"," if place else b"{") + orjson.dumps(column["name"]) + b":" for place, column in enumerate(_COLUMNS)]


@dataclass(frozen=True)
class _Rows:
    first: Ints  # Record `i` has the rows `first[i]:first[i + 1]`.
    cells: Ints  # [column, row], in the schema's order. A string is its place in `strings`, or -1.
    strings: Strings


@cache
def annotations_type(has_field: bool) -> pa.ListType:
    """Return the Arrow type of a record's annotations."""
    import pyarrow as pa  # Not at the top: the filters start without it.

    columns = [column for place, column in enumerate(_COLUMNS) if has_field or place != _FIELD]
    return pa.list_(pa.struct([(column["name"], pa.type_for_alias(column["type"])) for column in columns]))


def annotations_to_arrow(
    batch: Batch, annotations: Sequence[Annotations], places: Places | None = None
) -> pa.ListArray:
    import pyarrow as pa

    rows, kind = _rows(batch, annotations, places), annotations_type(places is not None)
    strings = rows.strings.to_arrow().cast(pa.string())
    columns = [pa.array(cells, mask=cells < 0) for cells in rows.cells]
    columns[_PROBABILITY] = pa.array(rows.cells[_PROBABILITY] / _PROBABILITY_UNITS)
    for column in _STRING_COLUMNS:
        columns[column] = strings.take(columns[column])
    if places is None:
        del columns[_FIELD]
    structs = pa.StructArray.from_arrays(columns, fields=list(kind.value_type))
    return pa.ListArray.from_arrays(rows.first, structs, kind)


def annotations_to_json(batch: Batch, annotations: Sequence[Annotations], places: Places | None = None) -> Strings:
    """Return a JSON array for each text or, with `places`, for each record."""
    rows = _rows(batch, annotations, places)
    pieces = Strings.of_bytes([*_KEYS, *map(orjson.dumps, rows.strings.to_list())])
    return Strings(*_json_arrays(rows.first, rows.cells, pieces.data, pieces.offsets))


def json_lines(batch: Batch, annotations: Sequence[Annotations]) -> bytes:
    """Return a JSON record with `text` and `annotations` for each line of a batch's one text."""
    lines, found = split_lines(batch, annotations)
    arrays = annotations_to_json(lines, found)
    data, bounds = arrays.data.tobytes(), pairwise(arrays.offsets.tolist())
    texts = map(orjson.dumps, lines.texts.to_list())
    records = zip(texts, bounds, strict=True)
    return b"".join([b'{"text":%b,"annotations":%b}\n' % (text, data[start:end]) for text, (start, end) in records])


def split_lines(
    batch: Batch, annotations: Sequence[Annotations], left_out: Sequence[int] = ()
) -> tuple[Batch, list[Annotations]]:
    """Make each line of a batch's one text a text of its own, without the context and the line ends.

    `left_out` are the places of empty lines that are no records.
    """
    data = batch.texts.data
    breaks = batch.context + np.flatnonzero(data[batch.context :] == _NEWLINE)
    starts = np.concatenate([[batch.context], breaks + 1])
    ends = np.append(breaks - ((data[breaks - 1] == _RETURN) & (breaks > starts[:-1])), len(data))
    if starts[-1] == len(data):
        starts, ends = starts[:-1], ends[:-1]
    if left_out:
        starts, ends = np.delete(starts, left_out), np.delete(ends, left_out)
    lines = Strings(*copy_spans(data, starts, ends))
    shifts = (starts - lines.offsets[:-1]).astype(np.int32)

    def shifted(found: Annotations) -> Annotations:
        line = starts.searchsorted(found.start, "right") - 1
        end = np.minimum(found.end, ends[line]).astype(np.int32)
        return replace(found, start=found.start - shifts[line], end=end - shifts[line])

    return Batch(lines, batch.wrapped), [shifted(found) for found in annotations]


def _rows(batch: Batch, annotations: Sequence[Annotations], places: Places | None) -> _Rows:
    found, sources = in_text_order(annotations)
    cells = np.empty((len(_COLUMNS), len(found)), np.int32)
    texts = batch.texts
    first = _character_offsets(
        cells[_START], cells[_END], texts.data, texts.offsets, batch.context, found.start, found.end
    )
    cells[_NEW_START], cells[_NEW_END] = _rewritten_offsets(found, cells[_END] - cells[_START], cells[_START], first)
    tasks = Strings.of(part.task for part in annotations)
    # A model can have far more labels than a batch uses.
    is_used = np.zeros(len(found.labels), np.bool_)
    is_used[found.label] = True
    labels = found.labels.take(is_used.nonzero()[0])
    cells[_TASK] = sources
    cells[_LABEL] = is_used.cumsum()[found.label] + (len(tasks) - 1)
    cells[_PROBABILITY] = np.rint(found.probability * _PROBABILITY_UNITS)
    cells[_REPLACEMENT] = np.where(found.replacement < 0, -1, found.replacement + (len(tasks) + len(labels)))
    strings = [tasks, labels, found.replacements]
    cells[_FIELD] = cells[_PRONUNCIATION] = -1
    if sounds := found.pronunciations:
        is_known = np.diff(sounds.offsets)[found.label] > 0
        cells[_PRONUNCIATION, is_known] = cells[_LABEL, is_known] + (len(labels) + len(found.replacements))
        strings.append(sounds.take(is_used.nonzero()[0]))
    if places:
        paths = np.where(np.diff(places.paths.offsets), np.arange(len(texts)) + sum(map(len, strings)), -1)
        cells[_FIELD], first = np.repeat(paths, np.diff(first)), first[places.first]
        strings.append(places.paths)
    return _Rows(first, cells, Strings.joined(strings))


def _rewritten_offsets(found: Annotations, old_size: Ints, start: Ints, first: Ints) -> Longs:
    """Return [start or end, row] in characters of the rewritten texts, and -1 where a row is no edit."""
    new, is_edit = found.replacements, found.replacement >= 0
    characters = np.append(0, np.cumsum(new.data & 0xC0 != 0x80))
    new_size = np.append(np.diff(characters[new.offsets]), 0)[found.replacement]
    growth = np.append(0, np.cumsum((new_size - old_size) * is_edit))
    new_start = start + growth[:-1] - np.repeat(growth[first[:-1]], np.diff(first))
    return np.where(is_edit, [new_start, new_start + new_size], -1)


@inline
def _count_characters(data: Bytes, start: int, end: int) -> int:
    count = 0
    for at in range(start, end):
        count += data[np.uint64(at)] & 0xC0 != 0x80
    return count


@kernel
def _character_offsets(
    new_start: Ints, new_end: Ints, data: Bytes, offsets: Longs, context: int, start: Ints, end: Ints
) -> Ints:
    """Fill in the spans as characters into their texts, and return each text's first span."""
    first, row = np.empty(len(offsets), np.int32), 0
    first[0] = 0
    for text in range(1, len(offsets)):
        at, characters = max(offsets[text - 1], context), 0
        while row < len(start) and start[row] < offsets[text]:
            characters += _count_characters(data, at, int(start[row]))
            at = int(start[row])
            new_start[row], new_end[row] = characters, characters + _count_characters(data, at, int(end[row]))
            row += 1
        first[text] = row
    return first


@inline
def _append_digits(target: Bytes, size: int, number: int, places: int) -> int:
    """Write a whole number, or so many decimal places of one."""
    end, rest = size + (places + 2 if places else 1), number // 10
    while rest and not places:
        end, rest = end + 1, rest // 10
    for at in range(end - 1, size - 1, -1):
        if places and at == size + 1:
            target[at] = _POINT
        else:
            target[at], number = _ZERO + number % 10, number // 10
    while places and end > size + 3 and target[end - 1] == _ZERO:
        end -= 1
    return end


@kernel
def _json_arrays(first: Ints, cells: Ints, pieces: Bytes, piece_offsets: Longs) -> tuple[Bytes, Longs]:
    """`pieces` holds the columns' keys, and then the strings, as JSON."""
    columns, string_offsets = len(cells), piece_offsets[len(cells) :]
    room = 2 * len(first) + first[-1] * (piece_offsets[columns] + _LONGEST_NUMBERS + 2)
    for column in _STRING_COLUMNS:
        for cell in cells[column]:
            room += string_offsets[cell + 1] - string_offsets[cell] if cell >= 0 else 0
    data, offsets = np.empty(room, np.uint8), np.zeros(len(first), np.int64)
    size = offsets[0]
    for text in range(1, len(first)):
        data[size] = _LIST_START
        size += 1
        for row in range(first[text - 1], first[text]):
            for column in range(columns):
                cell = int(cells[column, row])
                if cell < 0:
                    continue
                size = append_bytes(data, size, pieces, piece_offsets[column], piece_offsets[column + 1])
                if column in _STRING_COLUMNS:
                    size = append_bytes(data, size, pieces, string_offsets[cell], string_offsets[cell + 1])
                else:
                    size = _append_digits(data, size, cell, 4 if column == _PROBABILITY else 0)
            data[size], data[size + 1] = _OBJECT_END, _COMMA
            size += 2
        size += first[text - 1] == first[text]
        data[size - 1] = _LIST_END
        offsets[text] = size
    return data[:size], offsets
