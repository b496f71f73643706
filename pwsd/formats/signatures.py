"""What the first bytes of a file show when it is no UTF-8 text. The filters use this, so nothing heavy is imported."""

import re

COMPRESSED = re.compile(rb"\x1f\x8b|BZh.1AY|\xfd7zXZ|\x28\xb5\x2f\xfd")
ARCHIVE = re.compile(rb"PK\x03\x04|7z\xbc|.{257}ustar(\0|  \0)", re.DOTALL)
PDF = re.compile(rb"%PDF-\d")
_WIDE_ENCODINGS = {
    "utf-32": re.compile(rb"\xff\xfe\0\0|\0\0\xfe\xff|[^\0]\0\0\0|\0\0\0[^\0]"),
    "utf-16": re.compile(rb"\xff\xfe|\xfe\xff"),
    "utf-16-le": re.compile(rb"([^\0]\0){2}"),
    "utf-16-be": re.compile(rb"(\0[^\0]){2}"),
}


def wide_encoding(start: bytes) -> tuple[str, str] | None:
    """Return "UTF-16" or "UTF-32", and the codec that reads it."""
    codec = next((name for name, signature in _WIDE_ENCODINGS.items() if signature.match(start)), None)
    return (codec[: len("utf-16")].upper(), codec) if codec else None
