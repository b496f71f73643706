"""Finding, reading and writing files, for corpora and examples alike."""
