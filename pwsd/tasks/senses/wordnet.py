"""WordNet's sense keys, such as bank%1:17:01::, and what it says of each."""

import re
from functools import cache
from pathlib import Path

from pwsd.formats.files import read_input

DICTIONARY = Path(__file__).parent / "data" / "wordnet.tsv.xz"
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
def sense_numbers() -> dict[str, int]:
    """Return the rank of each sense among those of its head, from 1 for the commonest."""
    senses = (sense.partition("#") for line in _lines().splitlines() for sense in line.split("\t")[0].split())
    return {key: int(number or 1) for key, _, number in senses}


def gloss_of(key: str) -> str | None:
    found = head_of(key) and re.search(rf"{re.escape(key)}(?<![^\n ]{re.escape(key)})(?=[# \t]).*\t(.*)", _lines())
    return found[1] if found else None


@cache
def _lines() -> str:
    """A line holds a synset's keys, each with #N if it is not its head's first sense, and then its definition."""
    return read_input(DICTIONARY).decode()
