"""Which full stops belong to abbreviations, and which marks end sentences.

The rules look past an article, so that text splits alike with and without its articles. The one exception is a
capitalized article after an abbreviation ("in the U.K. The dog"), which is all that shows the new sentence.
"""

import numpy as np

from pwsd.kernels.arrays import Flags, Hashes
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.key_index import KeyIndex, place_of
from pwsd.kernels.strings import hashes_of
from pwsd.text.tokens import (
    ABBREVIATION,
    BLOCK,
    CAPITALIZED,
    CLOSING,
    CURRENCY_SIGN,
    FULL_STOP,
    HAS_DIGIT,
    NON_ASCII,
    NUM,
    OPENING,
    PROTECTED,
    SENTENCE_START,
    SPACE_BEFORE,
    TAG,
    Tokens,
)

_NEVER_FINAL = """mr mrs ms messrs mme mlle prof rev hon gen col lt sgt capt cpl maj adm cmdr brig pvt sen rep gov pres
    supt insp fr mt e.g i.e eg ie cf viz vs v approx incl esp""".split()  # noqa: SIM905
_SELDOM_FINAL = """dr st jr sr inc ltd co corp bros plc al dept univ assn ave blvd rd ft esq ph.d jan feb apr aug sept
    oct nov dec calif fla conn tenn ariz colo mich minn okla govt misc ibid eds pp ste lbs oz sq tbsp
    tsp""".split()  # noqa: SIM905
_BEFORE_NUMBERS = """no nos fig figs p vol vols ch chap sec art op eq ex ref para pt c ca b d r fl est ed ext tel apt rs
    mar jun jul sep mon tue tues wed thu thur thurs fri sat sun""".split()  # noqa: SIM905
_OFTEN_FINAL = ["etc"]
_SENTENCE_OPENERS = """i he she it we they you his her its our their my your this that these those there here but and or
    so yet however in on at for from by with as after before when while if although though because since during
    some many most all both each other another such what who why how where which then now today later also thus
    meanwhile despite according under one no not to once several please is are was were do does did mr. mrs. ms.
    dr.""".split()  # noqa: SIM905

NOT_LISTED, NEVER_FINAL, SELDOM_FINAL, BEFORE_NUMBERS, OFTEN_FINAL, _OPENS_SENTENCES, _ARTICLE = range(7)
_LISTS = {
    NEVER_FINAL: [f"{word}." for word in _NEVER_FINAL],
    SELDOM_FINAL: [f"{word}." for word in _SELDOM_FINAL],
    BEFORE_NUMBERS: [f"{word}." for word in _BEFORE_NUMBERS],
    OFTEN_FINAL: [f"{word}." for word in _OFTEN_FINAL],
    _OPENS_SENTENCES: _SENTENCE_OPENERS,
    _ARTICLE: ["a", "an", "the"],
}
_LISTED_WORDS = KeyIndex.of(hashes_of(word for words in _LISTS.values() for word in words)).slots
_LISTED_KINDS = np.array([NOT_LISTED, *(kind for kind, words in _LISTS.items() for _ in words)], np.uint8)
_PERIOD, _LEFT_BRACKET = hashes_of(".[")


def mark_sentences(tokens: Tokens) -> None:
    """Add SENTENCE_START wherever a sentence starts within a line."""
    _mark_sentences(tokens.flags, tokens.word)


@inline
def listed_kind(word: np.uint64) -> int:
    return _LISTED_KINDS[place_of(_LISTED_WORDS, word) + 1]


@filling_kernel
def _mark_sentences(flags: Flags, word: Hashes) -> None:
    count, reached = len(flags), 0
    for mark in range(count):
        if not flags[mark] & (FULL_STOP | ABBREVIATION | PROTECTED):
            continue
        if word[mark] == BLOCK:
            flags[mark] |= SENTENCE_START
            flags[min(mark + 1, count - 1)] |= SENTENCE_START
        if flags[mark] & PROTECTED or mark < reached:
            continue

        # Closing quotes, further marks and footnotes such as [1] stay with the sentence that ends.
        first, last_mark = mark + 1, mark
        while first < count and not flags[first] & SPACE_BEFORE:
            if flags[first] & FULL_STOP:
                last_mark = first
            elif not (flags[first] & CLOSING or word[first] in (TAG, NUM, _LEFT_BRACKET)):
                break
            first += 1
        reached = first
        if first == count or not flags[first] & SPACE_BEFORE:
            continue

        telling, capital, has_article = first, 0, False
        while telling < min(first + 6, count - 1) and not flags[telling + 1] & SENTENCE_START:
            if listed_kind(word[telling]) == _ARTICLE:
                capital |= flags[telling] & CAPITALIZED
                has_article = True
            elif not (flags[telling] & (OPENING | CURRENCY_SIGN) or word[telling] == TAG):
                break
            telling += 1
        capitalized = capital or flags[telling] & CAPITALIZED

        if flags[last_mark] & ABBREVIATION:
            kind = listed_kind(word[last_mark])
            opens = not has_article and listed_kind(word[telling]) == _OPENS_SENTENCES
            ends = kind != NEVER_FINAL and capitalized != 0 and (capital != 0 or opens or kind == OFTEN_FINAL)
        elif word[last_mark] == _PERIOD and first == last_mark + 1:
            ends = not flags[first] & (FULL_STOP | CLOSING)
        else:  # "Why?" she asked.
            ends = capitalized != 0 or flags[telling] & (HAS_DIGIT | PROTECTED | NON_ASCII) != 0
        if ends:
            flags[first] |= SENTENCE_START
