"""From a written number and a sense to words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pwsd.tasks.numbers import forms
from pwsd.tasks.numbers.amounts import DASH, UNIT, Match, named
from pwsd.tasks.numbers.forms import Form
from pwsd.tasks.numbers.vocabulary import LABELS, RATES, UNITS, Name, any_of
from pwsd.tasks.numbers.words import Style

LONGEST_FORM = 64  # Characters. Anything longer is read piece by piece, and is not remembered.

_MARKS_ONLY = re.compile(r"[-–—−+±\d.,:/() ]+")
_LEAD = re.compile(rf"(?P<label>{any_of(LABELS)}) ?(?=\d)|(?:[^\W\d_][a-z]+-)+(?=\d)|[^\W\d_][a-z]{{2,}}\.(?=\d{{4}})")
_TAIL = re.compile(rf"(?:/(?P<per>{UNIT}|{any_of(RATES)})|(?:-[^\W\d_]{{2,}})+|(?<=\d)\+)$")
_DASH = re.compile(rf"(?<=[^ ]){DASH}(?=.)")
_SUPERSCRIPTS = re.compile("⁻?[⁰¹²³⁴-⁹]+")
_SQUARED_UNIT = re.compile(r"(?:m|mi|ft|in|yd)[²³]")
_PLAIN_MARKS = str.maketrans({"⁄": "/", "‐": "-", "‑": "-", "‒": "–"})


class Parsed(NamedTuple):
    """A number's form, and the words that are said before and after it whatever its sense."""

    form: Form
    match: Match
    before: str = ""
    after: str = ""


def read(written: str, sense: str, style: Style) -> str:
    """Return the words for a span. The sense must be one of `parse(written).form.readers`."""
    return say(parse(written), sense, style)


def say(parsed: Parsed, sense: str, style: Style) -> str:
    form, match, before, after = parsed
    if after[:1] == "-":
        style = style._replace(before_noun=True)
    elif after.startswith(" per "):
        after = named(Name(after, after), True, style)
    return before + form.readers[sense](match, style) + after


def parse(written: str) -> Parsed:
    return _parse_short(written) if len(written) <= LONGEST_FORM else _as_code(_in_ascii_digits(written))


@lru_cache(maxsize=1 << 12)
def _parse_short(written: str) -> Parsed:
    text = _in_ascii_digits(written)
    return _first_match(text, _forms_for(text)) or _with_affixes(text) or _as_range(text) or _as_code(text)


def _forms_for(text: str) -> tuple[Form, ...]:
    if text.isdigit():
        return forms.DIGITS_ONLY
    return forms.DIGITS_AND_MARKS + forms.WITH_WORDS if _MARKS_ONLY.fullmatch(text) else forms.WITH_WORDS


def _first_match(text: str, candidates: Iterable[Form]) -> Parsed | None:
    for form in candidates:
        if match := form.regex.fullmatch(text):
            return Parsed(form, match)
    return None


def _as_code(text: str) -> Parsed:
    parsed = _first_match(text, forms.CODES)
    assert parsed, "the last form matches anything"
    return parsed


def _with_affixes(text: str) -> Parsed | None:
    """Take "p. 12", "mid-1990s", "5-year-old" and "80 km/h" by the number within."""
    if lead := _LEAD.match(text):
        parsed = _parse_short(text[lead.end() :])
        before = LABELS[lead["label"]] + " " if lead["label"] else lead[0].replace(".", ". ")
        return parsed._replace(before=before + parsed.before)
    if (tail := _TAIL.search(text)) and tail.start():
        parsed = _parse_short(text[: tail.start()])
        per = tail["per"] and " per " + (UNITS[tail["per"]].one if tail["per"] in UNITS else tail["per"])
        return parsed._replace(after=parsed.after + (per or tail[0].replace("+", " plus")))
    return None


def _as_range(text: str) -> Parsed | None:
    """Take "10am-2pm" and "$5-$10" as two numbers, each in its usual sense."""
    for dash in _DASH.finditer(text):
        sides = [_first_match(side, _forms_for(side)) for side in (text[: dash.start()], text[dash.end() :])]
        if all(side and "WORD" not in side.form.readers for side in sides):
            match = _RANGE.regex.fullmatch(f"{text[: dash.start()]}\n{text[dash.end() :]}")
            return Parsed(_RANGE, match) if match else None
    return None


def _read_range(match: Match, style: Style) -> str:
    return " to ".join(say(side, next(iter(side.form.readers)), style) for side in map(parse, match.groups()))


_RANGE = Form("from-to", "(.+)\n(.+)", {"RANGE": _read_range})


def _in_ascii_digits(written: str) -> str:
    """Spell the digits of every script, fractions and superscripts in ASCII, and every space as a blank."""
    if written.isascii():
        return written
    text = _SQUARED_UNIT.sub(lambda unit: unicodedata.normalize("NFKC", unit[0]), written)
    text = _SUPERSCRIPTS.sub(lambda power: "^" * (power.start() > 0) + unicodedata.normalize("NFKC", power[0]), text)
    return " ".join("".join(map(_in_ascii, text)).translate(_PLAIN_MARKS).split())


def _in_ascii(character: str) -> str:
    if character.isdigit():
        return str(unicodedata.digit(character))
    if unicodedata.category(character) != "No":
        return character
    plain = unicodedata.normalize("NFKC", character)
    return " " + (plain if plain[0].isascii() else f"{unicodedata.numeric(character):g}")
