"""What stands around a written form: the places that the data files name, and the shapes that the model sees."""

from calendar import Month
from enum import IntFlag, auto
from pathlib import Path

import numpy as np

from pwsd.kernels.arrays import Hashes, Ints, Longs, Mask
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import hashes_of
from pwsd.text import tokens as flag
from pwsd.text.tokens import Tokens

DATA = Path(__file__).with_name("data")


class Place(IntFlag):
    BEFORE_NAME = auto()
    BEFORE_NUMBER = auto()
    MID_SENTENCE = auto()  # Before a small word or a comma.
    BEFORE_DATE = auto()
    BEFORE_LETTER = auto()  # Close up to it.
    BEFORE_EXTENSION = auto()  # As the full stop of " .txt".
    BEFORE_ZIP_CODE = auto()
    AFTER_NAME = auto()
    AFTER_NAME_AND_COMMA = auto()
    AFTER_NUMBER = auto()
    AFTER_LETTER = auto()
    BETWEEN_NAMES = auto()
    BETWEEN_NUMBERS = auto()
    WITHIN_WORD = auto()
    WITHIN_ADDRESS = auto()  # Between a house's number and its street.
    OPENING_LINE = auto()
    IN_CODE = auto()
    ENDS_SENTENCE = auto()
    SHOUTED = auto()  # Among other words in capitals.
    BY_AMPERSAND = auto()


SHAPES = ("EDGE", "MARK", "DIGITS", "CAPITALS", "OPENER", "NAME", "SMALL")
_SHAPE_HASHES = hashes_of(SHAPES)
_EDGE, _MARK, _DIGITS, _CAPITALS, _OPENER, _NAME, _SMALL = range(len(SHAPES))
_COMMA, _AMPERSAND = hashes_of(",&")
_MONTHS = KeyIndex.of(hashes_of(name.lower() for one in Month for name in (one.name, one.name[:3], f"{one.name[:3]}.")))
_ZIP_CODE_SIZES = len("12345"), len("12345-6789")
_STREETS = KeyIndex.of(hashes_of((DATA / "streets.txt").read_text("utf-8").split()))
_TELLING_FLAGS = 2 * flag.PROTECTED - 1


def _shape(flags: int) -> int:
    capitalized = _OPENER if flags & flag.SENTENCE_START else _NAME
    shapes = {flag.PUNCTUATION: _MARK, flag.HAS_DIGIT: _DIGITS, flag.ALL_CAPS: _CAPITALS, flag.CAPITALIZED: capitalized}
    return next((shape for telling, shape in shapes.items() if flags & telling), _SMALL)


_SHAPE_OF_FLAGS = np.array([_shape(flags) for flags in range(_TELLING_FLAGS + 1)], np.uint8)


class Surroundings:
    """The tokens around some spans. They reach past a sentence's end, which an abbreviation's full stop may feign."""

    def __init__(self, tokens: Tokens, first: Ints | Longs, last: Ints | Longs, reach: int = 3) -> None:
        self._tokens, self._first, self._reach = tokens, first, reach
        steps = np.arange(1, reach + 1)[:, None]
        border = flag.DOCUMENT_START if tokens.batch.wrapped else flag.LINE_START
        before, after = first - steps, last + steps
        cut_before = tokens.flags.take(before + 1, mode="clip") & border != 0
        cut_after = (tokens.flags.take(after, mode="clip") & border != 0) | (after >= len(tokens))
        for step in range(1, reach):
            cut_before[step] |= cut_before[step - 1]
            cut_after[step] |= cut_after[step - 1]
        self._at, is_within = np.concatenate([before, after]), ~np.concatenate([cut_before, cut_after])
        self._flags = tokens.flags.take(self._at, mode="clip") * is_within
        self._words = tokens.word.take(self._at, mode="clip") * is_within
        self._shapes = _SHAPE_OF_FLAGS[self._flags & _TELLING_FLAGS] * is_within

    def values(self) -> dict[str, Hashes]:
        """Return the slots of the context."""
        names = [f"{side}{step}" for side in "LR" for step in range(1, self._reach + 1)]
        shapes = zip((f"{name}.shape" for name in names), _SHAPE_HASHES[self._shapes], strict=True)
        return dict(zip(names, self._words, strict=True)) | dict(shapes)

    def neighbours(self) -> Longs:
        return self._at[self._words != 0]

    def places(self) -> Longs:
        tokens, right = self._tokens, self._reach
        shapes, flags, words = self._shapes, self._flags, self._words
        is_name, is_number = (shapes >= _CAPITALS) & (shapes <= _NAME), shapes == _DIGITS
        is_word, own = shapes > _DIGITS, tokens.flags[self._first]
        glued_before = (own & flag.SPACE_BEFORE == 0) & (shapes[0] != _EDGE)
        glued_after = (flags[right] & flag.SPACE_BEFORE == 0) & (shapes[right] != _EDGE)
        next_size = tokens.end.take(self._at[right], mode="clip") - tokens.start.take(self._at[right], mode="clip")
        has_zip_size = (next_size == _ZIP_CODE_SIZES[0]) | (next_size == _ZIP_CODE_SIZES[1])
        is_date = is_number | (_MONTHS.find(words) >= 0)
        after_comma = (words[0] == _COMMA) & is_name[1]
        before_street = (_STREETS.find(words[right + 1 :]) >= 0).any(axis=0)
        is_calm = (shapes == _SMALL).any(axis=0)
        found: dict[Place, Mask] = {
            Place.BEFORE_NAME: is_name[right],
            Place.BEFORE_NUMBER: is_number[right],
            Place.MID_SENTENCE: (shapes[right] == _SMALL) | (words[right] == _COMMA),
            Place.BEFORE_DATE: is_date[right] | ((words[right] == _COMMA) & is_date[right + 1]),
            Place.BEFORE_LETTER: glued_after & is_word[right],
            Place.BEFORE_EXTENSION: ~glued_before & glued_after & is_word[right],
            Place.BEFORE_ZIP_CODE: (after_comma | is_name[0]) & is_number[right] & has_zip_size,
            Place.AFTER_NAME: is_name[0] | (words[0] == _AMPERSAND),
            Place.AFTER_NAME_AND_COMMA: after_comma,
            Place.AFTER_NUMBER: is_number[0],
            Place.AFTER_LETTER: glued_before & is_word[0],
            Place.BETWEEN_NAMES: is_name[0] & is_name[right],
            Place.BETWEEN_NUMBERS: is_number[0] & is_number[right],
            Place.WITHIN_WORD: glued_before & glued_after & (shapes[0] > _MARK) & (shapes[right] > _MARK),
            Place.WITHIN_ADDRESS: is_number[0] & ~glued_before & (is_name | is_number)[right] & before_street,
            Place.OPENING_LINE: own & flag.LINE_START != 0,
            Place.ENDS_SENTENCE: (shapes[right] == _EDGE)
            | ((flags[right] & flag.SENTENCE_START != 0) & is_name[right]),
            Place.SHOUTED: ((shapes[0] == _CAPITALS) | (shapes[right] == _CAPITALS)) & ~is_calm,
            Place.BY_AMPERSAND: (glued_before & (words[0] == _AMPERSAND))
            | (glued_after & (words[right] == _AMPERSAND)),
        }
        places = np.zeros(len(own), np.int64)
        for place, fits in found.items():
            places += fits * np.int32(place)
        return places
