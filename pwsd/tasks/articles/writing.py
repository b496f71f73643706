"""Turn chosen articles into edits of the text, with spaces and capitals kept right."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from pwsd.english.analysis import Analysis
from pwsd.english.stripping import ARTICLE_BITS, ARTICLE_NAMES, IN_CAPITALS, NO_ARTICLE, OPENS_SENTENCE, THE
from pwsd.formats.language import Language
from pwsd.kernels.arrays import Bytes, Doubles, Flags, Floats, Ints, Longs
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.strings import Strings
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.articles.capitals import name_chances
from pwsd.text import utf8
from pwsd.text.tokens import (
    ABBREVIATION,
    ALL_CAPS,
    CAPITALIZED,
    LINE_START,
    PROTECTED,
    PUNCTUATION,
    SENTENCE_START,
    SPACE_BEFORE,
    TokenColumns,
)

ONE_OF_TWO = len(ARTICLE_NAMES)  # In place of an article: delete the second of a doubled one.
_LABELS = Strings.of(ARTICLE_NAMES)
# A replacement is packed into one number: the article, its case, a space or none, and a letter whose case is swapped.
_TITLE, _UPPER, _SPACE, _LETTER_SHIFT = 1 << 2, 1 << 3, 1 << 4, 5
_NO_EDIT = -1
_ARTICLE_SPELLINGS = tuple(int.from_bytes(name.encode()) for name in ARTICLE_NAMES[1:])
# A wrong capital is a new fault. So a word that may or may not be a name gets an article only if it surely needs one.
_SURE_OF_CASE, _SURE_OF_ARTICLE = 0.85, 0.99
_END_OF_LATIN = 0x250  # As a code point.
_LETTERS_READ = 4  # One more than the longest article has.


class _Wanted(NamedTuple):
    """The articles to write."""

    places: Longs
    articles: Bytes
    probability: Floats
    name_chance: Doubles  # That the word keeps its capital.


class _Edits(NamedTuple):
    start: Ints
    end: Ints
    packed: Ints


def as_edits(
    analysis: Analysis, language: Language, places: Longs, articles: Bytes, probability: Floats
) -> Annotations:
    """Put these articles, as places in ARTICLE_NAMES, before these words, in place of any that stand there."""
    name_chance = np.zeros(len(places))
    opening = (analysis.notes[places] & (OPENS_SENTENCE | ARTICLE_BITS) == OPENS_SENTENCE).nonzero()[0]
    if len(opening):
        name_chance[opening] = name_chances(analysis, language, places[opening], articles[opening] == THE)
    wanted = _Wanted(places, articles, probability, name_chance)
    start, end, packed = edits = _Edits(*(np.empty(len(places), np.int32) for _ in _Edits._fields))
    if _fill_edits(edits, wanted, analysis.source, analysis.article_token, analysis.notes, analysis.tokens.columns):
        made = packed != _NO_EDIT
        start, end, packed, articles, probability = (
            column[made] for column in (start, end, packed, articles, probability)
        )
    labels = np.where(articles == ONE_OF_TWO, NO_ARTICLE, articles).astype(np.int32)
    distinct = np.array(sorted(set(packed.tolist())), np.int32)
    replacements = Strings.of_bytes([_unpacked(replacement) for replacement in distinct.tolist()])
    replacement = distinct.searchsorted(packed).astype(np.int32)
    return Annotations("articles", start, end, labels, _LABELS, probability, replacement, replacements)


@cache
def _unpacked(packed: int) -> bytes:
    article = ARTICLE_NAMES[packed & ARTICLE_BITS] if packed & ARTICLE_BITS else ""
    article = article.upper() if packed & _UPPER else article.title() if packed & _TITLE else article
    letter = chr(packed >> _LETTER_SHIFT) if packed >> _LETTER_SHIFT else ""
    swapped = letter.swapcase()
    is_reversible = swapped.swapcase() == letter and unicodedata.name(letter or " ", "").startswith("LATIN")
    return (article + (" " if packed & _SPACE else "") + (swapped if is_reversible else letter)).encode()


@inline
def _first_letter(data: Bytes, start: int, end: int) -> tuple[int, int]:
    """Return the first character and its end; or 0 in a word such as I, X-ray, McCoy or iPod, whose case is fixed."""
    code, after = int(data[start]), start + 1
    if utf8.FIRST_OF_TWO_BYTES <= code < utf8.FIRST_OF_THREE_BYTES:
        code, after = (code & utf8.TWO_BYTE_PAYLOAD) << utf8.PAYLOAD_BITS | data[after] & utf8.PAYLOAD_MASK, after + 1
    is_latin = utf8.CAPITAL_A <= code < _END_OF_LATIN and data[start] < utf8.FIRST_OF_THREE_BYTES
    is_plain = is_latin and after < end and data[after] >= utf8.SMALL_A
    while is_plain and start + 1 < end and data[start + 1] != utf8.HYPHEN:
        start += 1
        is_plain = not utf8.CAPITAL_A <= data[start] <= utf8.CAPITAL_Z
    return (code, after) if is_plain else (0, after)


@inline
def _is_letter(byte: int) -> bool:
    return utf8.SMALL_A <= byte | utf8.SMALL_BIT <= utf8.SMALL_Z or byte >= utf8.FIRST_NON_ASCII


@inline
def _spells_article(data: Bytes, start: int, end: int) -> bool:
    letters = 0
    for at in range(start, min(end, start + _LETTERS_READ)):
        letters = letters << utf8.BYTE_BITS | data[at] | utf8.SMALL_BIT
    return letters in _ARTICLE_SPELLINGS


@inline
def _seems_to_double(data: Bytes, start: Ints, end: Ints, flags: Flags, first: int, word: int) -> bool:
    """Tell whether an edit at token `first` would touch what looks like another article: type-A, "the .", a.m."""
    at = start[word]
    while at < min(end[word], start[word] + _LETTERS_READ) and _is_letter(data[at]):
        at += 1
    if first == word and _spells_article(data, start[word], at):
        return True
    while not (flags[first] & LINE_START and flags[first] & SENTENCE_START):
        first -= 1
        if not flags[first] & PUNCTUATION:
            last = end[first] - (flags[first] & ABBREVIATION != 0)
            at = last
            while at > max(start[first], last - _LETTERS_READ) and _is_letter(data[at - 1]):
                at -= 1
            return _spells_article(data, at, last) and not flags[first] & PROTECTED
    return False


@filling_kernel
def _fill_edits(
    edits: _Edits, wanted: _Wanted, source: Ints, article_token: Ints, notes: Bytes, tokens: TokenColumns
) -> int:
    """Return how many of the edits cannot be made."""
    places, articles, probability, name_chance = wanted
    data, start, end, _, flags = tokens
    refused = 0
    for edit in range(len(places)):
        word, old, note = source[places[edit]], article_token[places[edit]], notes[places[edit]]
        is_doubled = articles[edit] == ONE_OF_TWO
        new = NO_ARTICLE if is_doubled else int(articles[edit])
        letter, letter_end = 0, 0
        if note & OPENS_SENTENCE and not note & IN_CAPITALS and not flags[word] & PUNCTUATION:
            letter, letter_end = _first_letter(data, int(start[word]), int(end[word]))

        if old < 0:
            first = last = int(start[word])
            # A writer who opens a sentence with a small letter gets a small article.
            is_small = letter != 0 and not flags[word] & CAPITALIZED
            new |= _SPACE | (_UPPER if note & IN_CAPITALS else _TITLE if note & OPENS_SENTENCE and not is_small else 0)
            if letter and flags[word] & CAPITALIZED:
                if name_chance[edit] < 0.5:
                    new, last = new | letter << _LETTER_SHIFT, letter_end
                if 1 - _SURE_OF_CASE < name_chance[edit] < _SURE_OF_CASE and probability[edit] < _SURE_OF_ARTICLE:
                    new = _NO_EDIT
        elif new != NO_ARTICLE:
            first, last = int(start[old]), int(end[old])
            if flags[old] & CAPITALIZED:
                new |= _UPPER if note & IN_CAPITALS or flags[old] & ALL_CAPS else _TITLE
        else:
            first, last = int(start[old]), int(start[old + 1])
            hands_on_capital = flags[old] & CAPITALIZED and note & OPENS_SENTENCE and not flags[word] & CAPITALIZED
            if flags[old + 1] & LINE_START:  # The line end stays.
                follows_space = flags[old] & (SPACE_BEFORE | LINE_START) == SPACE_BEFORE
                first, last = int(end[old - 1]) if follows_space else first, int(end[old])
            if hands_on_capital and (last != start[word] or flags[word] & PUNCTUATION):
                new = _NO_EDIT
            elif hands_on_capital and letter:
                new, last = letter << _LETTER_SHIFT, letter_end
        if not is_doubled and _seems_to_double(data, start, end, flags, word if old < 0 else old, word):
            new = _NO_EDIT
        edits.start[edit], edits.end[edit], edits.packed[edit] = first, last, new
        refused += new == _NO_EDIT
    return refused
