"""Make a model from raw text, from tagged examples or from seeds."""
