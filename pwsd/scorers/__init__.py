"""From tables to labels and probabilities."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pwsd.scorers.base import Scorer

_CLASSES = {
    "refined": ("refined.scorer", "RefinedScorer"),
    "decision-list": ("decision_list", "DecisionList"),
    "pwsd": ("lee", "LeeScorer"),
}


def scorer_class(name: str) -> type[Scorer]:
    module, class_name = _CLASSES[name]
    return getattr(import_module(f"{__name__}.{module}"), class_name)
