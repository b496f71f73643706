"""Let a transformer label raw text from a few seeds, for an ordinary model to count. It needs the `teacher` extra."""
