"""Compiling, hashing, vector instructions and ragged strings."""
