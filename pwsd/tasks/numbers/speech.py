"""Put each number's reading into the sentence."""

import re
from functools import cache, lru_cache
from itertools import zip_longest

import numpy as np

from pwsd.english.stripping import WORD_A
from pwsd.kernels.arrays import Ints, Longs
from pwsd.kernels.strings import Strings
from pwsd.tasks.numbers.context import Numbers
from pwsd.tasks.numbers.forms import SENSES
from pwsd.tasks.numbers.reading import LONGEST_FORM, REMEMBERED, read
from pwsd.tasks.numbers.spans import Spans
from pwsd.tasks.numbers.syntax import describe_nouns, follow_determiners
from pwsd.tasks.numbers.words import Style
from pwsd.text.tokens import CAPITALIZED, PUNCTUATION, SENTENCE_START

_LINE_END = re.compile(r"\r?\n[ \t]*")

# What a number's place in its sentence asks of the reading.
_BRITISH, _AFTER_DETERMINER, _BEFORE_NOUN, _CAPITAL, _BLANK_BEFORE, _BLANK_AFTER = (1 << bit for bit in range(6))
_AFTER_A, _MANNERS = 1 << 6, 1 << 7
_ONE_HUNDRED = re.compile("^one (?=hundred|thousand)")
_NAMED = [SENSES.index(sense) for sense in ("MONEY", "BMONEY", "MEASURE")]
_IS_LETTER = np.array([chr(byte).isalpha() and byte < 0x80 for byte in range(256)])
_IS_ALPHANUMERIC = np.array([chr(byte).isalnum() and byte < 0x80 for byte in range(256)])


def readings(numbers: Numbers, sense: Ints, locale: str) -> tuple[Ints, Strings]:
    """Return each number's place among the distinct readings, and those."""
    manner = _manners(numbers.spans, sense) | _BRITISH * (locale == "en-GB")
    cases, reading = np.unique((numbers.spelling * len(SENSES) + sense) * _MANNERS + manner, return_inverse=True)
    spelling, way = np.divmod(cases, len(SENSES) * _MANNERS)
    spoken = map(_spoken, map(numbers.spellings.__getitem__, spelling.tolist()), way.tolist(), strict=True)
    return reading.astype(np.int32), Strings.of_bytes(list(spoken))


def _manners(spans: Spans, sense: Ints) -> Longs:
    tokens, data = spans.tokens, spans.tokens.batch.texts.data
    following = np.minimum(spans.last + 1, len(tokens) - 1)
    opens = tokens.flags[spans.first] & SENTENCE_START != 0
    goes_on = (following > spans.last) & (tokens.flags[following] & SENTENCE_START == 0)
    before_word = goes_on & (tokens.flags[following] & PUNCTUATION == 0)
    is_named = before_word & (sense[:, None] == _NAMED).any(axis=1)
    is_capitalized = tokens.flags[spans.first] & CAPITALIZED != 0  # A Roman numeral.
    blank_before = ~opens & _IS_LETTER[data[spans.start - 1]]
    blank_after = goes_on & (tokens.start[following] == spans.end) & _IS_ALPHANUMERIC[data[tokens.start[following]]]
    bits = [
        follow_determiners(spans),
        describe_nouns(spans, is_named),
        opens & (before_word | is_capitalized),
        blank_before,
        blank_after,
        ~opens & (tokens.word[spans.first - 1] == WORD_A) & (tokens.flags[spans.first - 1] & CAPITALIZED == 0),
    ]
    manners = [_AFTER_DETERMINER, _BEFORE_NOUN, _CAPITAL, _BLANK_BEFORE, _BLANK_AFTER, _AFTER_A]
    return np.array(manners) @ np.array(bits)


def _spoken(written: bytes, way: int) -> bytes:
    return _remembered(written, way) if len(written) <= LONGEST_FORM else _in_words(written, way)


def _in_words(written: bytes, way: int) -> bytes:
    sense, manner = divmod(way, _MANNERS)
    text = written.decode()
    words = read(text, SENSES[sense], _style(manner & (_BRITISH | _AFTER_DETERMINER | _BEFORE_NOUN)))
    words = _ONE_HUNDRED.sub("", words) if manner & _AFTER_A else words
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
