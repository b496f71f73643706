"""Kinds of words that tell a nearby number's sense. They let a few examples speak for many words."""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from pwsd.formats.language import read_edition
from pwsd.kernels.arrays import Hashes
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import hashes_of


class WordKinds(NamedTuple):
    names: list[str]
    words: KeyIndex
    kind_of_word: Hashes  # By the word's place, and last a 0 for any other word.


@cache
def word_kinds(sha256: str) -> WordKinds:
    listings = json.loads(read_edition("kinds.json", sha256))
    kinds = {word: f"<{name}>" for name, listing in listings.items() for word in listing.split()}
    names = list(dict.fromkeys(kinds.values()))
    return WordKinds(names, KeyIndex.of(hashes_of(kinds)), np.append(hashes_of(kinds.values()), np.uint64(0)))
