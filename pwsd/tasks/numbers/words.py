"""Digits to words. Every function takes ASCII digits as a string, since a number may be of any length."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

_SMALL = [
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_BELOW_100 = _SMALL + [tens + ("-" + _SMALL[unit] if unit else "") for tens in _TENS for unit in range(10)]
_THOUSANDS = ("", " thousand", " million", " billion", " trillion", " quadrillion", " quintillion", " sextillion")
_DIGIT_WORDS = {str(digit): _SMALL[digit] for digit in range(10)}
_DIGIT_WORDS_WITH_OH = {**_DIGIT_WORDS, "0": "oh"}
_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_LAST_WORD = re.compile(r"[a-z]+$")


class Style(NamedTuple):
    """All that shapes a reading, besides the written form and its sense."""

    british: bool = False
    after_determiner: bool = False  # "the 5 May attack" needs no second "the".
    before_noun: bool = False  # "a $5 fee" is "a five dollar fee".


@lru_cache(maxsize=1 << 14)
def cardinal(number: str, style: Style) -> str:
    """Read a whole number. One too large to have a name is read digit by digit."""
    if len(number) > 3 * len(_THOUSANDS):
        return digits(number)
    value = int(number)
    if value < 100:
        return _BELOW_100[value]
    groups: list[str] = []
    for name in _THOUSANDS:
        value, group = divmod(value, 1000)
        if group:
            groups.append(_below_1000(group, style.british and (group > 100 or not name)) + name)
        if not value:
            break
    return " ".join(reversed(groups))


@cache
def _below_1000(value: int, with_and: bool) -> str:
    hundreds, rest = divmod(value, 100)
    words = [_SMALL[hundreds], "hundred"] if hundreds else []
    if rest:
        words += ["and", _BELOW_100[rest]] if with_and else [_BELOW_100[rest]]
    return " ".join(words)


def decimal(number: str, style: Style) -> str:
    """Read a number that may have commas between its thousands, and a decimal point."""
    whole, point, places = number.replace(",", "").partition(".")
    words = [cardinal(whole, style)] if whole else []
    return " ".join([*words, "point", *map(_DIGIT_WORDS.__getitem__, places)] if point else words)


def ordinal(number: str, style: Style) -> str:
    def inflect(match: re.Match[str]) -> str:
        return _IRREGULAR_ORDINALS.get(word := match[0]) or (word[:-1] + "ieth" if word[-1] == "y" else word + "th")

    return _LAST_WORD.sub(inflect, cardinal(number, style))


def digits(number: str) -> str:
    return "zero" if number == "0" else " ".join(map(_DIGIT_WORDS_WITH_OH.__getitem__, number))


def in_pairs(number: str, style: Style) -> str:
    """Read as flights, rooms and years are read: seven forty-seven, nineteen oh six, eighteen hundred."""
    if len(number) > 4 or number[0] == "0":
        return digits(number)
    if len(number) < 3 or number.endswith("000"):
        return cardinal(number, style)
    return f"{_BELOW_100[int(number[:-2])]} {second_pair(number[-2:])}"


def second_pair(pair: str) -> str:
    return "hundred" if pair == "00" else digits(pair) if pair[0] == "0" else _BELOW_100[int(pair)]


def year(number: str, style: Style) -> str:
    return cardinal(number, style) if len(number) == 4 and number.startswith("200") else in_pairs(number, style)


def plural(words: str) -> str:
    return words[:-1] + "ies" if words.endswith("y") else words + ("es" if words.endswith("x") else "s")


def spelled(letters: str) -> str:
    """Space out an abbreviation that belongs to a number, such as UTC. One with full stops is clear already."""
    return letters if "." in letters else " ".join(letters)


def roman_value(numeral: str) -> str:
    values = [_ROMAN_VALUES[letter] for letter in numeral]
    return str(sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True)))
