"""The stored formats, as JSON."""
