"""MediaWiki XML dumps: the last revision of each article. Redirects and other namespaces are skipped."""

from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO
from xml.parsers import expat

import pyarrow as pa

from pwsd.formats.readers.base import (
    BLOCK_BYTES,
    MAX_NESTING,
    MAX_RECORD_BYTES,
    MAX_SET_ASIDE_BYTES,
    TOO_LARGE,
    Block,
    Records,
    Reject,
    Row,
    Source,
    parse_table,
    table_blocks,
    without_rows,
)
from pwsd.formats.readers.wiki_markup import MarkupError, plain_text

# Each field's place within a page. The text comes last.
_FIELDS = {
    "id": "id",
    "title": "title",
    "revision": "revision/id",
    "timestamp": "revision/timestamp",
}
_TEXT = "revision/text"
_KEPT = {*_FIELDS.values(), _TEXT, "ns", "redirect"}
_ASIDE_KEYS = ("-2", "6", "14")  # The namespaces of media, files and categories.


def blocks(stream: BinaryIO, source: Source) -> Iterator[Block]:
    pages = _Pages(source)
    for block in table_blocks(source.schema(_FIELDS), pages.read(stream)):
        yield replace(block, context="|".join("".join(name) for name in pages.asides).casefold().encode())


def parse(block: Block, source: Source) -> Records:
    table: pa.RecordBatch = block.content
    asides = set(filter(None, block.context.decode().split("|")))
    texts: list[str | None] = []
    rejects: dict[int, Reject] = {}
    for row, (line, markup) in enumerate(zip(block.lines, table.column(len(_FIELDS)).to_pylist(), strict=True)):
        try:
            texts.append(plain_text(markup, asides))
        except MarkupError as reason:
            texts.append(None)
            rejects[row] = Reject(line, str(reason), markup.encode() + b"\n")
    table = table.set_column(len(_FIELDS), table.field(len(_FIELDS)), pa.array(texts, pa.string()))
    return parse_table(without_rows(replace(block, content=table), rejects), source)


class _Pages:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._parser = expat.ParserCreate("utf-8")
        self._parser.buffer_text = True
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype
        self.asides: list[list[str]] = []  # The names that the header gives them, each in parts.
        self._open: list[str] = []
        self._page: dict[str, list[str]] = {}
        self._finished: list[Row | Reject | None] = []
        self._page_line = self._bytes_without_end = 0

    def read(self, stream: BinaryIO) -> Iterator[Row | Reject | None]:
        while True:
            data = stream.read(BLOCK_BYTES)
            self._bytes_without_end += len(data)
            if self._bytes_without_end > MAX_SET_ASIDE_BYTES:
                raise self._source.endless_record(self._page_line or 1)
            try:
                self._parser.Parse(data, not data)
            except expat.ExpatError as error:
                fault = f"broken ({expat.ErrorString(error.code)})" if data else "truncated"
                raise self._source.error(error.lineno, f"the XML is {fault}; download the dump again") from None
            yield from self._finished
            self._finished = []
            if not data:
                return

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        line = self._parser.CurrentLineNumber
        if not self._open and name != "mediawiki":
            raise self._source.error(line, f"this XML is <{name}>, not a <mediawiki> dump; convert it to JSON Lines")
        if len(self._open) >= MAX_NESTING:
            raise self._source.error(line, f"the XML is nested more than {MAX_NESTING} levels deep, as no dump is")
        self._open.append(name)
        if self._open[1:] == ["page"]:
            self._page, self._page_line = {}, line
        elif self._open[1:] == ["siteinfo", "namespaces", "namespace"] and attributes.get("key") in _ASIDE_KEYS:
            self.asides.append([])
            self._parser.CharacterDataHandler = self.asides[-1].append
        elif (place := "/".join(self._open[2:])) in _KEPT:
            self._page[place] = []
            self._parser.CharacterDataHandler = self._page[place].append

    def _end(self, name: str) -> None:
        self._parser.CharacterDataHandler = None
        if name in ("page", "revision"):
            self._bytes_without_end = 0
        if self._open[1:] == ["page"]:
            self._finished.append(self._entry({place: "".join(parts) for place, parts in self._page.items()}))
        self._open.pop()

    def _entry(self, page: dict[str, str]) -> Row | Reject | None:
        text = page.get(_TEXT, "")
        if "redirect" in page or page.get("ns", "0").strip() != "0":
            return None
        if len(content := text.encode()) > MAX_RECORD_BYTES:
            return Reject(self._page_line, TOO_LARGE, content + b"\n")
        return Row(self._page_line, len(content) + 100, [*map(page.get, _FIELDS.values()), text])

    def _refuse_doctype(self, *declaration: object) -> None:
        line = self._parser.CurrentLineNumber
        raise self._source.error(line, "the XML has a DOCTYPE, as no MediaWiki dump has; convert it to JSON Lines")
