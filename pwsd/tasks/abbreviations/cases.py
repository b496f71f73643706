"""A batch's candidates, grouped into cases: the same spelling in the same kind of place."""

from dataclasses import dataclass

import numpy as np

from pwsd.features.sites import Sites
from pwsd.kernels.arrays import Hashes, Ints, Longs
from pwsd.kernels.hashing import MIX_FACTOR, hash_spans
from pwsd.kernels.key_index import earliest_places
from pwsd.tasks.abbreviations.candidates import Spans, find_candidates
from pwsd.tasks.abbreviations.places import Place, Surroundings
from pwsd.tasks.abbreviations.reading import ADDRESS, CAPITAL_RUN, CODE, SYMBOL, WORD, Case, form_at
from pwsd.tasks.abbreviations.sites import abbreviation_sites, capital_sites
from pwsd.text.tokens import PROTECTED, PUNCTUATION, URL, Tokens

_KINDS = 4


@dataclass(frozen=True)
class Cases:
    tokens: Tokens
    spans: Spans
    start: Ints  # Byte offsets.
    end: Ints
    way: Longs  # Each candidate's place and kind.
    case: Ints  # Each candidate's place among the distinct cases.
    example: Longs  # A candidate for each case.
    keys: Hashes  # Of each case.

    @classmethod
    def of(cls, tokens: Tokens, taken: Longs) -> Cases:
        spans = find_candidates(tokens, taken)
        start, end, flags = tokens.start[spans.first], tokens.end[spans.last], tokens.flags[spans.first]
        protected = np.where(tokens.word[spans.first] == URL, ADDRESS, CODE)
        kind = np.where(flags & PROTECTED, protected, np.where(flags & PUNCTUATION, SYMBOL, WORD))
        way = Surroundings(tokens, *spans).places() * _KINDS + kind
        keys = hash_spans(tokens.batch.texts.data, start, end) ^ way.astype(np.uint64) * MIX_FACTOR
        earliest = earliest_places(keys)
        is_first = earliest == np.arange(len(keys))
        case = (is_first.cumsum(dtype=np.int32) - 1)[earliest]
        return cls(tokens, spans, start, end, way, case, is_first.nonzero()[0], keys[is_first])

    def __getitem__(self, case: int) -> Case:
        at = self.example[case]
        place, kind = divmod(int(self.way[at]), _KINDS)
        return Case(self.tokens.batch.texts.data[self.start[at] : self.end[at]].tobytes().decode(), kind, Place(place))

    def choices(self, chosen: Longs, heads: list[str], slots: tuple[str, ...], window: int) -> Sites:
        spans = Spans(self.spans.first[chosen], self.spans.last[chosen])
        return abbreviation_sites(self.tokens, spans, heads, slots, max(window, 2))

    def sites(self, slots: tuple[str, ...], window: int) -> Sites:
        """Return the sites of both kinds, for learning and explaining."""
        distinct = [self[case] for case in range(len(self.keys))]
        heads: dict[int, str] = {}
        words: dict[int, tuple[str, bool]] = {}
        for at, case in enumerate(map(distinct.__getitem__, self.case.tolist())):
            if form := form_at(case):
                heads |= {at: form.head} if len(form.readings) > 1 else {}
            elif run := CAPITAL_RUN.fullmatch(case.written):
                words[at] = run[1], Place.SHOUTED in case.place
        shortened, in_capitals = np.array([*heads], np.int64), np.array([*words], np.int64)
        capitals = capital_sites([*words.values()], self.start[in_capitals], self.end[in_capitals], slots)
        sites = Sites.joined([self.choices(shortened, [*heads.values()], slots, window), capitals])
        return sites.take(sites.start.argsort())
