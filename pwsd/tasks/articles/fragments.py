"""Where a job sees no whole sentence, so that the scorer's opinion is no reason to edit."""

import numpy as np

from pwsd.english.analysis import Analysis
from pwsd.english.stripping import WORD_A, WORD_AN, WORD_THE
from pwsd.english.tags import Tag
from pwsd.kernels.arrays import Longs, Mask
from pwsd.kernels.strings import hashes_of
from pwsd.text.tokens import CLOSING, DOCUMENT_START, FULL_STOP, LINE_START, PROTECTED, Tokens

_REACH = 3  # Tokens between a phrase and the end of its line.
_NARROWEST_WRAP = 40  # Bytes.
_LONGEST_HEADLINE = 20  # Words.
_IS_SMALL_WORD = np.isin(np.arange(len(Tag)), [Tag.PRONOUN, Tag.BE, Tag.AUXILIARY, Tag.STOP])
(_COLON,) = hashes_of(":")


def in_fragment(analysis: Analysis, places: Longs) -> Mask:
    """Tell which of the phrases at these words stand in a label or a headline, or by what may be a line wrap."""
    tokens, phrases = analysis.tokens, analysis.phrases
    first = analysis.source[places]
    if tokens.batch.labels is not None:
        return tokens.batch.labels.searchsorted(tokens.start[first], "right") % 2 == 1
    if tokens.batch.wrapped or not len(places):
        return np.zeros(len(places), np.bool_)
    last = analysis.source[phrases.last[phrases.start.searchsorted(places)]]
    starts = np.append(np.flatnonzero(tokens.has(LINE_START)), len(tokens))
    line = starts.searchsorted(first, "right") - 1
    line_first, line_last = starts[line], starts[line + 1] - 1
    goes_on = (tokens.flags[line_first] & DOCUMENT_START == 0) & _leaves_sentence_open(tokens, line_first - 1)
    # The next line may not have come yet. A short line is more likely whole, so there an article may still be added.
    is_full = tokens.end[line_last] - tokens.start[line_first] >= _NARROWEST_WRAP
    is_open = _leaves_sentence_open(tokens, line_last)
    may_run_on = is_open & (is_full | goes_on | (analysis.article_token[places] >= 0))
    by_wrap = (goes_on & (first - line_first <= _REACH)) | (may_run_on & (line_last - last <= _REACH))
    for at in np.flatnonzero(is_open & ~by_wrap):
        by_wrap[at] = _is_headline(analysis, slice(*analysis.source.searchsorted([line_first[at], line_last[at] + 1])))
    return by_wrap


def follows_wrapped_article(analysis: Analysis, places: Longs) -> Mask:
    """Tell which of these words open a line after one that ends in an article."""
    tokens, first = analysis.tokens, analysis.source[places]
    goes_on = tokens.flags[first] & (LINE_START | DOCUMENT_START) == LINE_START
    before = tokens.word[first - 1]
    return goes_on & ((before == WORD_A) | (before == WORD_AN) | (before == WORD_THE))


def _is_headline(analysis: Analysis, words: slice) -> bool:
    """Headlines leave out the small words that any sentence has."""
    if words.stop - words.start > _LONGEST_HEADLINE:
        return False
    return not (analysis.article[words].any() or _IS_SMALL_WORD[analysis.tag[words]].any())


def _leaves_sentence_open(tokens: Tokens, last: Longs) -> Mask:
    flags = tokens.flags[last]
    mark = last - ((flags & (CLOSING | PROTECTED) != 0) & (flags & LINE_START == 0))
    return (tokens.flags[mark] & FULL_STOP == 0) & (tokens.word[mark] != _COLON)
