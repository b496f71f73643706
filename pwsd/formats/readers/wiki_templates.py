"""What English Wikipedia's common inline templates show. A dump does not expand them, and any other is dropped."""

import calendar
import json
import re
from collections.abc import Callable, Iterable, Mapping
from importlib.resources import files
from itertools import count, takewhile

type Arguments = Mapping[str, str]  # By name, or by number from "1". None is empty.

_DATA = json.loads(files(__package__).joinpath("data/wiki_templates.json").read_bytes())
# Of a template's patterns, the first whose arguments are all given is used.
_PATTERNS = {name: shown for names, shown in _DATA["patterns"].items() for name in names.split("|")}
_SLOT = re.compile(r"\{(\w+)\}")
_FAMILY = re.compile(r"(lang|ipa|script)[-/].+")
_PLAIN_NUMBER = re.compile(r"([-−+]?)([1-9]\d{3,40})(\.\d+)?")
_QUANTITY = re.compile(r"[-−+]?\.?\d")
_SCALED_UNIT = re.compile(r"(e\d+|[kMGT](?=oilbbl|cuft|USgal|impgal))(.+)")
_RAISED = str.maketrans("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ")
_LOWERED = str.maketrans("0123456789+-−–=()n", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₙ")
_AS_WRITTEN = re.compile(r"st|nd|rd|th|[\W_]*|\[.*\]")  # Ordinals, signs such as ® and marks of notes.
_CHARGE = re.compile(r"\d*[-−+]")
_MONTHS = {str(number): month.name.title() for number, month in enumerate(calendar.Month, 1)}


def template_text(name: str, given: Iterable[tuple[str, str]]) -> str:
    """`given` is read only for a template that shows something."""
    name, colon, value = name.removeprefix("Template:").partition(":")
    name = name.strip().replace("_", " ").lower()
    if colon:
        return _grouped(value.strip()) if name == "formatnum" else ""
    name = f"{family[1]}-*" if (family := _FAMILY.fullmatch(name)) else name
    if name not in _PATTERNS and name not in _COMPUTED:
        return ""
    arguments = {key: value for key, value in given if value}
    if name in _COMPUTED:
        return _COMPUTED[name](arguments)
    usable = (pattern for pattern in _PATTERNS[name] if arguments.keys() >= {*_SLOT.findall(pattern)})
    return _SLOT.sub(lambda slot: arguments[slot[1]], next(usable, ""))


def raised(text: str) -> str:
    return text if _AS_WRITTEN.fullmatch(text) and not _CHARGE.fullmatch(text) else _shifted(text, _RAISED, "^")


def lowered(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def _shifted(text: str, forms: Mapping[int, int], sign: str) -> str:
    if all(ord(character) in forms for character in text):
        return text.translate(forms)
    return sign + (text if text.isalnum() else f"({text})")


def _in_order(arguments: Arguments) -> list[str]:
    return [arguments[key] for key in takewhile(arguments.__contains__, map(str, count(1)))]


def _grouped(number: str) -> str:
    plain = _PLAIN_NUMBER.fullmatch(number)
    return f"{plain[1]}{int(plain[2]):,}{plain[3] or ''}" if plain else number


def _measure(arguments: Arguments) -> str:
    """The quantity as it is given, such as 3 to 5 km or 6 ft 2 in, without its conversion."""
    rest, shown = _in_order(arguments), ""
    # A number that no unit follows is the conversion's precision.
    while rest and _QUANTITY.match(rest[0]) and (len(rest) > 1 or not shown):
        amount, word, rest = _grouped(re.sub(r"(?<=\d)\+", " ", rest[0])), "".join(rest[1:2]), rest[2:]
        is_one = amount == "1" or "on" in (arguments.get("adj"), arguments.get("sing"))
        shown += amount + (_DATA["ranges"].get(word) or f" {_unit(word, is_one)} ")
    return shown.strip()


def _unit(code: str, is_one: bool) -> str:
    if (scaled := _SCALED_UNIT.fullmatch(code)) and scaled[1] in _DATA["scales"]:
        return f"{_DATA['scales'][scaled[1]]} {_unit(scaled[2], False)}"
    names: list[str] = _DATA["units"].get(code, code.replace("2", "²").replace("3", "³")).split("|")
    return names[0 if is_one else -1]


def _value(arguments: Arguments) -> str:
    number, *errors = _in_order(arguments) or [""]
    error = "".join(error if error[0] in "(+-−" else f"±{error}" for error in errors)
    power = f"×10{raised(arguments['e'])}" if "e" in arguments else ""
    unit, per = (arguments.get(key) or arguments.get(key + "l") for key in ("u", "up"))
    return _grouped(number) + error + power + (f" {_unit(unit, False)}" if unit else "") + (f"/{per}" if per else "")


def _formula(arguments: Arguments) -> str:
    """Symbols and counts take turns."""
    parts = ((int(key), part) for key, part in arguments.items() if key.isdecimal() and len(key) < 4)
    return "".join(raised(part) if _CHARGE.fullmatch(part) else part if at % 2 else lowered(part) for at, part in parts)


def _date(arguments: Arguments, month_first: bool) -> str:
    year, month, day = (arguments.get(key, "").lstrip("0") for key in "123")
    month = _MONTHS.get(month, month)
    return f"{month} {day}, {year}" if day and month_first else " ".join(filter(None, (day, month, year)))


def _as_of(arguments: Arguments) -> str:
    opening = "" if "bare" in arguments else "Since " if "since" in arguments else "As of "
    date = _date(arguments, arguments.get("df", "").lower() == "us")
    return arguments.get("alt") or (opening.lower() if "lc" in arguments else opening) + date


def _coordinates(arguments: Arguments) -> str:
    if arguments.get("display") in ("title", "t"):
        return ""
    shown, signs = "", iter("°′″")
    for part in _in_order(arguments):
        if part in ("N", "S", "E", "W"):
            shown, signs = f"{shown}{part} ", iter("°′″")
        elif _QUANTITY.match(part):
            shown += part + next(signs, "")
    return shown.strip() if " " in shown else ", ".join(f"{part}°" for part in _in_order(arguments)[:2])


def _pronunciation(arguments: Arguments) -> str:
    return f"/{''.join(part for part in _in_order(arguments) if part not in _DATA['labels'])}/"


_COMPUTED: dict[str, Callable[[Arguments], str]] = {
    "convert": _measure,
    "cvt": _measure,
    "val": _value,
    "chem": _formula,
    "as of": _as_of,
    "coord": _coordinates,
    "e": lambda arguments: "×10" + raised(arguments.get("1", "")),
    "10^": lambda arguments: "10" + raised(arguments.get("1", "")),
    "sup": lambda arguments: raised(arguments.get("1", "")),
    "sub": lambda arguments: lowered(arguments.get("1", "")),
    "gaps": lambda arguments: _grouped("".join(_in_order(arguments))),
    "ipac-en": _pronunciation,
    "respell": lambda arguments: "-".join(_in_order(arguments)),
    **dict.fromkeys(("nts", "format price", "formatprice"), lambda arguments: _grouped(arguments.get("1", ""))),
    **dict.fromkeys(_DATA["dates"], lambda arguments: _date(arguments, "df" not in arguments)),
}
