"""The user's own terms, which no job edits, and whose articles stay as they are."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from pwsd.annotating.rewrite import select
from pwsd.annotating.validity import covered
from pwsd.kernels.strings import Strings
from pwsd.tasks.annotations import Annotations

_SPACE = rb"(?:[ \t]++|\xc2\xa0|(?=\r?\n))"
_LINE_END = rb"(?:\r?\n[ \t]*+)?"


def away_from_terms(found: Annotations, texts: Strings, terms: Sequence[str], wrapped: bool) -> Annotations:
    pattern, data = _pattern(tuple(terms), wrapped), texts.data.data
    bounds = list(pairwise(texts.offsets.tolist()))
    edited = (bounds[text] for text in np.unique(texts.offsets.searchsorted(found.start, "right") - 1).tolist())
    spans = (
        (start + term.start(), start + term.end())
        for start, end in edited
        for term in pattern.finditer(data[start:end])
    )
    before = np.append(0, covered(len(data), spans).cumsum())
    touches = before[np.maximum(found.end, found.start + 1)] > before[found.start]
    return select(found, ~touches | (found.replacement < 0))


@lru_cache(maxsize=16)
def _pattern(terms: tuple[str, ...], wrapped: bool) -> re.Pattern[bytes]:
    space = _SPACE + _LINE_END * wrapped
    longest_first = sorted(terms, key=len, reverse=True)
    spelled = b"|".join(space.join(map(re.escape, term.encode().split())) for term in longest_first)
    return re.compile(rb"(?<!\w)(?:(?:an?|the)%b)?(?:%b)(?!\w)" % (space, spelled), re.IGNORECASE)
