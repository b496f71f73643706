"""The one language of slots and features. Nothing heavy is imported here.

A slot is something noted at a site: a place and perhaps a view of it, such as "L1" for the word to the left and
"L1.tag" for its tag; or a trait of the site itself, such as "shape". A task says which places, views and traits it has.
A feature joins slots with "+", and is stored as its position and its parts: "L1+R1.tag(head, L1, R1.tag)".
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Feature:
    """One kind of table row: its `word` is the values of these slots, joined by spaces."""

    position: str
    slots: tuple[str, ...]
    by_head: bool = True  # Otherwise the row's head is empty: a back-off row, shared by all heads.

    def __str__(self) -> str:
        return f"{self.position}({', '.join(('head',) * self.by_head + self.slots)})"

    @classmethod
    def parse(cls, stored: str) -> Feature:
        position, _, within = stored.removesuffix(")").partition("(")
        parts = within.split(", ") if within else []
        by_head = parts[:1] == ["head"]
        return cls(position, tuple(parts[by_head:]), by_head)


type Features = tuple[Feature, ...]

# Every model counts these two: the labels of all sites, and the labels of each head.
ALL_SITES = Feature("any", (), by_head=False)
HEAD = Feature("any", ())


def features(positions: str, *, by_head: bool, slot_of: Callable[[str], str] = str) -> Features:
    """Read positions such as "L1 L1+R1.tag". `slot_of` spells out a task's short names."""
    return tuple(Feature(one, tuple(map(slot_of, one.split("+"))), by_head) for one in positions.split())


def bag(position: str, places: Iterable[str], view: str, *, by_head: bool) -> Features:
    """Return features that share a position, such as the words anywhere in a window."""
    return tuple(Feature(position, (f"{place}.{view}",), by_head) for place in places)


def word_window(reach: int) -> Features:
    """Return Lee's features."""
    return features(" ".join(places_around(reach)), by_head=True)


def places_around(reach: int) -> list[str]:
    return [f"{side}{distance}" for distance in range(1, reach + 1) for side in "LR"]


def place_and_view(slot: str) -> tuple[str, str]:
    place, _, view = slot.partition(".")
    return place, view


def slots_of(used: Iterable[Feature]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(slot for feature in used for slot in feature.slots))
