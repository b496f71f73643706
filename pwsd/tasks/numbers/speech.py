"""Choose each number's sense, and put its reading into the sentence."""

import re
from functools import cache, lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from pwsd.features.slots import slots_of
from pwsd.kernels.arrays import Floats, Ints, Longs
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.scorers.base import Scorer
from pwsd.tasks.numbers.context import Numbers
from pwsd.tasks.numbers.forms import SENSES
from pwsd.tasks.numbers.reading import ALL_FORMS, LONGEST_FORM, REMEMBERED, read
from pwsd.tasks.numbers.spans import Spans
from pwsd.tasks.numbers.word_classes import DETERMINERS, NOT_NOUNS
from pwsd.tasks.numbers.words import Style
from pwsd.text.tokens import PUNCTUATION, SENTENCE_START

SENSE_NAMES = Strings.of(SENSES)
_SENSE_INDEX = KeyIndex.of(SENSE_NAMES.hashes())
_HEAD_INDEX = KeyIndex.of(hashes_of(form.head for form in ALL_FORMS))
_USUAL_SENSE = np.array([SENSES.index(form.usual_sense) for form in ALL_FORMS], np.int32)
_CAN_TAKE = np.array([[*(sense in form.readers for sense in SENSES), False] for form in ALL_FORMS])
_HAS_CHOICE = _CAN_TAKE.sum(axis=1) > 1
# To turn the pronoun "I" into a number is far worse than to leave a numeral unread.
_LEAST_CHANCE = np.array([0.75 if form.head == "I" else 0 for form in ALL_FORMS])
_LINE_END = re.compile(r"\r?\n[ \t]*")
_SITES_AT_ONCE = 10_000  # The features of one take a few kilobytes.

# What a number's place in its sentence asks of the reading.
_BRITISH, _AFTER_DETERMINER, _BEFORE_NOUN, _CAPITAL, _BLANK_BEFORE, _BLANK_AFTER = (1 << bit for bit in range(6))
_MANNERS = 1 << 6
_NEIGHBOURS = KeyIndex.of(hashes_of([*DETERMINERS, *NOT_NOUNS]))
_INDEFINITE = DETERMINERS.index("a"), DETERMINERS.index("an")
_IS_LETTER = np.array([chr(byte).isalpha() and byte < 0x80 for byte in range(256)])
_IS_ALPHANUMERIC = np.array([chr(byte).isalnum() and byte < 0x80 for byte in range(256)])


class Senses(NamedTuple):
    sense: Ints  # Places in SENSES.
    probability: Floats  # 0 where the scorer had no answer that will do, and the form's usual sense stands in.


def choose_senses(numbers: Numbers, scorer: Scorer) -> Senses:
    """Ask the scorer about the numbers whose form can take several senses."""
    form = _HEAD_INDEX.find(numbers.facts[0])
    sense, probability = _USUAL_SENSE[form], np.ones(len(form), np.float32)
    open_choices = _HAS_CHOICE[form].nonzero()[0]
    for start in range(0, len(open_choices), _SITES_AT_ONCE):
        asked = open_choices[start : start + _SITES_AT_ONCE]
        label, chance = scorer.score(numbers.sites(_slots_for(scorer), asked)).best()
        answer, asked_form = _senses_of_labels(scorer)[label], form[asked]
        is_usable = _CAN_TAKE[asked_form, answer] & (chance >= _LEAST_CHANCE[asked_form])
        sense[asked[is_usable]], probability[asked] = answer[is_usable], chance * is_usable
    return Senses(sense, probability)


@lru_cache(maxsize=4)
def _slots_for(scorer: Scorer) -> tuple[str, ...]:
    return slots_of(scorer.features(scorer.design))


@lru_cache(maxsize=4)
def _senses_of_labels(scorer: Scorer) -> Ints:
    """Return each label's place in SENSES, and a last -1 for the label -1."""
    return np.append(_SENSE_INDEX.find(scorer.table.labels.hashes()), np.int32(-1))


def readings(numbers: Numbers, sense: Ints, locale: str) -> tuple[Ints, Strings]:
    """Return each number's place among the distinct readings, and those."""
    manner = _manners(numbers.spans) | _BRITISH * (locale == "en-GB")
    cases, reading = np.unique((numbers.spelling * len(SENSES) + sense) * _MANNERS + manner, return_inverse=True)
    spelling, way = np.divmod(cases, len(SENSES) * _MANNERS)
    spoken = map(_spoken, map(numbers.spellings.__getitem__, spelling.tolist()), way.tolist(), strict=True)
    return reading.astype(np.int32), Strings.of_bytes(list(spoken))


def _manners(spans: Spans) -> Longs:
    tokens, data = spans.tokens, spans.tokens.batch.texts.data
    following = np.minimum(spans.last + 1, len(tokens) - 1)
    opens = tokens.flags[spans.first] & SENTENCE_START != 0
    goes_on = (following > spans.last) & (tokens.flags[following] & SENTENCE_START == 0)
    before_word = goes_on & (tokens.flags[following] & PUNCTUATION == 0)
    before, after = _NEIGHBOURS.find(tokens.word[np.array([spans.first - 1, following])])
    after_determiner = ~opens & (before >= 0) & (before < len(DETERMINERS))
    before_noun = ~opens & ((before == _INDEFINITE[0]) | (before == _INDEFINITE[1])) & before_word & (after < 0)
    blank_before = ~opens & _IS_LETTER[data[spans.start - 1]]
    blank_after = goes_on & (tokens.start[following] == spans.end) & _IS_ALPHANUMERIC[data[tokens.start[following]]]
    bits = [after_determiner, before_noun, opens & before_word, blank_before, blank_after]
    return np.array([_AFTER_DETERMINER, _BEFORE_NOUN, _CAPITAL, _BLANK_BEFORE, _BLANK_AFTER]) @ np.array(bits)


def _spoken(written: bytes, way: int) -> bytes:
    return _remembered(written, way) if len(written) <= LONGEST_FORM else _in_words(written, way)


def _in_words(written: bytes, way: int) -> bytes:
    sense, manner = divmod(way, _MANNERS)
    text = written.decode()
    words = read(text, SENSES[sense], _style(manner & (_BRITISH | _AFTER_DETERMINER | _BEFORE_NOUN)))
    words = _with_line_ends(words, _LINE_END.findall(text)) if "\n" in text else words
    words = words[:1].upper() + words[1:] if manner & _CAPITAL else words
    return (" " * bool(manner & _BLANK_BEFORE) + words + " " * bool(manner & _BLANK_AFTER)).encode()


def _with_line_ends(words: str, line_ends: list[str]) -> str:
    """Keep the lines of a wrapped number, by breaking its reading before the last words."""
    first, *others = words.rsplit(" ", len(line_ends))
    return first + "".join(end + word for end, word in zip_longest(line_ends, others, fillvalue=""))


_remembered = lru_cache(maxsize=REMEMBERED)(_in_words)


@cache
def _style(manner: int) -> Style:
    return Style(*(bool(manner & bit) for bit in (_BRITISH, _AFTER_DETERMINER, _BEFORE_NOUN)))
