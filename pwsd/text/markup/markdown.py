"""CommonMark with GitHub's extensions and math, through pulldown-cmark."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote_to_bytes

from pyromark import Options, events_with_range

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
_TAG_OR_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)|<(/?)([A-Za-z][\w:-]*+)[^<>]*+>", re.DOTALL)
# Of other dialects. Patterns that all open with a fixed byte are searched for far faster.
_OTHER_MARKS = re.compile(
    rb"""
      \[ (?: (?<= \]\[ ) [^][\n]*+ | [\^@!] [^][\n]*+ | [\d, -]++ ) \]  # Labels that another file defines.
    | \[\[ [^][\n]*+ \]\] | \( (?<= \]\( ) [^()\n]*+ \)                 # Wiki links, and targets with spaces.
    | \{ [^{}\n]*+ \} | : (?<! \w: ) [\w+-]++ : (?!\w)                  # Attributes, expressions and emoji.
    """,
    re.VERBOSE,
)
_OTHER_LINES = re.compile(
    rb"""^ (?:
      [ \t>]*+ (?: !!! | \?\?\? | ::: | /// | ===[ ] | --8<-- | \*? \[ (?!\^) [^]\n]++ \]: | \( [\w-]++ \)= ) .*
    | [ \t>]*+ (?: \d++ (?: \.\d++ )*+ [.)] | \( \d++ \) ) (?= [ ] )    # List numbers that open no list.
    | (?: import [ ] [^\n]*? ['"{] | export [ ] (?: const|default|function ) ) (?: .++ \n? )*+
    | \A \s*+ (?: [\w-]++ : .*+ \n ){2,}+                              # Front matter without fences.
    )""",
    re.VERBOSE | re.MULTILINE,
)
_FRAGMENT = re.compile(rb"#([^\s\"')>#]+)")
_NOT_IN_SLUGS = re.compile(r"\]\([^()]*\)|[\W_]")


def read(prose: Prose) -> None:
    reader = _Reader(prose)
    reader.read(front_matter_end(prose.source))
    for pattern in TEMPLATE_CODE, _OTHER_MARKS, _OTHER_LINES:
        prose.lock(pattern)
    prose.lock_finders.append(reader.linked_headings)


class _Reader:
    def __init__(self, prose: Prose) -> None:
        self._prose, self._elements = prose, Elements(prose)
        self._headings: list[Span] = []
        self._skipped_to = self._fixed_to = self._text_end = 0

    def read(self, first: int) -> None:
        """An event is a name, or a dict of one name and its details."""
        prose = self._prose
        events: Any = events_with_range(prose.source[first:].decode(), options=_OPTIONS)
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
                prose.wrap(start, end)
            elif kind == "InlineMath" and prose.source[end : end + 1].isdigit():  # As in Pandoc, $5-$6 is money.
                prose.text(start, end)
            elif kind in ("Code", "InlineMath", "DisplayMath"):
                prose.atom(start, end)

    def linked_headings(self) -> Iterator[Span]:
        """An edit would change the anchor of such a heading. Generators differ only in the marks of an anchor."""
        source = self._prose.source
        linked = {_slug(unquote_to_bytes(fragment)) for fragment in _FRAGMENT.findall(source)}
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
                if name == "HtmlBlock":
                    self._html(start, end)
                    prose.end_run()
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
            if name in ("Paragraph", "Item") and self._elements.hiding not in ("pre", "script", "style", "textarea"):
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

    def _html(self, start: int, end: int) -> None:
        for found in _TAG_OR_COMMENT.finditer(self._prose.source, start, end):
            if not found[2]:
                self._prose.comments.append(found.span())
            elif found[1]:
                self._elements.end(found[2].decode().lower())
            else:
                self._elements.start(found[2].decode().lower(), *found.span())


def _slug(text: bytes) -> str:
    return _NOT_IN_SLUGS.sub("", text.decode(errors="replace").lower())
