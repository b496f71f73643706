"""HTML, through a tokenizer that follows the WHATWG standard."""

import re

from turbohtml import TokenType, tokenize

from pwsd.text.markup.elements import Elements
from pwsd.text.markup.prose import Prose
from pwsd.text.markup.templates import TEMPLATE_CODE, front_matter_end

_DOLLAR_MATH = re.compile(rb"\$(?![\s\d])[^$<\n]++(?<!\s)\$(?!\d)")
_LINE_END = re.compile(rb"\n")


def read(prose: Prose) -> None:
    source, elements = prose.source, Elements(prose)
    first = front_matter_end(source)
    line_starts = [0, first, *map(re.Match.end, _LINE_END.finditer(source, first))]  # Lines count from 1.
    page = source.decode("latin-1")  # A character for each byte, so that columns are offsets.
    for token in tokenize(page[first:], resolve_references=False, capture_source=True, capture_attributes=False):
        kind = token.type
        if kind is TokenType.END_TAG:
            elements.end(token.tag or "")
            continue
        start, written = line_starts[token.line] + token.col, token.source or token.data or ""
        end = start + len(written)
        if kind is TokenType.START_TAG:
            elements.start(token.tag or "", start, end)
        elif kind is TokenType.COMMENT:
            prose.comments.append((start, end))
        elif elements.hiding:
            continue
        elif kind is TokenType.CHARACTER_REFERENCE:
            prose.entity(start, end, token.data or "")
        elif kind is TokenType.TEXT and page.startswith(written, start):  # The tokenizer drops a stray "</>".
            prose.text(start, end)
    prose.lock(TEMPLATE_CODE)
    prose.lock(_DOLLAR_MATH, is_said=True)
