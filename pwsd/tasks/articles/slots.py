"""What is noted at an article's place.

A place is an anchor and perhaps a distance: "R2" is the second word of the phrase, and "A1" the word after it.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pwsd.english.analysis import Analysis
from pwsd.features.slots import Feature, place_and_view, slots_of
from pwsd.kernels.arrays import Flags, Floats, Hashes, Ints
from pwsd.kernels.jit import filling_kernel
from pwsd.kernels.strings import Strings
from pwsd.tasks.articles import surroundings as places
from pwsd.tasks.articles.surroundings import VIEW_NAMES, Surroundings, ends_in_stop
from pwsd.tasks.articles.traits import TRAIT_NAMES, TRAITS, fill_traits
from pwsd.text.tokens import window

_EDGE = Strings.of(["<EDGE>"])
(_EDGE_HASH,) = _EDGE.hashes()
SLOT_VALUE_NAMES = Strings.joined([_EDGE, VIEW_NAMES, TRAIT_NAMES])

_FIRST, _HEAD, _LAST, _VERB_BEFORE, _VERB_AFTER, _LOWEST, _HIGHEST = range(7)
# Each name's anchor, the offset of distance 0, and the direction of further distances.
_ANCHORS = {
    "L": (_FIRST, 0, -1),
    "R": (_FIRST, -1, 1),
    "H": (_HEAD, 0, -1),
    "A": (_LAST, 0, 1),
    "verb-before": (_VERB_BEFORE, 0, -1),
    "verb-after": (_VERB_AFTER, 0, 1),
}
_VIEWS = {"word": places.WORD, "class": places.CLASS, "tag": places.TAG}


@dataclass(frozen=True)
class Spans:
    """Phrases, as places among an analysis's words."""

    first: Ints
    head: Ints
    last: Ints
    chances: Floats  # [kind, phrase]: the finder's probabilities of an article, and of a phrase.


class Slots:
    """The slots that some features need. Lee's, which name no view, are empty beyond the sentence."""

    def __init__(self, features: Iterable[Feature]) -> None:
        slots = slots_of(features)
        wanted = [name for name in slots if name not in TRAITS]
        plain, viewed = [name for name in wanted if "." not in name], [name for name in wanted if "." in name]
        self.names = (*plain, *viewed, *(TRAITS if len(plain) < len(slots) else ()))
        self._offsets = np.array([_parsed(name)[1] for name in plain], np.int32)
        self._recipes = np.array([_parsed(name) for name in viewed], np.int32).reshape(-1, 3)

    def values(self, analysis: Analysis, spans: Spans) -> Hashes:
        """Return [slot, site]."""
        words = analysis.words
        plain = window(words, words.word, spans.first, spans.first, self._offsets)
        if len(plain) == len(self.names):
            return plain
        around = Surroundings.of(analysis)
        values = np.empty((len(self.names), len(spans.first)), np.uint64)
        anchors = np.empty((_HIGHEST + 1, len(spans.first)), np.int32)
        values[: len(plain)] = plain
        _fill_anchors(anchors, spans.first, spans.head, spans.last, around.places, words.flags)
        _fill_viewed(values[len(plain) :], self._recipes, anchors, around.views)
        fill_traits(values[-len(TRAITS) :], analysis, around, spans.first, spans.head, spans.chances)
        return values


def _parsed(name: str) -> tuple[int, int, int]:
    """Return a slot's anchor, offset and view."""
    place, view = place_and_view(name)
    anchor, offset, direction = _ANCHORS[origin := place.rstrip("0123456789")]
    return anchor, offset + direction * int(place.removeprefix(origin) or 0), _VIEWS[view or "word"]


@filling_kernel
def _fill_anchors(anchors: Ints, first: Ints, head: Ints, last: Ints, around: Ints, flags: Flags) -> None:
    """A closing full stop counts as the edge, so that it matters little whether a writer typed one."""
    for site in range(len(first)):
        before, after = around[np.uint32(first[site])], around[np.uint32(last[site])]
        anchors[_FIRST, site], anchors[_HEAD, site], anchors[_LAST, site] = first[site], head[site], last[site]
        anchors[_VERB_BEFORE, site], anchors[_VERB_AFTER, site] = before[places.VERB_BEFORE], after[places.VERB_AFTER]
        anchors[_LOWEST, site] = before[places.SENTENCE_FIRST]
        closing = after[places.SENTENCE_LAST]
        anchors[_HIGHEST, site] = closing - ends_in_stop(closing, flags)


@filling_kernel
def _fill_viewed(values: Hashes, recipes: Ints, anchors: Ints, views: Hashes) -> None:
    sites, last = anchors.shape[1], views.shape[1] - 1
    for block in range(0, sites, 256):  # So that the words of these sites stay in the processor's cache.
        here = slice(block, min(block + 256, sites))
        lowest, highest = anchors[_LOWEST][here], anchors[_HIGHEST][here]
        for slot in range(len(recipes)):
            row, anchor = values[slot][here], anchors[recipes[slot, 0]][here]
            offset, view = recipes[slot, 1], views[recipes[slot, 2]]
            for site in range(len(row)):
                at = anchor[site] + offset
                found = view[np.uint32(min(max(at, 0), last))]
                row[site] = found if (anchor[site] >= 0) & (lowest[site] <= at) & (at <= highest[site]) else _EDGE_HASH
