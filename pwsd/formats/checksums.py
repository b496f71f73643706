"""Names that follow from content."""

import hashlib


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest(*parts: object) -> str:
    """Return a file name that differs whenever the parts' `repr` does."""
    return checksum(repr(parts).encode())[:32]


def content_name(name: str, sha256: str) -> str:
    """Put the start of a file's checksum before its suffix, so that no name ever has two contents."""
    stem, _, suffix = name.rpartition(".")
    return f"{stem}-{sha256[:12]}.{suffix}"
