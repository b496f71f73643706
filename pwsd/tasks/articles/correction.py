"""Weigh the scorer's opinion against the writer's own choice, as a noisy channel."""

from typing import NamedTuple

import numpy as np

from pwsd.english.analysis import Analysis, WordColumns
from pwsd.english.phrases import Phrases
from pwsd.english.stripping import ARTICLE_BITS, THE
from pwsd.english.tags import Tag
from pwsd.kernels.arrays import Doubles, Floats, Hashes, Longs, Mask
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.tasks.articles.choices import INDEFINITE, KIND_OF_ARTICLE, NONE
from pwsd.tasks.articles.guards import follows_there_is
from pwsd.tasks.articles.reach import paragraph_flag, reach
from pwsd.text.tokens import CAPITALIZED, SENTENCE_START

DEFAULT_CONFIDENCE = 0.5
LEAST_EXPECTED = 0.3  # Where the finder gives an article a lower chance, none is missed.
# [written, meant], in the order none, a/an, the: a learner's odds of that slip, against writing what was meant.
SLIP_ODDS = np.array([[0, 0.055, 0.085], [0.015, 0, 0.005], [0.26, 0.015, 0]])
# After "there is", a counted noun needs "a", whoever wrote it.
_ODDS_AFTER_THERE = 0.3
# The odds shrink where any writer knows more than the scorer: at names, at rare words, and where it finds no noun.
_NAME_FACTOR, _RARE_FACTOR, _NO_NOUN_FACTOR = 0.1, 0.3, 0.2
_SERIES_FACTOR = 0.1
# These are [without an article, with one].
_CAREFUL_FACTORS = (0.01, 0.003)
_LEARNER_LOG_ODDS = (-4.5, -5.5)
_LOG_ODDS_OF_SHORT_TEXT = (0.5, -2.5)  # A sentence or two cannot show a writer's care.
_PHRASES_OF_SHORT_TEXT = 6

_CHANCE_STEPS = 64
# The finder's chance of an article that settles what is written: an article must lie above it, and a gap below.
_SETTLES_A, _SETTLES_THE, _SETTLES_THE_OF_PLURAL = 0.8, 0.97, 0.7
_SETTLES_AT_NAME, _SETTLES_AT_RARE = (0.8, 0.3), (0.6, 0.5)  # [without an article, with one]
_TAKES_NO_A = sum(1 << tag for tag in (Tag.PLURAL_NOUN, Tag.NAME, Tag.PLURAL_NAME))
_NOUNS = sum(1 << tag for tag in (Tag.NOUN, Tag.PLURAL_NOUN, Tag.NAME))
_LINKS = 1 << Tag.COMMA | 1 << Tag.CONJUNCTION


def _learner_evidence() -> Doubles:
    """Return [has an article, the chance of one]: the log-odds that a phrase adds for a learner."""
    omits, adds = 0.08, 0.055  # A learner's shares of articles left out, and of bare phrases given one.
    # No one phrase may say much, so the chance is doubted. The weight and the shift make up for that on the whole.
    doubt, weight, shift = 0.2, 3, 0.04
    careful = np.linspace(0, 1, _CHANCE_STEPS + 1)
    learner = careful * (1 - omits) + (1 - careful) * adds
    chances = np.array([[1 - learner, learner], [1 - careful, careful]]) + doubt
    return weight * np.log(chances[0] / chances[1]) + shift


_EVIDENCE = _learner_evidence()


class _Known(NamedTuple):
    expected: Floats  # The chance of an article at each phrase: the scorer's if it was asked, or else the finder's.
    is_common: Mask  # By entry of the lexicon.
    keys: Hashes
    paragraph_start: int


def is_settled(analysis: Analysis, phrases: Longs) -> Mask:
    """Tell where the finder agrees with the writer so well that the scorer would all but never overrule both."""
    settled = np.empty(len(phrases), np.bool_)
    _fill_settled(settled, phrases, analysis.phrases, analysis.columns, _known(analysis, analysis.phrases.confidence))
    return settled


def meant_chances(analysis: Analysis, phrases: Longs, chances: Floats, least: float) -> Floats:
    """Return [site, kind]: the chance of what was meant, given the context and what is written.

    Where no slip could reach the chance `least`, what is written is taken as meant.
    """
    meant, expected = np.zeros_like(chances), analysis.phrases.confidence.copy()
    expected[phrases] = 1 - chances[:, NONE]
    _fill_meant(meant, phrases, chances, least, analysis.phrases, analysis.columns, _known(analysis, expected))
    return meant


def _known(analysis: Analysis, expected: Floats) -> _Known:
    return _Known(expected, analysis.lexicon.is_common, analysis.lexicon.keys, paragraph_flag(analysis.words.batch))


@inline
def _is_common(phrase: int, found: Phrases, words: WordColumns, known: _Known) -> bool:
    is_common = True
    for at in found.start[phrase], found.head[phrase]:
        is_common &= known.is_common[words.entry[at]] and known.keys[words.entry[at]] == words.word[at]
    return is_common


@filling_kernel
def _fill_settled(settled: Mask, phrases: Longs, found: Phrases, words: WordColumns, known: _Known) -> None:
    for site, phrase in enumerate(phrases):
        head, article = found.head[phrase], words.notes[found.start[phrase]] & ARTICLE_BITS
        if words.flags[head] & CAPITALIZED:
            bare, written = _SETTLES_AT_NAME
        elif not _is_common(phrase, found, words, known):
            bare, written = _SETTLES_AT_RARE
        elif article == THE:
            bare, written = 0.0, _SETTLES_THE_OF_PLURAL if _TAKES_NO_A >> words.tag[head] & 1 else _SETTLES_THE
        else:
            bare, written = 0.0, _SETTLES_A
        settled[site] = known.expected[phrase] > written if article else known.expected[phrase] < bare


@inline
def _goes_on_with_series(phrase: int, found: Phrases, words: WordColumns) -> bool:
    """As in "the hops, the yeast, and the malt", where one article calls for the next."""
    start = at = found.start[phrase] + 0
    while not words.flags[at] & SENTENCE_START and _LINKS >> words.tag[at - 1] & 1:
        at -= 1
    article, has_like = words.notes[start] & ARTICLE_BITS, False
    while article and at < start and phrase > 0 and found.last[phrase - 1] == at - 1:
        phrase -= 1
        has_like |= words.notes[found.start[phrase]] & ARTICLE_BITS == article
    return has_like


@inline
def _trust(phrase: int, found: Phrases, words: WordColumns, known: _Known) -> float:
    """Return how far the scorer can be trusted at a phrase.

    It sees no articles. So where "stopped the looting" seems to hold no noun phrase, or "Mix the syrup" to be all one,
    it answers another question.
    """
    head = found.head[phrase]
    if phrase > 0 and found.head[phrase - 1] >= found.start[phrase] and found.phrase_probability[phrase - 1] > 0.5:
        return 0.0
    factor = found.phrase_probability[phrase] * (_NAME_FACTOR if words.flags[head] & CAPITALIZED else 1.0)
    factor *= _SERIES_FACTOR if _goes_on_with_series(phrase, found, words) else 1.0
    factor *= 1.0 if _NOUNS >> words.tag[head] & 1 else _NO_NOUN_FACTOR
    return factor * (1.0 if _is_common(phrase, found, words, known) else _RARE_FACTOR)


@inline
def _phrases_in_reach(phrase: int, found: Phrases, words: WordColumns, known: _Known) -> tuple[int, int]:
    first_word, end_word = reach(int(found.start[phrase]), known.paragraph_start, words.start, words.flags)
    first = end = phrase
    while first > 0 and found.start[first - 1] >= first_word:
        first -= 1
    while end < len(found.start) and found.start[end] < end_word:
        end += 1
    return first, end


@inline
def _learner_chance(first: int, end: int, has_article: int, found: Phrases, words: WordColumns, known: _Known) -> float:
    """Judge the writer by how often some phrases surprise the scorer, where it knows their words."""
    log_odds = (_LOG_ODDS_OF_SHORT_TEXT if end - first <= _PHRASES_OF_SHORT_TEXT else _LEARNER_LOG_ODDS)[has_article]
    for phrase in range(first, end):
        is_written = words.notes[found.start[phrase]] & ARTICLE_BITS != 0
        tells = (is_written or found.confidence[phrase] >= LEAST_EXPECTED) and _is_common(phrase, found, words, known)
        if tells and not words.flags[found.head[phrase]] & CAPITALIZED:
            log_odds += _EVIDENCE[int(is_written), round(known.expected[phrase] * _CHANCE_STEPS)]
    return 1 / (1 + np.exp(-log_odds))


@inline
def _is_used_as_name(phrase: int, first: int, end: int, found: Phrases, words: WordColumns) -> bool:
    """Whether a lone noun stands bare after another word too, as a variable or a command does."""
    start, is_used = found.start[phrase], False
    for other in range(first, end):
        at = found.start[other]
        is_bare = found.head[other] == at and words.notes[at] & ARTICLE_BITS == 0
        if is_bare and found.confidence[other] >= LEAST_EXPECTED and words.word[at] == words.word[start]:
            opens = (words.flags[at] | words.flags[start]) & SENTENCE_START
            is_used |= not opens and words.word[at - 1] != words.word[start - 1]
    return is_used and found.head[phrase] == start


@filling_kernel
def _fill_meant(
    meant: Floats, phrases: Longs, chances: Floats, least: float, found: Phrases, words: WordColumns, known: _Known
) -> None:
    for site, phrase in enumerate(phrases):
        written = KIND_OF_ARTICLE[words.notes[found.start[phrase]] & ARTICLE_BITS]
        own, slips = chances[site, written], 0.0
        if written == NONE and follows_there_is(phrase, found, words):
            slips = _ODDS_AFTER_THERE * chances[site, INDEFINITE] * np.sqrt(_trust(phrase, found, words, known))
            if slips > own:
                meant[site, NONE], meant[site, INDEFINITE] = own / (own + slips), slips / (own + slips)
                continue
        meant[site, written], slips = 1, 0.0
        for kind in range(3):
            slips += chances[site, kind] * SLIP_ODDS[written, kind]
        if slips <= least * (own + slips):
            continue
        factor, has_article = _trust(phrase, found, words, known), int(written != NONE)
        if factor * slips <= least * (own + factor * slips):
            continue
        first, end = _phrases_in_reach(phrase, found, words, known)
        learner = _learner_chance(first, end, has_article, found, words, known)
        factor *= _NAME_FACTOR if not has_article and _is_used_as_name(phrase, first, end, found, words) else 1.0
        factor *= learner + (1 - learner) * _CAREFUL_FACTORS[has_article]
        for kind in range(3):
            odds = 1.0 if kind == written else factor * SLIP_ODDS[written, kind]
            meant[site, kind] = chances[site, kind] * odds / (own + factor * slips)
