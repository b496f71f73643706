"""Frozen knowledge of English: word classes, lemmas and noun phrases."""
