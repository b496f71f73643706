"""English words and noun phrases: `analysis.analyse` for the whole picture, `lookup.look_up` for words alone."""
