"""Describe numbers and what stands around them. A neighbouring number counts as one token, however it is written.

A slot is a fact of the number itself, such as "value"; or a place such as "L1", alone for the word there or with a
column: a fact of the number there, "stem", "gap", "case", "class" and "group" (from the corpus), or "kind"
(`word_classes`). The columns "words", "stems" and "kinds" are bags: they leave out what a nearer place has shown.
"""

from functools import cache, cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np

from pwsd.english.lookup import Lookup, look_up
from pwsd.features.sites import Sites
from pwsd.features.slots import place_and_view, places_around
from pwsd.formats.language import Language
from pwsd.kernels.arrays import Bytes, Flags, Hashes, Ints, Longs, Mask
from pwsd.kernels.hashing import hash_span, hash_spans
from pwsd.kernels.jit import filling_kernel
from pwsd.kernels.key_index import earliest_places
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.tasks.numbers.facts import FACTS, OUTLINE, QUICK_FACTS, facts_of, outline_of
from pwsd.tasks.numbers.features import WIDE_REACH
from pwsd.tasks.numbers.reading import ALL_FORMS
from pwsd.tasks.numbers.spans import Spans
from pwsd.tasks.numbers.word_classes import word_kinds
from pwsd.text.tokens import ALL_CAPS, CAPITALIZED, NUM, PUNCTUATION, SENTENCE_START, SPACE_BEFORE
from pwsd.text.utf8 import BLANK

_UNLISTED_KINDS = ("<edge>", "<word>", "<capitalized>", "<capitals>", "<plural>")
_EDGE, _WORD, _CAPITALIZED, _CAPITALS, _PLURAL = hashes_of(_UNLISTED_KINDS)
_CASES = [f"<{case}{use}>" for use in ("", "-common") for case in ("small", "initial", "upper")]
_CASE_HASHES = hashes_of(_CASES)
_GAPS = ("<spaced>", "<joined>")
_SPACED, _JOINED = hashes_of(_GAPS)
_ROW_OF_PLACE = {place: row for row, place in enumerate(places_around(WIDE_REACH))}
_FROM_LEXICON = ("kind", "stem", "stems", "class", "group", "case")
_NONE = np.uint64(0)


class Numbers:
    """The spans of a batch. Each distinct spelling is looked at once."""

    def __init__(self, spans: Spans, language: Language) -> None:
        self.spans, self.language = spans, language
        data = spans.tokens.batch.texts.data
        earliest = earliest_places(hash_spans(data, spans.start, spans.end))
        is_new = earliest == np.arange(len(spans), dtype=np.int32)
        text, bounds = data.tobytes(), zip(spans.start[is_new].tolist(), spans.end[is_new].tolist(), strict=True)
        self.spellings = [text[start:end] for start, end in bounds]
        self.spelling: Longs = (is_new.cumsum() - 1)[earliest]  # Each span's place in `spellings`.
        self.outline = np.frombuffer(b"".join(map(outline_of, self.spellings)), OUTLINE)[self.spelling]
        self.heads: Hashes = self.outline["head"].copy()

    def facts(self, chosen: Longs, count: int = len(FACTS)) -> Hashes:
        """Return [fact, span] for some spans."""
        distinct, place = np.unique(self.spelling[chosen], return_inverse=True)
        text = b"".join(map(facts_of, map(self.spellings.__getitem__, distinct.tolist()), repeat(count)))
        facts = np.empty((len(distinct), count), np.uint64)
        _hash_fields(facts.ravel(), np.frombuffer(text, np.uint8))
        return facts.T.take(place, axis=1)

    @cached_property
    def all_facts(self) -> Hashes:
        return self.facts(np.arange(len(self.spans)))

    def fact_strings(self) -> Strings:
        heads = [form.head.encode() for form in ALL_FORMS]
        return Strings.of_bytes([*heads, *b"".join(map(facts_of, self.spellings, repeat(len(FACTS)))).split(b" ")[:-1]])

    def sites(self, slots: tuple[str, ...], chosen: Longs) -> Sites:
        """Describe some of the spans. They have no labels."""
        spans, plan = self.spans, _plan(slots)
        around = _Surroundings(self, chosen, plan)
        values = np.empty((len(slots), len(chosen)), np.uint64)
        count = QUICK_FACTS if (plan.own_facts < QUICK_FACTS).all() else len(FACTS)
        values[plan.own_slots] = self.facts(chosen, count).take(plan.own_facts, axis=0)
        for column, (targets, rows) in plan.columns.items():
            values[targets] = around.column(column).take(rows, axis=0)
        columns = spans.start[chosen], spans.end[chosen], self.heads[chosen], np.zeros(len(chosen), np.uint64)
        return Sites(*columns, slots, values, around.spellings)


class _Plan(NamedTuple):
    own_slots: Longs
    own_facts: Longs
    columns: dict[str, tuple[Longs, Longs]]  # Which slots a column fills, and from which of its rows.
    rows: int
    lexicon_rows: int


@cache
def _plan(slots: tuple[str, ...]) -> _Plan:
    own = [(at, FACTS.index(slot)) for at, slot in enumerate(slots) if slot in FACTS]
    wanted: dict[str, list[tuple[int, int]]] = {}
    for at, (place, column) in enumerate(map(place_and_view, slots)):
        if place in _ROW_OF_PLACE:
            wanted.setdefault(column or "word", []).append((at, _ROW_OF_PLACE[place]))
    columns = {column: (np.array(pairs)[:, 0], np.array(pairs)[:, 1]) for column, pairs in wanted.items()}
    heights = {column: int(rows.max()) + 1 for column, (_, rows) in columns.items()}
    own_slots, own_facts = np.array(own, np.int64).reshape(-1, 2).T
    lexicon_rows = max(heights.get(column, 0) for column in _FROM_LEXICON)
    return _Plan(own_slots, own_facts, columns, max(heights.values()), lexicon_rows)


class _Neighbours(NamedTuple):
    """[place, site]: the token there or else the span, or -1; and its word and flags."""

    token: Ints
    span: Ints
    word: Hashes
    flags: Flags


class _Surroundings:
    """[place, site] columns, for the places in the order L1, R1, L2, R2 and so on."""

    def __init__(self, numbers: Numbers, chosen: Longs, plan: _Plan) -> None:
        spans = numbers.spans
        self._numbers, self._tokens, self._lexicon_rows = numbers, spans.tokens, plan.lexicon_rows
        self._listed = word_kinds(numbers.language["kinds.json"])
        self._token, self._span = np.full((2, plan.rows, len(chosen)), -1, np.int32)
        self._word, self._flags = np.zeros(self._token.shape, np.uint64), np.zeros(self._token.shape, np.uint16)
        found = _Neighbours(self._token, self._span, self._word, self._flags)
        _walk(found, chosen, spans.first, spans.last, spans.tokens.word, spans.tokens.flags)
        self._is_looked_up = self._token[: plan.lexicon_rows] >= 0

    def column(self, name: str) -> Hashes:
        match name:
            case "word":
                return self._word
            case "gap":
                return np.where(self._flags & SPACE_BEFORE != 0, _SPACED, _JOINED)
            case "kind":
                return self._kinds
            case "stem":
                return self._with_words_as(self._lookup.stem, self._word)
            case "class":
                return self._with_words_as(self._lookup.fine_class_hash, self._kinds)
            case "group":
                return self._with_words_as(self._lookup.coarse_class_hash, self._kinds)
            case "case":
                flags = self._flags[: self._lexicon_rows][self._is_looked_up]
                case = np.where(flags & ALL_CAPS != 0, 2, flags & CAPITALIZED != 0)
                return self._with_words_as(_CASE_HASHES[case + 3 * self._lookup.is_common], self._kinds)
            case "words" | "stems":
                values = self.column(name.removesuffix("s"))
                is_word = (self._token >= 0) & (self._flags & PUNCTUATION == 0)
                return _once_each(values * is_word[: len(values)])
            case "kinds":
                return _once_each(self._listed_kinds.copy())
        return self._numbers.all_facts[FACTS.index(name)][self._span] * (self._span >= 0)

    def spellings(self) -> Strings:
        names = Strings.of([*_UNLISTED_KINDS, *_CASES, *_GAPS, *self._listed.names])
        nearby = self._look_up(np.unique(self._token[self._token >= 0]))
        return Strings.joined([nearby.spellings(), self._numbers.fact_strings(), names])

    @cached_property
    def _lookup(self) -> Lookup:
        return self._look_up(self._token[: self._lexicon_rows][self._is_looked_up])

    @cached_property
    def _listed_kinds(self) -> Hashes:
        return self._listed.kind_of_word[self._listed.words.find(self._word)]

    @cached_property
    def _kinds(self) -> Hashes:
        """A number's head, a listed word's class, a mark itself, or else what a word's spelling shows."""
        kinds, lookup = self._listed_kinds[: self._lexicon_rows].copy(), self._lookup
        is_plural = lookup.lexicon.singular_entry[lookup.entry] != lookup.entry
        _fill_kinds(kinds, self._word, self._flags, self._token, self._span, self._numbers.heads, is_plural)
        return kinds

    def _with_words_as(self, looked_up: Hashes, others: Hashes) -> Hashes:
        values = others[: self._lexicon_rows].copy()
        values[self._is_looked_up] = looked_up
        return values

    def _look_up(self, places: Ints) -> Lookup:
        return look_up(self._tokens.at(places), self._numbers.language)


def _once_each(values: Hashes) -> Hashes:
    _clear_repeats(values)
    return values


@filling_kernel
def _hash_fields(hashes: Hashes, data: Bytes) -> None:
    """Hash the fields of a text in which a blank ends each."""
    field = start = 0
    for at in range(len(data)):
        if data[at] == BLANK:
            hashes[field] = hash_span(data, start, at)
            field, start = field + 1, at + 1


@filling_kernel
def _fill_kinds(
    kinds: Hashes, word: Hashes, flags: Flags, token: Ints, span: Ints, heads: Hashes, is_plural: Mask
) -> None:
    """Complete `kinds`, which holds those of the listed words. `is_plural` has an item for each token there."""
    looked_up = 0
    for row in range(len(kinds)):
        for site in range(kinds.shape[1]):
            flag = flags[row, site]
            if token[row, site] < 0:
                kinds[row, site] = heads[span[row, site]] if span[row, site] >= 0 else _EDGE
                continue
            if not kinds[row, site]:
                kind = _PLURAL if is_plural[looked_up] else _WORD
                kind = _CAPITALS if flag & ALL_CAPS else _CAPITALIZED if flag & CAPITALIZED else kind
                kinds[row, site] = word[row, site] if flag & PUNCTUATION else kind
            looked_up += 1


@filling_kernel
def _clear_repeats(values: Hashes) -> None:
    for row in range(len(values)):
        for nearer in range(row):
            for site in range(values.shape[1]):
                values[row, site] = _NONE if values[row, site] == values[nearer, site] else values[row, site]


@filling_kernel
def _walk(found: _Neighbours, chosen: Longs, first: Ints, last: Ints, words: Hashes, flags: Flags) -> None:
    """Note the token or the other span at each place around the chosen spans, as far as the sentence goes."""
    token, span, word, flag = found
    for site in range(len(chosen)):
        for side in range(2):
            step = 2 * side - 1
            near, far = (first, last) if side else (last, first)
            at, other = far[chosen[site]] + 0, chosen[site] + step
            for row in range(side, len(token), 2):
                at += step
                if not 0 <= at < len(flags) or flags[at + 1 - side] & SENTENCE_START:
                    break
                if 0 <= other < len(first) and at == near[other]:
                    span[row, site], word[row, site] = other, NUM
                    at, other = far[other] + 0, other + step
                else:
                    token[row, site], word[row, site], flag[row, site] = at, words[at], flags[at]
