"""From a written number and a sense to words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pwsd.tasks.numbers import forms
from pwsd.tasks.numbers.amounts import CURRENCY, DASH, SIGN, UNIT, Match, named
from pwsd.tasks.numbers.forms import Form
from pwsd.tasks.numbers.vocabulary import LABELS, RATES, SIGNS, SPACE_ENTITIES, UNITS, WEEKDAYS, Name, any_of
from pwsd.tasks.numbers.words import Style

LONGEST_FORM = 64  # Characters. Anything longer is read piece by piece.
REMEMBERED = 1 << 15  # Spellings and readings. Most numbers of a text have come before.

_MARKS_ONLY = re.compile(r"[-–—−+±\d.,:/() ]+")
# A label, a sign, a weekday, a prefix, or a word that lacks its blank:
# "p. 12", "+4:30", "Fri, 5 May", "mid-1990s", "ended.1990", "batted.282".
_LEAD = re.compile(
    rf"""(?P<label>{any_of(LABELS)})[ ]?(?=\d) | (?P<sign>{SIGN})(?=\d\d?:)
    | (?P<weekday>{any_of(WEEKDAYS)})(?P<comma>,?)[ ]
    | (?:[^\W\d_][a-z]+-)+(?=\d) | [^\W\d_][a-z]{{2,}}\.(?=\d{{4}}) | (?P<word>[a-z]{{5,}}|hit)(?=\.\d{{3}}$)""",
    re.VERBOSE,
)
_TAIL = re.compile(
    rf"(?:/(?P<per>{UNIT}|{any_of(RATES)})|(?:-[^\W\d_]+)*-[^\W\d_]{{2,}}|(?<=\d)(?P<word>[a-z]{{4,}})|(?<=[\dkKM])\+|(?P<stop>\.))$"
)
_DASH = re.compile(rf"(?<=[^ ]){DASH}(?=.)")
_LOOSE = re.compile(r"(?<=\d) (?=°)|(?<=°) (?=[CF]\b)|(?<=sq|cu|fl)\.(?= )")
_SPACED_DASH = re.compile(rf"(?<=\d) {DASH} ?(?=\d)")
_ARITHMETIC = re.compile("[=+*×÷]")
_SPACED_THOUSANDS = re.compile(
    rf"(?<![\d.,])[1-9]\d{{0,2}}(?:(?: \d{{3}})+(?=(?:,\d\d?)? ?{CURRENCY})|(?: \d{{3}})?(?: 000)+(?!\d| \d))"
)
_SWISS_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:['’]\d{3})+(?![\d\"”])")
_CONTINENTAL = re.compile(r"(?<![\d.,])(?:[1-9]\d{0,2}(?:[. ]\d{3})+|\d+)(?:,\d+)?(?![.,]?\d)")
_SURELY_CONTINENTAL = re.compile(r"(?<![\w.,])[1-9]\d{0,2}(?:(?:\.\d{3})+(?:,\d+|\.000)|(?: \d{3})+,\d\d?)(?![.,]?\d)")
_ENGLISH_MARKS = str.maketrans(". ,", ",,.")
_QUANTITIES = ("MONEY", "BMONEY", "MEASURE", "PRCT")
_GAP = re.compile(rf"\s+|{any_of(SPACE_ENTITIES)}")
_SUPERSCRIPTS = re.compile("⁻?[⁰¹²³⁴-⁹]+")
_SQUARED_UNIT = re.compile(r"(?:m|mi|ft|in|yd)[²³]")
_PLAIN_MARKS = str.maketrans({"⁄": "/", "‐": "-", "‑": "-", "‒": "–"})


class Parsed(NamedTuple):
    """A number's form, and the words that are said before and after it whatever its sense."""

    form: Form
    match: Match
    text: str  # All of it, in ASCII digits.
    before: str = ""
    after: str = ""


def read(written: str, sense: str, style: Style) -> str:
    """Return the words for a span. The sense must be one of `parse(written).form.readers`."""
    return say(parse(written), sense, style)


def say(parsed: Parsed, sense: str, style: Style) -> str:
    form, match, _, before, after = parsed
    if after[:1] == "-":
        style = style._replace(before_noun=True)
    elif after.startswith(" per "):
        after = named(Name(after, after), True, style)
    return before + form.readers[sense](match, style) + after


def parse(written: str) -> Parsed:
    if not written.isdigit():
        written = _GAP.sub(" ", written)
    return _parse_short(written) if len(written) <= LONGEST_FORM else _as_code(_in_ascii_digits(written))


@lru_cache(maxsize=REMEMBERED)
def _parse_short(written: str) -> Parsed:
    text = _in_ascii_digits(written)
    text = _tidied(_in_english_marks(text) if _SURELY_CONTINENTAL.search(text) else text)
    return _in_a_form(text) or _with_affixes(text) or _as_range(text) or _as_continental(text) or _as_code(text)


def _in_english_marks(text: str) -> str:
    """Turn 1.234,56 and 1 234,56 into 1,234.56."""
    return _CONTINENTAL.sub(lambda number: number[0].translate(_ENGLISH_MARKS), text)


def _as_continental(text: str) -> Parsed | None:
    """Take "12,50 €" and "3,5 km" as decimals. Without a unit or scale, "3,5" may be a list."""
    parsed = _in_a_form(_in_english_marks(text))
    return parsed if parsed and (parsed.form.usual_sense in _QUANTITIES or parsed.form.head == "9_million") else None


def _tidied(text: str) -> str:
    text = _SWISS_THOUSANDS.sub(lambda number: re.sub(r"\D", ",", number[0]), text)
    if " " not in text:
        return text
    text = text if _ARITHMETIC.search(text) else _SPACED_DASH.sub("–", _LOOSE.sub("", text))
    return _SPACED_THOUSANDS.sub(lambda number: number[0].replace(" ", ","), text)


def _in_a_form(text: str) -> Parsed | None:
    if text.isdigit():
        return _first_match(text, forms.DIGITS_ONLY)
    return (_MARKS_ONLY.fullmatch(text) and _first_match(text, forms.DIGITS_AND_MARKS)) or _first_match(
        text, forms.WITH_WORDS
    )


def _first_match(text: str, candidates: Sequence[Form]) -> Parsed | None:
    for form in candidates:
        if match := form.regex.fullmatch(text):
            return Parsed(form, match, text)
    return None


def _as_code(text: str) -> Parsed:
    parsed = _first_match(text, forms.CODES if len(text) <= LONGEST_FORM else forms.CODES[-1:])
    assert parsed, "the last form matches anything"
    return parsed


def _with_affixes(text: str) -> Parsed | None:
    """Take "p. 12", "mid-1990s", "5-year-old", "80 km/h" and "2 lb." by the number within."""
    if lead := _LEAD.match(text):
        parsed = _parse_short(text[lead.end() :])
        said = LABELS.get(lead["label"]) or SIGNS.get(lead["sign"]) or lead[0]
        said = WEEKDAYS[lead["weekday"]] + lead["comma"] if lead["weekday"] else said
        before = said if said.endswith("-") else said + " "
        return parsed._replace(text=text, before=before + parsed.before)
    if (tail := _TAIL.search(text)) and tail.start():
        parsed = _parse_short(text[: tail.start()])
        if tail["stop"]:
            return parsed if "MEASURE" in parsed.form.readers else None
        per = tail["per"] and " per " + (UNITS[tail["per"]].one if tail["per"] in UNITS else RATES[tail["per"]])
        after = per or (" " + tail["word"] if tail["word"] else tail[0].replace("+", " plus"))
        return parsed._replace(text=text, after=parsed.after + after)
    return None


def _as_range(text: str) -> Parsed | None:
    """Take "10am-2pm" and "$5-$10" as two numbers, each in its usual sense."""
    for dash in _DASH.finditer(text):
        sides = text[: dash.start()], text[dash.end() :]
        if all((side := _in_a_form(part)) and "WORD" not in side.form.readers for part in sides):
            match = _RANGE.regex.fullmatch("\n".join(sides))
            return Parsed(_RANGE, match, text) if match else None
    return None


def _read_range(match: Match, style: Style) -> str:
    return " to ".join(say(side, side.form.usual_sense, style) for side in map(parse, match.groups()))


_RANGE = Form("from-to", "(.+)\n(.+)", {"RANGE": _read_range})
ALL_FORMS = (*forms.DIGITS_ONLY, *forms.DIGITS_AND_MARKS, *forms.WITH_WORDS, *forms.CODES, _RANGE)


def _in_ascii_digits(written: str) -> str:
    """Spell the digits of every script, fractions and superscripts in ASCII, and every space as a blank."""
    if written.isascii():
        return written
    text = _SQUARED_UNIT.sub(lambda unit: unicodedata.normalize("NFKC", unit[0]), written)
    text = _SUPERSCRIPTS.sub(_lowered, text)
    return " ".join("".join(map(_in_ascii, text)).translate(_PLAIN_MARKS).split())


def _lowered(raised: Match) -> str:
    is_power = raised.start() > 0 and not raised.string.startswith("⁄", raised.end())
    return ("^" if is_power else " ") + unicodedata.normalize("NFKC", raised[0])


def _in_ascii(character: str) -> str:
    if character.isdigit():
        return str(unicodedata.digit(character))
    if unicodedata.category(character) != "No":
        return character
    plain = unicodedata.normalize("NFKC", character)
    return " " + (plain if plain[0].isascii() else f"{unicodedata.numeric(character):g}")
