"""The scorers' options, as plain data. The command line reads this at start-up, so nothing heavy is imported here."""

from dataclasses import dataclass, field
from math import inf
from typing import Any

from pwsd.errors import UsageError

MAX_WINDOW = 10
SCORER_NAMES = ("refined", "decision-list", "pwsd")  # Best first.


def option(default: Any, help: str, choices: tuple[Any, ...] = ()) -> Any:
    """Declare a field that the command line offers as `--field-name`."""
    return field(default=default, metadata={"help": help, "choices": choices})


@dataclass(frozen=True)
class BuildSettings:
    """All that decides a model's content, besides its inputs. The manifest records it; tasks add their own."""

    scorer: str | None = option(None, "Build only what this scorer needs.", SCORER_NAMES)
    window: int = option(3, "Words on each side, for the pwsd scorer.")
    weights: tuple[float, ...] = option((), "The pwsd scorer's weights, nearest word first. [default: 2,1,0.5,...]")
    alpha: float = option(0.1, "Smoothing of the decision list's log-likelihood.")
    cutoff: float = option(0.0, "The decision list drops rules with a lower log-likelihood.")
    min_rule_count: int = option(5, "The decision list drops rules seen fewer times.")
    abstain: bool = option(False, "Where no rule matches, the decision list gives no label, not the commonest.")

    def __post_init__(self) -> None:
        if self.scorer not in (None, *SCORER_NAMES):
            raise UsageError(f"There is no scorer {self.scorer!r}; choose one of {', '.join(SCORER_NAMES)}.")
        if not 1 <= self.window <= MAX_WINDOW:
            raise UsageError(f"--window must be from 1 to {MAX_WINDOW}, not {self.window}.")
        if self.weights and (len(self.weights) != self.window or not all(0 <= weight < inf for weight in self.weights)):
            raise UsageError(f"--weights needs {self.window} numbers of 0 or more, one for each word of --window.")
        if not (0 < self.alpha < inf and 0 <= self.cutoff < inf and self.min_rule_count >= 1):
            raise UsageError("--alpha must be above 0, --cutoff 0 or more, and --min-rule-count 1 or more.")

    def scorers(self) -> tuple[str, ...]:
        return (self.scorer,) if self.scorer else SCORER_NAMES

    def entry_limit(self) -> int | None:
        """Return how many entries a model of examples keeps, or None for all."""
        return None

    def window_weights(self) -> tuple[float, ...]:
        return self.weights or tuple(2.0 ** (1 - distance) for distance in range(self.window))
