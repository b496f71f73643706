"""Traits of a phrase and of its place in the text. Each has a few values, such as <NEAR,TWICE>."""

from itertools import product

import numpy as np

from pwsd.english.analysis import Analysis
from pwsd.english.phrases import Phrases
from pwsd.kernels.arrays import Bytes, Flags, Floats, Hashes, Ints
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.tasks.articles.style import STYLE_PARTS, fill_style
from pwsd.tasks.articles.surroundings import (
    DOCUMENT_FIRST,
    MENTION,
    SENTENCE_FIRST,
    SENTENCE_LAST,
    SPEAKER,
    VERB_AFTER,
    VERB_BEFORE,
    Surroundings,
    ends_in_stop,
    in_reach,
)
from pwsd.text.tokens import CAPITALIZED, HYPHENATED, LINE_START, TokenColumns

_SIZES = ("1-WORD", "2-WORDS", "3-WORDS", "LONG")
_ARTICLE_STEPS, _RIVAL_STEPS = 16, 7
_SAME = ("", "SAME-FORM"), ("", "SAME-BEFORE"), ("", "SAME-AFTER")
# A trait's value has one name from each of its parts, and is numbered with a digit for each, the first the highest.
_PARTS = {
    "shape": (_SIZES, ("", "CAPITAL-FIRST"), ("", "CAPITAL-HEAD"), ("", "HYPHEN")),
    "finder": (tuple(f"ARTICLE-{step}" for step in range(_ARTICLE_STEPS)), ("UNSURE", "LIKELY", "SURE")),
    "sentence": (
        ("CLAUSE", "FRAGMENT", "HEADING"),
        ("", "OPENS-LINE"),
        ("EARLY", "MIDDLE", "LATE"),
        ("", "AFTER-VERB"),
    ),
    "seen": (("NEW", "THIS-SENTENCE", "NEAR", "MIDWAY", "FAR"), ("", "TWICE")),
    "seen-as": (*_SAME, ("SMALL", "CAPITAL")),
    "first-seen": (("NEW", "NEAR", "FAR"), ("", "SAME-AFTER")),
    "document": (("OPENING", "EARLY", "MIDDLE", "LATE"), ("", "PERSONAL")),
    "rivals": tuple(tuple(f"{side}-{step}" for step in range(_RIVAL_STEPS)) for side in ("EARLIER", "LATER")),
    **STYLE_PARTS,
}
_CLAUSE, _FRAGMENT, _HEADING = range(3)
_NEW, _THIS_SENTENCE, _EARLIER_SENTENCE = range(3)
_LONG, _LATE_IN_DOCUMENT = len(_SIZES) - 1, 3
TRAITS = tuple(_PARTS)
_VALUES = [[f"<{','.join(filter(None, names))}>" for names in product(*parts)] for parts in _PARTS.values()]
TRAIT_NAMES = Strings.of(name for names in _VALUES for name in names)
_HASHES = np.array([np.resize(hashes_of(names), max(map(len, _VALUES))) for names in _VALUES])
_SHAPE, _FINDER, _SENTENCE, _SEEN, _SEEN_AS, _FIRST_SEEN, _DOCUMENT, _RIVALS, _FIRST_OF_STYLE = range(9)
_NEAR, _MIDWAY, _PERSONAL_REACH, _EARLY, _MIDDLE = 40, 150, 100, 3, 12  # In words.
_LIKELY, _SURE = 0.5, 0.9


def fill_traits(
    values: Hashes, analysis: Analysis, around: Surroundings, first: Ints, head: Ints, chances: Floats
) -> None:
    """Fill [trait, site]. `chances` holds the finder's two probabilities: of an article, and of a phrase."""
    _fill_traits(values[:_RIVALS], first, head, chances, around.places, analysis.words.columns)
    _fill_rivals(values[_RIVALS], first, head, analysis.phrases, np.zeros((2, len(analysis.words)), np.uint8))
    fill_style(values[_FIRST_OF_STYLE:], _HASHES[_FIRST_OF_STYLE:], first, around.places, analysis.columns)


@inline
def _same_neighbour(word: Hashes, places: Ints, one: int, other: int, step: int) -> bool:
    """Only neighbours in the words' own sentences count, since a batch may end or begin at either."""
    inside = places[one, SENTENCE_FIRST] <= one + step <= places[one, SENTENCE_LAST]
    inside &= places[other, SENTENCE_FIRST] <= other + step <= places[other, SENTENCE_LAST]
    return inside and word[one + step] == word[other + step]


@inline
def _then_bit(number: int, is_set: bool) -> int:
    """Go on numbering a value, with a part that has two names."""
    return number * 2 + is_set


@inline
def _then_level(number: int, value: float, low: float, high: float) -> int:
    """Go on with a part that has three names: up to `low`, up to `high`, and above."""
    return number * 3 + (value > low) + (value > high)


@inline
def _shape(first: int, head: int, flags: Flags) -> int:
    number = _then_bit(min(head - first, _LONG), flags[first] & CAPITALIZED != 0)
    number = _then_bit(number, flags[head] & CAPITALIZED != 0)
    return _then_bit(number, flags[first] & HYPHENATED != 0)


@inline
def _finder(article_chance: float, phrase_chance: float) -> int:
    step = int(np.sqrt(article_chance) * (_ARTICLE_STEPS - 0.01))  # A chance of 1 falls in the last step.
    return _then_level(step, phrase_chance, _LIKELY, _SURE)


@inline
def _sentence(first: int, places: Ints, flags: Flags) -> int:
    opening, after_verb = places[first, SENTENCE_FIRST], places[first, VERB_BEFORE] >= 0
    has_verb = after_verb or places[first, VERB_AFTER] >= 0
    kind = _CLAUSE if has_verb else _FRAGMENT if ends_in_stop(places[first, SENTENCE_LAST], flags) else _HEADING
    number = _then_bit(kind, flags[opening] & LINE_START != 0)
    return _then_bit(_then_level(number, first - opening, _EARLY, _MIDDLE), after_verb)


@inline
def _document(first: int, places: Ints, start: Ints) -> int:
    opening, speaker = places[first, DOCUMENT_FIRST], places[first, SPEAKER]
    depth = _distance(first - opening) if in_reach(opening, first, start) else _LATE_IN_DOCUMENT
    return _then_bit(depth, in_reach(speaker, first, start) and first - speaker <= _PERSONAL_REACH)


@inline
def _distance(words: int) -> int:
    return (words > _NEAR) + (words > _MIDWAY)


@inline
def _seen_as(head: int, mention: int, places: Ints, word: Hashes, flags: Flags) -> int:
    number = _then_bit(int(word[mention] == word[head]), _same_neighbour(word, places, mention, head, -1))
    number = _then_bit(number, _same_neighbour(word, places, mention, head, 1))
    return _then_bit(number, flags[mention] & CAPITALIZED != 0)


@filling_kernel
def _fill_traits(values: Hashes, firsts: Ints, heads: Ints, chances: Floats, places: Ints, words: TokenColumns) -> None:
    _, start, _, word, flags = words
    for site in range(len(firsts)):
        first, head = firsts[site] + 0, heads[site] + 0
        opening = places[first, SENTENCE_FIRST]
        values[_SHAPE, site] = _HASHES[_SHAPE, _shape(first, head, flags)]
        values[_FINDER, site] = _HASHES[_FINDER, _finder(chances[0, site], chances[1, site])]
        values[_SENTENCE, site] = _HASHES[_SENTENCE, _sentence(first, places, flags)]
        values[_SEEN:, site] = 0
        # A document's first sentence may be any sentence on its own, so there it says nothing that a word is new.
        if opening > places[first, DOCUMENT_FIRST]:
            values[_DOCUMENT, site] = _HASHES[_DOCUMENT, _document(first, places, start)]
            values[_SEEN, site], values[_FIRST_SEEN, site] = _HASHES[_SEEN, _NEW], _HASHES[_FIRST_SEEN, _NEW]
        mention = places[head, MENTION]
        if in_reach(mention, head, start):
            distance = _THIS_SENTENCE if mention >= opening else _EARLIER_SENTENCE + _distance(head - mention)
            values[_SEEN, site] = _HASHES[_SEEN, _then_bit(distance, in_reach(places[mention, MENTION], head, start))]
            values[_SEEN_AS, site] = _HASHES[_SEEN_AS, _seen_as(head, mention, places, word, flags)]
        mention = places[first, MENTION]
        if in_reach(mention, first, start):
            distance, same_after = 1 + (first - mention > _NEAR), _same_neighbour(word, places, mention, first, 1)
            values[_FIRST_SEEN, site] = _HASHES[_FIRST_SEEN, _then_bit(distance, same_after)]


@filling_kernel
def _fill_rivals(values: Hashes, firsts: Ints, heads: Ints, phrases: Phrases, steps: Bytes) -> None:
    """Tell how likely an article is at an earlier word whose phrase reaches here, and at a later word of this one."""
    opening, reaching = steps[0], steps[1]
    for phrase in range(len(phrases.start)):
        start = phrases.start[phrase]
        opening[start] = step = 1 + int(np.sqrt(phrases.confidence[phrase]) * (_RIVAL_STEPS - 1.01))
        for at in range(start + 1, phrases.head[phrase] + 1):
            reaching[at] = max(reaching[at], step)
    for site in range(len(firsts)):
        later = 0
        for at in range(firsts[site] + 1, heads[site] + 1):
            later = max(later, opening[at])
        values[site] = _HASHES[_RIVALS, reaching[firsts[site]] * _RIVAL_STEPS + later]
