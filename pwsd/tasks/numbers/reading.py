"""From a written number and a sense to words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pwsd.tasks.numbers import forms, spelling
from pwsd.tasks.numbers.amounts import DASH, SCALE_WORD, SIGN, UNIT, Match, named
from pwsd.tasks.numbers.forms import Form
from pwsd.tasks.numbers.vocabulary import COMPARISONS, LABELS, RATES, SIGNS, UNITS, WEEKDAYS, Name, any_of
from pwsd.tasks.numbers.words import Style

LONGEST_FORM = 64  # Characters. Anything longer is read piece by piece.
REMEMBERED = 1 << 15  # Spellings and readings. Most numbers of a text have come before.
_SHAPES = 1 << 14

_MARKS_ONLY = re.compile(r"[-–—−+±\d.,:/() ]+")
# A label, a sign, a weekday, a prefix, or a word that lacks its blank:
# "p. 12", "+4:30", "~5", "Fri, 5 May", "mid-1990s", "ended.1990", "batted.282".
_LEAD = re.compile(
    rf"""(?P<label>{any_of(LABELS)})[ ]?(?=\d) | (?P<sign>{SIGN})(?=\d\d?:)
    | (?P<comparison>{any_of(COMPARISONS)})[ ]?(?=.*\d)
    | (?P<weekday>{any_of(WEEKDAYS)})(?P<comma>,?)[ ]
    | (?:[^\W\d_][a-z]+-)+(?=\d) | (?:[^\W\d_][a-z]{{2,}}|[a-z]{{1,2}})\.(?=\d{{4}})
    | (?P<word>[a-z]{{5,}}|hit)(?=\.\d{{3}}$)""",
    re.VERBOSE,
)
_TAIL = re.compile(
    rf"(?:/(?:(?P<hundred>100) ?(?={UNIT}$))?(?P<per>{UNIT}|{any_of(RATES)})"
    rf"|(?:-[^\W\d_]+)*-[^\W\d_]{{2,}}|(?<=\d)(?P<word>[a-z]{{4,}})|(?<=\.\d\d)['’]s|(?<=[\dkKM])\+|(?P<stop>\.))$"
)
_DASH = re.compile(rf"(?<=[^ ]){DASH}(?=.)")
_SCALED_RANGE = re.compile(rf"([$£€])(\d+(?:\.\d+)?){DASH}\1(\d+(?:\.\d+)?)( {SCALE_WORD})")
_QUANTITIES = ("MONEY", "BMONEY", "MEASURE", "PRCT")
_PLURALS = {"NUM", "DECADE"}
_ION = re.compile(r"([A-Z][A-Za-z₀-₉]*)([¹²³⁴-⁹])([⁺⁻])")
_UNICODE_NUMERAL = re.compile("[Ⅰ-ⅿ]+")
_ALL_NINES = str.maketrans("012345678", "9" * 9)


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
    if len(written) <= LONGEST_FORM:
        return _parse_short(written)
    written = spelling.as_plain_text(written)
    return _parse_short(written) if len(written) <= LONGEST_FORM else _as_code(spelling.in_ascii_digits(written))


@lru_cache(maxsize=REMEMBERED)
def _parse_short(written: str) -> Parsed:
    if not spelling.MAY_BE_UNTIDY.search(written) and (parsed := _in_a_form(written)):
        return parsed
    written = spelling.as_plain_text(written)
    if not written.isascii() and (parsed := _as_unicode(written)):
        return parsed
    text = spelling.tidied(spelling.in_ascii_digits(written))
    return _in_a_form(text) or _with_affixes(text) or _as_range(text) or _as_continental(text) or _as_code(text)


def _as_unicode(written: str) -> Parsed | None:
    """Take numerals such as Ⅳ, the charge of an ion, and the mark of a footnote, which stays as it is."""
    if _UNICODE_NUMERAL.fullmatch(written):
        text = unicodedata.normalize("NFKC", written).upper()
        return _first_match(text, [forms.narrowed(forms.NUMERAL, "NUM", "NORD")])
    if ion := _ION.fullmatch(written):
        parsed = _as_code(spelling.in_ascii_digits(f"{ion[1]} {unicodedata.digit(ion[2])}"))
        return parsed._replace(after=" plus" if ion[3] == "⁺" else " minus")
    number, mark = spelling.split_footnote(written)
    if not mark:
        return None
    parsed = _parse_short(number)
    return parsed._replace(after=parsed.after + mark)


def _as_continental(text: str) -> Parsed | None:
    """Take "12,50 €" and "3,5 km" as decimals. Without a unit or scale, "3,5" may be a list."""
    parsed = _in_a_form(spelling.in_english_marks(text))
    return parsed if parsed and (parsed.form.usual_sense in _QUANTITIES or parsed.form.head == "9_million") else None


def _in_a_form(text: str) -> Parsed | None:
    shape, at = text.translate(_ALL_NINES), -1
    while (at := _next_form(shape, at + 1)) >= 0:
        if match := ALL_FORMS[at].regex.fullmatch(text):
            return Parsed(ALL_FORMS[at], match, text)
    return None


@lru_cache(maxsize=_SHAPES)
def _next_form(shape: str, start: int) -> int:
    """Return the next place in ALL_FORMS that may suit a spelling whose digits, turned to 9, give this shape, or -1."""
    first = 0 if shape.isdigit() else _FIRST_WITH_MARKS if _MARKS_ONLY.fullmatch(shape) else _FIRST_WITH_WORDS
    return next((at for at in range(max(first, start), _FIRST_CODE) if ALL_FORMS[at].shapes.fullmatch(shape)), -1)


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
        said = LABELS.get(lead["label"]) or SIGNS.get(lead["sign"]) or COMPARISONS.get(lead["comparison"]) or lead[0]
        said = WEEKDAYS[lead["weekday"]] + lead["comma"] if lead["weekday"] else said
        before = said if said.endswith("-") else said + " "
        if said.endswith("-") and text.endswith("s") and (plural := _PLURALS & parsed.form.readers.keys()):
            parsed = parsed._replace(form=forms.narrowed(parsed.form, min(plural)))  # The over-55s are no seconds.
        return parsed._replace(text=text, before=before + parsed.before)
    if (tail := _TAIL.search(text)) and tail.start():
        parsed = _parse_short(text[: tail.start()])
        if tail["stop"]:
            return parsed if "MEASURE" in parsed.form.readers else None
        if tail["per"]:
            return _as_rate(parsed._replace(text=text), tail["per"], bool(tail["hundred"]))
        after = " " + tail["word"] if tail["word"] else tail[0].replace("+", " plus")
        return parsed._replace(text=text, after=parsed.after + after)
    return None


def _as_rate(parsed: Parsed, unit: str, of_hundred: bool) -> Parsed:
    per = f"one hundred {UNITS[unit].many}" if of_hundred else UNITS[unit].one if unit in UNITS else RATES[unit]
    is_measure = "MEASURE" in parsed.form.readers and parsed.form.head != "9m"  # 5m/year may be five million.
    form = forms.narrowed(parsed.form, "MEASURE") if is_measure else parsed.form
    return parsed._replace(form=form, after=f"{parsed.after} per {per}")


def _as_range(text: str) -> Parsed | None:
    """Take "10am-2pm" and "$5-$10" as two numbers, each in its usual sense."""
    if (scaled := _SCALED_RANGE.fullmatch(text)) and float(scaled[2]) < float(scaled[3]):  # $5-$10 million
        text = f"{scaled[1]}{scaled[2]}-{scaled[3]}{scaled[4]}"
        if parsed := _in_a_form(text):
            return parsed
    for dash in _DASH.finditer(text) if "--" not in text else ():
        sides = text[: dash.start()], text[dash.end() :]
        if all((side := _in_a_form(part)) and "WORD" not in side.form.readers for part in sides):
            match = _RANGE.regex.fullmatch("\n".join(sides))
            return Parsed(_RANGE, match, text) if match else None
    return None


def _read_range(match: Match, style: Style) -> str:
    return " to ".join(say(side, side.form.usual_sense, style) for side in map(parse, match.groups()))


_RANGE = Form("from-to", "(.+)\n(.+)", {"RANGE": _read_range})
ALL_FORMS = (*forms.DIGITS_ONLY, *forms.DIGITS_AND_MARKS, *forms.WITH_WORDS, *forms.CODES, _RANGE)
_FIRST_WITH_MARKS, _FIRST_WITH_WORDS, _FIRST_CODE = (
    ALL_FORMS.index(group[0]) for group in (forms.DIGITS_AND_MARKS, forms.WITH_WORDS, forms.CODES)
)
