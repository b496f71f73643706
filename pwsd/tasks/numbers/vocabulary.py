"""The words that belong to a number, as they are written and as they are spoken. `data/vocabulary.toml` lists them."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

_TABLES = tomllib.loads((Path(__file__).with_name("data") / "vocabulary.toml").read_text("utf-8"))


class Name(NamedTuple):
    one: str
    many: str


def listed(name: str) -> list[str]:
    return _TABLES["lists"][name].split()


def _spoken(table: str) -> dict[str, str]:
    return {written: spoken for key, spoken in _TABLES[table].items() for written in key.split()}


def _names(table: str) -> dict[str, Name]:
    parts = {written: spoken.partition("/") for written, spoken in _spoken(table).items()}
    return {written: Name(one, many or one + "s") for written, (one, _, many) in parts.items()}


def any_of(words: Iterable[str]) -> str:
    """Return a pattern that prefers the longest of the words."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) + ")"


LENGTHS = _names("lengths")
UNITS = {
    **LENGTHS,
    **{
        written.format(symbol): Name(f"{power} {name.one}", f"{power} {name.many}")
        for power, ways in {
            "square": ("{}2", "{}²", "sq {}", "sq. {}", "sq{}"),
            "cubic": ("{}3", "{}³", "cu {}"),
        }.items()
        for written in ways
        for symbol, name in LENGTHS.items()
    },
    **_names("units"),
    "fl oz": Name("fluid ounce", "fluid ounces"),
}
RATES, PERIODS = _spoken("rates"), _names("periods")
CURRENCIES, CENTS = _names("currencies"), _names("cents")
COUNTRIES = [name[:-1] for name in CURRENCIES if len(name) > 1 and name[-1] in "$£"]
CURRENCY_CODES = [name for name in CURRENCIES if len(name) == 3 and name.isalpha()]

SCALES = listed("scales")
SCALE_WORDS = (*SCALES, *map(str.title, SCALES))
SCALE_LETTERS = _spoken("scale_letters")

MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
MONTHS = {
    written: name
    for name in MONTH_NAMES
    for short in (name[:3], name[:4] if name == "September" else name)
    for cased in (name, short, *([short + "."] if short != name else []))
    for written in (cased, cased.upper(), cased.lower())
}
VERB_LIKE_MONTHS = ("march", "mar", "mar.", "may")  # Months only between a day and a year, or before both.
# Before a date. "Sun" is left out, since there it is more often a newspaper.
WEEKDAYS = {
    short + stop: name
    for name in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
    for short in (name[:3], {"Tuesday": "Tues", "Thursday": "Thurs"}.get(name, name[:3]))
    for stop in ("", ".")
}
HALF_DAYS, ZONES, ERAS = listed("half_days"), listed("zones"), listed("eras")
SPACE_ENTITIES, ROADS = listed("space_entities"), listed("roads")
COMPASS = {"N": "north", "S": "south", "E": "east", "W": "west"}

LABELS, COMPARISONS = _spoken("labels"), _spoken("comparisons")
SIGNS = {"-": "minus", "−": "minus", "–": "minus", "+": "plus", "±": "plus or minus"}
OPERATORS = {**SIGNS, "=": "equals", "*": "times", "×": "times", "x": "times", "÷": "divided by", "/": "over"}
OPERATORS["^"] = "to the power of"
