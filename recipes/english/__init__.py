"""The lexicon and the tagger: `python -m recipes.english`."""
