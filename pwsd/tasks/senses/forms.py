"""How targets are written, kept as table rows, and the search for them in raw text.

A `form` row leads from a spelling to its head: "banks" to "bank-n". A target of several words is spelled with
underscores, and `form+next` rows lead to it a word at a time: "took place" to "took_place".
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from pwsd.features.sites import FeatureSet, Sites
from pwsd.features.slots import Feature
from pwsd.kernels.arrays import Flags, Hashes, Ints, Longs, Mask
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.tables.table import Table
from pwsd.tasks.senses.context import FUNCTION_WORDS, SHAPES
from pwsd.tasks.senses.pieces import Pieces
from pwsd.text.characters import fold
from pwsd.text.tokens import PROTECTED, SENTENCE_START

FORM = Feature("target", ("form",), by_head=False)
FORM_AND_TAG = Feature("target+tag", ("form", "target.tag"), by_head=False)
LONGER_FORM = Feature("target+next", ("form", "next"), by_head=False)
# Where one of these has a row, a single word is no target after all.
SKIPPED_TAG = Feature("skipped", ("target.tag",), by_head=False)
SKIPPED_SHAPE = Feature("skipped+shape", ("form", "target.shape"), by_head=False)
INFLECTED = Feature("inflected", (), by_head=False)  # A model with this row finds words by their stems too.
_FINDERS = {feature: FeatureSet([feature]) for feature in (FORM, LONGER_FORM, INFLECTED)}
_TELLERS = FeatureSet([FORM_AND_TAG, FORM, SKIPPED_TAG, SKIPPED_SHAPE])
SLOTS = tuple(slot for feature in _TELLERS.features for slot in feature.slots)
_FUNCTION_WORDS = KeyIndex.of(hashes_of(FUNCTION_WORDS))
_NO_SPELLINGS = Strings.of(())


def finds_inflections(table: Table) -> bool:
    return bool(entries_of(table, INFLECTED, np.zeros(1, np.uint64))[0] >= 0)


def find_forms(pieces: Pieces, table: Table, stems: Hashes | None) -> tuple[Ints, Ints, Hashes]:
    """Return the first piece, last piece and form of each target. Of two that overlap, the first and longest wins.

    With `stems`, a word is also found by its stem, and several words by that of the first or of the others.
    """
    word, flags = pieces.spelled, pieces.words.flags
    is_target = entries_of(table, FORM, word) >= 0
    spellings = [(word, word)]
    if stems is not None:
        is_target |= entries_of(table, FORM, stems) >= 0
        spellings += [(stems * (stems != word), word), (word, stems)]
    single = np.flatnonzero(is_target)
    longer = [found for opening, later in spellings for found in _longer_forms(table, opening, later, flags)]
    first, last, form = map(np.concatenate, zip((single, single, word[single]), *longer, strict=True))
    kept = _without_overlaps(first, last) if longer else slice(None)
    return first[kept].astype(np.int32), last[kept].astype(np.int32), form[kept]


def _longer_forms(table: Table, opening: Hashes, later: Hashes, flags: Flags) -> Iterator[tuple[Longs, Longs, Hashes]]:
    starts, grown, following, size = np.arange(max(len(later) - 1, 0)), opening[:-1], later[1:], 1
    while len(starts):
        entries = entries_of(table, LONGER_FORM, grown, following)
        going = np.flatnonzero(entries >= 0)
        going = going[flags[starts[going] + size] & SENTENCE_START == 0]
        if not len(going):
            break
        starts, grown = starts[going], table.commonest_labels(entries[going])
        whole = entries_of(table, FORM, grown) >= 0
        yield starts[whole], starts[whole] + size, grown[whole]
        size += 1
        starts, grown = starts[starts + size < len(later)], grown[starts + size < len(later)]
        following = later[starts + size]


def heads_of(table: Table, sites: Sites) -> tuple[Hashes, Mask]:
    """Return the commonest head of each form with its part of speech, or else of the form, or 0; and what to skip."""
    tagged, plain, skipped_tag, skipped_shape = table.entries(_TELLERS, sites)
    return table.commonest_labels(np.where(tagged >= 0, tagged, plain)), np.maximum(skipped_tag, skipped_shape) >= 0


def acronym_rows(sites: Sites) -> list[tuple[str, ...]]:
    """Return the `SKIPPED_SHAPE` rows that keep examples of "US" or "WHO" from making targets of "us" and "who"."""
    form, shape = (sites.values[sites.slots.index(slot)] for slot in SKIPPED_SHAPE.slots)
    function_word = _FUNCTION_WORDS.find(form)
    in_capitals = np.isin(shape, hashes_of(shape for shape in SHAPES if "AA" in shape))
    acronyms = set(function_word[in_capitals].tolist()) - set(function_word[~in_capitals].tolist()) - {-1}
    return [("", "none", FUNCTION_WORDS[word], shape) for word in acronyms for shape in SHAPES if "AA" not in shape]


def spell_forms(pieces: Pieces, first: Ints, last: Ints) -> list[list[str]]:
    """Return the folded words of each span of pieces."""
    sizes = last - first + 1
    ends = np.cumsum(sizes)
    places = np.arange(sizes.sum()) + np.repeat(first - (ends - sizes), sizes)
    words = fold(pieces.words.written(places)).to_list()
    shown = zip(words, pieces.words.flags[places].tolist(), strict=True)
    words = ["" if flags & PROTECTED else word for word, flags in shown]  # A URL or code is never a target in raw text.
    return [words[end - size : end] for end, size in zip(ends.tolist(), sizes.tolist(), strict=True)]


def joined(words: Sequence[str]) -> str:
    return "_".join(words)


def steps_to(forms: Iterable[Sequence[str]]) -> Sites:
    """Return the sites that `LONGER_FORM` must count for these forms to be found."""
    steps = [(joined(words[:at]), words[at], joined(words[: at + 1])) for words in forms for at in range(1, len(words))]
    return spelled_sites([("", label, form, word) for form, word, label in steps], LONGER_FORM.slots)


def spelled_sites(rows: Sequence[Sequence[str]], slots: tuple[str, ...]) -> Sites:
    """Make sites that stand in no text. A row is a head, a label and a value for each slot."""
    spellings = Strings.of(cell for row in rows for cell in row)
    hashes = spellings.hashes() * (np.diff(spellings.offsets) > 0)
    columns = np.ascontiguousarray(hashes.reshape(len(rows), len(slots) + 2).T)
    nowhere = np.zeros(len(rows), np.int32)
    return Sites(nowhere, nowhere, columns[0], columns[1], slots, columns[2:], lambda: spellings)


def entries_of(table: Table, feature: Feature, *values: Hashes) -> Ints:
    nowhere = np.empty(len(values[0]), np.int32)
    stacked = np.array(values) if len(values) > 1 else values[0][None]
    sites = Sites(nowhere, nowhere, values[0], values[0], feature.slots, stacked, lambda: _NO_SPELLINGS)
    return table.entries(_FINDERS[feature], sites)[0]


def _without_overlaps(first: Longs, last: Longs) -> Longs:
    order = np.lexsort((-last, first))
    first, last = first[order], last[order]
    kept = np.ones(len(first), np.bool_)
    kept[1:] = first[1:] != first[:-1]
    reach = -1
    for place in np.flatnonzero(kept & (last > first)).tolist():
        if first[place] > reach:
            reach = last[place]
            kept[place + 1 : first.searchsorted(reach, "right")] = False
    return order[kept]
