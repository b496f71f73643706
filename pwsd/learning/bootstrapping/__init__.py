"""Grow a model from seeds and raw text: sample its sites, then label them in rounds."""
