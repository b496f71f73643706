"""CommonMark with GitHub's extensions and math, through pulldown-cmark."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter
from typing import Any
from urllib.parse import unquote_to_bytes

from pyromark import Options, events_with_range

from pwsd.text.markup import markdown_dialects as dialects
from pwsd.text.markup.elements import Elements
from pwsd.text.markup.prose import SIGN, Prose, Span
from pwsd.text.markup.templates import TEMPLATE_CODE, front_matter_end

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
)
_INLINE = frozenset(["Emphasis", "Strong", "Strikethrough", "Link", "Image"])
_LINKS_WITH_OWN_TEXT = ("Inline", "Reference")
_TAG_OR_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)|<(/?)([A-Za-z][\w:-]*+)(?:\"[^\"]*+\"|[^<>])*+>", re.DOTALL)
_FENCE = b":::"  # Of a container, which CommonMark takes for a line of its paragraph.
_FRAGMENT = re.compile(rb"#([^\s\"')>#]+)")
_REPEAT = re.compile(rb"-\d+$")  # Of a heading that several sections have.
_NOT_IN_SLUGS = re.compile(r"\]\([^()]*\)|<[^<>]*>|&#?\w+;|[\W_]")


def read(prose: Prose) -> None:
    reader = _Reader(prose)
    reader.read(front_matter_end(prose.source))
    for pattern in TEMPLATE_CODE, dialects.MARKS, dialects.LINES:
        prose.lock(pattern, is_said=pattern is dialects.MARKS)
    prose.lock_finders.append(reader.linked_headings)
    if b"pwsd" in prose.source:
        prose.comments += [found.span() for found in dialects.COMMENT.finditer(prose.source) if reader.is_live(found)]


class _Reader:
    def __init__(self, prose: Prose) -> None:
        self._prose, self._elements = prose, Elements(prose)
        self._headings: list[Span] = []
        self._code: list[Span] = []
        self._skipped_to = self._fixed_to = self._text_end = 0
        self._hides_blocks = False  # Whether an HTML block has opened an element of code.

    def read(self, first: int) -> None:
        """An event is a name, or a dict of one name and its details."""
        prose = self._prose
        events: Any = events_with_range(
            dialects.with_admonitions_as_prose(prose.source[first:]).decode(), options=_OPTIONS
        )
        for event, span in events:
            start, end = first + span["start"], first + span["end"]
            value: Any
            kind, value = (event, None) if type(event) is str else event.popitem()
            if kind == "End":
                self._end(value if type(value) is str else value.popitem()[0])
            elif start < self._skipped_to:
                continue
            elif kind == "Start":
                name, details = (value, None) if type(value) is str else value.popitem()
                self._start(name, details, start, end)
            elif kind == "InlineHtml":
                self._html(start, end)
            elif self._elements.hiding:
                continue
            elif kind == "Text":
                self._text(value, start, end)
            elif kind in ("SoftBreak", "HardBreak"):
                self._wrap(start, end)
            elif kind == "InlineMath" and prose.source[end : end + 1].isdigit():  # As in Pandoc, $5-$6 is money.
                prose.text(start, end)
            elif kind in ("Code", "InlineMath", "DisplayMath"):
                prose.atom(start, end)
                self._code.append((start, end))

    def is_live(self, found: re.Match[bytes]) -> bool:
        """Whether something is no mere example, within code."""
        place = bisect_right(self._code, found.start(), key=itemgetter(0))
        return not place or self._code[place - 1][1] <= found.start()

    def linked_headings(self) -> Iterator[Span]:
        """An edit would change the anchor of such a heading. Generators differ only in the marks of an anchor."""
        source = self._prose.source
        fragments = map(unquote_to_bytes, _FRAGMENT.findall(source))
        linked = {_slug(name) for fragment in fragments for name in (fragment, _REPEAT.sub(b"", fragment))}
        return (span for span in self._headings if _slug(source[slice(*span)]) in linked)

    def _start(self, name: str, details: Any, start: int, end: int) -> None:
        prose = self._prose
        if name not in _INLINE:
            prose.end_run()
            prose.is_label = name in ("Heading", "TableCell")
            if name == "Heading":
                self._headings.append((start, end))
            elif name in ("CodeBlock", "HtmlBlock"):
                self._skipped_to = end
                self._code.append((start, end))
                if name == "HtmlBlock":
                    self._html(start, end)
                    prose.end_run()
                    self._hides_blocks = bool(self._elements.hiding)
        elif name == "Image" or (name == "Link" and details["link_type"] in ("Autolink", "Email")):
            prose.atom(start, end)
            self._skipped_to = end
        else:
            prose.open(start)
            if name == "Link" and details["link_type"] not in _LINKS_WITH_OWN_TEXT:
                self._fixed_to = end

    def _end(self, name: str) -> None:
        if name in _INLINE:
            self._prose.close()
        else:
            self._prose.end_run()
            if name in ("Paragraph", "Item") and not self._hides_blocks:
                self._elements.hiding = ""  # A writer's "<code>" or "<var>" may never be closed.

    def _text(self, shown: str, start: int, end: int) -> None:
        prose, source = self._prose, self._prose.source
        if shown.encode() != source[start:end]:
            prose.entity(start, end, shown)
        elif start < self._fixed_to:
            prose.fixed(start, end)
        elif start > self._text_end and source[start - 1] == ord("\\"):
            prose.add(SIGN, start - 1, start + 1, source[start : start + 1])
            prose.text(start + 1, end)
        else:
            prose.text(start, end)
        self._text_end = end

    def _wrap(self, start: int, end: int) -> None:
        source = self._prose.source
        if source.startswith(_FENCE, end) or source.startswith(_FENCE, source.rfind(b"\n", 0, start) + 1):
            self._prose.end_run()
        else:
            self._prose.wrap(start, end)

    def _html(self, start: int, end: int) -> None:
        for found in _TAG_OR_COMMENT.finditer(self._prose.source, start, end):
            if not found[2]:
                self._prose.comments.append(found.span())
                if not found[0].endswith(b"-->"):  # It goes on past the empty line that ends its block.
                    self._skipped_to = self._prose.source.find(b"-->", end) % (len(self._prose.source) + 1)
            elif found[1]:
                self._elements.end(found[2].decode().lower())
                self._hides_blocks &= bool(self._elements.hiding)
            else:
                self._elements.start(found[2].decode().lower(), *found.span())


def _slug(text: bytes) -> str:
    return _NOT_IN_SLUGS.sub("", text.decode(errors="replace").lower())
