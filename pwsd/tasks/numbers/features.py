"""The features of a number, for each scorer. `context.py` says what the slots hold."""

from pwsd.features.design import Design
from pwsd.features.slots import bag, features, places_around, word_window
from pwsd.scorers.settings import BuildSettings

MOORE_FACTS = ("zero", "integer", "digits", "value", "rounded", "letters")
LOCAL_REACH, WIDE_REACH = 5, 15  # Moore's.

_OF_HEAD = """text letters pattern opening L1 R1 L1.kind R1.kind L2.kind+L1.kind R1.kind+R2.kind L1.kind+R1.kind
    L1.group R1.group pattern+R1.kind pattern+L1.kind L1.case R1.case L1.case+R1.kind L1.kind+R1.class"""
_SHARED = """letters L1 R1 L2 R2 L1.kind R1.kind L2.kind R2.kind L3.kind R3.kind L1.class R1.class
    L2.group R2.group L1.kind+L1.gap R1.kind+R1.gap"""


def design(settings: BuildSettings) -> Design:
    local = [f"{place}{view}" for place in places_around(LOCAL_REACH) for view in ("", ".stem")]
    local += [f"{place}.{fact}" for place in places_around(LOCAL_REACH) for fact in MOORE_FACTS]
    rules = (
        *features(" ".join([*MOORE_FACTS, *local]), by_head=False),
        *bag("near.words", places_around(WIDE_REACH), "words", by_head=False),
        *bag("near.stems", places_around(WIDE_REACH), "stems", by_head=False),
    )
    rich = (
        *features(_OF_HEAD, by_head=True),
        *features(_SHARED, by_head=False),
        *bag("near.kinds", places_around(6), "kinds", by_head=True),
        *bag("near.kinds", places_around(6), "kinds", by_head=False),
        *bag("left.kinds", places_around(4)[::2], "kinds", by_head=False),
        *bag("right.kinds", places_around(4)[1::2], "kinds", by_head=False),
        *bag("close.stems", places_around(4), "stems", by_head=False),
    )
    return Design(word_window(settings.window), rules, rich, shared_labels=False, pair_rules=True)
