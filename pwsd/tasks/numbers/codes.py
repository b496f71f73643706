"""Readings of numbers that name something: identifiers, telephone numbers, versions and Roman numerals."""

import re
from collections.abc import Callable

from pwsd.tasks.numbers import words
from pwsd.tasks.numbers.amounts import NUMBER, Match, amount, named
from pwsd.tasks.numbers.dates import NTH
from pwsd.tasks.numbers.vocabulary import ROADS, UNITS, any_of
from pwsd.tasks.numbers.words import Style

ROMAN = "(?=.)M{0,3}(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"

_ROAD = re.compile(rf"^{any_of(ROADS)}(?=[ -]?\d)")
_PIECE = re.compile(
    rf"(?P<digits>[1-9]\d{{0,2}}(?:,\d{{3}}){{1,7}}(?!\d)|\d+)(?P<ending>(?:{NTH}|s)\b)?(?P<places>\.\d+)?"
)
_BETWEEN_DIGITS = {
    "-": ", ",
    "–": " to ",
    ",": ", ",
    ":": ", ",
    "/": ", ",
    ".": " point ",
    "+": " plus ",
    "=": " equals ",
    "'": " ",
    "’": " ",
}
_CLOSE_PAIR = re.compile(r"\d?[1-9][:/]\d\d?|\d0[:/]\d\d|24/7/365")  # Said without a pause, 20/5 would be 25.
_LETTER_AND_STOP = re.compile(r"(?<=\b[A-Z])\.(?=\d)")  # X.509
_OPENING_MARK = re.compile(r"^[-−.](?=\d)")
_CARET = re.compile(r"\^([-−]?)(?=\d)")
_POWERS = {"2": " squared", "3": " cubed"}


def as_cardinals(match: Match, style: Style) -> str:
    return _in_place(match[0], style, lambda run: _plain(run, style))


def as_pairs(match: Match, style: Style) -> str:
    return _in_place(match[0], style, lambda run: words.year(run, style))


def as_digits(match: Match, style: Style) -> str:
    return _in_place(match[0], style, words.digits)


def telephone(match: Match, style: Style) -> str:
    spoken = ", ".join(_group(group, style) for group in re.findall(r"\d+", match[0]))
    return "plus " + spoken if match[0][0] == "+" else spoken


def telephone_with_letters(match: Match, style: Style) -> str:
    return _in_place(match[0], style, lambda run: _group(run, style))


def joined_by(word: str) -> Callable[[Match, Style], str]:
    """Return a reader of whole numbers with one word between them, as in scores and odds."""

    def read(match: Match, style: Style) -> str:
        runs = re.findall(NUMBER, match[0])
        spoken = [_plain(run, style) if run.isdigit() else words.decimal(run, style) for run in runs]
        return f" {word} ".join(spoken)

    return read


def version(match: Match, style: Style) -> str:
    def part(run: str) -> str:
        if not run.isdigit():
            return run
        if not run.strip("0"):
            return " ".join(["zero"] * len(run))
        return words.year(run, style) if re.fullmatch(r"20\d\d", run) else _plain(run, style)

    return "version " * (match[0][0] in "vV") + " point ".join(map(part, match[0].lstrip("vV").split(".")))


def network_address(match: Match, style: Style) -> str:
    return " dot ".join(map(words.digits, match[0].split(".")))


def by_character(match: Match, style: Style) -> str:
    groups = match[0].split("-")
    return ", ".join(" ".join(words.digits(one) if one.isdigit() else one for one in group) for group in groups)


def statute(match: Match, style: Style) -> str:
    return " ".join(words.year(part, style) if part.isdigit() else part for part in re.findall(r"\w+", match[0]))


def book(match: Match, style: Style) -> str:
    return words.ordinal(match["number"], style).capitalize() + match[0][1:]


def ordinals(match: Match, style: Style) -> str:
    return words.ordinal(match["number"].replace(",", ""), style) + ("s" if match[0][-1] == "s" else "")


def power(match: Match, style: Style) -> str:
    base = words.decimal(match["base"], style) if match["base"][-1].isdigit() else match["base"]
    exponent = match["power"].replace("−", "-")
    spoken = ("minus " if exponent[0] == "-" else "") + words.cardinal(exponent.lstrip("-"), style)
    return base + _POWERS.get(exponent, f" to the power of {spoken}")


def scientific(match: Match, style: Style) -> str:
    """Read "10² m³" and "3 x 10⁻⁸", with any factor and unit."""
    factor, unit = match["factor"], match.groupdict().get("unit")
    spoken = f"{amount(factor, style)} times {power(match, style)}" if factor else power(match, style)
    return f"{spoken} {named(UNITS[unit], False, style)}" if unit else spoken


def roman_cardinal(match: Match, style: Style) -> str:
    return words.cardinal(words.roman_value(match[0]), style)


def roman_ordinal(match: Match, style: Style) -> str:
    return ("" if style.after_determiner else "the ") + words.ordinal(words.roman_value(match[0]), style)


def unchanged(match: Match, style: Style) -> str:
    return match[0]


def _group(run: str, style: Style) -> str:
    return words.cardinal(run, style) if re.fullmatch("[1-9]000?", run) else words.digits(run)


def _plain(run: str, style: Style) -> str:
    return words.digits(run) if run[0] == "0" or len(run) > 9 else words.cardinal(run, style)


def _in_place(written: str, style: Style, read: Callable[[str], str]) -> str:
    """Read each run of digits where it stands, and keep whatever else is written."""
    written = _ROAD.sub(lambda road: words.spelled(road[0]), written)
    written = _OPENING_MARK.sub(lambda mark: "point " if mark[0] == "." else "minus ", written)
    written = _LETTER_AND_STOP.sub(" dot ", written)
    written = _CARET.sub(lambda caret: " to the power of " + "minus " * bool(caret[1]), written)
    spoken, at = [], 0
    for piece in _PIECE.finditer(written):
        between, run, ending, places = written[at : piece.start()], piece["digits"], piece["ending"], piece["places"]
        if at and _CLOSE_PAIR.fullmatch(written):
            spoken.append(" ")
        elif at and between in _BETWEEN_DIGITS:
            spoken.append(_BETWEEN_DIGITS[between])
        else:
            spoken.append(" " * (at > 0 and between[:1].isalnum()) + between + " " * between[-1:].isalnum())
        if ending and ending != "s":
            spoken.append(words.ordinal(run.replace(",", ""), style))
        else:
            said = words.decimal(run, style) if "," in run else read(run)
            spoken.append(words.plural(said) if ending else said)
        spoken.append(" " + words.decimal(places, style) if places else "")
        at = piece.end()
    return "".join([*spoken, " " * (at > 0 and written[at : at + 1].isalnum()), written[at:]])
