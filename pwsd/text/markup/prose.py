"""A document as runs of plain text, such as paragraphs and cells, made of pieces that know where they came from."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from pwsd.text.markup.silencing import silenced_spans

TEXT = 0  # Shown as it is written. It may be edited anywhere.
SIGN = 1  # Shown otherwise than it is written, as \% is. It may be replaced only whole.
GAP = 2  # A line wrap or a special space, shown as a space.
FIXED = 3  # Shown, but never edited: an entity, or a link's text that is also its label.
ATOM = 4  # Code, math or a picture: a word that is never edited, and whose sound is unknown.

Span = tuple[int, int]
Piece = tuple[int, int, int, int]  # Its kind, start and end, and the start of any markup that opens right before it.

_PLACEHOLDER = b"{}"
_ARTICLES = (b"a", b"an", b"the")
_LINE_END = ord("\n")
_WRAP = re.compile(rb"(?<![ \t])[ \t]*+\n\s*+")
_SENTENCE_MARK = rb"""(?:[.!?:]|\xe2\x80\xa6)(?:["')\]]|\xe2\x80[\x99\x9d]){0,4}"""
_HOLDS_SENTENCE, _ENDS_SENTENCE = re.compile(_SENTENCE_MARK + rb"(?:\s|\Z)"), re.compile(_SENTENCE_MARK + rb"\s*\Z")
_WITHIN_NUMBER = re.compile(rb"\d{3}(?!\d)")


class Prose:
    """A parser names the pieces of each run in order. What it leaves out is markup, which no edit touches."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.pieces: list[Piece] = []
        self.shown: list[bytes] = []  # Of each piece.
        self.run_starts = [0]  # Run `i` has the pieces `run_starts[i]:run_starts[i + 1]`, the last a line end.
        self.labels: list[bool] = []  # Whether each run is a heading, a cell or another fragment.
        self.rulers: list[tuple[Span, Span]] = []  # A title's line, and an underline that must span it.
        self.comments: list[Span] = []
        # Each finds spans to leave alone that the parser takes for prose. They run only if there is an edit.
        self.lock_finders: list[Callable[[], Iterable[Span]]] = []
        self.unsaid: list[re.Pattern[bytes]] = []  # Of those, what is not text at all.
        self.cues: list[Span] | None = None  # In subtitles, the text of each.
        self.is_label = False  # Of the open run.
        self.may_continue = False  # Whether the open run may go on with the last one's sentence.
        self._opened = -1
        self._is_open = False  # Whether the run has a piece yet.
        self._last_run = b"."

    def text(self, start: int, end: int) -> None:
        shown = self.source[start:end]
        if not self._is_open:
            shown = shown.lstrip()
            start = end - len(shown)
        if _LINE_END in shown:
            shift = start
            for wrap in _WRAP.finditer(shown):
                self.text(start, shift + wrap.start())
                start = shift + wrap.end()
                self.add(GAP, shift + wrap.start(), start, b" ")
            self.text(start, end)
        elif shown:
            self.add(TEXT, start, end, shown)

    def wrap(self, start: int, end: int) -> None:
        if self._is_open:
            self.add(GAP, start, end, b" ")

    def space(self, start: int, end: int) -> None:
        """Add a special space. One that groups the digits of a number must not part it in two."""
        if self.source[start - 1 : start].isdigit() and _WITHIN_NUMBER.match(self.source, end):
            self.atom(start, end)
        else:
            self.wrap(start, end)

    def entity(self, start: int, end: int, character: str) -> None:
        if character.isspace():
            self.space(start, end)
        else:
            self.add(FIXED, start, end, character.encode(errors="replace"))

    def fixed(self, start: int, end: int) -> None:
        self.add(FIXED, start, end, _WRAP.sub(b" ", self.source[start:end]))

    def atom(self, start: int, end: int) -> None:
        self.add(ATOM, start, end, _PLACEHOLDER)

    def add(self, kind: int, start: int, end: int, shown: bytes) -> None:
        self.pieces.append((kind, start, end, start if self._opened < 0 else self._opened))
        self.shown.append(shown)
        self._opened, self._is_open = -1, True

    def open(self, start: int) -> None:
        """Note where emphasis or a link opens: a word that is put before its text goes before that."""
        if self._opened < 0:
            self._opened = start

    def close(self) -> None:
        if self._is_open and self.shown[-1].lower() in _ARTICLES:
            _, start, end, opened = self.pieces[-1]
            if opened < start:  # Alone in italics, it is a variable or a word that is talked of.
                self.pieces[-1], self.shown[-1] = (ATOM, start, end, opened), _PLACEHOLDER
        self._opened = -1

    def end_run(self) -> None:
        self._opened = -1
        if not self._is_open:
            return
        first = self.run_starts[-1]
        shown = b"".join(self.shown[first:])
        if shown[:1].islower() or (self.may_continue and not _ENDS_SENTENCE.search(self._last_run[-32:])):
            # The sentence began elsewhere, perhaps with an article. A placeholder stands for that part.
            start = self.pieces[first][1]
            self.pieces.insert(first, (FIXED, start, start, start))
            self.shown.insert(first, _PLACEHOLDER + b" ")
        end = self.pieces[-1][2]
        self.pieces.append((FIXED, end, end, end))
        self.shown.append(b"\n")
        self.labels.append(self.is_label or not _HOLDS_SENTENCE.search(shown))
        self.run_starts.append(len(self.pieces))
        self._last_run, self._is_open, self.may_continue = b"." if self.is_label else shown, False, False

    def lock(self, pattern: re.Pattern[bytes], is_said: bool = False) -> None:
        self.unsaid += [] if is_said else [pattern]
        self.lock_finders.append(lambda: map(re.Match.span, pattern.finditer(self.source)))

    def locked_spans(self) -> Iterator[Span]:
        silenced = silenced_spans(self.source, self.comments, self._text_starts)
        return chain(silenced, *(find() for find in self.lock_finders))

    def _text_starts(self) -> list[int]:
        return sorted(piece[1] for piece, shown in zip(self.pieces, self.shown, strict=True) if shown.strip())
