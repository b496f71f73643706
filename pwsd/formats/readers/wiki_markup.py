"""From wiki markup to prose: a paragraph, a heading or a list item on each line, and no empty line."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from pwsd.formats.readers.wiki_templates import lowered, raised, template_text

_NO_PROSE = {"ref", "references", "table", "gallery", "math", "chem", "ce", "timeline", "imagemap", "score", "graph"}
_NO_PROSE |= {"source", "syntaxhighlight", "pre", "hiero", "mapframe", "templatedata", "includeonly"}
_BLOCKS = {"br", "dd", "li", "p", "div", "blockquote"}
# Files, categories and other languages' pages are listed beside the text, not in it. Every wiki knows these names.
_ASIDE = re.compile(r"\s*(?i:file|image|media|category)\s*:")
_LANGUAGE = re.compile(r"\s*(?:[a-z]{2,3}(?:-[a-z]+)*|simple)\s*:")
_BEFORE_FRACTION = re.compile(r"(?<=\d)\0(?=\d+/\d)")
_MEDIA_FILE = re.compile(r"[^:]+:.+\.(jpe?g|png|svg|gif|tiff?|webp|webm|og[gva])\s*", re.IGNORECASE)
_SWITCH = re.compile(r"__[A-Z]+__")
_QUOTES = re.compile(r"('{2,})")
_INDENTED_TABLE = re.compile(r"^[ \t]*:+[ \t]*(?=\{\|)", re.MULTILINE)
_TABLE_ROW = re.compile(r"[ \t]*(\{\||\||!(?!\w[^|!]*\.[\0\s]*$))")
# XML can hold neither of these characters.
_SEAM = "\0"  # Where markup stood, so that the quotes on its two sides do not join.
_APOSTROPHE = "\1"  # One that is no markup.
_LEFT_IN_BRACKETS = re.compile(r" ?\( ?\0[\0 ,;]*\)|(?<=\()\0[\0 ]*[,;][\0 ,;]*")
_MARKS = re.compile(
    r"\{\{|\}\}|\[|\]|<!--|-->|<(?!(?:br|hr|li|p|td|th|tr|dd|dt)>)/?[a-z]+(?:[^<>]{0,300}/>)?", re.IGNORECASE
)
_OPENER_OF = {"}}": "{{", "]": "[", "-->": "<!--"}
# The parser reads on to the page's end for each mark that is never closed.
_UNCLOSED_ALWAYS_ALLOWED, _MOST_CHARACTERS_REREAD = 200, 50_000_000


class MarkupError(Exception):
    """Why a page's markup cannot be removed."""


def plain_text(markup: str, asides: Collection[str] = ()) -> str:
    """`asides` are the wiki's own names, case-folded, for the namespaces of files and categories."""
    if (unclosed := _count_unclosed(markup)) > max(
        _UNCLOSED_ALWAYS_ALLOWED, _MOST_CHARACTERS_REREAD / (len(markup) + 1)
    ):
        raise MarkupError(f"the page has {unclosed:,} brackets or tags that are never closed")
    try:
        # Unbalanced quotes for italics are common, and would keep the parser from closing the tags around them.
        text = _prose(mwparserfromhell.parse(_INDENTED_TABLE.sub("", markup), skip_style_tags=True), asides)
    except mwparserfromhell.parser.ParserError, RecursionError:
        raise MarkupError("the page's markup is nested too deeply to be read") from None
    lines = (_finished(_LEFT_IN_BRACKETS.sub("", line)) for line in _outside_tables(text.split("\n")))
    return "\n".join(filter(None, lines))


def _count_unclosed(markup: str) -> int:
    still_open = Counter[str]()
    for mark in map(str.lower, _MARKS.findall(markup)):
        if opener := _OPENER_OF.get(mark) or (mark.startswith("</") and "<" + mark[2:]):
            still_open[opener] = max(still_open[opener] - 1, 0)
        elif not mark.endswith("/>"):
            still_open[mark] += 1
    return still_open.total()


def _prose(code: Wikicode, asides: Collection[str]) -> str:
    return "".join([_shown(node, asides) for node in code.nodes])


def _shown(node: nodes.Node, asides: Collection[str]) -> str:
    match node:
        case nodes.Text():
            return _SWITCH.sub("", node.value)
        case nodes.HTMLEntity():
            return _literal(node.normalize().encode(errors="replace").decode())  # A number can name half a pair.
        case nodes.Heading():
            return f"\n{_prose(node.title, asides)}\n"
        case nodes.Wikilink() if not _is_aside(str(node.title), bool(node.text), asides):
            return _SEAM + _prose(node.text or node.title, asides).removeprefix(":") + _SEAM
        case nodes.ExternalLink():
            return _prose(node.title, asides) if node.title else _SEAM if node.brackets else str(node.url)
        case nodes.Template():
            arguments = ((str(given.name).strip(), _finished(_prose(given.value, asides))) for given in node.params)
            return _literal(template_text(_finished(_prose(node.name, asides)), arguments))
        case nodes.Tag() if (tag := str(node.tag).lower()) not in _NO_PROSE:
            return _tagged(tag, _prose(node.contents, asides) if node.contents else "")
    return "" if isinstance(node, nodes.Comment) else _SEAM


def _tagged(tag: str, contents: str) -> str:
    if tag in ("sup", "sub"):
        return _literal((raised if tag == "sup" else lowered)(_finished(contents)))
    if tag in _BLOCKS:
        return f" {contents} "
    return _literal(contents) if tag == "nowiki" else _SEAM + contents + _SEAM


def _literal(text: str) -> str:
    return _SEAM + text.replace("'", _APOSTROPHE)


def _is_aside(title: str, has_label: bool, asides: Collection[str]) -> bool:
    namespace, colon, _ = title.partition(":")
    is_local = bool(colon) and namespace.strip().replace("_", " ").casefold() in asides
    is_translation = not has_label and _LANGUAGE.match(title)  # With a label, it is a link to another site.
    return is_local or bool(is_translation or _ASIDE.match(title) or _MEDIA_FILE.fullmatch(title))


def _outside_tables(lines: Iterable[str]) -> Iterator[str]:
    """Drop the rows of tables that a template opens or closes, which the parser leaves as text."""
    after_row: list[str] | None = None  # They belong to the row's last cell if another row follows at once.
    for line in lines:
        if row := _TABLE_ROW.match(line):
            after_row = None if line.startswith("}", row.end()) else []
        elif after_row is not None and line.strip(_SEAM + " \t"):
            after_row.append(line)
        else:
            yield from [*(after_row or ()), line]
            after_row = None
    yield from after_row or ()


def _finished(line: str) -> str:
    line = _BEFORE_FRACTION.sub(" ", _without_emphasis(line) if "''" in line else line)
    return " ".join(filter(None, line.replace(_SEAM, "").replace(_APOSTROPHE, "'").strip().split(" ")))


def _without_emphasis(line: str) -> str:
    """Remove the quotes of italics and bold, and keep those that MediaWiki's `doQuotes` takes for apostrophes."""
    parts = _QUOTES.split(line)
    texts, runs = parts[::2], [len(quotes) for quotes in parts[1::2]]
    for place, length in enumerate(runs):
        runs[place] = 3 if length == 4 else min(length, 5)
        texts[place] += "'" * (length - runs[place])
    bold = [place for place, length in enumerate(runs) if length == 3]
    if bold and (len(runs) - len(bold)) % 2 and (len(runs) - runs.count(2)) % 2:
        # Both styles are left open, so one bold mark is an apostrophe and italics: at best after a one-letter word.
        texts[min(bold, key=lambda place: (texts[place][-1:] == " ", texts[place][-2:-1] != " "))] += "'"
    return "".join(texts)
