"""The input formats. Each is a module with `blocks(stream, source)` and `parse(block, source)`."""

import io
import re
from importlib import import_module
from types import ModuleType

from pwsd.errors import InputError
from pwsd.formats.files import split_compression
from pwsd.formats.markups import NONE, markup_of
from pwsd.formats.readers.base import Source
from pwsd.formats.readers.decoding import UTF_8, as_utf8
from pwsd.formats.signatures import ARCHIVE, COMPRESSED, PDF, wide_encoding

LINE_FORMATS = ("text", "jsonl")  # They can be read from any line on.
_HEAD_BYTES = 4096
_BY_NAME = {
    "jsonl": re.compile(r"\.(jsonl?|ndjson|ldjson)$"),
    "csv": re.compile(r"\.([ctp]sv|tab)$"),
    "parquet": re.compile(r"\.(parquet|parq|pq)(\.(snappy|brotli|lz4))?$"),
    "wet": re.compile(r"(\.warc)?\.wet$|\.warc$"),
    "mediawiki": re.compile(r"\.xml(?=(-p\d+p\d+)?$)"),
    "text": re.compile(r"\.(txt|text)$"),
}
_BY_CONTENT = {
    "wikiextractor": re.compile(rb'\s*<doc id="'),
    "wet": re.compile(rb"WARC/\d\.\d+\r?\n"),
    "mediawiki": re.compile(rb"\s*(<\?xml[^>]*>\s*)?<mediawiki[\s>]"),
    "json": re.compile(rb'\s*(\[\s*\{|\{[ \t\r]*\n)\s*"[^"\n]*"\s*:'),
    "jsonl": re.compile(rb'\s*\{\s*"[^"\n]*"\s*:'),
}
_ARRAY = re.compile(rb"\s*\[\s*[]{\n]")
_OBJECT_OF_MANY_LINES = re.compile(rb"\s*\{([^\n]*[,{[])?[ \t\r]*\n")
_PARQUET = b"PAR1\x15"
_NO_TEXT = {
    COMPRESSED: "is compressed; end its name in .gz, .bz2, .xz or .zst, as fits",
    ARCHIVE: "is an archive or an Office file; unpack it, save it as text, or give it alone as a .zip or .tar",
    PDF: "is a PDF; save it as text",
}


def reader(input_format: str) -> ModuleType:
    return import_module(f".{input_format}", __name__)


def format_by_name(source: Source) -> str | None:
    name = split_compression(source.path)[0].lower()
    named = next((kind for kind, suffix in _BY_NAME.items() if suffix.search(name)), None)
    if not named and source.options.markup != NONE and markup_of(source.path) != NONE:
        named = "text"
    is_table = source.options.columns and named in (None, "text")
    return source.options.input_format or ("csv" if is_table else named)


def without_suffixes(name: str) -> str:
    """Return a file's name without the parts that tell its format and compression."""
    name = split_compression(name)[0]
    found = next(filter(None, (suffix.search(name.lower()) for suffix in _BY_NAME.values())), None)
    return name[: found.start()] + name[found.end() :] if found else name


def recognize(stream: io.BufferedReader, source: Source) -> tuple[str, io.BufferedReader]:
    """Return a file's format, and the stream that its reader takes."""
    named = format_by_name(source)
    if named == "parquet" or (named is None and stream.peek(len(_PARQUET)).startswith(_PARQUET)):
        return "parquet", stream
    decoded = as_utf8(stream, source) if named != "wet" else stream
    head = decoded.peek(_HEAD_BYTES)[:_HEAD_BYTES]
    if source.options.encoding == UTF_8:
        _check_is_text(head, source)
    shown = next((kind for kind, start in _BY_CONTENT.items() if start.match(head)), None)
    # WikiExtractor's output has no suffix of its own, so people give it .txt or .xml.
    if shown == "wikiextractor" and not source.options.input_format:
        return shown, decoded
    if named == "jsonl" and (shown == "json" or _spans_lines(head, source)):
        return "json", decoded
    return named or shown or "text", decoded


def _check_is_text(head: bytes, source: Source) -> None:
    for signature, cause in _NO_TEXT.items():
        if signature.match(head):
            raise InputError(f"{source.path} {cause}.")
    if wide := wide_encoding(head):
        raise InputError(f"{source.path} is {wide[0]}; give --encoding {wide[1]}.")


def _spans_lines(head: bytes, source: Source) -> bool:
    """In a file that is called JSON Lines, an unfinished first line is only a broken record."""
    is_plain_json = split_compression(source.path)[0].lower().endswith(".json")
    return bool(_ARRAY.match(head) or (is_plain_json and _OBJECT_OF_MANY_LINES.match(head)))
