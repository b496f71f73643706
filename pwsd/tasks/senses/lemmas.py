"""Which of a dictionary's heads a word in raw text belongs to: "causes" may be of cause-n or of cause-v."""

from dataclasses import replace

import numpy as np

from pwsd.english.lookup import look_up
from pwsd.features.sites import FeatureSet, Sites
from pwsd.features.slots import Feature
from pwsd.formats.language import Language
from pwsd.kernels.arrays import Hashes, Ints, Mask
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.tables.table import Table
from pwsd.tasks.base import SideCounts
from pwsd.tasks.senses import forms
from pwsd.tasks.senses.pieces import Pieces

# The share of words for which the head is right, in texts unlike the examples. A sense can be no surer.
CHANCE_OF_HEAD = 0.9
# These rows count the part of speech of the examples' heads.
_PART_ROWS = (
    Feature("part", ("target.tag",), by_head=False),
    Feature("part+around", ("L1.tag", "target.tag", "R1.tag"), by_head=False),
)
_PARTS = Strings.of("nvar")
_PART_OF_LETTER = np.array(["nvar".find(chr(byte)) for byte in range(256)], np.int32)
_PART_FINDER, _HEAD_FINDER = FeatureSet(_PART_ROWS), FeatureSet([forms.FORM_AND_TAG, forms.FORM])
_PART_WEIGHTS, _HEAD_WEIGHTS = np.array([0.2, 0.8]), np.array([1, 0.5, 0.1])  # The last is for the stem's heads.
_LEAST_SHARE = 0.005
_EXAMPLES_OF_A_NAME = 8
_NAME_TAGS = hashes_of(["<NAME>", "<PLURAL_NAME>"])


def part_rows(sites: Sites) -> SideCounts:
    spellings = Strings.joined([sites.spellings(), _PARTS])
    part = _parts_of(spellings, KeyIndex.of(spellings.hashes()).find(sites.head))
    return [
        (replace(sites, label=np.append(_PARTS.hashes(), np.uint64(0))[part], spellings=lambda: spellings), _PART_ROWS)
    ]


def stems_of(pieces: Pieces, language: Language) -> Hashes:
    known = look_up(pieces.words, language)
    stems, rare = known.stem.copy(), np.flatnonzero(~known.is_known)
    stems[rare] = known.lemmas_at(rare)
    return stems


def heads_of(table: Table, sites: Sites, stems: Hashes) -> tuple[Hashes, Mask]:
    """Weigh how often the word or its stem has each head by how its part of speech fits. Also tell what to skip."""
    entries = np.vstack([table.entries(_HEAD_FINDER, sites), forms.entries_of(table, forms.FORM, stems)])
    candidates = np.hstack([table.labels_of(entries[1]), table.labels_of(entries[2])])
    parts = np.append(table.label_index.find(_PARTS.hashes()), np.int32(-1))[_parts_of(table.labels, candidates)]
    fit = table.weighted_shares(table.entries(_PART_FINDER, sites), _PART_WEIGHTS, parts) + _LEAST_SHARE
    best = (table.weighted_shares(entries, _HEAD_WEIGHTS, candidates) * fit).argmax(axis=1)
    heads = table.labels.take(candidates[np.arange(len(sites)), best]).hashes()
    # The examples often give "Sunday" and "England" a sense, and "John" only where it is the king.
    is_known_name = np.isin(sites.values[sites.slots.index("target.tag")], _NAME_TAGS) & (entries[0] >= 0)
    for site in np.flatnonzero(is_known_name):
        is_known_name[site] = table.count[table.rows_of(entries[0, site])].sum() >= _EXAMPLES_OF_A_NAME
    return heads, forms.heads_of(table, sites)[1] & ~is_known_name


def _parts_of(heads: Strings, places: Ints) -> Ints:
    """Return the place in `_PARTS` of each head's last letter, or -1."""
    last = heads.data[heads.offsets[places + 1] - 1]
    return np.where(places < 0, -1, _PART_OF_LETTER[last])
