"""Whether a sentence's first word keeps its capital once an article stands before it.

A logistic regression decides, over hashed features. `train_capitals` fits it on the words that follow an article.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pwsd.arrays import Bytes, Doubles, Flags, Hashes, Ints, Longs, Mask
from pwsd.english.analysis import Analysis
from pwsd.english.lexicon import capital_context, entry_for_capitals
from pwsd.english.stripping import IN_CAPITALS, OPENS_SENTENCE
from pwsd.hashing import HASH_START, mix
from pwsd.jit import filling_kernel, inline
from pwsd.key_index import place_of
from pwsd.text.batch import LOOK_BACK_BYTES
from pwsd.text.tokens import (
    ALL_CAPS,
    CAPITALIZED,
    DOCUMENT_START,
    HAS_DIGIT,
    HYPHENATED,
    LINE_START,
    OPENING,
    PUNCTUATION,
    SENTENCE_START,
)

WEIGHTS_FILE = Path(__file__).parent / "data" / "capitals.npz"
WEIGHT_COUNT, WEIGHT_SCALE = 1 << 21, 24  # A stored weight is a byte, in units of 1 / WEIGHT_SCALE.

# A habit is how often the corpus gives a word a capital. A shape tells capitals, digits and marks from small words.
_CLUES = "word next second after_name habit lone_habit rarity next_habit shape shapes place article seen next_seen"
_FEATURES = """place+article word word+shape word+shapes word+place word+article word+next word+next+second word+seen
    word+next_habit next+shape next+second+place next+habit after_name+shape+place after_name+habit habit+shape+rarity
    habit+shapes habit+shape+next_habit habit+shape+place habit+shape+article lone_habit+shape+next_habit
    habit+shape+seen seen+rarity+place seen+next_seen+shape habit+next_seen+shape+next_habit shapes+place+article"""
_CLUE_COUNT = len(_CLUES.split())
_IS_PART = np.array([[clue in feature.split("+") for clue in _CLUES.split()] for feature in _FEATURES.split()])
_HABIT_OF_PERCENT = np.searchsorted([1, 2, 4, 8, 15, 25, 40, 60, 75, 85, 92, 96, 99], np.arange(101), "right")
_SHAPE = CAPITALIZED | ALL_CAPS | HAS_DIGIT | PUNCTUATION
_SHAPES, _LONGEST_NAME = 4, 8


def name_chances(analysis: Analysis, places: Longs, is_definite: Mask) -> Doubles:
    """Return the chance that each of these words has a capital after "the", or else after "a"."""
    logits = _weights().take(weight_places(analysis, places, is_definite)).sum(axis=1)
    return 1 / (1 + np.exp(logits / -WEIGHT_SCALE))


def weight_places(analysis: Analysis, places: Longs, is_definite: Mask) -> Ints:
    """Return [word, feature]: which weights add up to the log-odds of a capital."""
    words, lexicon = analysis.words, analysis.lexicon
    found = np.empty((len(places), len(_IS_PART)), np.int32)
    columns = words.batch.texts.data, words.start, words.end, words.word, words.flags, analysis.notes, analysis.entry
    tables = lexicon.index.slots, lexicon.capital_percent, _HABIT_OF_PERCENT, _IS_PART
    # The rest of a paragraph is in the same batch, but the next one may not be.
    paragraph_start = DOCUMENT_START if words.batch.wrapped else LINE_START
    _fill_places(found, np.empty(_CLUE_COUNT, np.uint64), places, is_definite, paragraph_start, *columns, *tables)
    return found


@cache
def _weights() -> NDArray[np.int8]:
    with np.load(WEIGHTS_FILE) as stored:
        return stored["weights"]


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
def _mentions(at: int, paragraph_start: int, start: Ints, word: Hashes, flags: Flags, notes: Bytes) -> tuple[int, int]:
    """Return bits for how the word is written elsewhere in the document, and for what precedes the next word there."""
    first, end = at, at + 1
    while first > 0 and not flags[np.uint64(first)] & DOCUMENT_START:
        if start[np.uint64(first - 1)] < start[at] - LOOK_BACK_BYTES:
            break
        first -= 1
    while end < len(word) and not flags[np.uint64(end)] & paragraph_start:
        if start[np.uint64(end)] > start[at] + LOOK_BACK_BYTES:
            break
        end += 1
    this, following = word[at], word[at + 1] if _in_sentence(flags, at + 1) else np.uint64(0)
    seen = next_seen = 0
    for other in range(first, end):
        if word[np.uint64(other)] == this and other != at and not notes[other] & IN_CAPITALS:
            goes_on = _in_sentence(flags, other + 1)
            is_pair = goes_on and word[other + 1] == following
            if notes[other] & OPENS_SENTENCE:
                seen |= 1 << is_pair
            elif not flags[other] & CAPITALIZED:
                seen |= 4 << is_pair
            else:
                in_name = flags[other - 1] & CAPITALIZED or (goes_on and flags[other + 1] & CAPITALIZED)
                seen |= 16 if is_pair else 32 if in_name else 64
        elif word[np.uint64(other)] == following and other != at + 1 and not notes[other] & OPENS_SENTENCE:
            next_seen |= (word[other - 1] != this) << (flags[other - 1] & CAPITALIZED != 0)
    return seen, next_seen


@filling_kernel
def _fill_places(
    found: Ints,
    clues: Hashes,
    places: Longs,
    is_definite: Mask,
    paragraph_start: int,
    data: Bytes,
    start: Ints,
    end: Ints,
    word: Hashes,
    flags: Flags,
    notes: Bytes,
    entries: Ints,
    slots: Hashes,
    capital_percent: Bytes,
    habit_of_percent: Longs,
    is_part: Mask,
) -> None:
    for index in range(len(places)):
        at = places[index]
        entry = int(place_of(slots, word[at]))
        rarity = int(np.log2(entry + 256)) if entry >= 0 else flags[at] & HYPHENATED
        if entry < 0:
            entry = entry_for_capitals(data, start[at], end[at], flags[at], slots)
        reach = shapes = 0
        while reach < _SHAPES and _in_sentence(flags, at + reach + 1):
            reach += 1
            shapes = shapes << 8 | flags[at + reach] & _SHAPE | 1
        after = at + 1
        while after < at + _LONGEST_NAME and _in_sentence(flags, after) and flags[after] & CAPITALIZED:
            after += 1
        place = 0
        if notes[at] & OPENS_SENTENCE:
            place = flags[at] & (DOCUMENT_START | LINE_START | SENTENCE_START) or flags[at - 1] & OPENING or 8
            place |= 16 * _ends_paragraph(flags, at, paragraph_start)
        context = capital_context(word, flags, at)

        clues[0] = word[at]
        clues[1] = word[at + 1] if reach else np.uint64(0)
        clues[2] = word[at + 2] if reach > 1 else np.uint64(0)
        clues[3] = word[after] if _in_sentence(flags, after) else np.uint64(0)
        clues[4] = habit_of_percent[capital_percent[entry, context]]
        clues[5] = habit_of_percent[capital_percent[entry, 0]]
        clues[6] = rarity
        clues[7] = habit_of_percent[capital_percent[entries[at + 1], 0]] if reach else 0
        clues[8] = flags[at + 1] & _SHAPE | context if reach else 3
        clues[9] = shapes
        clues[10] = place
        clues[11] = is_definite[index]
        clues[12], clues[13] = _mentions(at, paragraph_start, start, word, flags, notes)
        for feature in range(len(is_part)):
            key = mix(HASH_START, np.uint64(feature))
            for clue in range(len(clues)):
                key = mix(key, clues[clue]) if is_part[feature, clue] else key
            found[index, feature] = key & np.uint64(WEIGHT_COUNT - 1)
