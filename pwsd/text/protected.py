"""Spans that no job may change: addresses, code, markup and placeholders.

A kernel finds the few bytes where one could begin, and a pattern is tried only there. Each pattern stays within a
line, and gives up where the next attempt could begin or after a bounded length, so the time is linear.
"""

import re
from collections.abc import Iterator
from html import unescape

import numpy as np

from pwsd.kernels.arrays import Bytes, Hashes, Ints, Longs
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.strings import Strings
from pwsd.text.characters import is_blank
from pwsd.text.tokens import BLOCK, CODE, PLACEHOLDER, TAG, URL

_ADDRESS_CHARACTER = rb"""(?: (?! \xe2\x80 | \xc2[\x80-\xa0\xbb] ) [^\x00-\x20\x7f<>"`()] )"""
_ADDRESS = rb"""
    (?: (?<! [^\x00-\x20(\[{<>"'=*,;|] ) | (?<= \xe2\x80. | \xef\xbb\xbf ) | (?<= \xc2[\xa0\xab] ) )
    (?= [A-Za-z][\w+.:-]{0,40}:// | (?i:www)\.\w | [\w.+:-]{1,64}@[\w-]+\.\w
      | (?:~|\.\.?)?/[A-Za-z_.][\w-] | (?:~|\.\.?)/\w | (?:[A-Za-z]:|\.\.?|\\)\\\w | [A-Za-z]:/\w
      | (?:[\w-]{1,63}\.){1,6}[a-z]{2,6}(?::\d+)?/\w
      | (?:[\w.-]{1,80}[/\\]){1,20}[\w-]{2,80}\.[a-z][a-z0-9]{0,4}\b )
    (?: %b | \( %b{0,200}+ \) ){2,2000} (?<! [.,;:!?'*\]] ) (?! [\x80-\xbf] )
""" % (_ADDRESS_CHARACTER, _ADDRESS_CHARACTER)
_CODE = rb"""
    (?<! [`\w] ) (?P<ticks> `{1,3}+ ) (?! ` )
    (?: [ ] (?: (?! (?P=ticks) ) . ){1,1000}+ (?<= [ ] ) (?P=ticks) (?! \w )
      | (?! [ ] ) (?: (?! (?P=ticks) ) . ){1,1000}+ (?<! [ ] ) (?P=ticks) )
  | < (?P<element> (?i: code|pre|kbd|samp|tt|script|style ) ) \b [^<>\n]*+ >
    (?: (?! </?(?P=element) ) . ){0,2000}+ </ (?P=element) >
"""
_TAG_END = rb"""(?: [ \t] (?: [^<>"\n] | "[^<"\n]*+" ){0,2000}+ )? /? >"""
_BLOCK = rb"</? (?i: p|div|br|hr|li|[uod]l|d[dt]|h[1-6]|t[dhr]|table|title|body|html|section|blockquote )" + _TAG_END
# In "x<y and z>2" the brackets compare: after a word, only a tag with a value may hold a space.
_TAG = rb"""
    (?: (?<! \w ) | (?= <[^<>\s]*+ [ ]?/?> | <[^<>=\n]*+ = ) ) </? [A-Za-z][\w:.-]*+ %b
  | <!-- (?: (?! --> | <!-- ) . )*+ --> | <[!?][A-Za-z] [^<>\n]*+ > | \{ \\ [^{}\n]*+ \}
  | \x1b (?: \[ [0-?]*+ [@-~] | \] [^\x07\x1b\n]*+ (?: \x07 | \x1b\\ ) | [()] [0-9A-Z] )
""" % (_TAG_END,)
_ENTITY = rb"& (?: [A-Za-z][A-Za-z0-9]{1,31} | \#\d{1,7} | \#[xX][0-9A-Fa-f]{1,6} ) ;"
_PLACEHOLDER = rb"""
    \$? \{\{ [^{}\n]*+ \}\} | \{% [^{}\n]* %\} | [$%] \{ [^{}\n]*+ \} | \{ [\w.\[\]$-]*+ (?: [:!] [^{}\s]*+ )? \}
  | (?<! \w ) \$ [A-Za-z_]{2} \w*+ (?<! \d ) (?<! \$US ) | (?<! \d ) % [A-Z_]{2,40} % | (?<! [\w.] ) @ [A-Za-z_] \w*+
  | (?<! \d ) % (?: \d{1,2}\$ | \(\w{1,60}\) )? [-+\#0]? \d{0,3} (?: \.\d{1,3} )? l{0,2} [sdifuxXeEgGcrvq@] (?! \w )
"""
_KINDS = {
    "address": (_ADDRESS, URL),
    "code": (_CODE, CODE),
    "block": (_BLOCK, BLOCK),
    "tag": (_TAG, TAG),
    "entity": (_ENTITY, TAG),
    "placeholder": (_PLACEHOLDER, PLACEHOLDER),
}
_SPAN = re.compile(b"|".join(b"(?P<%b>%b)" % (name.encode(), kind[0]) for name, kind in _KINDS.items()), re.VERBOSE)

# A longer row of tildes, or one with capitalized words, is more often a rule or an ornament.
_FENCE_OPENER = re.compile(
    rb"(`{3,}+)[^`\n]*+$|(~{3,4}+(?=[ \t]*+[\w+-]*+[ \t\r]*+$)|~{3,}+(?=[ \t]*+[a-z{.][^~\n]*+$)).*", re.MULTILINE
)
# As in CommonMark, these elements are fences too when they open a line.
_ELEMENT_OPENER = re.compile(rb"<(pre|script|style)(?:[ \t][^<>\n]*+)?(?<!/)>", re.IGNORECASE)
_OPEN_COMMENT = re.compile(rb"(?<![^\s>\xbf])<!--(?:(?!-->|<!--).)*+$", re.MULTILINE)
_COMMENT_END, _COMMENT_OR_PARAGRAPH_END = re.compile(rb"-->"), re.compile(rb"-->|\n(?=[ \t\r]*\n)")
_DEEPEST_INDENT = 32
_INDENT = re.compile(rb"^(?:\xef\xbb\xbf)?(?:[ \t>]|[-*+][ \t]|\d{1,3}[.)][ \t])*+\Z", re.MULTILINE)
_LINE_END = re.compile(rb"\n")
_FILLED_LINE = re.compile(rb"[^\x00-\x20](?:.*[^\x00-\x20])?")

type Protected = tuple[Longs, Hashes]

_BLOCK_BYTES = 64
_DOLLAR, _AMPERSAND = b"$&"
_AFTER_SIGNS = tuple(b" ,)")
_BEGINS, _NAME = 1, 2  # A byte can begin a span, or stand in an address before the byte that betrays it.
_ROLES = np.zeros(256, np.uint8)
_ROLES[list(b"`~<{%$&\x1b")] = _BEGINS
_ROLES[list(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_.+:-")] = _NAME


def protected_spans(texts: Strings) -> Protected:
    """Return [span, start or end] in order, and the word that stands for each span."""
    candidates = np.empty(len(texts.data), np.int32)
    candidates = candidates[: _find_candidates(candidates, texts.data, texts.offsets, _ROLES)]
    spans: list[int] = []
    words = []
    if len(candidates):
        data, reached = texts.data.data, 0
        owners = np.searchsorted(texts.offsets, candidates, "right")
        limits = texts.offsets[owners - 1].tolist(), texts.offsets[owners].tolist()
        for at, text_start, text_end in zip(candidates.tolist(), *limits, strict=True):
            if at >= reached:
                for match, word in _spans_at(data[text_start:text_end], at - text_start):
                    reached = text_start + match.end()
                    spans += text_start + match.start(), reached
                    words.append(word)
    return np.array(spans, np.int64).reshape(-1, 2), np.array(words, np.uint64)


def fence_end(text: bytes | memoryview, at: int) -> int | None:
    """If a code fence or a comment of several lines opens at `at`, return its end: beyond the text if it has none."""
    if text[at] not in b"`~<":
        return None
    opens_line = _INDENT.search(text, max(at - _DEEPEST_INDENT, 0), at)
    if comment := _OPEN_COMMENT.match(text, at):
        # Dumps have stray marks within their lines, and those must not hide all that follows.
        closed = (_COMMENT_END if opens_line else _COMMENT_OR_PARAGRAPH_END).search(text, comment.end())
        return closed.end() if closed else len(text) + 1
    if not opens_line:
        return None
    if element := _ELEMENT_OPENER.match(text, at):
        return _element_end(text, element)
    if not (opener := _FENCE_OPENER.match(text, at)):
        return None
    marks = opener[1] or opener[2]
    closer = re.compile(rb"\n[ \t>]*+%c{%d,}+[ \t\r]*+$" % (marks[0], len(marks)), re.MULTILINE)
    closed = closer.search(text, opener.end())
    return closed.end() if closed else len(text) + 1


def _element_end(text: bytes | memoryview, opener: re.Match[bytes]) -> int | None:
    """One that closes within its line is no fence, but an ordinary span."""
    closer = re.compile(rb"</%b[ \t]*+>" % opener[1].lower(), re.IGNORECASE)
    if not (closed := closer.search(text, opener.end())):
        return len(text) + 1
    return closed.end() if _LINE_END.search(text, opener.end(), closed.start()) else None


def _spans_at(text: memoryview, at: int) -> Iterator[tuple[re.Match[bytes], np.uint64]]:
    if end := fence_end(text, at):
        yield from ((line, BLOCK) for line in _FILLED_LINE.finditer(text, at, end) if not is_blank(line[0]))
    elif match := _SPAN.match(text, at):
        is_letter = match.lastgroup == "entity" and unescape(match[0].decode()).isalpha()  # As in &eacute;clair.
        yield match, PLACEHOLDER if is_letter else _KINDS[str(match.lastgroup)][1]


@inline
def _is_telltale(before: np.uint8, byte: np.uint8) -> bool:
    """Spelled out as comparisons, so that a block of bytes is tested at once."""
    begins = (byte == 96) | (byte == 126) | (byte == 60) | (byte == 123) | (byte >= 36) & (byte <= 38)
    begins |= byte == 27
    return begins | (byte == 47) | (byte == 92) | (byte == 64) | (byte == 46) & ((before == 119) | (before == 87))


@inline
def _is_plain_sign(data: Bytes, at: int) -> bool:
    """Most signs in prose are like those of "5% ", "$5" and "A & B", and trying a pattern is costly."""
    following = data[min(at + 1, len(data) - 1)]
    return _DOLLAR <= data[at] <= _AMPERSAND and (
        following in _AFTER_SIGNS or (data[at] == _DOLLAR and 48 <= following <= 57)
    )


@filling_kernel
def _find_candidates(candidates: Ints, data: Bytes, offsets: Longs, roles: Bytes) -> int:
    count = text = 0
    for block in range(0, len(data), _BLOCK_BYTES):
        if 0 < block <= len(data) - _BLOCK_BYTES:
            found = False
            for step in range(_BLOCK_BYTES):
                found |= _is_telltale(data[np.uint64(block + step - 1)], data[np.uint64(block + step)])
            if not found:
                continue
        for at in range(block, min(block + _BLOCK_BYTES, len(data))):
            if _is_telltale(data[at - 1], data[at]) and not _is_plain_sign(data, at):
                while offsets[text + 1] <= at:
                    text += 1
                start, earliest = at, max(offsets[text], candidates[count - 1] + 1 if count else 0, at - 100)
                while roles[data[at]] != _BEGINS and start > earliest and roles[data[start - 1]] == _NAME:
                    start -= 1
                if data[at] != 46 or (start <= at - 3 and data[at - 2] | 32 == 119):  # "www."
                    candidates[count] = start
                    count += 1
    return count
