"""The features of a number, for each scorer. `context.py` says what the slots hold."""

from collections.abc import Iterable

from pwsd.features.design import Design, Feature
from pwsd.tasks.numbers.facts import MOORE_FACTS

LOCAL_REACH, WIDE_REACH = 5, 15  # Moore's.

_OF_HEAD = """text letters pattern opening L1 R1 L1.kind R1.kind L2.kind+L1.kind R1.kind+R2.kind L1.kind+R1.kind
    L1.group R1.group pattern+R1.kind pattern+L1.kind"""
_SHARED = """letters L1 R1 L2 R2 L1.kind R1.kind L2.kind R2.kind L3.kind R3.kind L1.class R1.class
    L2.group R2.group L1.kind+L1.gap R1.kind+R1.gap"""


def design(window: int) -> Design:
    lee = _features(places(window), by_head=True)
    local = [f"{place}{column}" for place in places(LOCAL_REACH) for column in ("", ".stem")]
    local += [f"{place}.{fact}" for place in places(LOCAL_REACH) for fact in MOORE_FACTS]
    wide = (*_bag("near.words", "words", places(WIDE_REACH)), *_bag("near.stems", "stems", places(WIDE_REACH)))
    rules = (*_features([*MOORE_FACTS, *local]), *wide)
    rich = (
        *_features(_OF_HEAD.split(), by_head=True),
        *_features(_SHARED.split()),
        *_bag("near.kinds", "kinds", places(6), by_head=True),
        *_bag("near.kinds", "kinds", places(6)),
        *_bag("left.kinds", "kinds", places(4)[::2]),
        *_bag("right.kinds", "kinds", places(4)[1::2]),
        *_bag("close.stems", "stems", places(4)),
    )
    return Design(window=lee, rules=rules, rich=rich, shared_labels=False, pair_rules=True)


def slots_of(features: Iterable[Feature]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(slot for feature in features for slot in feature.slots))


def places(reach: int) -> list[str]:
    return [f"{side}{distance}" for distance in range(1, reach + 1) for side in "LR"]


def _features(positions: list[str], by_head: bool = False) -> tuple[Feature, ...]:
    return tuple(Feature(position, tuple(position.split("+")), by_head) for position in positions)


def _bag(position: str, column: str, within: list[str], by_head: bool = False) -> tuple[Feature, ...]:
    return tuple(Feature(position, (f"{place}.{column}",), by_head) for place in within)
