"""reStructuredText's blocks. Indentation alone tells where each ends, so one pass over the lines is enough."""

import re
from collections.abc import Iterator

from pwsd.text.markup.prose import Prose, Span
from pwsd.text.markup.rst_inline import read_inline

# Any other directive may hold code, and is left alone.
_PROSE_AT_ONCE = frozenset(
    b"""note warning tip hint important caution danger error attention seealso todo epigraph highlights pull-quote
    compound impl-detail""".split()
)
_PROSE_AFTER_VERSION = frozenset(b"versionadded versionchanged versionremoved deprecated".split())
_PROSE_AFTER_EMPTY_LINE = frozenset(
    b"""admonition topic sidebar figure only container glossary list-table hlist tabs tab tab-set tab-item dropdown card
    module function method classmethod staticmethod abstractmethod decorator class exception attribute property data
    member type var macro struct enum describe object option cmdoption envvar confval setting directive role""".split()
)

_RULE = rb"(?P<mark>[!-/:-@\[-`{-~])(?P=mark)*+"
_FIELD = rb":(?![ :])(?:[^:\\\n]|\\.|:(?![ `\n]))++:(?!\S)"
_OPTION = rb"(?:--?\w|[/+]\w)[\w-]*+(?:[ =]?(?:[A-Za-z][\w-]*+|<[^<>\n]*+>))?"
_MARKER = re.compile(
    rb"""
      (?P<item> (?: [-*+] | \xe2\x80[\xa2\xa3] | \(? (?: \d++ | \# | [A-Za-z] | [ivx]++ | [IVX]++ ) [.)] ) (?!\S) )
    | \.\. [ \t]++ (?: [\w-]++ : (?!:) )*+ (?P<directive> [\w-]++ ) [ ]? :: (?!\S)
    | (?P<hanging> \.\. [ \t]++ \[ (?: \d++ | \# [\w-]*+ | \* ) \] | \| (?!\S)
      | (?= : (?: param|parameter|arg|argument|key|keyword|returns?|raises?|yields?|[ci]?var ) \b ) %b
      | %b (?: ,[ ] %b )*+ (?= [ ]{2} | [ ]*+ $ ) )
    | (?P<comment> \.\. (?!\S) .* )
    | (?P<no_prose> __ [ ] | %b )
    | (?P<unbroken> >>> | \+ [-=]{2} )
    | (?P<table> =++ (?: [ ]++ =++ )++ [ \t]*+ $ (?s: .*? ) (?: ^ [ \t]*+ = [= ]*+ (?= \n [ \t]*+ $ ) | \Z ) )
    """
    % (_FIELD, _OPTION, _OPTION, _FIELD),
    re.VERBOSE | re.MULTILINE,
)
_TITLE = re.compile(
    rb"(?:(?P<over>[^\w\s]++|_++)[ \t]*+\n)?(?P<title>[ \t]*+\S.*)\n[ \t]*+(?P<under>%b)[ \t]*+$" % _RULE, re.MULTILINE
)
_FILLED_LINE = re.compile(rb"^([ \t]*+)\S.*", re.MULTILINE)
_NEXT_LINE = re.compile(rb"\n([ \t]*+)(?!%b)\S.*" % _FIELD)
_TO_EMPTY_LINE = re.compile(rb".*(?:\n[ \t]*+\S.*)*+")
_REST_OF_LINE = re.compile(rb".*")
_BLANKS, _VERSION = re.compile(rb"[ \t]*+"), re.compile(rb"[ \t]*+(?:\n[ \t]*+)?\S*+")
_QUOTED_LITERAL = re.compile(rb"\s*+[!-/:-@\[-`{-~]")
_NUMBERED = re.compile(rb"\(?(?:\d{1,3}(?:\.\d{1,3})*|[A-Za-z]|[IVX]+)[.)] ")
_SURE_UNDERLINE = 4
_MOST_MARKERS = 16  # On one line.
_BETWEEN_MARKS = re.compile(rb"(?<=[`<:])[^`<>:]{1,200}+(?=[`>])|(?<![\w.-])[\w.-]{1,80}(?=_\b)")


def read(prose: Prose) -> None:
    at = 0
    while line := _FILLED_LINE.search(prose.source, at):
        at = _read_block(prose, line.start(), line.end(1))
    prose.lock_finders.append(lambda: _referred_titles(prose))


def _read_block(prose: Prose, line_start: int, at: int) -> int:
    """Read the block that starts on this line, up to any that it holds on later lines. Return where that is."""
    source, hangs_from = prose.source, None
    if _NUMBERED.match(source, at) and (end := _read_title(prose, at)):
        return end
    for _ in range(_MOST_MARKERS):
        column = len(source[line_start:at].decode().expandtabs())
        if not (marker := _MARKER.match(source, at)):
            return _read_title(prose, at) or _read_paragraph(prose, at, column, hangs_from)
        kind, name, at = marker.lastgroup, (marker["directive"] or b"").lower(), marker.end()
        if kind == "table":
            return at
        if kind == "unbroken" or name in _PROSE_AFTER_EMPTY_LINE:
            break
        if kind == "comment":
            prose.comments.append(marker.span())
        if kind not in ("item", "hanging") and name not in _PROSE_AT_ONCE and name not in _PROSE_AFTER_VERSION:
            return _end_of_indented(source, at, column)
        at = _end_of(_BLANKS, source, _end_of(_VERSION, source, at) if name in _PROSE_AFTER_VERSION else at)
        if source[at : at + 1] in b"\n":
            return at
        hangs_from = None if kind == "item" else column
    return _end_of(_TO_EMPTY_LINE, source, at)


def _read_title(prose: Prose, at: int) -> int | None:
    found = _TITLE.match(prose.source, at)
    if not found or len(found["under"]) < min(len(found["title"].strip()), _SURE_UNDERLINE):
        return None
    start, end = found.start("title"), found.start("title") + len(found["title"].rstrip())
    prose.is_label = True
    read_inline(prose, _end_of(_NUMBERED, prose.source, _end_of(_BLANKS, prose.source, start)), end)
    prose.is_label = False
    prose.rulers += [((start, end), found.span(ruler)) for ruler in ("over", "under") if found[ruler]]
    return found.end()


def _read_paragraph(prose: Prose, start: int, column: int, hangs_from: int | None) -> int:
    """After a marker such as a field's name, the second line tells the paragraph's column."""
    source = prose.source
    end = _end_of(_REST_OF_LINE, source, start)
    if hangs_from is not None:
        second = _NEXT_LINE.match(source, end)
        column = max(hangs_from, _column(second)) if second else hangs_from
    while column != hangs_from and (line := _NEXT_LINE.match(source, end)) and _column(line) == column:
        end = line.end()
    following = _NEXT_LINE.match(source, end)
    if not (following and _column(following) > column):  # Otherwise it is a term, by which references find its entry.
        read_inline(prose, start, end)
    if not source[start:end].rstrip().endswith(b"::"):
        return end
    after_code = _end_of_indented(source, end, column)
    quoted = after_code == end and _QUOTED_LITERAL.match(source, end)
    return _end_of(_TO_EMPTY_LINE, source, quoted.end()) if quoted else after_code


def _end_of_indented(source: bytes, at: int, column: int) -> int:
    while (line := _FILLED_LINE.search(source, at)) and _column(line) > column:
        at = line.end()
    return at


def _column(line: re.Match[bytes]) -> int:
    return len(line[1].expandtabs())


def _end_of(pattern: re.Pattern[bytes], source: bytes, at: int) -> int:
    return found.end() if (found := pattern.match(source, at)) else at


def _referred_titles(prose: Prose) -> Iterator[Span]:
    """A title is the name by which references find its section."""
    names = set(map(_normalized, _BETWEEN_MARKS.findall(prose.source))) if prose.rulers else set()
    return (title for title, _ in prose.rulers if _normalized(prose.source[slice(*title)]) in names)


def _normalized(name: bytes) -> bytes:
    return b" ".join(name.translate(None, b"`*:_").lower().split())
