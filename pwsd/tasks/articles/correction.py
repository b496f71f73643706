"""Weigh the scorer's opinion against the writer's own choice, as a noisy channel."""

import numpy as np

from pwsd.arrays import Doubles, Floats, Longs
from pwsd.english.analysis import Analysis
from pwsd.tasks.articles.choices import KIND_OF_ARTICLE, NONE
from pwsd.text.batch import LOOK_BACK_BYTES
from pwsd.text.tokens import CAPITALIZED, DOCUMENT_START, LINE_START

DEFAULT_CONFIDENCE = 0.5
# [written, meant], in the order none, a/an, the: a learner's odds of that slip, against writing what was meant.
SLIP_ODDS = np.array([[0, 0.03, 0.06], [0.01, 0, 0.003], [0.07, 0.003, 0]], np.float32)
# The odds shrink where the writer knows more than the scorer: before a name, and before a noun on its own.
NAME_FACTOR, LONE_NOUN_FACTOR = 0.15, 0.5

# A writer is as likely careful as a learner, until the text around a phrase tells which.
CAREFUL_FACTOR = 0.1
_LEARNER_OMITS, _LEARNER_ADDS = 0.08, 0.055  # The shares of articles left out, and of bare phrases given one.
# No one phrase may say much, so the finder is doubted; the weight and the shift make up for that on the whole.
_FINDER_DOUBT, _EVIDENCE_WEIGHT, _EVIDENCE_SHIFT = 0.2, 3, 0.03
_EVIDENCE_UNITS = 1024  # Whole units add up to the same in any batch.


def meant_chances(analysis: Analysis, phrases: Longs, chances: Floats) -> Floats:
    """Return [site, kind]: the chance of what was meant, given the context and what is written.

    Where the scorer leans to what is written, that is taken as meant.
    """
    found = analysis.phrases
    written = KIND_OF_ARTICLE.take(analysis.article.take(found.start.take(phrases)))
    meant = np.eye(3, dtype=np.float32).take(written, axis=0)
    own = chances[np.arange(len(phrases)), written]
    if not len(doubted := (own < 0.5).nonzero()[0]):
        return meant
    phrases, written = phrases[doubted], written[doubted]
    head = found.head[phrases]
    factors = CAREFUL_FACTOR + (1 - CAREFUL_FACTOR) * learner_chances(analysis, phrases)
    factors *= np.where(analysis.words.flags[head] & CAPITALIZED, NAME_FACTOR, 1)
    factors *= np.where((written != NONE) & (head == found.start[phrases]), LONE_NOUN_FACTOR, 1)
    # Without their articles, "stopped the looting" holds no noun phrase and "Mix the syrup" is all one. The scorer then
    # answers another question.
    is_inside = (phrases > 0) & (found.head[phrases - 1] >= found.start[phrases])
    factors *= found.phrase_probability[phrases] * ~(is_inside & (found.phrase_probability[phrases - 1] > 0.5))
    weighed = chances[doubted] * (meant[doubted] + SLIP_ODDS[written] * factors[:, None])
    meant[doubted] = weighed / np.maximum(weighed.sum(axis=1, keepdims=True), 1e-12)
    return meant


def learner_chances(analysis: Analysis, phrases: Longs) -> Doubles:
    """Return the chance that a learner wrote each of these phrases, by its paragraph and the document before it.

    The evidence is how often the writer's use of articles surprises the phrase finder, which reads one sentence only.
    """
    found, words = analysis.phrases, analysis.words
    has_article = analysis.article.take(found.start) != 0
    careful = np.abs(found.confidence - ~has_article)
    slipping = found.confidence * (1 - _LEARNER_OMITS - _LEARNER_ADDS) + _LEARNER_ADDS
    evidence = np.log((np.abs(slipping - ~has_article) + _FINDER_DOUBT) / (careful + _FINDER_DOUBT))
    evidence = (_EVIDENCE_WEIGHT * evidence + _EVIDENCE_SHIFT) * (words.flags.take(found.head) & CAPITALIZED == 0)
    sums = np.append(0, np.rint(evidence * _EVIDENCE_UNITS).astype(np.int64).cumsum())

    offsets = words.start.take(found.start)
    here = offsets[phrases]
    documents = words.start[words.has(DOCUMENT_START)]
    paragraphs = np.append(documents if words.batch.wrapped else words.start[words.has(LINE_START)], offsets[-1] + 1)
    first = np.maximum(documents[documents.searchsorted(here, "right") - 1], here - LOOK_BACK_BYTES)
    end = np.minimum(paragraphs[paragraphs[:-1].searchsorted(here, "right")], here + LOOK_BACK_BYTES)
    log_odds = (sums[offsets.searchsorted(end)] - sums[offsets.searchsorted(first)]) / _EVIDENCE_UNITS
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
