"""Whether a sentence's first word keeps its capital once an article stands before it.

A logistic regression decides, over hashed features. `recipes.capitals` fits it on the words that follow an article.
"""

import io
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pwsd.english.analysis import Analysis, WordColumns
from pwsd.english.lexicon import CAPITAL_CONTEXTS, capital_context, entry_for_capitals
from pwsd.english.stripping import IN_CAPITALS, OPENS_SENTENCE
from pwsd.formats.language import Language, read_edition
from pwsd.kernels.arrays import Bytes, Doubles, Flags, Hashes, Ints, Longs, Mask
from pwsd.kernels.hashing import HASH_START, mix
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.key_index import place_of
from pwsd.tasks.articles.reach import paragraph_flag, reach
from pwsd.text.tokens import (
    ALL_CAPS,
    CAPITALIZED,
    HAS_DIGIT,
    HYPHENATED,
    OPENING,
    PUNCTUATION,
    SENTENCE_START,
    STARTS,
)

WEIGHT_COUNT, WEIGHT_SCALE = 1 << 21, 24  # A stored weight is a byte, in units of 1 / WEIGHT_SCALE.

# A prior is how often the corpus gives a word a capital. A shape tells capitals, digits and marks from small words.
_CLUES = """word next second after_name prior lone_prior rarity next_prior shape shapes place article seen
    next_seen""".split()  # noqa: SIM905
_WORD, _NEXT, _SECOND, _AFTER_NAME, _PRIOR, _LONE_PRIOR, _RARITY, _NEXT_PRIOR = range(8)
_SHAPE, _SHAPES, _PLACE, _ARTICLE, _SEEN, _NEXT_SEEN = range(8, len(_CLUES))
_FEATURES = """place+article word word+shape word+shapes word+place word+article word+next word+next+second word+seen
    word+next_prior next+shape next+second+place next+prior after_name+shape+place after_name+prior prior+shape+rarity
    prior+shapes prior+shape+next_prior prior+shape+place prior+shape+article lone_prior+shape+next_prior
    prior+shape+seen seen+rarity+place seen+next_seen+shape prior+next_seen+shape+next_prior shapes+place+article"""
_PARTS = np.array([[*sorted(map(_CLUES.index, name.split("+"))), -1, -1, -1][:4] for name in _FEATURES.split()])
_PRIOR_OF_PERCENT = np.searchsorted([1, 2, 4, 8, 15, 25, 40, 60, 75, 85, 92, 96, 99], np.arange(101), "right")
_SHAPE_FLAGS = CAPITALIZED | ALL_CAPS | HAS_DIGIT | PUNCTUATION
_WORDS_AHEAD, _LONGEST_NAME = 4, 8
_STRIDE = 16  # Words that are compared at once.
_RARITY_OFFSET = 256  # So that the commonest words are all equally rare.

# The stored weights depend on the values of these bits. A pair is the word with the word that follows it here.
# The clue "seen": how the word is written elsewhere.
_OPENS, _PAIR_OPENS, _SMALL, _SMALL_PAIR, _CAPITAL_PAIR, _IN_NAME, _LONE_CAPITAL = (1 << bit for bit in range(7))
# The clue "next_seen": what other word precedes the next word elsewhere.
_AFTER_SMALL, _AFTER_CAPITAL = 1 << 0, 1 << 1
# The clue "place", beside the flags that tell what the word starts.
_AFTER_OTHER_MARK, _IN_LAST_SENTENCE = 1 << 3, 1 << 4
# The clue "shapes" has a byte for each word, with a bit that tells a small word from none.
_SHAPE_BITS, _HAS_WORD = 8, 1 << 0
_NO_SHAPE = CAPITAL_CONTEXTS  # The clue "shape" holds a context in its low bits, or else this.


class _Priors(NamedTuple):
    slots: Hashes  # Of the lexicon's index.
    capital_percent: Bytes


def name_chances(analysis: Analysis, language: Language, places: Longs, is_definite: Mask) -> Doubles:
    """Return the chance that each of these words has a capital after "the", or else after "a"."""
    logits = _weights(language["capitals.npz"]).take(weight_places(analysis, places, is_definite)).sum(axis=1)
    return 1 / (1 + np.exp(logits / -WEIGHT_SCALE))


def weight_places(analysis: Analysis, places: Longs, is_definite: Mask) -> Ints:
    """Return [word, feature]: which weights add up to the log-odds of a capital."""
    found, clues = np.empty((len(places), len(_PARTS)), np.int32), np.empty(len(_CLUES), np.uint64)
    paragraph_start = paragraph_flag(analysis.words.batch)
    priors = _Priors(analysis.lexicon.index.slots, analysis.lexicon.capital_percent)
    _fill_places(found, clues, places, is_definite, paragraph_start, analysis.columns, priors)
    return found


@cache
def _weights(sha256: str) -> NDArray[np.int8]:
    return np.load(io.BytesIO(read_edition("capitals.npz", sha256)))["weights"]


@inline
def _in_sentence(flags: Flags, at: int) -> bool:
    return at < len(flags) and not flags[np.uint64(at)] & SENTENCE_START


@inline
def _ends_paragraph(flags: Flags, at: int, paragraph_start: int) -> bool:
    """Tell whether the word's sentence is the paragraph's last."""
    while _in_sentence(flags, at + 1):
        at += 1
    return at + 1 == len(flags) or flags[at + 1] & paragraph_start != 0


@inline
def _next_place(word: Hashes, at: int, end: int, one: np.uint64, other: np.uint64) -> int:
    """Return where either word next stands, or `end`."""
    while at + _STRIDE <= end:
        found = False
        for step in range(_STRIDE):
            found |= (word[np.uint64(at + step)] == one) | (word[np.uint64(at + step)] == other)
        if found:
            break
        at += _STRIDE
    while at < end and word[np.uint64(at)] != one and word[np.uint64(at)] != other:
        at += 1
    return at


@inline
def _mentions(at: int, paragraph_start: int, start: Ints, word: Hashes, flags: Flags, notes: Bytes) -> tuple[int, int]:
    """Return bits for how the word is written elsewhere in the document, and for what precedes the next word there."""
    first, end = reach(at, paragraph_start, start, flags)
    this, following = word[at], word[at + 1] if _in_sentence(flags, at + 1) else np.uint64(0)
    seen = next_seen = 0
    other = _next_place(word, first, end, this, following)
    while other < end:
        if word[other] == this and other != at and not notes[other] & IN_CAPITALS:
            goes_on = _in_sentence(flags, other + 1)
            is_pair = goes_on and word[other + 1] == following
            if notes[other] & OPENS_SENTENCE:
                seen |= _PAIR_OPENS if is_pair else _OPENS
            elif not flags[other] & CAPITALIZED:
                seen |= _SMALL_PAIR if is_pair else _SMALL
            else:
                in_name = flags[other - 1] & CAPITALIZED or (goes_on and flags[other + 1] & CAPITALIZED)
                seen |= _CAPITAL_PAIR if is_pair else _IN_NAME if in_name else _LONE_CAPITAL
        elif word[other] == following and other != at + 1 and not notes[other] & OPENS_SENTENCE:
            after = _AFTER_CAPITAL if flags[other - 1] & CAPITALIZED else _AFTER_SMALL
            next_seen |= after if word[other - 1] != this else 0
        other = _next_place(word, other + 1, end, this, following)
    return seen, next_seen


@filling_kernel
def _fill_places(
    found: Ints,
    clues: Hashes,
    places: Longs,
    is_definite: Mask,
    paragraph_start: int,
    words: WordColumns,
    priors: _Priors,
) -> None:
    data, start, end, word, flags, entries, _, notes = words
    slots, capital_percent = priors
    for index in range(len(places)):
        at = places[index]
        entry = int(place_of(slots, word[at]))
        rarity = int(np.log2(entry + _RARITY_OFFSET)) if entry >= 0 else flags[at] & HYPHENATED
        if entry < 0:
            entry = entry_for_capitals(data, start[at], end[at], flags[at], slots)
        ahead = shapes = 0
        while ahead < _WORDS_AHEAD and _in_sentence(flags, at + ahead + 1):
            ahead += 1
            shapes = shapes << _SHAPE_BITS | flags[at + ahead] & _SHAPE_FLAGS | _HAS_WORD
        after = at + 1
        while after < at + _LONGEST_NAME and _in_sentence(flags, after) and flags[after] & CAPITALIZED:
            after += 1
        place = 0
        if notes[at] & OPENS_SENTENCE:
            place = flags[at] & STARTS or flags[at - 1] & OPENING or _AFTER_OTHER_MARK
            place |= _IN_LAST_SENTENCE * _ends_paragraph(flags, at, paragraph_start)
        context = capital_context(word, flags, at)

        clues[_WORD] = word[at]
        clues[_NEXT] = word[at + 1] if ahead else np.uint64(0)
        clues[_SECOND] = word[at + 2] if ahead > 1 else np.uint64(0)
        clues[_AFTER_NAME] = word[after] if _in_sentence(flags, after) else np.uint64(0)
        clues[_PRIOR] = _PRIOR_OF_PERCENT[capital_percent[entry, context]]
        clues[_LONE_PRIOR] = _PRIOR_OF_PERCENT[capital_percent[entry, 0]]
        clues[_RARITY] = rarity
        clues[_NEXT_PRIOR] = _PRIOR_OF_PERCENT[capital_percent[entries[at + 1], 0]] if ahead else 0
        clues[_SHAPE] = flags[at + 1] & _SHAPE_FLAGS | context if ahead else _NO_SHAPE
        clues[_SHAPES] = shapes
        clues[_PLACE] = place
        clues[_ARTICLE] = is_definite[index]
        clues[_SEEN], clues[_NEXT_SEEN] = _mentions(at, paragraph_start, start, word, flags, notes)
        for feature in range(len(_PARTS)):
            key = mix(HASH_START, np.uint64(feature))
            for clue in _PARTS[feature]:
                key = mix(key, clues[clue]) if clue >= 0 else key
            found[index, feature] = key & np.uint64(WEIGHT_COUNT - 1)
