"""The homograph model."""
