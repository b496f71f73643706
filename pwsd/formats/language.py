"""Language data, such as word classes, which a model names by checksum. Every edition that was released stays."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from pwsd.errors import ModelError
from pwsd.formats.checksums import checksum, content_name

type Language = Mapping[str, str]  # The checksum of each file, such as "lexicon.npz".

LANGUAGE_FOLDER = Path(__file__).parents[1] / "models" / "language"


@cache
def current_language() -> Language:
    """Return the editions that new models are built with."""
    return json.loads((LANGUAGE_FOLDER / "current.json").read_bytes())


def edition_path(name: str, sha256: str) -> Path:
    return LANGUAGE_FOLDER / content_name(name, sha256)


def read_edition(name: str, sha256: str) -> bytes:
    if checksum(content := (path := edition_path(name, sha256)).read_bytes()) != sha256:
        raise ModelError(f"{path} does not match its checksum; install pwsd again.")
    return content
