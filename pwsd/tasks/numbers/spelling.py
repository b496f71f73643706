"""Bring the many ways to write a number down to those that the forms know."""

import re
import unicodedata

from pwsd.tasks.numbers.amounts import CURRENCY, DASH, NUMBER, Match
from pwsd.tasks.numbers.vocabulary import COUNTRIES, CURRENCY_CODES, SPACE_ENTITIES, UNITS, any_of, listed

_LOOSE = re.compile(r"(?<=\d) (?=°)|(?<=°) (?=[CF]\b)|(?<=sq|cu|fl)\.(?= )")
_SPACED_DASH = re.compile(rf"(?<=\d) {DASH} ?(?=\d)")
_ARITHMETIC = re.compile("[=+*×÷]")
_SPACED_THOUSANDS = re.compile(
    rf"(?<![\d.,])[1-9]\d{{0,2}}(?:(?: \d{{3}})+(?=(?:,\d\d?)? ?{CURRENCY})|(?: \d{{3}})?(?: 000)+(?!\d| \d))"
)
_MARKED_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:['’]\d{3})+(?![\d\"”])|(?<![\w.,])[1-9]\d{0,2}(?:_\d{3})+\b")
_CONTINENTAL = re.compile(r"(?<![\d.,])(?:[1-9]\d{0,2}(?:[. ]\d{3})+|\d+)(?:,\d+)?(?![.,]?\d)")
_SURELY_CONTINENTAL = re.compile(r"(?<![\w.,])[1-9]\d{0,2}(?:(?:\.\d{3})+(?:,\d+|\.000)|(?: \d{3})+,\d\d?)(?![.,]?\d)")
_ENGLISH_MARKS = str.maketrans(". ,", ",,.")
_GAP = re.compile(rf"\s+|{any_of(SPACE_ENTITIES)}")
_SUPERSCRIPTS = re.compile("⁻?[⁰¹²³⁴-⁹]+")
_SQUARED_UNIT = re.compile(r"(?:m|mi|ft|in|yd|/s)[²³]")
_PLAIN_MARKS = str.maketrans({"⁄": "/", "‐": "-", "‑": "-", "‒": "-"})
_RAISED_TAG = re.compile(r"<sup>(.*?)</sup>")
_RAISE = str.maketrans("0123456789-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻")
_LAST_RAISED = re.compile(r"(.*?)(\.?[⁰¹²³⁴-⁹]+)")
# What a power may follow: a number that is no year, a variable, a unit or a function.
_POWERED = any_of([*UNITS, *listed("functions")])
_BASE = re.compile(rf"(?:(?<!\d)(?!(?:1[5-9]|20)\d\d$)\d+|[⁻⁄/]|(?<![^\W\d_])(?:[^\W\d_]{{1,2}}|{_POWERED}))$")
_TWO_HYPHENS = re.compile(r"([-−]?\d[\d.]*)--(?=(\d+))")
_MONEY = (  # US $5, $A5, $(5) and $5 CAD.
    (re.compile(rf"\b({any_of(COUNTRIES)}) (?=[$£])"), r"\1"),
    (re.compile(rf"(?<!\w)\$({any_of(COUNTRIES)})(?=\d)"), r"\1$"),
    (re.compile(rf"^({CURRENCY})\(({NUMBER})\)"), r"-\1\2"),
    (re.compile(rf"(?<!\w)[$£€¥](.+) ({any_of(CURRENCY_CODES)})\b"), r"\2 \1"),
)
# Most spellings have none of these, and nothing here would change them.
MAY_BE_UNTIDY = re.compile(r"[^\dA-Za-z,.:/%$ -]|--|\.\d{3}|\$(?:\D|.* [A-Z]{3})|\d [-\d]| [ $]|\. ", re.ASCII)
_CURRENCY_SIGN = re.compile("[$£€¥]")


def as_plain_text(written: str) -> str:
    """Turn each gap into one blank, and HTML's superscripts into Unicode's."""
    if "<sup>" in written:
        written = _RAISED_TAG.sub(lambda raised: raised[1].translate(_RAISE), written)
    return _GAP.sub(" ", written)


def split_footnote(written: str) -> tuple[str, str]:
    """Return what stands before the mark of a footnote, and that mark if there is one."""
    found = _LAST_RAISED.fullmatch(written)
    if not found or (found[2][0] != "." and _BASE.search(found[1])):
        return written, ""
    return found[1], found[2]


def in_english_marks(text: str) -> str:
    """Turn 1.234,56 and 1 234,56 into 1,234.56."""
    return _CONTINENTAL.sub(lambda number: number[0].translate(_ENGLISH_MARKS), text)


def tidied(text: str) -> str:
    text = in_english_marks(text) if _SURELY_CONTINENTAL.search(text) else text
    text = _MARKED_THOUSANDS.sub(lambda number: re.sub(r"\D", ",", number[0]), text)
    if "--" in text:
        text = _TWO_HYPHENS.sub(_as_dash, text)
    if _CURRENCY_SIGN.search(text):
        for pattern, usual in _MONEY:
            text = pattern.sub(usual, text)
    if " " not in text:
        return text
    text = text if _ARITHMETIC.search(text) else _SPACED_DASH.sub("–", _LOOSE.sub("", text))
    return _SPACED_THOUSANDS.sub(lambda number: number[0].replace(" ", ","), text)


def _as_dash(hyphens: Match) -> str:
    """Two hyphens make a range that rises, as in 1914--18. Otherwise they part two clauses."""
    low, high = hyphens.groups()
    if not (low + high).isdigit():
        return low + "–"
    return low + "–" if int(low[: -len(high)] + high) > int(low) else hyphens[0]


def in_ascii_digits(written: str) -> str:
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
