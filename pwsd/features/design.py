"""Features, and which of them each scorer reads. A build reads this before anything heavy is imported."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Feature:
    """One kind of table row: its `word` is the values of these slots, joined by spaces.

    Features that share a position form a bag, such as the words anywhere in a window.
    """

    position: str
    slots: tuple[str, ...]
    by_head: bool = True  # Otherwise the row's head is empty: a back-off row, shared by all heads.


# Every model counts these two: the labels of all sites, and the labels of each head.
ALL_SITES = Feature("any", (), by_head=False)
HEAD = Feature("any", ())


@dataclass(frozen=True)
class NetworkInputs:
    """How the refined scorer's network reads a task's features. It serves up to four shared labels."""

    counted: tuple[Feature, ...]  # By their counts.
    embedded: tuple[Feature, ...]  # By a learned vector for each frequent value.
    distant: tuple[Feature, ...] = ()  # Those of `embedded` that a sentence on its own lacks.


@dataclass(frozen=True)
class Design:
    """What a task tells the scorers about itself."""

    window: tuple[Feature, ...]  # Lee's: by head, one slot each, in the order L1, R1, L2, R2, ...
    rules: tuple[Feature, ...]  # What the decision list's rules are made of.
    rich: tuple[Feature, ...]  # The refined scorer's.
    shared_labels: bool  # Whether every head chooses among the same labels, or only among its own.
    default_label: str | None = None  # Lee's choice for a head outside the model; else the commonest of all.
    pair_rules: bool = False  # Whether the decision list also pairs up `rules`.
    # Back-off rows count this, not the label, so that heads with labels of their own can share them.
    label_kind: Callable[[str], str] | None = None
    faint: tuple[Feature, ...] = ()  # Those of `rich` that say little each, and so get smaller row weights.
    self_training: bool = False  # Whether the refined scorer, where it is built, labels raw text in place of rules.
    network: NetworkInputs | None = None  # For a task whose examples can run into millions.
