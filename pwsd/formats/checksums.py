"""Names that follow from content."""

import hashlib


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest(*parts: object) -> str:
    """Return a file name that differs whenever the parts' `repr` does."""
    return checksum(repr(parts).encode())[:32]
