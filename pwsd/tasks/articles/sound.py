"""A or an: the sound that opens a word, as counted in the corpus, with spelling rules for what is left open."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial

import numpy as np

from pwsd.english.analysis import Analysis
from pwsd.english.lexicon import Lexicon
from pwsd.english.stripping import AN, ARTICLE_BITS, ARTICLE_NAMES, IN_CAPITALS, IN_TITLE, A
from pwsd.features.sites import FeatureSet, Sites
from pwsd.features.slots import Feature
from pwsd.kernels.arrays import Doubles, Hashes, Longs, Mask
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.tables.table import Table
from pwsd.tasks.articles.number_sound import opens_with_vowel
from pwsd.tasks.articles.sound_rules import (
    Standing,
    first_part,
    guess_sound,
    is_acronym,
    is_unsayable,
    lacks_vowels,
    plain_openings,
)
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
_FEW_EXAMPLES = 10
_MOST_OPENING_MARKS = 3
_MOSTLY = 70  # Percent.
_WORDS_WORTH_CLIPPING = 3000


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
    words = analysis.words
    chances = _plain_chances(words, sounded)
    is_rare = ~analysis.lexicon.is_common[analysis.entry[sounded]]
    if len(rare := (is_rare & _OPENS_EITHER_WAY[words.batch.texts.data[words.start[sounded]]]).nonzero()[0]):
        vowels, _ = _counts(request.scorer.table, words.word[sounded[rare]], np.zeros(len(rare), np.bool_))
        chances[rare[vowels > 0]] = np.nan
    if len(doubtful := np.isnan(chances).nonzero()[0]):
        chances[doubtful] = learned_chances(analysis, sounded[doubtful], request)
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


def learned_chances(analysis: Analysis, sounded: Longs, request: Request) -> Doubles:
    """Return `vowel_chances` the slow way, which doubts even a plain opening if the word is strange."""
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
    """Weigh the spelling rules against a word's few examples or, if it has too few, against those of its likes."""
    written = analysis.tokens.written(analysis.source[places]).to_list()
    parts = [first_part(word) for word in written]
    part_hashes = hashes_of(part.lower() for part in parts)
    standings = _standings(analysis.lexicon, part_hashes)
    # The likes of "mp4" are "MP4" and then "mp". But "SED" says nothing of "sed", nor "STD" of "std".
    is_spelled = np.array([part.islower() and is_unsayable(part) for part in parts])
    for at in is_spelled.nonzero()[0].tolist():
        if lacks_vowels(parts[at]) and _is_clipping(parts[at], analysis.lexicon):
            is_spelled[at], standings[at] = False, Standing.CLIPPED
    likes = np.append(analysis.words.word[places], part_hashes)
    like_vowels, like_totals = _counts(table, likes, np.append(is_spelled, [is_acronym(part) for part in parts]))
    enough = np.where([is_spelled, np.zeros_like(is_spelled)], _FEW_EXAMPLES, 1)
    for more_vowels, more_totals, least in zip(
        like_vowels.reshape(2, -1), like_totals.reshape(2, -1), enough, strict=True
    ):
        vowels, totals = vowels + more_vowels * (totals < least), totals + more_totals * (totals < least)
    guesses = [guess_sound(word, standing) for word, standing in zip(written, standings, strict=True)]
    prior, weight = np.array([(guess.vowel, guess.weight) for guess in guesses]).T
    return (vowels + weight * prior) / (totals + weight)


def _standings(lexicon: Lexicon, words: Hashes) -> list[Standing]:
    entries = lexicon.index.find(words)
    standings = np.where(lexicon.capital_percent[entries, 0] >= _MOSTLY, Standing.CAPITALIZED, Standing.RARE)
    standings[lexicon.is_common[entries]] = Standing.COMMON
    standings[entries < 0] = Standing.UNKNOWN
    return [Standing(standing) for standing in standings.tolist()]


@lru_cache(maxsize=1 << 12)
def _is_clipping(part: str, lexicon: Lexicon) -> bool:
    """Tell whether a common word has these letters in this order, and begins with the first."""
    letters = "".join(f"[^{letter}\n]*+{letter}" for letter in map(re.escape, part[1:]))
    return bool(re.search(f"\n{re.escape(part[0])}{letters}", _commonest_words(lexicon)))


@cache
def _commonest_words(lexicon: Lexicon) -> str:
    """Return a word on each line. Inflected forms are left out, as nobody clips "systems" to "sms"."""
    entries = lexicon.is_common.nonzero()[0][:_WORDS_WORTH_CLIPPING]
    return "".join(
        f"\n{word}" for word in lexicon.words.take(entries[lexicon.stem_entry[entries] == entries]).to_list()
    )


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
