"""Where grammar and layout allow an edit, whatever the scorer thinks."""

import numpy as np

from pwsd.english.analysis import Analysis, WordColumns
from pwsd.english.phrases import Phrases
from pwsd.english.stripping import AN, ARTICLE_BITS, IN_CAPITALS, IN_TITLE, OPENS_SENTENCE, THE, A
from pwsd.english.tags import Tag
from pwsd.formats.batch import LOOK_BACK_BYTES
from pwsd.kernels.arrays import Longs, Mask
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.strings import hashes_of
from pwsd.text.tokens import (
    ALL_CAPS,
    CAPITALIZED,
    DOCUMENT_START,
    LINE_START,
    OPENING,
    PLACEHOLDER,
    SENTENCE_START,
    SPACE_BEFORE,
)

_THERE, _FEW, _LITTLE = hashes_of(["there", "few", "little"])
_IS_VERB = np.isin(np.arange(len(Tag)), [Tag.VERB, Tag.VERB_S, Tag.PAST, Tag.BE, Tag.AUXILIARY])
_NOUN, _BE = int(Tag.NOUN), int(Tag.BE)
_POSSESSIVES = hashes_of(["my", "your", "his", "her", "our", "their"])
_NEIGHBOURS = 3  # Phrases that share a head lie this close together.
_ENDS_NO_PHRASE = np.isin(
    np.arange(len(Tag)), [Tag.OPENING, Tag.SYMBOL, Tag.ADJECTIVE, Tag.COMPARATIVE, Tag.ORDINAL, Tag.ADVERB]
)


def editable_phrases(analysis: Analysis, english: Mask, keep_articles: bool, least_confidence: float) -> Longs:
    """Return the phrases in English text, in reach of the batch's own text, where no other article is in the way.

    A phrase without an article is left out if the finder's confidence in one is below `least_confidence`.
    """
    phrases, words = analysis.phrases, analysis.words
    chosen = np.empty(len(phrases.start), np.int64)
    earliest = words.batch.context - (0 if keep_articles else LOOK_BACK_BYTES)  # `correct` judges the writer by them.
    first = phrases.start.searchsorted(words.start.searchsorted(earliest)) if earliest > 0 else 0
    is_likely = phrases.confidence >= least_confidence
    return chosen[: _find_editable(chosen, int(first), phrases, is_likely, analysis.columns, english, keep_articles)]


def is_scarce_object(analysis: Analysis, places: Longs) -> Mask:
    """Tell where "a" would turn the meaning round, as in "I have few friends"."""
    word, opens = analysis.words.word[places], analysis.words.flags[places] & SENTENCE_START != 0
    return ((word == _FEW) | (word == _LITTLE)) & _IS_VERB[analysis.tag[places - 1]] & ~opens


def indefinite_words(analysis: Analysis, english: Mask) -> Longs:
    """Return the words after "a" or "an" in English text, leaving out names such as Nghệ An Province."""
    article = analysis.notes & (ARTICLE_BITS | IN_TITLE)
    return (((article == A) | (article == AN)) & english).nonzero()[0]


def possessives_after_articles(analysis: Analysis, english: Mask) -> Longs:
    """Return the words such as "my" in "the my friend"."""
    places = (analysis.tag == Tag.POSSESSIVE_PRONOUN.value).nonzero()[0]
    article = analysis.notes[places] & ARTICLE_BITS
    # "An" is a slip for "and" here, and "a" after a noun is its label.
    follows_noun = (analysis.tag[places - 1] == Tag.NOUN.value) & (analysis.notes[places] & OPENS_SENTENCE == 0)
    places = places[(article == THE) | (article == A) & ~follows_noun]
    is_small = analysis.tokens.flags[analysis.source[places]] & CAPITALIZED == 0  # Not "the My Lai massacre".
    return places[is_small & english[places] & np.isin(analysis.words.word[places], _POSSESSIVES)]


def doubled_articles(analysis: Analysis, english: Mask) -> Longs:
    """Return the words after "the the", "An an" and their likes."""
    tokens = analysis.tokens
    seconds = (tokens.word[1:] == tokens.word[:-1]).nonzero()[0] + 1
    if not len(seconds) or not len(analysis.source):
        return seconds[:0]
    places = np.minimum(analysis.source.searchsorted(seconds.astype(np.int32)), len(analysis.source) - 1)
    places = places[(analysis.article_token[places] == seconds) & english[places]]
    return places[[_is_doubled(analysis, place) for place in places.tolist()]] if len(places) else places


def _is_doubled(analysis: Analysis, place: int) -> bool:
    tokens, second = analysis.tokens, int(analysis.article_token[place])
    first_flags, flags, next_flags = tokens.flags[second - 1 : second + 2].tolist()
    if flags & DOCUMENT_START or not flags & SPACE_BEFORE or flags & next_flags & LINE_START:
        return False
    if flags & SENTENCE_START:  # In plain text, a line that starts a sentence may be a wrapped one.
        is_wrap = tokens.batch.labels is None and flags & LINE_START
        if not is_wrap or first_flags & CAPITALIZED or analysis.article[place] != THE:
            return False
    if not first_flags & (SPACE_BEFORE | LINE_START) and not tokens.flags[second - 2] & OPENING:  # "n/a a", "-a a"
        return False
    if analysis.notes[place] & IN_CAPITALS:
        return bool(flags & ALL_CAPS)
    # Not the band The The, nor "an A a year".
    return not flags & CAPITALIZED and (not first_flags & CAPITALIZED or bool(analysis.notes[place] & OPENS_SENTENCE))


@inline
def follows_there_is(phrase: int, found: Phrases, words: WordColumns) -> bool:
    """As in "there is", "is there" and "there will be", where the finder expects too few articles."""
    at = start = found.start[phrase] + 0
    if words.flags[start] & SENTENCE_START or not (words.word[start - 1] == _THERE or words.tag[start - 1] == _BE):
        return False
    has_there = has_be = False
    while start - at < 3 and not words.flags[at] & SENTENCE_START:
        at -= 1
        has_there, has_be = has_there or words.word[at] == _THERE, has_be or words.tag[at] == _BE
    return has_there and has_be and words.tag[found.head[phrase]] == _NOUN


@filling_kernel
def _find_editable(
    chosen: Longs, first: int, phrases: Phrases, is_likely: Mask, words: WordColumns, english: Mask, keep_articles: bool
) -> int:
    starts, heads, notes = phrases.start, phrases.head, words.notes
    count = 0
    for phrase in range(first, len(starts)):
        start, head = starts[phrase], heads[phrase]
        is_free = english[start]
        if notes[start] & ARTICLE_BITS:
            is_free &= (not keep_articles) & (notes[start] & IN_TITLE == 0)
        elif is_free := is_free and (is_likely[phrase] or follows_there_is(phrase, phrases, words)):
            for inside in range(start + 1, head + 1):
                is_free &= notes[inside] & ARTICLE_BITS == 0
            for other in range(max(phrase - _NEIGHBOURS, 0), phrase):
                is_free &= (heads[other] != head) | (notes[starts[other]] & ARTICLE_BITS == 0)
            if not words.flags[start] & SENTENCE_START:
                before = start - 1
                is_free &= words.word[before] != PLACEHOLDER  # It may stand for a number or a determiner.
                is_free &= (notes[before] & ARTICLE_BITS == 0) | (not _ENDS_NO_PHRASE[words.tag[before]])
        chosen[count] = phrase
        count += is_free
    return count
