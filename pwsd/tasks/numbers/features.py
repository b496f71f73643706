"""The features of a number, for each scorer. `context.py` says what the slots hold."""

from collections.abc import Iterable

from pwsd.scorers.base import Design
from pwsd.sites import Feature
from pwsd.tasks.numbers.facts import MOORE_FACTS

LOCAL_REACH, WIDE_REACH = 5, 15  # Moore's.
_KIND_REACH = 6

_OF_HEAD = """text rounded letters pattern opening L1 R1 L1.kind R1.kind L2.kind+L1.kind R1.kind+R2.kind L1.kind+R1.kind
    L1.group R1.group pattern+R1.kind pattern+L1.kind"""
_SHARED = """letters L1 R1 L2 R2 L2+L1 R1+R2 L1+R1 L1.kind R1.kind L2.kind R2.kind R3.kind L3.kind L1.class R1.class
    R2.group L2.group L1+R1.group"""


def design(window: int) -> Design:
    lee = tuple(Feature(place, (place,)) for place in places(window))
    local = [f"{place}{column}" for place in places(LOCAL_REACH) for column in ("", ".stem")]
    local += [f"{place}.{fact}" for place in places(LOCAL_REACH) for fact in MOORE_FACTS]
    rules = (*_features([*MOORE_FACTS, *local], False), *_bag("words", WIDE_REACH), *_bag("stems", WIDE_REACH))
    rich = (*_features(_OF_HEAD.split(), True), *_features(_SHARED.split(), False), *_bag("kinds", _KIND_REACH))
    return Design(window=lee, rules=rules, rich=rich, shared_labels=False, pair_rules=True)


def slots_of(features: Iterable[Feature]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(slot for feature in features for slot in feature.slots))


def places(reach: int) -> list[str]:
    return [f"{side}{distance}" for distance in range(1, reach + 1) for side in "LR"]


def _features(positions: list[str], by_head: bool) -> tuple[Feature, ...]:
    return tuple(Feature(position, tuple(position.split("+")), by_head) for position in positions)


def _bag(column: str, reach: int) -> tuple[Feature, ...]:
    return tuple(Feature(f"near.{column}", (f"{place}.{column}",), by_head=False) for place in places(reach))
