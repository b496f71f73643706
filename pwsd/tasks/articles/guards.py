"""Where grammar and layout allow an edit, whatever the scorer thinks."""

import re

import numpy as np

from pwsd.english.analysis import Analysis, WordColumns
from pwsd.english.phrases import Phrases
from pwsd.english.stripping import AN, ARTICLE_BITS, IN_TITLE, A
from pwsd.english.tags import Tag
from pwsd.kernels.arrays import Longs, Mask
from pwsd.kernels.jit import filling_kernel
from pwsd.kernels.strings import hashes_of
from pwsd.text.tokens import CAPITALIZED, PLACEHOLDER, SENTENCE_START

# Before these, "a" is a letter or a variable, and "an" a slip for "and".
_NEVER_AFTER_ARTICLE = """in into on onto upon at as if of is it its i am are and or either unless until also always
    equals implies exists our us each every any all he she we you they his her my your their this that these those then
    so but for from by can could should would had have not there when""".split()  # noqa: SIM905
_ALSO_ACRONYMS = ("AM", "IT", "OR", "US")
_POSSESSIVES = hashes_of(["my", "your", "his", "her", "our", "their"])
_ENDS_OPTION_OR_FORMULA = re.compile(rb"(?:[=/+^\\][Aa]|[ \t]-a)\Z")  # "n/a", "x+a", "the -a option"
_NEIGHBOURS = 3  # Phrases that share a head lie this close together.
_ENDS_NO_PHRASE = np.isin(
    np.arange(len(Tag)), [Tag.OPENING, Tag.SYMBOL, Tag.ADJECTIVE, Tag.COMPARATIVE, Tag.ORDINAL, Tag.ADVERB]
)


def editable_phrases(analysis: Analysis, english: Mask, keep_articles: bool, least_confidence: float) -> Longs:
    """Return the phrases in English text, after the batch's context, where no other article is in the way.

    A phrase without an article is left out if the finder's confidence in one is below `least_confidence`.
    """
    phrases, words = analysis.phrases, analysis.words
    chosen = np.empty(len(phrases.start), np.int64)
    first = phrases.start.searchsorted(words.start.searchsorted(words.batch.context)) if words.batch.context else 0
    is_likely = phrases.confidence >= least_confidence
    return chosen[: _find_editable(chosen, int(first), phrases, is_likely, analysis.columns, english, keep_articles)]


def indefinite_words(analysis: Analysis, english: Mask) -> Longs:
    """Return the words after "a" or "an" in English text, leaving out names such as Nghệ An Province."""
    article = analysis.notes & (ARTICLE_BITS | IN_TITLE)
    return (((article == A) | (article == AN)) & english).nonzero()[0]


def possessives_after_articles(analysis: Analysis, english: Mask) -> Longs:
    """Return the words such as "my" in "the my friend"."""
    places = (analysis.tag == Tag.POSSESSIVE_PRONOUN.value).nonzero()[0]
    places = places[analysis.article_token[places] >= 0]
    is_small = analysis.tokens.flags[analysis.source[places]] & CAPITALIZED == 0  # Not "the My Lai massacre".
    return places[is_small & english[places] & np.isin(analysis.words.word[places], _POSSESSIVES)]


def is_letter_before(analysis: Analysis, place: int) -> bool:
    """Whether the "a" before a word belongs to a sign, and so is no article."""
    end = int(analysis.tokens.end[analysis.article_token[place]])
    data, offsets = analysis.tokens.batch.texts.data, analysis.tokens.batch.texts.offsets
    text_start = int(offsets[offsets.searchsorted(end) - 1])
    return bool(_ENDS_OPTION_OR_FORMULA.search(data[max(end - 3, text_start) : end].tobytes()))


def can_follow_article(analysis: Analysis, place: int) -> bool:
    word = analysis.words.text(place)
    is_variable = len(word) == 1 and word.islower()
    return not is_variable and (word if word in _ALSO_ACRONYMS else word.lower()) not in _NEVER_AFTER_ARTICLE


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
        elif is_free := is_free & is_likely[phrase]:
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
