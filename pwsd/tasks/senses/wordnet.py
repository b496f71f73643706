"""WordNet's sense keys, such as bank%1:17:01::, and its index of them."""

import re
from functools import cache
from pathlib import Path

from pwsd.formats.files import read_input

_SENSE_KEY = re.compile(r"([^%]+)%([1-5]):(\d\d):\d\d:")
_PARTS_OF_SPEECH = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}


def head_of(key: str) -> str | None:
    """Return a sense key's lemma and part of speech, as in "bank-n"."""
    match = _SENSE_KEY.match(key)
    return f"{match[1]}-{_PARTS_OF_SPEECH[match[2]]}" if match else None


def lexicographer_file(key: str) -> str | None:
    """Return the broad class of a sense, such as the nouns of animals or the verbs of motion."""
    match = _SENSE_KEY.match(key)
    return f"%{match[2]}:{match[3]}" if match else None


def plain_key(key: str) -> str:
    """Some copies mark an adjective's position within its key, and some do not."""
    return re.sub(r"\((a|p|ip)\)", "", key)


@cache
def first_senses() -> dict[str, str]:
    """Return the first sense of each head in WordNet 3.0."""
    keys = read_input(Path(__file__).parent / "data" / "first-senses.txt.xz").decode().split()
    return {head: key for key in keys if (head := head_of(key))}
