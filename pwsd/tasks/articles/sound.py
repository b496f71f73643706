"""A or an: the sound that opens a word, as counted in the corpus, with spelling rules for what is left open."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from pwsd.english.analysis import Analysis
from pwsd.english.stripping import AN, ARTICLE_BITS, ARTICLE_NAMES, IN_CAPITALS, IN_TITLE, A
from pwsd.features.sites import FeatureSet, Sites
from pwsd.features.slots import Feature
from pwsd.kernels.arrays import Doubles, Hashes, Longs, Mask
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.tables.table import Table
from pwsd.tasks.articles.number_sound import opens_with_vowel
from pwsd.tasks.articles.sound_rules import first_part, guess_sound, is_acronym, plain_openings
from pwsd.tasks.base import Request
from pwsd.text.tokens import ALL_CAPS, CURRENCY_SIGN, NUM, OPENING, PROTECTED, PUNCTUATION, SENTENCE_START, Tokens

# The case tells "a US firm" from "an usher", and "an LED" from "a led horse".
SOUND = Feature("sound", ("word", "case"), by_head=False)
_SOUND_SET = FeatureSet([SOUND])
_CASES = ("<SMALL>", "<CAPITALS>")
_CASE_HASHES = hashes_of(_CASES)
_ARTICLE_HASHES = hashes_of(ARTICLE_NAMES)
_IS_DIGIT = np.isin(np.arange(256), list(b"0123456789"))
_OPENS_EITHER_WAY = np.isin(np.arange(256), list(b"flmnrs"))
_ENOUGH_EXAMPLES, _TOLERATED_NOISE = 4, 0.1
_MOST_OPENING_MARKS = 3


def sound_counts(analysis: Analysis) -> tuple[Sites, tuple[Feature, ...]]:
    """Return a site for each word that directly follows "a" or "an", unless its spelling tells the sound."""
    words, article = analysis.words, analysis.notes & (ARTICLE_BITS | IN_TITLE | IN_CAPITALS)
    places = np.flatnonzero((article == A) | (article == AN))
    is_word = words.flags[places] & (PUNCTUATION | PROTECTED) == 0
    initial = words.batch.texts.data[words.start[places]]
    may_be_spelled = _OPENS_EITHER_WAY[initial] & ~analysis.is_common[places]  # "a mutex", but "an nii file"
    places = places[is_word & (np.isnan(_plain_chances(words, places)) | may_be_spelled) & ~_IS_DIGIT[initial]]

    def spellings() -> Strings:
        is_counted = np.zeros(len(words), np.bool_)
        is_counted[places] = True
        return Strings.joined([words.take(is_counted).spellings(), Strings.of([*_CASES, *ARTICLE_NAMES])])

    capitals = words.flags[places] & ALL_CAPS != 0
    sites = _sites(words.word[places], capitals, _ARTICLE_HASHES[article[places]], spellings)
    return replace(sites, start=words.start[places], end=words.end[places]), (SOUND,)


def sounded_words(analysis: Analysis, places: Longs) -> Longs:
    """Return the first word that is pronounced at each place, past opening quotes and brackets.

    Where the sentence ends with such a mark, return the mark, which has no sound.
    """
    flags = analysis.words.flags
    for _ in range(_MOST_OPENING_MARKS):
        following = np.minimum(places + 1, len(flags) - 1)
        is_silent = (flags[places] & OPENING != 0) & (flags[following] & SENTENCE_START == 0)
        if not is_silent.any():
            break
        places = np.where(is_silent, following, places)
    return places


def vowel_chances(analysis: Analysis, sounded: Longs, request: Request) -> Doubles:
    """Return the chance that each of these words takes "an"; a half for marks and code, which have no known sound."""
    chances = _plain_chances(analysis.words, sounded)
    if len(doubtful := np.isnan(chances).nonzero()[0]):
        chances[doubtful] = _learned_chances(analysis, sounded[doubtful], request)
    return chances


def _plain_chances(words: Tokens, places: Longs) -> Doubles:
    """Return 1 or 0 where a word's first two letters tell whether it takes "an", and otherwise NaN."""
    data, start = words.batch.texts.data, words.start[places]
    chances = _opening_chances()[data[start], data[np.minimum(start + 1, words.end[places] - 1)]]
    chances[words.flags[places] & PROTECTED != 0] = np.nan
    return chances


@cache
def _opening_chances() -> Doubles:
    chances = np.full((256, 256), np.nan)
    for pair, is_vowel in plain_openings().items():
        chances[tuple(pair.encode())] = is_vowel
    return chances


def _learned_chances(analysis: Analysis, sounded: Longs, request: Request) -> Doubles:
    words, tokens, table = analysis.words, analysis.tokens, request.scorer.table
    source = analysis.source[sounded]
    flags = tokens.flags[source]
    vowels, totals = _counts(table, words.word[sounded], words.flags[sounded] & ALL_CAPS != 0)
    chances = vowels / np.maximum(totals, 1)
    is_open = (totals < _ENOUGH_EXAMPLES) | (np.abs(chances - 0.5) < 0.5 - _TOLERATED_NOISE)
    is_open |= words.word[sounded] == NUM
    if not is_open.any():
        return chances

    is_number = _IS_DIGIT[tokens.batch.texts.data[tokens.start[source]]] | (flags & CURRENCY_SIGN != 0)
    is_mute = (flags & PROTECTED != 0) | (flags & PUNCTUATION != 0) & ~is_number
    if (is_number := is_number & ~is_mute).any():
        chances[is_number] = opens_with_vowel(tokens, source[is_number], partial(request.consult, "speak"))
    chances[is_mute] = 0.5
    if (is_open := is_open & ~is_number & ~is_mute).any():
        chances[is_open] = _guessed(analysis, sounded[is_open], vowels[is_open], totals[is_open], table)
    return chances


def _guessed(analysis: Analysis, places: Longs, vowels: Longs, totals: Longs, table: Table) -> Doubles:
    """Weigh the spelling rules against a word's few examples or, if it has none, against those of its first part."""
    written = analysis.tokens.written(analysis.source[places]).to_list()
    parts = [first_part(word) for word in written]
    part_hashes = hashes_of(part.lower() for part in parts)
    is_shouted = analysis.notes[places] & IN_CAPITALS != 0
    part_vowels, part_totals = _counts(table, part_hashes, np.array([is_acronym(part) for part in parts]))
    vowels, totals = np.where(totals > 0, vowels, part_vowels), np.where(totals > 0, totals, part_totals)
    entries = analysis.lexicon.index.find(part_hashes)
    is_plain = (entries >= 0) & analysis.lexicon.is_common[entries]
    is_plain = np.where([len(part) > 3 for part in parts], is_plain | is_shouted, is_plain & is_shouted)
    guesses = [guess_sound(word, plain) for word, plain in zip(written, is_plain.tolist(), strict=True)]
    prior, weight = np.array([(guess.vowel, guess.weight) for guess in guesses]).T
    return (vowels + weight * prior) / (totals + weight)


def _counts(table: Table, words: Hashes, capitals: Mask) -> tuple[Longs, Longs]:
    """Return how often each word followed "an", and how often either article."""
    entries = table.entries(_SOUND_SET, _sites(words, capitals, words, lambda: Strings.of(())))[0]
    is_found = entries >= 0
    first, last = table.first[entries * is_found], table.first[entries * is_found + 1] - 1
    is_vowel = table.label[last] == table.label_index.find(_ARTICLE_HASHES)[AN]  # "an" sorts after "a".
    last_count = table.count[last] * is_found
    return last_count * is_vowel, last_count + table.count[first] * (is_found & (first < last))


def _sites(words: Hashes, capitals: Mask, labels: Hashes, spellings: Callable[[], Strings]) -> Sites:
    nowhere, values = np.zeros(len(words), np.int32), np.array([words, _CASE_HASHES.take(capitals)])
    return Sites(nowhere, nowhere, np.zeros(len(words), np.uint64), labels, SOUND.slots, values, spellings)
