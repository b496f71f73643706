"""Readings of how much: numbers, fractions, ranges, measures and money."""

import re

from pwsd.tasks.numbers import vocabulary, words
from pwsd.tasks.numbers.vocabulary import CURRENCIES, OPERATORS, SCALE_LETTERS, SIGNS, UNITS, Name, any_of
from pwsd.tasks.numbers.words import Style

Match = re.Match[str]

WHOLE = r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3})+|\d+)"  # Indian grouping too: 1,00,000.
NUMBER = rf"(?:{WHOLE}(?:\.\d+)?|\.\d+)"
FRACTION = rf"(?:(?:{WHOLE}[ -])?[1-9]\d?/[1-9]\d{{0,2}})"
SIGN = any_of(SIGNS)
DASH = "[-–—]"
AMOUNT = rf"(?:{SIGN}?(?:{FRACTION}|{NUMBER}))"
AMOUNTS = rf"(?P<low>{AMOUNT})(?:{DASH}(?P<high>{AMOUNT}))?"
SCALE_WORD = any_of(vocabulary.SCALE_WORDS)
SCALE = any_of([*vocabulary.SCALE_WORDS, *SCALE_LETTERS])
UNIT = any_of(UNITS)
CURRENCY = any_of(CURRENCIES)
LENGTH = any_of([*vocabulary.LENGTHS, *"'′\"″”"])

_MIXED_FRACTION = re.compile(r"(?:([\d,]+)[ -])?(\d+)/(\d+)")
_PROPER_FRACTION = re.compile(r"[2-9]/(?:[3-9]|1[026]) ?")
_TERM = re.compile(rf"({NUMBER})|(\S)")
_SIDE = re.compile(rf"({AMOUNT}) ?({LENGTH})?")
_ANGLE_PART = re.compile(rf"({NUMBER})(\D)")
_ANGLE_UNITS = {"°": UNITS["°"], **dict.fromkeys("'′", UNITS["min"]), **dict.fromkeys('"″', UNITS["s"])}
_PARTS = {"2": Name("half", "halves"), "4": Name("quarter", "quarters")}


def amount(written: str, style: Style) -> str:
    if written[0] in SIGNS:
        return f"{SIGNS[written[0]]} {amount(written[1:], style)}"
    if not (match := _MIXED_FRACTION.fullmatch(written)):
        return words.decimal(written, style)
    whole, above, below = match.groups()
    nth = words.ordinal(below, style).removeprefix("one ")
    name = _PARTS.get(below, Name(nth, nth + "s"))
    if below == "1" or int(below) > 100 or int(above) > max(int(below), 12):
        part = f"{words.cardinal(above, style)} over {words.cardinal(below, style)}"
    elif above != "1":
        part = f"{words.cardinal(above, style)} {name.many}"
    else:
        part = f"{'one' if not whole else 'an' if name.one[0] == 'e' else 'a'} {name.one}"
    return f"{words.decimal(whole, style)} and {part}" if whole else part


def number(match: Match, style: Style) -> str:
    """Read an amount or a range of two, with any scale such as "million"."""
    spoken, scale = _amounts(match, style), match.groupdict().get("scale")
    return f"{spoken} {SCALE_LETTERS.get(scale, scale.lower().removesuffix('s'))}" if scale else spoken


def named(name: Name, is_one: bool, style: Style) -> str:
    spoken = name.one if is_one or style.before_noun else name.many
    return spoken.replace("meter", "metre").replace("liter", "litre") if style.british else spoken


def counted(written: str, name: Name, style: Style) -> str:
    return f"{amount(written, style)} {named(name, written.lstrip('0') == '1', style)}"


def measure(match: Match, style: Style) -> str:
    is_hyphenated = match.string[match.start("unit") - 1] == "-"
    if _PROPER_FRACTION.fullmatch(match.string, 0, match.start("unit")) and not style.before_noun:
        unit = named(UNITS[match["unit"]], True, style)
        return f"{number(match, style)} of {'an' if unit.startswith((*'aeio', 'hour')) else 'a'} {unit}"
    return f"{number(match, style)} {named(UNITS[match['unit']], is_hyphenated or _is_one(match), style)}"


def metres(match: Match, style: Style) -> str:
    """Read the m of "100m" as a unit, where `number` reads it as a scale."""
    return f"{_amounts(match, style)} {named(UNITS['m'], match[0] == '1m', style)}"


def stones(match: Match, style: Style) -> str:
    return f"{number(match, style)} stone"


def period(match: Match, style: Style) -> str:
    name = vocabulary.PERIODS[_letters(match)]
    return f"{_amounts(match, style)} {named(name, match[0] == '1' + _letters(match), style)}"


def lettered(match: Match, style: Style) -> str:
    """Read the amount, and leave the letter that may or may not be a unit."""
    is_code = match["low"].isdigit() and not match["high"]
    return f"{words.year(match['low'], style) if is_code else _amounts(match, style)} {_letters(match)}"


def bare_unit(match: Match, style: Style) -> str:
    return (match["per"] or "") + named(UNITS[match["unit"]], bool(match["per"]), style)


def temperature(match: Match, style: Style) -> str:
    return f"{number(match, style)} {named(UNITS['°' + match['unit']], _is_one(match), style)}"


def height(match: Match, style: Style) -> str:
    return f"{counted(match['feet'], UNITS['ft'], style)} {counted(match['inches'], UNITS['in'], style)}"


def angle(match: Match, style: Style) -> str:
    parts = [counted(value, _ANGLE_UNITS[mark], style) for value, mark in _ANGLE_PART.findall(match[0])]
    return " ".join([*parts, vocabulary.COMPASS[match["side"]]] if match["side"] else parts)


def percent(match: Match, style: Style) -> str:
    return (
        f"{number(match, style)} {'per mille' if match[0][-1] == '‰' else 'per cent' if style.british else 'percent'}"
    )


def money(match: Match, style: Style) -> str:
    name, parts = CURRENCIES[match["currency"]], match.groupdict()
    sign = SIGNS[parts["sign"]] + " " if parts.get("sign") else ""
    whole, _, cents = match["low"].partition(".")
    coin = vocabulary.CENTS.get(name.one.split()[-1])
    if not coin or len(cents) != 2 or parts.get("high") or parts.get("scale") or whole[:1] in SIGNS:
        return f"{sign}{number(match, style)} {named(name, _is_one(match), style)}"
    spoken = [counted(whole or "0", name, style)] if whole.strip("0") or cents == "00" else []
    return sign + " and ".join([*spoken, counted(cents, coin, style)] if cents != "00" else spoken)


def pence(match: Match, style: Style) -> str:
    return counted(match["low"], vocabulary.CENTS["pound"], style)


def arithmetic(match: Match, style: Style) -> str:
    return " ".join(words.decimal(term, style) if term else OPERATORS[sign] for term, sign in _TERM.findall(match[0]))


def dimensions(match: Match, style: Style) -> str:
    spoken = " by ".join(words.decimal(term, style) for term in re.findall(NUMBER, match["sides"]))
    unit = match.groupdict().get("unit")
    return f"{spoken} {named(UNITS[unit], f'-{unit}' in match[0], style)}" if unit else spoken


def sides(match: Match, style: Style) -> str:
    """Read dimensions whose sides have units of their own."""
    found = _SIDE.findall(match[0])
    return " by ".join(counted(size, UNITS[unit], style) if unit else amount(size, style) for size, unit in found)


def power_of_ten(match: Match, style: Style) -> str:
    return f"{amount(match['low'], style)} times ten to the power of {amount(match['power'], style)}"


def _amounts(match: Match, style: Style) -> str:
    low, high = amount(match["low"], style), match.groupdict().get("high")
    return f"{low} to {amount(high, style)}" if high else low


def _letters(match: Match) -> str:
    return match[0][match.end("high" if match["high"] else "low") :].lstrip()


def _is_one(match: Match) -> bool:
    """Tell whether the unit is singular: one mile, and one half mile too."""
    parts = match.groupdict()
    last = parts["low"].lstrip("".join(SIGNS))
    return not parts.get("high") and not parts.get("scale") and (last == "1" or bool(re.fullmatch(r"1/\d+", last)))
