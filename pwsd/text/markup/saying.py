"""What a listener is to hear of markup: entities as their characters, inline code in backquotes, and no more."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import dropwhile, pairwise

from pwsd.kernels.strings import Strings
from pwsd.text.markup.prose import ATOM, GAP, TEXT, Prose
from pwsd.text.protected import Protected
from pwsd.text.tokens import BLOCK, TAG

type Change = tuple[int, int, bytes]  # A span, and what is said in its place.

_BREAK = b"\n\n"
_ELEMENT = re.compile(rb"<(code|kbd|samp|var|tt|span|sub|sup)\b[^<>]*+>(.*?)</\1\s*>", re.DOTALL | re.IGNORECASE)
_SUPERSCRIPT = re.compile(rb"<sup>[^<\n]{1,20}</sup>")
_POWER, _RAISED = re.compile(r"[-−+]?[0-9]+"), str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_ORDINAL_ENDINGS = (b"st", b"nd", b"rd", b"th")
_TAG = re.compile(rb"<[^<>]*+>")
_KEY = re.compile(rb"<([A-Z][a-z]+\d{0,2}|F\d\d?)>")  # <Enter> is no element.
_QUANTITY = re.compile(rb"\\(?:num|SI|qty)(?:\[[^][]*\])?\{([^{}]+)\}(?:\{([^{}]+)\})?")  # Of siunitx.
_UNIT_MACRO = re.compile(rb"(\\(?:nano|micro|milli|centi|kilo|mega|giga))?\\")
_LONGEST_ELEMENT = 2000
_KEPT = re.compile(rb"\0+")
_CODE = re.compile(
    rb"""(?: :[\w:.+-]+: )? `+ (?P<quoted> .+? ) (?: \s+ <[^<>]*> )? `+ [\w:]*
    | < (?P<address> [^\s<>]*? [:@] [^\s<>]* ) > | (?: \$ | \\\( ) (?P<math> [^$]+? ) (?: \$ | \\\) )
    | \\ (?: verb\*? | texttt | url | code | path | lstinline ) . (?P<argument> .* ) .""",
    re.VERBOSE | re.DOTALL,
)
_TEX_MARKS = re.compile(rb"[\\{}_]")
_SAYABLE = re.compile(rb"\w")


def changes_of_text(texts: Strings, protected: Protected) -> list[Change]:
    """Plain text has only the markup that the tokenizer knows."""
    (spans, words), data = protected, texts.data
    chosen = (words == BLOCK) | (data[spans[:, 0]] == ord("&")) | (data[spans[:, 0]] == ord("<")) | (words == TAG)
    changes: list[Change] = []
    limits = texts.offsets[texts.offsets.searchsorted(spans[chosen, 0], "right")[:, None] - [1, 0]].tolist()
    for (start, end), word, (first, stop) in zip(spans[chosen].tolist(), words[chosen], limits, strict=True):
        written = data[start:end].tobytes()
        if changes and start < changes[-1][1]:
            continue
        if written == b"<sup>" and (raised := _SUPERSCRIPT.match(data.data, start, stop)):
            changes.append((start, raised.end(), _said_code(raised[0])))
        elif word == BLOCK:
            parts_words = first < start and end < stop and min(data[start - 1], data[end]) > ord(" ")
            changes.append((start, end, b" " if parts_words else b""))
        elif written.startswith(b"&"):
            changes.append((start, end, _inert(_decoded(written), data[end : end + 1].tobytes())))
        else:
            changes.append((start, end, b"" if word == TAG and not _KEY.fullmatch(written) else _said_code(written)))
    return changes


def changes_of_document(prose: Prose, document: bytes) -> tuple[list[Change], list[int]]:
    """Return the changes that leave a paragraph for each run, and the bounds of the headings and cells among those."""
    changes: list[Change] = []
    labels: list[int] = []
    copied = size = 0
    for run, is_label in zip(_runs(prose, document), prose.labels, strict=True):
        for place, (start, end, said) in enumerate(run):
            gap = _BREAK * (size > 0 and not place)
            changes += _gap(prose, copied, start, gap)
            if said != document[start:end]:
                changes.append((start, end, said))
            labels += [size + len(gap)] * (is_label and not place)
            copied, size = end, size + len(gap) + len(said)
        labels += [size] * (is_label and bool(run))
    changes += _gap(prose, copied, len(document), b"\n" * (size > 0 and document.endswith(b"\n")))
    return [change for change in changes if change[2] != document[change[0] : change[1]]], labels


def _gap(prose: Prose, start: int, end: int, said: bytes) -> list[Change]:
    """Cut what lies between two pieces at the bounds of cues. What is said for it goes outside them."""
    if start == end and not said:
        return []
    cues = prose.cues or []
    near = cues[max(bisect_left(cues, (start,)) - 1, 0) : bisect_left(cues, (end + 1,))]
    cuts = sorted({start, end, *(bound for cue in near for bound in cue if start < bound < end)})
    parts = list(pairwise(cuts)) or [(start, end)]
    outside = next((part for part in parts if not any(low <= part[0] < high for low, high in near)), parts[0])
    return [(*part, said if part == outside else b"") for part in parts]


def _runs(prose: Prose, document: bytes) -> Iterator[list[Change]]:
    """Yield the pieces of each run that are said, in order and without overlaps."""
    unsaid = bytearray(len(document))
    for found in (found for pattern in prose.unsaid for found in pattern.finditer(prose.source)):
        unsaid[found.start() : found.end()] = b"\1" * len(found[0])
    reached = 0
    for first, last in pairwise(prose.run_starts):
        run: list[Change] = []
        for place in range(first, last):
            (kind, start, end, _), shown = prose.pieces[place], prose.shown[place]
            if start == end or start < reached:
                continue
            if kind == TEXT:
                run += ((*kept.span(), document[slice(*kept.span())]) for kept in _KEPT.finditer(unsaid, start, end))
            elif kind == ATOM:
                limit = prose.pieces[place + 1][1] if place + 2 < last else start + _LONGEST_ELEMENT
                end = element.end() if (element := _ELEMENT.match(document, start, limit)) else end
                run += [] if unsaid[start] else [(start, end, _said_code(document[start:end]))]
            elif not unsaid[start]:
                keeps_wrap = kind == GAP and prose.cues is not None and _parts_two_lines(document, start, end)
                said = _inert(shown.replace(b"\n", b" "), document[end : end + 1])
                run.append((start, end, document[start:end] if keeps_wrap else said))
            reached = end
        while run and not run[-1][2].strip():
            run.pop()
        yield list(dropwhile(lambda piece: not piece[2].strip(), run))


def _parts_two_lines(document: bytes, start: int, end: int) -> bool:
    """A line with nothing to say would become an empty one, and so end its cue."""
    before, after = document[document.rfind(b"\n", 0, start) + 1 : start], document[end : end + 200].partition(b"\n")[0]
    return b"\n" in document[start:end] and all(_SAYABLE.search(_TAG.sub(b"", line)) for line in (before, after))


def _said_code(written: bytes) -> bytes:
    """Pictures, citations and the like are not said."""
    if key := _KEY.fullmatch(written):
        return key[1]
    if quantity := _QUANTITY.fullmatch(written):
        unit = _UNIT_MACRO.sub(lambda macro: b" " + (macro[1] or b"")[1:], quantity[2] or b"")
        return b" ".join([quantity[1], *unit.split()])
    if element := _ELEMENT.fullmatch(written):
        code = _decoded(_TAG.sub(b"", element[2]))
        if element[1].lower() == b"sup" and _POWER.fullmatch(text := code.decode()):
            return text.translate(_RAISED).encode()
        if element[1].lower() in (b"sub", b"sup"):
            return code if code in _ORDINAL_ENDINGS else b" " + code
    elif found := _CODE.fullmatch(written):
        if found["address"]:
            return found["address"]
        code = _TEX_MARKS.sub(b" ", found["math"]) if found["math"] else found["quoted"] or found["argument"]
    else:
        return b""
    code = b" ".join(code.replace(b"`", b" ").split())
    return b"`%b`" % code if code else b""


def _inert(said: bytes, following: bytes) -> bytes:
    """A sign that was escaped must not open a tag, a comment or code once it is decoded."""
    if said == b"<" and (following.isalpha() or following in (b"!", b"/", b"?")):
        return b"< "
    return b"'" if said == b"`" else said


def _decoded(text: bytes) -> bytes:
    return re.sub(r"\s", " ", html.unescape(text.decode(errors="replace"))).encode()
