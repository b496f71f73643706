"""The user's own readings, which override every task's."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from pwsd.annotating.rewrite import edits_of
from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Longs, Mask
from pwsd.kernels.strings import Strings
from pwsd.tasks.annotations import Annotations
from pwsd.text.alternatives import any_of
from pwsd.text.protected import Protected
from pwsd.text.tokens import PLACEHOLDER

LEXICON_TASK = "lexicon"
# A form neither begins nor ends within a word, a number or a sum of money.
_EDGE = r"(?!(?<=\w)\w|(?<=[$£€¥])\d|(?<=\d)[.,]\d|(?<=\d[.,])\d)"
_SPACE, _SPACE_OR_WRAP = r"[^\S\r\n]++", r"(?=\s)[^\S\r\n]*+(?:\r?\n[^\S\r\n]*+)?"


class Lexicon:
    def __init__(self, spoken: Mapping[str, str]) -> None:
        capitalized = {
            _capitalized(written): _capitalized(words) for written, words in spoken.items() if written.islower()
        }
        self.spoken = {
            unicodedata.normalize(form, written).replace("'", apostrophe): words
            for written, words in (capitalized | dict(spoken)).items()
            for form in ("NFC", "NFD")
            for apostrophe in "'’"
        }
        forms = any_of(self.spoken) if self.spoken else "(?!)"
        self._patterns = [_EDGE + forms.replace(r"\ ", space) + _EDGE for space in (_SPACE, _SPACE_OR_WRAP)]

    @classmethod
    def read(cls, path: str) -> Lexicon:
        from pwsd.formats.examples.lexicon import read_lexicon  # Not at the top: the filters start without Arrow.

        return cls(read_lexicon(path))

    def find(self, batch: Batch, protected: Protected, opens_protected: bool) -> tuple[Annotations, Protected]:
        """Return the edits, and the protected spans with theirs among them, so that no task reads those again."""
        pattern, rows = re.compile(self._patterns[batch.wrapped]), []
        for text, (at, _) in zip(batch.texts.to_list(), pairwise(batch.texts.offsets.tolist()), strict=True):
            counted = 0
            for found in pattern.finditer(text):
                start = at + len(text[counted : found.start()].encode())
                at, counted = start + len(found[0].encode()), found.end()
                rows.append((start, at, self._reading(found)))
        spans, (others, words) = np.array([row[:2] for row in rows], np.int64).reshape(-1, 2), protected
        kept = np.ones(len(spans), np.bool_) if opens_protected else ~_overlap(spans, others)
        spans = spans[kept]
        parts, wholes = _outside(others, spans)
        merged = np.concatenate([parts, spans])
        order, stand_ins = merged[:, 0].argsort(), np.append(words[wholes], PLACEHOLDER.repeat(len(spans)))
        new = Strings.of(row[2] for row in rows).take(kept.nonzero()[0])
        return edits_of(LEXICON_TASK, "listed", spans[:, 0], spans[:, 1], new), (merged[order], stand_ins[order])

    def _reading(self, found: re.Match[str]) -> str:
        before, after = found.string[found.start() - 1 : found.start()], found.string[found.end() : found.end() + 1]
        wraps = "".join(re.findall(r"\r?\n", found[0]))
        words = self.spoken[" ".join(found[0].split())]
        words = words.replace(" ", wraps, 1) if wraps and " " in words else words + wraps
        return " " * before.isalnum() + words + " " * after.isalnum()


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _outside(spans: Longs, holes: Longs) -> tuple[Longs, Longs]:
    """Return the parts of the spans that no hole covers, and the span of each: the rest of an address is still one."""
    cuts = np.unique(np.append(spans, holes))
    parts = np.stack([cuts[:-1], cuts[1:]], axis=1)
    parts = parts[_overlap(parts, spans) & ~_overlap(parts, holes)]
    return parts, spans[:, 1].searchsorted(parts[:, 0], "right")


def _overlap(spans: Longs, others: Longs) -> Mask:
    following = others[:, 1].searchsorted(spans[:, 0], "right")
    return np.append(others[:, 0], np.iinfo(np.int64).max)[following] < spans[:, 1]
