"""Training of the frozen lexicon and network: `python -m pwsd.english.train`."""
