"""A number's place in its noun phrase: "the 5 May vote" needs no second "the", and "its $5 fee" takes a singular."""

from dataclasses import replace

import numpy as np

from pwsd.english.analysis import analyse
from pwsd.english.tags import Tag
from pwsd.formats.language import current_language
from pwsd.kernels.arrays import Longs, Mask
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import hashes_of
from pwsd.tasks.numbers.spans import Spans
from pwsd.tasks.numbers.vocabulary import listed
from pwsd.text.tokens import STARTS, window

_DETERMINERS, _INDEFINITE, _NOT_NOUNS = (
    KeyIndex.of(hashes_of(words)) for words in (listed("determiners"), ("a", "an"), listed("not_nouns"))
)
_LEFT, _RIGHT = [-1, -2, -3], [1, 2, 3]
_NOUNS = [Tag.NOUN, Tag.PLURAL_NOUN, Tag.NAME, Tag.PLURAL_NAME]
_MODIFIERS = [Tag.ADJECTIVE, Tag.COMPARATIVE, Tag.SUPERLATIVE, Tag.ORDINAL, Tag.PARTICIPLE, Tag.GERUND]


def follow_determiners(spans: Spans) -> Mask:
    return _DETERMINERS.find(window(spans.tokens, spans.tokens.word, spans.first, spans.last, [-1])[0]) >= 0


def describe_nouns(spans: Spans, asked: Mask) -> Mask:
    """Tell which of the spans asked about stand between a determiner and its noun, perhaps among adjectives."""
    found, places = np.zeros(len(spans), np.bool_), asked.nonzero()[0]
    words = window(spans.tokens, spans.tokens.word, spans.first[places], spans.last[places], [*_LEFT, *_RIGHT])
    left, may_be = words[: len(_LEFT)], _NOT_NOUNS.find(words[len(_LEFT)]) < 0
    is_determiner, is_indefinite = _DETERMINERS.find(left) >= 0, _INDEFINITE.find(left) >= 0
    found[places] = may_be & is_indefinite[0]
    if (unsure := may_be & is_determiner.any(axis=0) & ~found[places]).any():
        tags = _tags_around(spans, places[unsure], words[:, unsure] != 0)
        is_noun, is_modifier = np.isin(tags, _NOUNS), np.isin(tags, _MODIFIERS)
        before, after = np.split(is_modifier, 2)
        has_noun = _reaches(is_noun[len(_LEFT) :], after)
        # "A" promises a noun, even if the tagger takes it for an adjective.
        needs_noun = _reaches(is_indefinite[:, unsure], before) & after[0]
        found[places[unsure]] = _reaches(is_determiner[:, unsure], before) & (has_noun | needs_noun)
    return found


def _reaches(is_goal: Mask, is_passed: Mask) -> Mask:
    """Walk down each column, over what may be passed."""
    is_open = np.logical_and.accumulate(np.vstack([np.ones_like(is_passed[0]), is_passed[:-1]]))
    return (is_goal & is_open).any(axis=0)


def _tags_around(spans: Spans, places: Longs, exists: Mask) -> np.ndarray:
    """Return [offset, site]. Only these few words are tagged, each group as a sentence, which keeps prose fast."""
    first = spans.first[places] - exists[: len(_LEFT)].sum(axis=0)
    lengths = spans.last[places] + exists[len(_LEFT) :].sum(axis=0) + 1 - first
    starts = lengths.cumsum() - lengths
    tokens = spans.tokens.at(np.arange(lengths.sum()) + np.repeat(first - starts, lengths))
    flags = tokens.flags.copy()
    flags[starts] |= STARTS
    analysis = analyse(tokens := replace(tokens, flags=flags), current_language())
    tags = np.zeros(len(tokens), np.uint64)
    tags[analysis.source] = analysis.tag
    shift = starts - first
    return window(tokens, tags, spans.first[places] + shift, spans.last[places] + shift, [*_LEFT, *_RIGHT])
