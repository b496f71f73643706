"""From a scorer's probabilities to the article that each phrase gets."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pwsd.english.analysis import Analysis
from pwsd.english.phrases import Phrases
from pwsd.english.stripping import ARTICLE_BITS
from pwsd.english.tags import Tag
from pwsd.features.sites import Sites
from pwsd.kernels.arrays import Bytes, Flags, Floats, Longs, Mask
from pwsd.kernels.jit import filling_kernel
from pwsd.scorers.base import Scorer
from pwsd.text.tokens import CURRENCY_SIGN, OPENING

NONE, INDEFINITE, DEFINITE = range(3)
KIND_OF_ARTICLE = np.array([NONE, INDEFINITE, INDEFINITE, DEFINITE], np.uint8)
_KIND_OF_LABEL = {"none": NONE, "a/an": INDEFINITE, "a": INDEFINITE, "an": INDEFINITE, "the": DEFINITE}
_PLURAL_NOUN, _NUMBER = int(Tag.PLURAL_NOUN), int(Tag.NUMBER)


class Changes(NamedTuple):
    places: Longs  # The words whose article changes.
    kinds: Bytes
    sureness: Floats  # The new kind's chance.


def kind_chances(analysis: Analysis, phrases: Longs, sites: Sites, scorer: Scorer) -> Floats:
    """Return [site, kind]: the chances of no article, a/an and the."""
    scores = scorer.score(sites)
    kinds = _kinds(scorer, scores.labels[0].tobytes())
    chances = scores.probabilities @ kinds
    if not kinds[:, NONE].any():  # A model of two classes leaves it to the phrase finder whether there is an article.
        has_article = analysis.phrases.confidence[phrases]
        chances *= has_article[:, None]
        chances[:, NONE] = 1 - has_article
    return chances


@lru_cache(maxsize=8)
def _kinds(scorer: Scorer, labels: bytes) -> Floats:
    """Return [candidate, kind]: 1 where the candidate is of that kind."""
    names = [scorer.table.labels[place] for place in np.frombuffer(labels, np.int32).tolist()]
    return np.eye(3, dtype=np.float32)[[_KIND_OF_LABEL[name] for name in names]]


def choose(analysis: Analysis, phrases: Longs, chances: Floats, least: float | None) -> Changes:
    """Make each phrase's best change if its chance is over `least` or, without one, over that of what is written."""
    room = len(phrases)
    changes = Changes(np.empty(room, np.int64), np.empty(room, np.uint8), np.empty(room, np.float32))
    least = -1.0 if least is None else least
    count = _choose(changes, phrases, chances, least, analysis.phrases, analysis.words.flags, analysis.notes)
    return Changes(changes.places[:count], changes.kinds[:count], changes.sureness[:count])


def has_plural_head(analysis: Analysis, phrases: Longs) -> Mask:
    return analysis.tag[analysis.phrases.head[phrases]] == _PLURAL_NOUN


@filling_kernel
def _choose(
    changes: Changes, phrases: Longs, chances: Floats, least: float, found: Phrases, flags: Flags, notes: Bytes
) -> int:
    places, kinds, sureness = changes
    count, last_head = 0, -1  # Of the last insertion.
    for site in range(len(phrases)):
        start, head = found.start[phrases[site]], found.head[phrases[site]]
        written = KIND_OF_ARTICLE[notes[start] & ARTICLE_BITS]
        one, other = (written + 1) % 3, (written + 2) % 3
        best = one if chances[site, one] > chances[site, other] else other
        chance = chances[site, best]
        if chance <= (least if least >= 0 else chances[site, written]):
            continue
        if written == NONE:
            # Phrases that share a head, or a quote and its first word, are rival places for one article.
            follows_mark = count > 0 and places[count - 1] == start - 1 and flags[start - 1] & (OPENING | CURRENCY_SIGN)
            if last_head >= 0 and (head == last_head or follows_mark):
                if chance <= sureness[count - 1]:
                    continue
                count -= 1
        places[count], kinds[count], sureness[count] = start, best, chance
        count, last_head = count + 1, head if written == NONE else -1
    return count
