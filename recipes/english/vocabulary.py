"""Choose the lexicon's entries, and count how they are written."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pwsd.english.lexicon import (
    BARE_LAST_PART,
    CAPITAL_CONTEXTS,
    FALLBACK_LEVELS,
    Lexicon,
    capital_context,
    fallback_key,
)
from pwsd.english.stripping import ARTICLE_BITS, IN_CAPITALS, IN_TITLE, OPENS_SENTENCE, strip_articles
from pwsd.kernels.arrays import Bytes, Doubles, Flags, Hashes, Ints, Longs
from pwsd.kernels.jit import filling_kernel
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import Strings
from pwsd.text.tokens import CAPITALIZED, PROTECTED, Tokens
from recipes.corpus import Part, tokenized

WORDS = 90_000
_LONGEST_WORD = 40
_FALLBACKS = 5_000
_PLACE_WEIGHTS = np.array([1, 8, 60])  # Anywhere, after an article, and after one that opens a sentence.
_LEAST_COMMON_SHARE = 4e-7
_FOREIGN = """de la le les des du et en el los las del da di il un una une uno y e o que qui se si su sur au aux est
    der das dem den und von zu im ein eine auf mit ist van het een na ne ni non ou por para con al lo te ta ma mi em
    dos das della ja je ka ko ku sa og och av af er ad ex""".split()  # noqa: SIM905


def choose_entries(parts: Sequence[Part]) -> Lexicon:
    """Return a lexicon that has its words and fallbacks, and knows nothing of them yet."""
    counted, spellings = [], []
    for tokens, weight in tokenized(parts):
        counted.append(_count(tokens.word[~tokens.has(PROTECTED)], weight))
        spellings.append(tokens.spellings())
    spelled, ranked = Strings.joined(spellings), _ranked(counted)
    places = KeyIndex.of(spelled.hashes()).find(ranked)
    words = spelled.take(places[np.diff(spelled.offsets)[places] <= _LONGEST_WORD][:WORDS])

    known, counted = KeyIndex.of(words.hashes()), []
    for tokens, weight in tokenized(parts):
        unknown = tokens.take(known.find(tokens.word) < 0)
        for flags in (unknown.flags, _uncapitalized(unknown).flags):  # A masked word first tries its small form.
            keys = np.empty((FALLBACK_LEVELS, len(unknown)), np.uint64)
            _fill_fallback_keys(keys, tokens.batch.texts.data, unknown.start, unknown.end, flags)
            keys[BARE_LAST_PART] = 0
            counted.append(_count(keys[keys != 0], weight))
    fallback_keys = _ranked(counted)[:_FALLBACKS]

    size, no_pairs = len(words) + len(fallback_keys), np.zeros((0, 2), np.int32)
    return Lexicon(
        text=words.data,
        lengths=np.diff(words.offsets).astype(np.uint8),
        fallback_keys=fallback_keys,
        fine_class=np.zeros(size, np.uint16),
        coarse_of_fine=np.zeros(1, np.uint8),
        capital_percent=np.zeros((size, CAPITAL_CONTEXTS), np.uint8),
        is_common=np.zeros(size, np.bool_),
        singulars=no_pairs,
        stems=no_pairs,
    )


def with_capitals(lexicon: Lexicon, parts: Sequence[Part]) -> Lexicon:
    """Fill in how often each entry has a capital, and which words are common."""
    size, word_count = len(lexicon.keys), len(lexicon.words)
    counts = np.zeros((size, CAPITAL_CONTEXTS, len(_PLACE_WEIGHTS), 2))  # [entry, context, place, capitalized]
    for tokens, weight in tokenized(parts):
        stripped = strip_articles(tokens)
        words = stripped.words
        entries = lexicon.entries(_uncapitalized(words))
        is_own = (entries >= word_count) | (lexicon.keys[entries] == words.word)
        after_article = stripped.notes & ARTICLE_BITS != 0
        opens = stripped.notes & OPENS_SENTENCE != 0
        is_masked = opens & ~after_article | (stripped.notes & (IN_CAPITALS | IN_TITLE) != 0)
        places = np.flatnonzero(is_own & ~is_masked)
        capitalized = tokens.has(CAPITALIZED)[stripped.source[places]]
        contexts = np.empty(len(places), np.uint8)
        _fill_capital_contexts(contexts, words.word, words.flags, places)
        cells = entries[places], contexts, (after_article * (1 + opens))[places], capitalized
        counts += weight * np.bincount(np.ravel_multi_index(cells, counts.shape), None, counts.size).reshape(
            counts.shape
        )

    weighted = np.einsum("ecpk,p->eck", counts, _PLACE_WEIGHTS)
    # Only the fallbacks of capitalized words are never met here.
    overall = (weighted[..., 1].sum(1) + 0.1) / (weighted.sum((1, 2)) + 0.1)
    shares = (weighted[..., 1] + 8 * overall[:, np.newaxis]) / (weighted.sum(2) + 8)

    small = counts[..., 0].sum((1, 2))
    is_common = (small >= _LEAST_COMMON_SHARE * counts.sum()) & (small >= 0.1 * counts.sum((1, 2, 3)))
    is_common[word_count:] = False
    for entry, word in enumerate(lexicon.words.to_list()):
        is_english = word.isascii() and word.islower() and not word[0].isdigit() and word not in _FOREIGN
        is_common[entry] = word in ("i", "a", "an", "the") or (is_common[entry] and is_english and len(word) > 1)
    return replace(lexicon, capital_percent=np.rint(100 * shares).astype(np.uint8), is_common=is_common)


def _uncapitalized(tokens: Tokens) -> Tokens:
    return replace(tokens, flags=tokens.flags & ~np.uint16(CAPITALIZED))


def _count(keys: Hashes, weight: int) -> tuple[Hashes, Doubles]:
    distinct, counts = np.unique(keys, return_counts=True)
    return distinct, weight * counts.astype(np.float64)


def _ranked(counted: list[tuple[Hashes, Doubles]]) -> Hashes:
    keys, places = np.unique(np.concatenate([keys for keys, _ in counted]), return_inverse=True)
    return keys[np.argsort(-np.bincount(places, np.concatenate([counts for _, counts in counted])), kind="stable")]


@filling_kernel
def _fill_capital_contexts(contexts: Bytes, word: Hashes, flags: Flags, places: Longs) -> None:
    for index in range(len(places)):
        contexts[index] = capital_context(word, flags, places[index])


@filling_kernel
def _fill_fallback_keys(keys: Hashes, data: Bytes, start: Ints, end: Ints, flags: Flags) -> None:
    for level in range(FALLBACK_LEVELS):
        for at in range(len(start)):
            keys[level, at] = fallback_key(data, start[at] + 0, end[at] + 0, flags[at] + 0, level)
