"""Weigh the scorer's opinion against the writer's own choice, as a noisy channel."""

import numpy as np

from pwsd.english.analysis import Analysis, WordColumns
from pwsd.english.phrases import Phrases
from pwsd.english.stripping import ARTICLE_BITS, THE
from pwsd.english.tags import Tag
from pwsd.kernels.arrays import Doubles, Flags, Floats, Ints, Longs, Mask
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.tasks.articles.choices import KIND_OF_ARTICLE, NONE
from pwsd.tasks.articles.reach import paragraph_flag, reach
from pwsd.text.tokens import CAPITALIZED

DEFAULT_CONFIDENCE = 0.5
# [written, meant], in the order none, a/an, the: a learner's odds of that slip, against writing what was meant.
SLIP_ODDS = np.array([[0, 0.03, 0.06], [0.01, 0, 0.003], [0.13, 0.003, 0]])
# The odds shrink for a careful writer, and where any writer knows more than the scorer: at a name, or a lone noun.
_CAREFUL_FACTOR, _NAME_FACTOR, _LONE_NOUN_FACTOR = 0.1, 0.1, 0.5
_CONFIDENCE_STEPS = 64
_PLAINLY_EXPECTED = 0.7
_TAKES_NO_A = np.isin(np.arange(len(Tag)), [Tag.PLURAL_NOUN, Tag.NAME, Tag.PLURAL_NAME])


def _learner_evidence() -> Doubles:
    """Return [has an article, the finder's confidence in one]: the log-odds that a phrase adds for a learner."""
    omits, adds = 0.08, 0.055  # A learner's shares of articles left out, and of bare phrases given one.
    # No one phrase may say much, so the finder is doubted. The weight and the shift make up for that on the whole.
    doubt, weight, shift = 0.2, 3, 0.03
    careful = np.linspace(0, 1, _CONFIDENCE_STEPS + 1)
    learner = careful * (1 - omits) + (1 - careful) * adds
    chances = np.array([[1 - learner, learner], [1 - careful, careful]]) + doubt
    return weight * np.log(chances[0] / chances[1]) + shift


_EVIDENCE = _learner_evidence()


def is_plainly_definite(analysis: Analysis, phrases: Longs) -> Mask:
    """Tell where "the" needs no scoring: the finder expects an article, and a plural or a name takes no other."""
    found = analysis.phrases
    has_the = analysis.notes.take(found.start.take(phrases)) & ARTICLE_BITS == THE
    is_expected = found.confidence.take(phrases) > _PLAINLY_EXPECTED
    return has_the & is_expected & _TAKES_NO_A.take(analysis.tag.take(found.head.take(phrases)))


def meant_chances(analysis: Analysis, phrases: Longs, chances: Floats, least: float) -> Floats:
    """Return [site, kind]: the chance of what was meant, given the context and what is written.

    Where no slip could reach the chance `least`, what is written is taken as meant.
    """
    meant, paragraph_start = np.zeros_like(chances), paragraph_flag(analysis.words.batch)
    _fill_meant(meant, phrases, chances, least, analysis.phrases, analysis.columns, paragraph_start)
    return meant


@inline
def _phrase_factor(phrase: int, has_article: bool, starts: Ints, heads: Ints, is_phrase: Floats, flags: Flags) -> float:
    """Return how far the scorer can be trusted at a phrase.

    It sees no articles. So where "stopped the looting" seems to hold no noun phrase, or "Mix the syrup" to be all one,
    it answers another question.
    """
    if phrase > 0 and heads[phrase - 1] >= starts[phrase] and is_phrase[phrase - 1] > 0.5:
        return 0.0
    factor = is_phrase[phrase] * (_NAME_FACTOR if flags[heads[phrase]] & CAPITALIZED else 1.0)
    return factor * (_LONE_NOUN_FACTOR if has_article and heads[phrase] == starts[phrase] else 1.0)


@filling_kernel
def _fill_meant(
    meant: Floats,
    phrases: Longs,
    chances: Floats,
    least: float,
    found: Phrases,
    words: WordColumns,
    paragraph_start: int,
) -> None:
    starts, heads, _, confidence, is_phrase = found
    flags, notes = words.flags, words.notes
    for site, phrase in enumerate(phrases):
        written = KIND_OF_ARTICLE[notes[starts[phrase]] & ARTICLE_BITS]
        own, slips = chances[site, written], 0.0
        for kind in range(3):
            slips += chances[site, kind] * SLIP_ODDS[written, kind]
        meant[site, written] = 1
        if slips <= least * (own + slips):
            continue
        factor = _phrase_factor(phrase, written != NONE, starts, heads, is_phrase, flags)
        if factor * slips <= least * (own + factor * slips):
            continue

        # The writer is as likely careful as a learner, until the phrases in reach tell which.
        first, end = reach(int(starts[phrase]), paragraph_start, words.start, flags)
        other, log_odds = phrase, 0.0
        while other > 0 and starts[other - 1] >= first:
            other -= 1
        while other < len(starts) and starts[other] < end:
            has_article, step = notes[starts[other]] & ARTICLE_BITS != 0, round(confidence[other] * _CONFIDENCE_STEPS)
            log_odds += _EVIDENCE[int(has_article), step] * (flags[heads[other]] & CAPITALIZED == 0)
            other += 1
        factor *= _CAREFUL_FACTOR + (1 - _CAREFUL_FACTOR) / (1 + np.exp(-log_odds))

        for kind in range(3):
            odds = 1.0 if kind == written else factor * SLIP_ODDS[written, kind]
            meant[site, kind] = chances[site, kind] * odds / (own + factor * slips)
