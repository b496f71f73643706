"""Take the articles out of tokens, along with every trace that they leave in capitals and spacing."""

from dataclasses import dataclass

import numpy as np

from pwsd.kernels.arrays import Bytes, Flags, Hashes, Ints
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.key_index import KeyIndex, place_of
from pwsd.kernels.strings import hashes_of
from pwsd.text.tokens import (
    ALL_CAPS,
    BLOCK,
    CAPITALIZED,
    CLOSING,
    CURRENCY_SIGN,
    FULL_STOP,
    HAS_DIGIT,
    OPENING,
    OPENING_DOUBLE_QUOTE,
    OPENING_SINGLE_QUOTE,
    PROTECTED,
    PUNCTUATION,
    SENTENCE_START,
    SPACE_BEFORE,
    STARTS,
    TAG,
    TokenColumns,
    Tokens,
)

ARTICLE_NAMES = ("none", "a", "an", "the")
NO_ARTICLE, A, AN, THE = range(4)
ARTICLE_BITS = 0b11
IN_TITLE, OPENS_SENTENCE, IN_CAPITALS = 1 << 2, 1 << 3, 1 << 4

WORD_A, WORD_AN, WORD_THE, _COMMA, _COLON = hashes_of(("a", "an", "the", ",", ":"))
_AFTER_LETTER = "priori posteriori fortiori cappella capella la and or is are was were has of to with".split()  # noqa: SIM905
_BEFORE_LETTER = """vitamin vitamins plan type class grade group series serie section appendix annex model option
    exhibit figure table part block category division hepatitis letter level schedule team""".split()  # noqa: SIM905
_LETTER_NEIGHBOURS = KeyIndex.of(hashes_of([*_AFTER_LETTER, *_BEFORE_LETTER])).slots
_FIRST_BEFORE_LETTER = len(_AFTER_LETTER)
_INHERITED = STARTS | SPACE_BEFORE


@dataclass(frozen=True)
class Stripped:
    words: Tokens
    source: Ints
    notes: Bytes  # The article before each word, and the bits above.
    article_token: Ints


def strip_articles(tokens: Tokens) -> Stripped:
    """Drop articles and markup. A capital that only shows a word's place in the sentence is cleared."""
    kept, notes = TokenColumns.unfilled(tokens.batch.texts.data, len(tokens)), np.empty(len(tokens), np.uint8)
    source, article_token = np.empty(len(tokens), np.int32), np.empty(len(tokens), np.int32)
    count = _strip(kept, source, notes, article_token, tokens.columns, _LETTER_NEIGHBOURS)
    words = kept.first(count, tokens.batch)
    _mask_shouting(words.flags, notes, words.start, words.end)
    return Stripped(words, source[:count], notes[:count], article_token[:count])


@inline
def _is_article(word: Hashes, flags: Flags, at: int, before: int, opens: bool, letter_neighbours: Hashes) -> bool:
    """Tell an article from the letter A, "a priori" and a quoted word. `before` is the last word kept."""
    if at + 1 == len(word) or flags[at + 1] & (SPACE_BEFORE | SENTENCE_START) != SPACE_BEFORE:
        return at + 1 < len(word) and word[at + 1] == TAG and not flags[at + 1] & SENTENCE_START
    following = flags[at + 1]
    if following & (FULL_STOP | CLOSING) or word[at + 1] == _COMMA:
        return False
    if word[at] != WORD_A:
        return True
    if following & PUNCTUATION and not following & (OPENING | CURRENCY_SIGN):
        return False
    if 0 <= place_of(letter_neighbours, word[at + 1]) < _FIRST_BEFORE_LETTER:
        return following & CAPITALIZED != 0 and not flags[at] & CAPITALIZED  # "a LA firm"
    if opens or not flags[at] & CAPITALIZED:
        return True
    if place_of(letter_neighbours, word[before]) >= _FIRST_BEFORE_LETTER:
        return False
    if flags[before] & OPENING or word[before] == _COLON:
        return True
    if flags[before] & CAPITALIZED:
        return following & ALL_CAPS != 0 and (flags[before] & ALL_CAPS != 0 or flags[before] & SENTENCE_START != 0)
    return following & CAPITALIZED != 0


@filling_kernel
def _strip(
    kept: TokenColumns, source: Ints, notes: Bytes, article_token: Ints, tokens: TokenColumns, letter_neighbours: Hashes
) -> int:
    _, start, end, word, flags = tokens
    count = before = in_sentence = note = 0
    inherited = article_at = -1  # What the tokens dropped since the last word hand on.
    opens = True
    for at in range(len(word)):
        this, flag = word[at], flags[at] + 0
        if flag & SENTENCE_START:
            opens, in_sentence, note, article_at = True, 0, 0, -1
        if inherited >= 0:
            flag = flag & ~SPACE_BEFORE | inherited if not flag & SENTENCE_START else flag | inherited & STARTS
        if (this == WORD_THE) | (this == WORD_A) | (this == WORD_AN):
            if _is_article(word, flags, at, before, opens, letter_neighbours):
                note = THE if this == WORD_THE else A if this == WORD_A else AN
                shouted = flag & ALL_CAPS or (this == WORD_A and flags[at + 1] & flags[before] & ALL_CAPS)
                note |= IN_TITLE if flag & CAPITALIZED and not opens and not shouted else 0
                inherited, article_at = flag & _INHERITED, at
                continue
        elif flag & PROTECTED and this in (TAG, BLOCK):
            inherited = flag & _INHERITED
            continue
        if opens:
            note |= OPENS_SENTENCE
            flag &= ~CAPITALIZED
            opens = flag & PUNCTUATION != 0
        elif flag & (OPENING | CLOSING):
            quotes = this in (OPENING_DOUBLE_QUOTE, OPENING_SINGLE_QUOTE) and word[before] in (_COMMA, _COLON)
            opens = quotes or (flag & CLOSING != 0 and in_sentence <= 2 and end[before] - start[before] <= 2)  # "1)"
        place = np.uint64(count)
        kept.start[place], kept.end[place], kept.word[place], kept.flags[place] = start[at], end[at], this, flag
        source[place], notes[place], article_token[place] = at, note, article_at
        count, in_sentence, before, note, inherited, article_at = count + 1, in_sentence + 1, at, 0, -1, -1
    return count


@filling_kernel
def _mask_shouting(flags: Flags, notes: Bytes, start: Ints, end: Ints) -> None:
    """Clear the capitals of sentences that are written all in capitals."""
    for first in range(len(flags)):
        if not flags[first] & SENTENCE_START:
            continue
        at, shouted = first, 0
        while at < len(flags) and (at == first or not flags[at] & SENTENCE_START):
            if flags[at] & ALL_CAPS:
                shouted += 1
            elif flags[at] & SPACE_BEFORE and not flags[at] & (PUNCTUATION | HAS_DIGIT | PROTECTED):
                is_letter = end[at] - start[at] <= 2 and (flags[at] & CAPITALIZED or notes[at] & OPENS_SENTENCE)
                if not is_letter:
                    shouted = 0
                    break
            at += 1
        if shouted >= 2:
            for inside in range(first, at):
                flags[inside] &= ~(CAPITALIZED | ALL_CAPS)
                notes[inside] |= IN_CAPITALS
