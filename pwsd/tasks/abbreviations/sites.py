"""The two choices that the model makes: what an abbreviation stands for, and whether capitals are spelled or said."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pwsd.features.sites import FeatureSet, Sites
from pwsd.features.slots import features
from pwsd.kernels.arrays import Hashes, Ints, Mask
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.tables.table import Table
from pwsd.tasks.abbreviations.candidates import Spans
from pwsd.tasks.abbreviations.features import TRIGRAMS
from pwsd.tasks.abbreviations.places import SHAPES, Surroundings
from pwsd.text.tokens import Tokens

CAPITALS, SPELLED, SAID = "CAPITALS", "spelled", "said"
# The label and the head of an ordinary word in capitals. These are only looked up: as examples, they would teach that
# all which can be pronounced is said.
ORDINARY = "word"
_ORDINARY_FEATURE = FeatureSet(features("letters+company", by_head=True))
_VOWELS = "AEIOU"
_SOUNDS = str.maketrans({chr(code): "V" if chr(code) in _VOWELS else "C" for code in range(65, 91) if chr(code) != "Y"})
_CONSONANTS = re.compile(f"[^{_VOWELS}]*")
_LONG = 8


def abbreviation_sites(tokens: Tokens, spans: Spans, heads: Sequence[str], slots: tuple[str, ...], reach: int) -> Sites:
    around = Surroundings(tokens, *spans, reach)
    values = _laid_out(around.values(), slots, len(heads))

    def spellings() -> Strings:
        return Strings.joined([tokens.spellings(around.neighbours()), Strings.of([*SHAPES, *set(heads)])])

    start, end, no_labels = tokens.start[spans.first], tokens.end[spans.last], np.zeros(len(heads), np.uint64)
    return Sites(start, end, hashes_of(heads), no_labels, slots, values, spellings)


def capital_sites(words: Sequence[tuple[str, bool]], start: Ints, end: Ints, slots: tuple[str, ...]) -> Sites:
    """Each word comes with whether it is shouted. Nothing else of its context counts, so its reading can be kept."""
    traits = [_traits(*word) for word in words]
    columns = {slot: [some[slot] for some in traits] for slot in _traits("AB", False)}
    hashed = {slot: hashes_of(texts) * np.array(list(map(bool, texts)), bool) for slot, texts in columns.items()}
    heads, values = hashes_of([CAPITALS]).repeat(len(words)), _laid_out(hashed, slots, len(words))

    def spellings() -> Strings:
        return Strings.of(sorted({CAPITALS, *(text for texts in columns.values() for text in texts if text)}))

    return Sites(start, end, heads, np.zeros(len(words), np.uint64), slots, values, spellings)


def with_ordinary_words_apart(sites: Sites) -> Sites:
    is_ordinary = sites.label == hashes_of([ORDINARY])
    is_kept = np.isin(sites.slots, _ORDINARY_FEATURE.features[0].slots)[:, None] | ~is_ordinary
    return replace(sites, head=np.where(is_ordinary, sites.label, sites.head), values=sites.values * is_kept)


def are_ordinary(sites: Sites, table: Table) -> Mask:
    return table.entries(_ORDINARY_FEATURE, replace(sites, head=hashes_of([ORDINARY]).repeat(len(sites))))[0] >= 0


def _traits(word: str, is_shouted: bool) -> dict[str, str]:
    padded = f"<{word}>"
    onset, coda = (_CONSONANTS.findall(letters)[0] for letters in (word, word[::-1]))
    trigrams = [padded[at : at + 3] if at < len(word) else "" for at in range(len(TRIGRAMS))]
    return {
        "letters": word,
        "company": "shouted" if is_shouted else "alone",
        "vowels": word[:_LONG].translate(_SOUNDS),
        "length": str(min(len(word), _LONG)),
        "onset": f"<{onset[:4]}",
        "coda": f"{coda[:4][::-1]}>",
        "first": word[0],
        "last": word[-1],
        "opening": word[:2],
        "ending": word[-2:],
    } | {f"{place}.letters": letters for place, letters in zip(TRIGRAMS, trigrams, strict=True)}


def _laid_out(values: Mapping[str, Hashes], slots: tuple[str, ...], count: int) -> Hashes:
    empty = np.zeros(count, np.uint64)
    return np.array([values.get(slot, empty) for slot in slots])
