"""Weigh the scorer's opinion against the writer's own choice, as a noisy channel."""

import numpy as np

from pwsd.arrays import Floats, Longs
from pwsd.english.analysis import Analysis
from pwsd.english.stripping import ARTICLE_BITS
from pwsd.tasks.articles.choices import KIND_OF_ARTICLE

DEFAULT_CONFIDENCE = 0.5
# [written, meant], in the order none, a/an, the: the odds of that slip, against writing what was meant.
SLIP_ODDS = np.array([[1, 0.1, 0.1], [0.02, 1, 0.02], [0.06, 0.02, 1]], np.float32)


def meant_chances(analysis: Analysis, phrases: Longs, chances: Floats) -> Floats:
    """Return [site, kind]: the chance of what was meant, given the context and what is written."""
    written = KIND_OF_ARTICLE[analysis.notes[analysis.phrases.start[phrases]] & ARTICLE_BITS]
    weighed = chances * SLIP_ODDS.take(written, axis=0)
    return weighed / np.maximum(weighed @ np.ones(3, np.float32), np.float32(1e-9))[:, None]
