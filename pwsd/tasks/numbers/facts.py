"""What a written number says of itself, whatever stands around it."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache, lru_cache

import numpy as np

from pwsd.kernels.strings import hashes_of
from pwsd.tasks.numbers import words
from pwsd.tasks.numbers.amounts import NUMBER
from pwsd.tasks.numbers.forms import SENSES, Form
from pwsd.tasks.numbers.reading import REMEMBERED, parse

FACTS = ("letters", "pattern", "opening", "text", "zero", "integer", "digits", "value", "rounded")
QUICK_FACTS = 4  # Only Moore's decision list asks for the others.

_NUMBER = re.compile(NUMBER)
_DIGITS = re.compile(r"\d+")
_LONGEST = 40  # Characters that are looked at.
_ONE_FIGURE = Context(prec=1, rounding=ROUND_HALF_UP)
OUTLINE = np.dtype([("head", "u8"), ("senses", "u4"), ("plain", "u4"), ("usual", "i4")])  # A bit for each sense.


def outline_of(written: bytes) -> bytes:
    """Return the OUTLINE of the number's form."""
    return _remembered_outline(written) if len(written) <= _LONGEST else _outline(written)


def _outline(written: bytes) -> bytes:
    return _packed(parse(written.decode()).form)


_remembered_outline = lru_cache(maxsize=REMEMBERED)(_outline)


@cache
def _packed(form: Form) -> bytes:
    senses, plain = (sum(1 << SENSES.index(sense) for sense in some) for some in (form.readers, form.plain))
    return np.array([(*hashes_of([form.head]), senses, plain, SENSES.index(form.usual_sense))], OUTLINE).tobytes()


def facts_of(written: bytes, count: int) -> bytes:
    """Return the quick FACTS or all of them, each followed by a blank."""
    return _remembered(written, count) if len(written) <= _LONGEST else _facts(written, count)


def _facts(written: bytes, count: int) -> bytes:
    parsed = parse(written.decode())
    text = parsed.text[:_LONGEST]
    runs, found = _DIGITS.findall(text), _NUMBER.search(text)
    number = found[0].replace(",", "") if found else words.roman_value(text) if parsed.form.is_roman else "0"
    letters, opening = _DIGITS.sub("", text).replace(" ", "_"), number[:2] + "9" * len(number[2:6])
    facts = f"{letters or '<none>'} {_pattern(runs)} {opening} {text.replace(' ', '_') or '<none>'} "
    if count > QUICK_FACTS:
        zero, integer = ("yes" if holds else "no" for holds in (number[0] == "0" and found, "." not in number))
        value = Decimal(number)
        facts += f"{zero} {integer} {sum(map(len, runs))} {value.normalize():f} {_ONE_FIGURE.normalize(value):f} "
    return facts.encode()


_remembered = lru_cache(maxsize=REMEMBERED)(_facts)


def _pattern(runs: list[str]) -> str:
    """Say how round one number is, or how the second of several compares with the first."""
    if len(runs) < 2:
        digits = "".join(runs)[:9]
        return "9" * len(digits.rstrip("0")) + digits[len(digits.rstrip("0")) :] or "<none>"
    first, second = runs[:2]
    rise = int(first[: -len(second)] + second) - int(first)  # 1998-99 rises by one.
    order = "zero" if second[0] == "0" else "same" if not rise else "falls" if rise < 0 else "rises"
    return f"{'-'.join(str(len(run)) for run in runs[:4])}:{order}{'-far' if abs(rise) > 90 else ''}"
