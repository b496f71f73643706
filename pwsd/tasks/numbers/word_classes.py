"""Kinds of words that tell a nearby number's sense. They let a few examples speak for many words."""

# ruff: noqa: SIM905

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from pwsd.formats.language import read_edition
from pwsd.kernels.arrays import Hashes
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import hashes_of

RULERS = """Abbas Adrian Afonso Ahmed Albert Alexander Alexios Alfonso Amadeus Amenhotep Andrew Andronikos Antiochus
    Baldwin Basil Benedict Boleslaw Boniface Boris Carlos Casimir Catherine Celestine Charles Christian Clement Conrad
    Constantine Cosimo Darius David Edward Elizabeth Emmanuel Eric Eugene Ferdinand Francis Franz Frederick Friedrich
    George Gregory Gustaf Gustav Haakon Harald Heinrich Henri Henry Honorius Innocent Isabella Ivan James John Joseph
    Juan Julius Justinian Karl Leo Leopold Louis Ludwig Magnus Malcolm Manuel Martin Mary Maximilian Mehmed Michael
    Mohammed Muhammad Murad Napoleon Nicholas Olaf Otto Paul Pedro Peter Philip Philippe Pius Ptolemy Rama Ramesses
    Richard Robert Rudolf Sancho Selim Sigismund Sixtus Stephen Theodosius Thutmose Umberto Urban Victor Vladimir
    Wilhelm Willem William Xerxes""".split()
HEADINGS = """act annex appendix article book bowl canto category chapter class division episode figure grade group
    level mark mk mk. part phase plate psalm scene schedule section series stage table tier title type vol vol. volume
    war""".split()
# In small letters, these are seldom followed by a numeral: "after the war I left".
EVERYDAY_HEADINGS = "act book bowl episode figure group level mark plate scene schedule series table title war".split()
DETERMINERS = "a an the this his her its their our my your 's".split()
NOT_NOUNS = "and or to of in on at for from by with per is was are were apiece each more less".split()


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
