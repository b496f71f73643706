"""reStructuredText, through tree-sitter. The grammar leaves directives' bodies unparsed, and knows no tables."""

import re
from collections.abc import Iterator

import tree_sitter_rst
from tree_sitter import Language, Node, Parser

from pwsd.text.markup.prose import FIXED, Prose, Span

_LANGUAGE = Language(tree_sitter_rst.language())
_DEEPEST_DIRECTIVE = 8

# Any other directive may hold code, and is left alone.
_PROSE_AT_ONCE = """note warning tip hint important caution danger error attention seealso todo epigraph highlights
    pull-quote compound impl-detail"""
_PROSE_AFTER_VERSION = "versionadded versionchanged versionremoved deprecated"
_PROSE_AFTER_EMPTY_LINE = """admonition topic sidebar figure only container glossary list-table hlist tabs tab tab-set
    tab-item dropdown card module function method classmethod staticmethod abstractmethod decorator class exception
    attribute property data member type var macro struct enum describe object option cmdoption envvar confval setting
    directive role"""
_BEFORE_PROSE = {
    name.encode(): re.compile(pattern)
    for names, pattern in [
        (_PROSE_AT_ONCE, rb""),
        (_PROSE_AFTER_VERSION, rb"[ \t]*+\S*+"),
        (_PROSE_AFTER_EMPTY_LINE, rb".*(?:\n[ \t]*+\S.*)*+"),
    ]
    for name in names.split()
}
_DIRECTIVE = re.compile(rb"\.\.\s+(?:[\w-]+:)*?([\w-]+) ?::(?!\S)")
_PROSE_FIELD = re.compile(rb":(?:param|parameter|arg|argument|key|keyword|returns?|raises?|yields?|[ci]?var)\b")
_CONTAINERS = frozenset(
    """document section bullet_list enumerated_list list_item body definition_list definition field_list field_body
    block_quote line_block footnote""".split()  # noqa: SIM905
)
_RUNS = {"paragraph": False, "line": False, "title": True, "term": True, "attribution": True}  # Which are labels.
_EMPHASIS_MARKS = {"emphasis": 1, "strong": 2}

_TABLE = re.compile(
    rb"""^ (?: [ \t] | [-*+][ ] )*+ (?P<table>
        \+ [-=]++ \+ .*+ (?: \n [ \t]*+ [+|] .*+ )*+
      | =++ (?: [ ]++ =++ )++ [ \t]*+ $ (?s: .*? ) (?: ^ [ \t]*+ = [= ]*+ (?= \n [ \t]*+ $ ) | \Z ) )""",
    re.VERBOSE | re.MULTILINE,
)
_BLANKED = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_OPTION_OR_NUMBER = re.compile(rb"^[ \t]*+(?:(?:--?\w|/[A-Z]).*?(?:  |$)|\(?\d++[.)](?= ))", re.MULTILINE)
_INDENT_OF_NEXT_LINE = re.compile(rb"\n([ \t]*+)\S")
_ESCAPE_OR_MISSED_MARKUP = re.compile(rb"\\(?P<escaped>[\x00-\x7f])|`|\]_|(?<=\w)__?(?!\w)")
_LINK_TEXT = re.compile(rb"_?`?(.*?)(?:(?<!\s)\s*+<[^<>]*+>)?`?_{0,2}", re.DOTALL)
_REFERRED_NAME = re.compile(rb"`([^`<>]++)`_|[<:]([^`<>:]++)>?`|`([^`<>]++)`(?<!``)|(?<![\w.-])([\w.-]+)_\b")


def read(prose: Prose) -> None:
    source = bytearray(prose.source)
    for table in _TABLE.finditer(prose.source):  # Its columns would no longer line up after an edit.
        source[slice(*table.span("table"))] = table["table"].translate(_BLANKED)
    _read_blocks(prose, bytes(source), 0, _DEEPEST_DIRECTIVE)
    prose.lock(_OPTION_OR_NUMBER)
    prose.lock_finders.append(lambda: _referred_titles(prose))


def _read_blocks(prose: Prose, text: bytes, shift: int, depth_left: int) -> None:
    """`text` is a part of the document, and `shift` leads from its offsets to the document's."""
    waiting = [Parser(_LANGUAGE).parse(text + b"\n").root_node]
    while waiting:
        node = waiting.pop()
        kind, start, end = node.type, node.start_byte, min(node.end_byte, len(text))
        if kind in _RUNS:
            if not node.has_error:
                _read_run(prose, node, shift)
        elif kind in _CONTAINERS or (kind == "field" and _PROSE_FIELD.match(text, start)):
            waiting += reversed(node.named_children)
            if kind == "section":
                _note_rulers(prose, node, shift)
        elif kind == "comment":
            prose.comments.append((shift + start, shift + start + len(text[start:end].rstrip())))
        elif kind == "directive" and depth_left and (start := _start_of_prose(text, start, end)) < end:
            # Text on the directive's own line goes on at the indentation of the next.
            indent = found[1] if (found := _INDENT_OF_NEXT_LINE.search(text, start, end)) else b""
            body = text[start:end].lstrip(b" \t")
            _read_blocks(prose, indent + body, shift + end - len(indent + body), depth_left - 1)


def _start_of_prose(text: bytes, start: int, end: int) -> int:
    marker = _DIRECTIVE.match(text, start, end)
    before = marker and _BEFORE_PROSE.get(marker[1].lower())
    return skipped.end() if marker and before and (skipped := before.match(text, marker.end(), end)) else end


def _read_run(prose: Prose, node: Node, shift: int) -> None:
    prose.is_label, prose.may_continue = _RUNS[node.type], node.type == "line"
    at, run_end = shift + node.start_byte, min(shift + node.end_byte, len(prose.source))
    if node.type in ("line", "attribution"):
        at = shift + node.children[0].end_byte
    for child in node.named_children:
        kind, start, end = child.type, shift + child.start_byte, shift + child.end_byte
        if kind == "literal_block":
            run_end = start
            break
        if not _read_text(prose, at, start):
            run_end = at
            break
        at = end
        if marks := _EMPHASIS_MARKS.get(kind):
            prose.open(start)
            _read_text(prose, start + marks, end - marks)
            prose.close()
        elif kind in ("reference", "inline_target") and (link := _LINK_TEXT.fullmatch(prose.source, start, end)):
            prose.open(start)
            prose.fixed(*link.span(1))  # A link's text is its name too.
        else:
            prose.atom(start, end)
    _read_text(prose, at, run_end)
    prose.end_run()


def _read_text(prose: Prose, start: int, end: int) -> bool:
    """Return False, and read no further, where the grammar has missed some markup."""
    for found in _ESCAPE_OR_MISSED_MARKUP.finditer(prose.source, start, end):
        if found["escaped"] is None:
            return False
        prose.text(start, found.start())
        prose.add(FIXED, *found.span(), found["escaped"].strip())
        start = found.end()
    prose.text(start, end)
    return True


def _note_rulers(prose: Prose, section: Node, shift: int) -> None:
    parts = [(child.type, shift + child.start_byte, shift + child.end_byte) for child in section.children[:3]]
    for title_start, title_end in ((start, end) for kind, start, end in parts if kind == "title"):
        line = prose.source.rfind(b"\n", 0, title_start) + 1, title_end
        prose.rulers += [(line, (start, end)) for kind, start, end in parts if kind == "adornment"]


def _referred_titles(prose: Prose) -> Iterator[Span]:
    """A title is the name by which references find its section."""
    names = {_normalized(b"".join(groups)) for groups in _REFERRED_NAME.findall(prose.source)} if prose.rulers else ()
    return (line for line, _ in prose.rulers if _normalized(prose.source[slice(*line)]) in names)


def _normalized(name: bytes) -> bytes:
    return b" ".join(name.translate(None, b"`*").lower().split())
