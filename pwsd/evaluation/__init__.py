"""Measuring a model against gold labels."""
