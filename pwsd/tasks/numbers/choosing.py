"""Choose each number's sense among those that its form allows."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pwsd.features.slots import slots_of
from pwsd.kernels.arrays import Floats, Ints, Mask
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import Strings
from pwsd.scorers.base import Scorer
from pwsd.tasks.numbers.context import Numbers
from pwsd.tasks.numbers.forms import SENSES

SENSE_NAMES = Strings.of(SENSES)
_SENSE_INDEX = KeyIndex.of(SENSE_NAMES.hashes())
# Below this chance, a plain reading is safer. To group digits wrongly does less harm than to make up a unit or a date.
_GROUPINGS = ("NDIG", "NZIP", "NTEL", "NIDE", "NADDR", "NYER")
_SURE = np.array([0.5 if sense in _GROUPINGS else 0.75 for sense in SENSES])
# Senses that sound alike leave no doubt about the reading.
_ALIKE = (("NDIG", "NZIP", "NTEL"), ("NIDE", "NADDR"))
_SOUND = np.array(
    [next((SENSES.index(one[0]) for one in _ALIKE if sense in one), at) for at, sense in enumerate(SENSES)]
)
_SITES_AT_ONCE = 10_000  # The features of one take a few kilobytes.


class Senses(NamedTuple):
    sense: Ints  # Places in SENSES.
    probability: Floats  # 0 where the scorer had no answer that will do, and a plain or usual sense stands in.


def choose_senses(numbers: Numbers, scorer: Scorer) -> Senses:
    """Ask the scorer about the numbers whose form can take several senses."""
    outline = numbers.outline
    sense, probability = outline["usual"].copy(), np.ones(len(outline), np.float32)
    open_choices = (np.bitwise_count(outline["senses"]) > 1).nonzero()[0]
    for start in range(0, len(open_choices), _SITES_AT_ONCE):
        asked = open_choices[start : start + _SITES_AT_ONCE]
        scores = scorer.score(numbers.sites(_slots_for(scorer), asked))
        candidates = _senses_of_labels(scorer)[scores.labels]
        sense[asked], probability[asked] = _chosen(outline[asked], candidates, scores.probabilities)
    return Senses(sense, probability)


def _chosen(outline: np.ndarray, candidates: Ints, chances: Floats) -> Senses:
    """Take the likeliest sense, or the likeliest plain one if the scorer is unsure. Arrays are [site, candidate]."""
    sites, plain = np.arange(len(outline)), outline["plain"]
    chances = chances * _among(candidates, outline["senses"])
    best, total = chances.argmax(axis=1), chances.sum(axis=1)
    sounds = _SOUND[candidates]
    agreeing = (chances * (sounds == sounds[sites, best, None])).sum(axis=1)
    is_plain = _among(candidates, plain)
    retreats = (agreeing < _SURE[candidates[sites, best]] * total) & (plain != 0) & ~is_plain[sites, best]
    chances[retreats] *= is_plain[retreats]
    best[retreats] = chances[retreats].argmax(axis=1)
    first_plain = np.bitwise_count((plain & -plain) - 1)
    chance = chances[sites, best]
    sense = np.where(chance > 0, candidates[sites, best], np.where(retreats, first_plain, outline["usual"]))
    return Senses(sense, chance)


def _among(senses: Ints, bits: np.ndarray) -> Mask:
    return (senses >= 0) & (bits[:, None] >> np.maximum(senses, 0) & 1 != 0)


@lru_cache(maxsize=4)
def _slots_for(scorer: Scorer) -> tuple[str, ...]:
    return slots_of(scorer.features(scorer.design))


@lru_cache(maxsize=4)
def _senses_of_labels(scorer: Scorer) -> Ints:
    """Return each label's place in SENSES, and a last -1 for the label -1."""
    return np.append(_SENSE_INDEX.find(scorer.table.labels.hashes()), np.int32(-1))
