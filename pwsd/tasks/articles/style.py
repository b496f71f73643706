"""Traits of the writing around a phrase: whether it narrates, instructs or describes."""

import numpy as np

from pwsd.english.analysis import WordColumns
from pwsd.english.tags import Tag
from pwsd.kernels.arrays import Hashes, Ints, Longs
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.strings import hashes_of
from pwsd.tasks.articles.surroundings import DOCUMENT_FIRST, SENTENCE_FIRST, SENTENCE_LAST, in_reach

_TENSES = ("PRESENT", "MOSTLY-PRESENT", "MOSTLY-PAST", "PAST")
# As in `traits`, a value has one name from each part.
STYLE_PARTS = {
    "style": (
        _TENSES,
        tuple(f"NAMES-{level}" for level in range(4)),
        tuple(f"PRONOUNS-{level}" for level in range(4)),
        tuple(f"YOU-{level}" for level in range(3)),
    ),
    "tense": (_TENSES, tuple(f"PLURALS-{level}" for level in range(3))),
    "genre": (("STORY", "HISTORY", "ACCOUNT"),),
}
_STYLE, _TENSE, _GENRE = range(len(STYLE_PARTS))
_STORY, _HISTORY, _ACCOUNT = range(3)
_WINDOW = 256  # Words, up to the sentence's end.

# Six running counts share one number. Only their differences over a window are read, so they may overflow.
_COUNT_BITS = 10
_PAST, _PRESENT, _NAMES, _PRONOUNS, _YOU, _PLURALS = (1 << _COUNT_BITS * place for place in range(6))
_COUNTS_OF_TAG = np.zeros(len(Tag), np.int64)
_COUNTS_OF_TAG[[Tag.PAST, Tag.VERB_S, Tag.NAME, Tag.PLURAL_NOUN]] = _PAST, _PRESENT, _NAMES, _PLURALS
_COUNTS_OF_TAG[[Tag.PRONOUN, Tag.POSSESSIVE_PRONOUN]] = _PRONOUNS
_WAS, _WERE, _IS, _ARE, _CAN, _WILL, _WORD_YOU, _YOUR = hashes_of("was were is are can will you your".split())  # noqa: SIM905


def fill_style(values: Hashes, names: Hashes, first: Ints, places: Ints, words: WordColumns) -> None:
    """Fill [trait, site] from `names`, which is [trait, value]."""
    _fill_style(values, names, first, places, words, np.empty(len(words.word) + 1, np.int64))


@inline
def _level(share: float, low: float, middle: float, high: float) -> int:
    return int(share > low) + int(share > middle) + int(share > high)


@inline
def _count(counts: int, unit: int) -> int:
    return (counts & unit * ((1 << _COUNT_BITS) - 1)) // unit


@filling_kernel
def _fill_style(values: Hashes, names: Hashes, firsts: Ints, places: Ints, words: WordColumns, running: Longs) -> None:
    total = running[0] = 0
    for at in range(len(words.word)):
        word = words.word[at]
        is_past = (word == _WAS) | (word == _WERE)
        is_present = (word == _IS) | (word == _ARE) | (word == _CAN) | (word == _WILL)
        is_you = (word == _WORD_YOU) | (word == _YOUR)
        total += _COUNTS_OF_TAG[words.tag[at]] | _PAST * is_past | _PRESENT * is_present | _YOU * is_you
        running[at + 1] = total
    for site in range(len(firsts)):
        first = firsts[site] + 0
        end, opening = places[first, SENTENCE_LAST] + 1, places[first, DOCUMENT_FIRST]
        start = max(opening, end - _WINDOW)
        # A first sentence may be any sentence on its own, and tells little.
        if places[first, SENTENCE_FIRST] == opening or not in_reach(start, first, words.start):
            values[_STYLE, site] = values[_TENSE, site] = values[_GENRE, site] = 0
            continue
        counts, share = running[end] - running[start], 1 / (end - start)
        past, present = _count(counts, _PAST), _count(counts, _PRESENT)
        tense = _level((past + 0.1) / (past + present + 0.2), 0.15, 0.45, 0.8)
        pronouns = _level(share * _count(counts, _PRONOUNS), 0.02, 0.05, 0.1)
        style = (tense * 4 + _level(share * _count(counts, _NAMES), 0.03, 0.08, 0.16)) * 4 + pronouns
        values[_STYLE, site] = names[_STYLE, style * 3 + _level(share * _count(counts, _YOU), 0.002, 0.02, 1)]
        values[_TENSE, site] = names[_TENSE, tense * 3 + _level(share * _count(counts, _PLURALS), 0.04, 0.08, 1)]
        values[_GENRE, site] = names[_GENRE, _STORY if pronouns == 3 else _HISTORY if tense >= 2 else _ACCOUNT]
