"""A file's records or texts, one by one, for a caller that takes no options and sets nothing aside.

The first record that cannot be read raises an `InputError` with its file and line.
"""

import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from json import JSONDecoder
from typing import Any

import orjson
import pyarrow as pa

from pwsd.errors import InputError
from pwsd.formats.files import AnyPath
from pwsd.formats.json_encoding import json_objects
from pwsd.formats.options import ReadOptions
from pwsd.formats.readers import csv, json, jsonl, reader, recognize
from pwsd.formats.readers.base import Block, Reject, Source
from pwsd.formats.readers.decoding import UTF_8, as_utf8, bad_byte

# Where a reader's remedy is an option, what to do without it.
_REMEDIES = {
    r"give --quoting none or --quoting csv": "save the table with commas between its cells",
    r", and give --quoting csv": "",
    r"name [^;]* by --text-field[^;]*$": "put the text in a field named 'text'.",
}
_ENCODING_REMEDY = {r"give [^;]*--encoding[^;]*$": "save the file as UTF-8 (CSV UTF-8)."}
# Python writes NaN where a table has no value.
_DECODER = JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)


def read_records(source: Source, layout_of: csv.LayoutOf = csv.corpus_layout) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the line and the fields of each record. What is neither JSON nor Parquet is taken for CSV."""
    with _opened(source) as file:
        kind, stream = recognize(file, source)
        if kind not in ("jsonl", "json", "parquet"):
            kind = "jsonl" if stream.peek().lstrip().startswith(b"{") else "csv"
        for block in csv.blocks(stream, source, layout_of) if kind == "csv" else reader(kind).blocks(stream, source):
            _refuse(block.rejects, source)
            for line, entry in _as_json(kind, block):
                try:
                    if written := jsonl.trimmed(entry):
                        yield line, jsonl.record_of(written, source, _as_written)
                except jsonl.UnreadableError as reason:
                    raise source.error(line, str(reason)) from None


def read_texts(corpus: Source | AnyPath) -> Iterator[str]:
    """Yield the text of each record, in any format of corpus. Plain text comes whole."""
    source = corpus if isinstance(corpus, Source) else Source(os.fspath(corpus), ReadOptions())
    with _opened(source) as file:
        kind, stream = recognize(file, source)
        if kind == "text":
            yield _decoded(stream.read(), source)
            return
        for block in reader(kind).blocks(stream, source):
            records = reader(kind).parse(block, source)
            _refuse(records.rejects, source)
            yield from records.batch.texts.to_list()


def read_whole(source: Source) -> str:
    """Return a file as text, whatever its format."""
    with _opened(source) as file:
        return _decoded(as_utf8(file, source).read(), source)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    return enumerate(io.StringIO(text, newline=None), 1)


@contextmanager
def _opened(source: Source) -> Iterator[io.BufferedReader]:
    try:
        with source.open() as file:
            yield file
    except InputError as error:
        # Whoever gave an encoding has the option.
        remedies = _REMEDIES | _ENCODING_REMEDY if source.options.encoding == UTF_8 else _REMEDIES
        for by_option, by_hand in remedies.items():
            error.args = (re.sub(by_option, by_hand, str(error)),)
        raise


def _as_json(kind: str, block: Block) -> Iterable[tuple[int, bytes]]:
    if kind in ("jsonl", "json"):
        return (jsonl if kind == "jsonl" else json).entries(block)
    return zip(block.lines, json_objects(block.content).view(pa.large_binary()).to_pylist(), strict=True)


def _as_written(text: str) -> Any:
    """Numbers stay strings, as in CSV, since a target of 3.50 is not spelled 3.5."""
    record = _DECODER.decode(text)
    try:
        orjson.dumps(record)
    except orjson.JSONEncodeError:
        raise jsonl.UnreadableError("a string holds half of a surrogate pair, which is no character") from None
    return record


def _decoded(data: bytes, source: Source) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        raise source.error(data.count(b"\n", 0, error.start) + 1, bad_byte(error, source)) from None


def _refuse(rejects: Iterable[Reject], source: Source) -> None:
    for reject in rejects:
        raise source.error(reject.line, reject.reason)
