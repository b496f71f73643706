"""Seeds for the inflected forms, from sentences whose neighbouring words leave no doubt."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pwsd.english.inflection import regular_forms
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import hashes_of
from pwsd.text.tokens import CAPITALIZED, SENTENCE_START, Tokens
from recipes.corpus import Part, tokenized
from recipes.senses.readings import Reading

_ENDINGS = {"noun": ("s",), "verb": ("s", "ed", "ing")}
_NEIGHBOURS = {  # Before and after a form in -s.
    "noun": ("the these those of many several their his its two all other some for with", "of and are were , . in for"),
    "verb": ("he she it who which also then often usually", "the a an its his her their that to it them with from"),
}
_SEEDS_OF_A_READING, _FEWEST, _LEAST_SHARE = 8, 3, 0.01
_LONGEST_SENTENCE = 40  # Tokens.


class Seed(NamedTuple):
    sentence: str
    target: str
    label: str
    start: int


def inflected_seeds(readings: Iterable[Reading], covered: Collection[str], corpus: Sequence[Path]) -> Iterator[Seed]:
    """A form in -s gets the readings that the corpus shows. One in -ed or -ing has only the verb's."""
    wanted = {
        (form, part): reading.label
        for reading in readings
        for part, endings in _ENDINGS.items()
        for ending in endings
        for form in regular_forms(reading.word, ending)
        if part in reading.description and form not in covered
    }
    found: dict[tuple[str, str], list[Seed]] = defaultdict(list)
    for path in corpus:
        [(tokens, _)] = tokenized([Part.read(path)])
        for part in _ENDINGS:
            for seed in _seeds_in(tokens, {form: label for (form, own), label in wanted.items() if own == part}, part):
                found[seed.target, seed.label].append(seed)
    totals: dict[str, int] = defaultdict(int)
    for (form, _), seeds in found.items():
        totals[form] += len(seeds)
    for (form, _), seeds in sorted(found.items()):
        if len(seeds) >= max(_FEWEST, _LEAST_SHARE * totals[form]):
            count = _SEEDS_OF_A_READING if form.endswith("s") else 1
            yield from seeds[:: max(len(seeds) // count, 1)][:count]


def _seeds_in(tokens: Tokens, labels: dict[str, str], part: str) -> Iterator[Seed]:
    forms, data = list(labels), tokens.batch.texts.data
    form = KeyIndex.of(hashes_of(forms)).find(tokens.word)
    at = np.flatnonzero((form >= 0) & ~tokens.has(CAPITALIZED))
    before, after = (
        np.isin(tokens.word.take(at + step, mode="clip"), hashes_of(words.split()))
        for step, words in zip((-1, 1), _NEIGHBOURS[part], strict=True)
    )
    at = at[(before & after) | np.array([not one.endswith("s") for one in forms])[form[at]]]
    bounds = np.append(np.flatnonzero(tokens.has(SENTENCE_START)), len(tokens))
    for place, sentence in zip(at.tolist(), bounds.searchsorted(at, "right").tolist(), strict=True):
        first, last = bounds[sentence - 1], bounds[sentence] - 1
        if last - first < _LONGEST_SENTENCE:
            left, whole = (
                data[tokens.start[first] : end].tobytes().decode() for end in (tokens.start[place], tokens.end[last])
            )
            yield Seed(whole, forms[form[place]], labels[forms[form[place]]], len(left))
