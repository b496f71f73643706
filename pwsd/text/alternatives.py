"""A pattern for any of many words."""

import re
from collections.abc import Iterable
from itertools import groupby
from os.path import commonprefix


def any_of(words: Iterable[str]) -> str:
    """The longest word is tried first. Words share their beginnings, so thousands cost little more than a few."""
    return _branches(sorted(set(words)))


def _branches(words: list[str]) -> str:
    branches = []
    for _, group in groupby(filter(None, words), lambda word: word[0]):
        shared = commonprefix(alike := list(group))  # noqa: RUF071  Characters are what is meant.
        branches.append(re.escape(shared) + (_branches([word[len(shared) :] for word in alike]) if alike[1:] else ""))
    return f"(?:{'|'.join(branches)}){'?' * ('' in words)}"
