"""Files as users bring them, for corpora and examples alike."""
