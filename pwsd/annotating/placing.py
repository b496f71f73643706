"""Carry a span or an edit from a document's plain prose back to the document. No edit ever covers markup."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from pwsd.text.markup.prose import ATOM, GAP, SIGN, TEXT, Prose, Span

_ITALICS = (b"*", b"_", b"<em>", b"<i>", b"\\emph{", b"\\textit{")
_OPERATORS = b"-+*/=^"
_WORDS_OF_A_CLAUSE = 4  # Emphasis on so many words takes a new first word within it.


class Edit(NamedTuple):
    start: int
    end: int
    new: bytes


class Placer:
    """Takes offsets into the document's runs, laid end to end."""

    def __init__(self, prose: Prose) -> None:
        self._prose, self._pieces = prose, prose.pieces
        self._view = b"".join(prose.shown)
        self._starts = list(accumulate(map(len, prose.shown), initial=0))

    def run_at(self, at: int) -> int:
        return bisect_right(self._prose.run_starts, self._piece_at(at)) - 1

    def span(self, start: int, end: int) -> Span | None:
        kinds = {self._pieces[self._piece_at(at)][0] for at in (start, max(end - 1, start))}
        return (self._source_start(start), self._source_end(end)) if kinds <= {TEXT, SIGN} else None

    def edits(self, start: int, end: int, new: bytes) -> list[Edit]:
        """Return the edits that together make this one, or none if it cannot be made."""
        if start == end:
            return self._inserted(start, new)
        first = self._piece_at(start)
        _, source_start, _, opened = self._pieces[first]
        meets_markup = end > self._starts[first + 1] or (start == self._starts[first] and opened < source_start)
        if meets_markup and (letter := _letter_with_new_case(self._view[start:end], new)):
            cut = end - len(letter)  # "**Dog**" becomes "The **dog**".
            if self._is_variable(self._piece_at(cut)):
                return []
            words, capital = self.edits(start, cut, new.removesuffix(letter)), self._replaced(cut, end, letter)
            return words + capital if words and capital else []
        return self._replaced(start, end, new)

    def _inserted(self, at: int, new: bytes) -> list[Edit]:
        piece = self._piece_at(at)
        kind, _, _, opened = self._pieces[piece]
        if self._is_variable(piece):
            return []
        if kind == TEXT and (at > self._starts[piece] or len(self._prose.shown[piece].split()) >= _WORDS_OF_A_CLAUSE):
            return [Edit(self._source_start(at), self._source_start(at), new)]
        return [Edit(opened, opened, new)] if at == self._starts[piece] else []

    def _replaced(self, start: int, end: int, new: bytes) -> list[Edit]:
        first, last = self._piece_at(start), self._piece_at(end - 1)
        if not new and self._pieces[last][0] == GAP:  # The line end stays, so the space before the word goes.
            follows_space = start > self._starts[first] and self._view[start - 1] == ord(" ")
            return self._replaced(start - 1, end - 1, new) if follows_space and first == last - 1 else []
        if self._joins_atom(start, start - 1) or self._joins_atom(end - 1, end):
            return []
        stretches = self._unbroken_stretches(start, end)
        if stretches == [(start, end)]:
            return [Edit(self._source_start(start), self._source_end(end), new)]
        stretches = [trimmed for stretch in stretches if (trimmed := self._trimmed(*stretch))]
        old = [self._view[slice(*stretch)].split() for stretch in stretches]
        if len(old) < 2 or sum(map(len, old)) != len(self._view[start:end].split()):  # Markup within a word.
            return []
        shares = zip(stretches, _shared_out(old, new.split(b" ")), strict=False)
        return [Edit(self._source_start(first), self._source_end(last), share) for (first, last), share in shares]

    def _unbroken_stretches(self, start: int, end: int) -> list[Span]:
        """Cut a span at wraps and markup. Return nothing if some of it may not be edited."""
        stretches: list[Span] = []
        reached = -1
        for piece in range(self._piece_at(start), self._piece_at(end - 1) + 1):
            kind, source_start, source_end, _ = self._pieces[piece]
            if kind in (TEXT, SIGN):
                first = stretches.pop()[0] if source_start == reached else max(start, self._starts[piece])
                stretches.append((first, min(end, self._starts[piece + 1])))
                reached = source_end
            elif kind != GAP:
                return []
        return stretches

    def _trimmed(self, start: int, end: int) -> Span | None:
        text = self._view[start:end]
        return (end - len(text.lstrip()), start + len(text.rstrip())) if text.strip() else None

    def _is_variable(self, piece: int) -> bool:
        """A lone small word in italics is mostly a parameter, which takes neither an article nor a capital."""
        _, start, _, opened = self._pieces[piece]
        is_word = self._prose.shown[piece].replace(b"_", b"").isalnum() and self._prose.shown[piece].islower()
        return (
            is_word
            and self._prose.source[opened:start].endswith(_ITALICS)
            and b"**" not in self._prose.source[opened:start]
        )

    def _joins_atom(self, at: int, beside: int) -> bool:
        """What is written close up to code or math, as in $n$-1, is a part of it."""
        if 0 <= beside < len(self._view) and self._view[beside] in _OPERATORS:
            beside += beside - at
        if not 0 <= beside < len(self._view) or self._view[at] == ord(" "):
            return False
        return self._pieces[self._piece_at(beside)][0] == ATOM

    def _piece_at(self, at: int) -> int:
        return bisect_right(self._starts, at) - 1

    def _source_start(self, at: int) -> int:
        piece = self._piece_at(at)
        return self._pieces[piece][1] + at - self._starts[piece]

    def _source_end(self, at: int) -> int:
        piece = self._piece_at(at - 1)
        return self._pieces[piece][2] + at - self._starts[piece + 1]


def _letter_with_new_case(old: bytes, new: bytes) -> bytes:
    """Return the last letter of an edit that adds or removes a sentence's first word."""
    before, after = old.decode(), new.decode()
    is_swapped = before[-1] != after[-1:] == before[-1].swapcase()
    return after[-1].encode() if is_swapped and (before[:-1] + after[:-1]).endswith(" ") else b""


def _shared_out(old: list[list[bytes]], new: list[bytes]) -> list[bytes]:
    """Give each stretch of old words some of the new. A word that stays, as "May" does, stays in its stretch."""
    if len(new) < len(old):
        return []
    shares: list[bytes] = []
    for place in range(len(old) - 1, 0, -1):
        cuts = range(len(new) - 1, place - 1, -1)
        kept = (cut for cut in cuts if new[cut] == old[place][0] or new[cut - 1] == old[place - 1][-1])
        cut = next(kept, max(len(new) - len(old[place]), place))
        new, shares = new[:cut], [b" ".join(new[cut:]), *shares]
    return [b" ".join(new), *shares]
