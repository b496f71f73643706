"""From wiki markup to prose: a paragraph, a heading or a list item on each line, and no empty line."""

import re
from collections import Counter
from collections.abc import Iterator

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

_NO_PROSE = {"ref", "references", "table", "gallery", "math", "chem", "ce", "timeline", "imagemap", "score", "graph"}
_NO_PROSE |= {"source", "syntaxhighlight", "pre", "hiero", "mapframe", "templatedata", "includeonly"}
# Files, categories and other languages' pages are listed beside the text, not in it.
_ASIDE = re.compile(r"\s*(?:(?i:file|image|media|category)|[a-z]{2,3}(?:-[a-z]+)*|simple)\s*:")
_LEFTOVERS = re.compile(r"'{2,5}|__[A-Z]+__")
_MARKS = re.compile(
    r"\{\{|\}\}|\[|\]|<!--|-->|<(?!(?:br|hr|li|p|td|th|tr|dd|dt)>)/?[a-z]+(?:[^<>]{0,300}/>)?", re.IGNORECASE
)
_OPENER_OF = {"}}": "{{", "]": "[", "-->": "<!--"}
# The parser reads on to the page's end for each mark that is never closed.
_UNCLOSED_ALWAYS_ALLOWED, _MOST_CHARACTERS_REREAD = 200, 50_000_000


class MarkupError(Exception):
    """Why a page's markup cannot be removed."""


def plain_text(markup: str) -> str:
    if (unclosed := _count_unclosed(markup)) > max(
        _UNCLOSED_ALWAYS_ALLOWED, _MOST_CHARACTERS_REREAD / (len(markup) + 1)
    ):
        raise MarkupError(f"the page has {unclosed:,} brackets or tags that are never closed")
    try:
        # Unbalanced quotes for italics are common, and would keep the parser from closing the tags around them.
        text = "".join(_prose(mwparserfromhell.parse(markup, skip_style_tags=True)))
    except mwparserfromhell.parser.ParserError, RecursionError:
        raise MarkupError("the page's markup is nested too deeply to be read") from None
    lines = (" ".join(filter(None, line.strip().split(" "))) for line in text.split("\n"))
    return "\n".join(filter(None, lines))


def _count_unclosed(markup: str) -> int:
    still_open = Counter[str]()
    for mark in map(str.lower, _MARKS.findall(markup)):
        if opener := _OPENER_OF.get(mark) or (mark.startswith("</") and "<" + mark[2:]):
            still_open[opener] = max(still_open[opener] - 1, 0)
        elif not mark.endswith("/>"):
            still_open[mark] += 1
    return still_open.total()


def _prose(code: Wikicode) -> Iterator[str]:
    for node in code.nodes:
        if isinstance(node, nodes.Text):
            yield _LEFTOVERS.sub("", node.value)
        elif isinstance(node, nodes.HTMLEntity):
            yield node.normalize().encode(errors="replace").decode()  # A number can name half of a surrogate pair.
        elif isinstance(node, nodes.Heading):
            yield from _prose(node.title)
        elif isinstance(node, nodes.Wikilink) and not _ASIDE.match(str(node.title)):
            yield "".join(_prose(node.text or node.title)).removeprefix(":")
        elif isinstance(node, nodes.ExternalLink):
            yield from _prose(node.title) if node.title else [] if node.brackets else [str(node.url)]
        elif isinstance(node, nodes.Tag) and (tag := str(node.tag).lower()) not in _NO_PROSE:
            yield from _prose(node.contents) if node.contents else [" " if tag in ("br", "dd") else ""]
