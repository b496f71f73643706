"""WordNet's sense keys, such as bank%1:17:01::, and its index of them."""

import re

from pwsd.errors import InputError
from pwsd.files import exists, read_input
from pwsd.tasks.spreadsheet import decoded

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


def first_senses(folder: str) -> dict[str, str]:
    """Return the first sense of each head."""
    path = f"{folder}/index.sense"
    if not exists(path):
        raise InputError(f"There is no file {path}; give --wordnet the folder of WordNet's sense index.")
    senses = {}
    for number, line in enumerate(decoded(path, read_input(path)).splitlines(), 1):
        fields = line.split()
        if len(fields) != 4 or not (head := head_of(fields[0])):
            raise InputError(f"{path}, line {number}: this is no line of WordNet's sense index; install it again.")
        if fields[2] == "1":
            senses[head] = plain_key(fields[0])
    return senses
