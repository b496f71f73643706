"""Measuring a model against gold labels."""

from pwsd.evaluation.evaluation import Evaluation, evaluate

__all__ = ["Evaluation", "evaluate"]
