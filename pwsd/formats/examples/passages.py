"""Tagged text, whatever format it came in."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pwsd.errors import InputError

_FAULTS_SHOWN = 20
_CLITIC = re.compile(r"(n't|'(s|d|m|t|re|ve|ll)?|[.,;:!?%)\]”])$", re.IGNORECASE)
_QUOTES = {"``": "“", "''": "”", "`": "‘", "-LRB-": "(", "-RRB-": ")"}


class Tag(NamedTuple):
    head: str  # Empty where the target's own spelling names the word.
    labels: tuple[str, ...]  # Training takes the first; any of them counts as right.
    where: str  # File and line, for messages.
    pronunciation: str = ""


class Target(NamedTuple):
    start: int  # Offsets in the passage's UTF-8 bytes.
    end: int
    tag: Tag


class Passage(NamedTuple):
    text: bytes
    targets: list[Target]


def refuse(faults: Sequence[str]) -> None:
    """Stop if there are faults, each of which begins with its file and line."""
    if faults:
        more = f"; and {len(faults) - _FAULTS_SHOWN} more" if len(faults) > _FAULTS_SHOWN else ""
        these = "these examples" if len(faults) > 1 else "this example"
        raise InputError(f"Mend or remove {these}: {'; '.join(faults[:_FAULTS_SHOWN])}{more}.")


def passage_of(words: Iterable[tuple[str, Tag | None]]) -> Passage:
    """Write a corpus's tokens out as ordinary text, so that they are read just as raw text will be."""
    text, targets, joins = bytearray(), [], True
    for word, tag in words:
        word = _QUOTES.get(word, word)
        if not (joins or (_CLITIC.match(word) and not (word == "." and text[-1:].isupper()))):
            text += b" "
        start = len(text)
        text += word.encode()
        joins = word in ("“", "‘", "(", "[", "$")
        if tag:
            targets.append(Target(start, len(text), tag))
    return Passage(bytes(text), targets)
