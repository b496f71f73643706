"""Which features each scorer reads. A build needs this before anything heavy is imported."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pwsd.features.slots import Feature, Features


@dataclass(frozen=True)
class NetworkInputs:
    """How the refined scorer's network reads a task's features. It serves up to four shared labels."""

    counted: Features  # By their counts.
    embedded: Features  # By a learned vector for each frequent value.
    distant: Features = ()  # Those of both that a sentence on its own lacks.


@dataclass(frozen=True)
class Design:
    """What a task tells the scorers about itself."""

    window: Features  # Lee's: by head, one slot each, in the order L1, R1, L2, R2, ...
    rules: Features  # What the decision list's rules are made of.
    rich: Features  # The refined scorer's.
    shared_labels: bool  # Whether every head chooses among the same labels, or only among its own.
    default_label: str | None = None  # Lee's choice for a head outside the model; else the commonest of all.
    pair_rules: bool = False  # Whether the decision list also pairs up `rules`.
    # Back-off rows count this, not the label, so that heads with labels of their own can share them.
    label_kind: Callable[[str], str] | None = None
    faint: Features = ()  # Those of `rich` that say little each, and so get smaller row weights.
    self_training: bool = False  # Whether the refined scorer, where it is built, labels raw text in place of rules.
    network: NetworkInputs | None = None  # For a task whose examples can run into millions.

    def stored(self) -> dict[str, Any]:
        """Return the features as a manifest lists them."""
        groups = {"window": self.window, "rules": self.rules, "rich": self.rich, "faint": self.faint}
        groups |= vars(self.network) if self.network else {}
        return {name: list(map(str, group)) for name, group in groups.items()} | {"pair_rules": self.pair_rules}

    def with_features(self, stored: Mapping[str, Any]) -> Design:
        def group(name: str) -> Features:
            return tuple(map(Feature.parse, stored[name]))

        return replace(
            self,
            window=group("window"),
            rules=group("rules"),
            rich=group("rich"),
            faint=group("faint"),
            pair_rules=stored["pair_rules"],
            network=NetworkInputs(*map(group, ("counted", "embedded", "distant"))) if "counted" in stored else None,
        )
