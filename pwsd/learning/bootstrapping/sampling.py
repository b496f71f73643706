"""A sample of the sites of raw text, each with its sentence. Drawn by hash, it owes nothing to their order."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pwsd.features.sites import Sites
from pwsd.kernels.arrays import Hashes, Ints, Longs
from pwsd.kernels.hashing import MIX_FACTOR
from pwsd.kernels.strings import Strings, copy_spans
from pwsd.text.tokens import SENTENCE_START, Tokens
from pwsd.text.utf8 import BLANK, NEWLINE

_REACH = 40  # Tokens of a sentence that are kept on each side of a site.
_LONGEST = 2000  # Bytes. Anything longer is no ordinary sentence.


@dataclass(frozen=True)
class Sample:
    head: Hashes
    draw: Hashes  # The sites with the lowest are kept.
    sentences: Strings
    start: Ints  # The site's byte offset in its sentence.

    def __len__(self) -> int:
        return len(self.head)

    @classmethod
    def empty(cls) -> Sample:
        return cls(np.empty(0, np.uint64), np.empty(0, np.uint64), Strings.of(()), np.empty(0, np.int32))

    @classmethod
    def of(cls, tokens: Tokens, sites: Sites) -> Sample:
        token = tokens.end.searchsorted(sites.start, "right")
        bounds = np.concatenate([[0], np.flatnonzero(tokens.has(SENTENCE_START)), [len(tokens)]])
        following = bounds.searchsorted(token, "right")
        start = tokens.start[np.maximum(bounds[following - 1], token - _REACH)].astype(np.int64)
        end = tokens.end[np.minimum(bounds[following] - 1, token + _REACH)].astype(np.int64)
        kept = end - start <= _LONGEST
        data, offsets = copy_spans(tokens.batch.texts.data, start[kept], end[kept])
        data[data == NEWLINE] = BLANK
        sentences, within = Strings(data, offsets), (sites.start - start)[kept]
        draw = sentences.hashes() + within.astype(np.uint64) * MIX_FACTOR
        return cls(sites.head[kept], draw, sentences, within.astype(np.int32))

    @classmethod
    def drawn(cls, parts: Sequence[Sample], per_head: int) -> Sample:
        """Keep at most so many sites of each head. A sentence that stands twice counts once."""
        head, draw, start = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("head", "draw", "start")
        )
        order = np.unique(draw, return_index=True)[1]
        order = order[np.argsort(head[order], kind="stable")]
        order = order[ranks_among_equals(head[order]) < per_head]
        return cls(
            head[order], draw[order], Strings.joined([part.sentences for part in parts]).take(order), start[order]
        )

    @classmethod
    def from_bytes(cls, content: bytes) -> Sample:
        head, draw, data, offsets, start = np.load(io.BytesIO(content)).values()
        return cls(head, draw, Strings(data, offsets), start)

    def to_bytes(self) -> bytes:
        np.savez(content := io.BytesIO(), self.head, self.draw, self.sentences.data, self.sentences.offsets, self.start)
        return content.getvalue()


def ranks_among_equals(sorted_keys: Hashes | Longs) -> Longs:
    return np.arange(len(sorted_keys)) - sorted_keys.searchsorted(sorted_keys)
