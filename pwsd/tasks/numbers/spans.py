"""Find the runs of tokens that are read as one number, such as "$3.45 billion", "5 May" or "10:30 p.m."."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np

from pwsd.arrays import Ints, Longs, Mask
from pwsd.strings import Strings, copy_spans, hashes_of
from pwsd.tasks.numbers import vocabulary
from pwsd.tasks.numbers.sketch import Sketcher
from pwsd.tasks.numbers.vocabulary import CURRENCIES, SCALE_WORDS, UNITS
from pwsd.tasks.numbers.word_classes import EVERYDAY_HEADINGS, HEADINGS, RULERS
from pwsd.text.tokens import ABBREVIATION, LINE_START, OPENING_DOUBLE_QUOTE, SENTENCE_START, Tokens

_UNITS = [unit for unit in UNITS if " " not in unit and unit not in ("in", "'", '"', "”")]
_ROMAN_ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_HEADINGS = [*HEADINGS, *map(str.title, HEADINGS), *map(str.upper, HEADINGS)]
_WORDS_OF_ROLE = {
    "label": vocabulary.LABELS,
    "month": vocabulary.MONTHS,
    "road": vocabulary.ROADS,
    "currency": [name for name in CURRENCIES if len(name) == 1 or name[-1] not in "$£"],
    "country": [name[:-1] for name in CURRENCIES if len(name) > 1 and name[-1] in "$£"],
    "scale": SCALE_WORDS,
    "scale_letter": vocabulary.SCALE_LETTERS,
    "unit": [*_UNITS, "%", "‰"],
    "dotted_unit": [f"{unit}." for unit in _UNITS if len(unit) > 1 and unit.islower()],
    "unit_with_digit": [unit for unit in _UNITS if unit[-1].isdigit()],
    "unit_opener": [unit.split()[0] for unit in UNITS if " " in unit],
    "compound": [f"{word}-" for word in (*SCALE_WORDS, *_UNITS) if len(word) > 1],
    "inch": ["in"],
    "rate": [*_UNITS, *vocabulary.RATES],
    "half_day": vocabulary.HALF_DAYS,
    "zone": vocabulary.ZONES,
    "era": vocabulary.ERAS,
    "degree": "°",
    "degree_tail": [letter + stop for letter in "CFNSEW" for stop in ("", ".")],
    "prime": "′″",
    "quote": "'’\"”",
    "inch_mark": '"”',
    "apostrophe": "'‘’",
    "plural": ["'s", "’s"],
    "sign": vocabulary.SIGNS,
    "plus": "+",
    "dash": "-–—‐‑‒",
    "link": ":/⁄^−",
    "operator": "×x=+*÷±",
    "slash": "/⁄",
    "colon": ":",
    "stop": ".",
    "opening": "([=",
    "closing": ")",
    "and": ["and", "or", "&", ","],
    "roman_one": ["I"],
    "roman": [tens + ones for tens in ("", "X", "XX", "XXX") for ones in _ROMAN_ONES][2:],
    "dotted_roman": ["V.", "X."],
    "high_roman": [tens + ones for tens in ("XL", "L", "LX", "LXX", "LXXX", "XC") for ones in _ROMAN_ONES if tens + ones != "L"],
    "ruler": [*RULERS, *map(str.upper, RULERS)],
    "heading": _HEADINGS,
    "formal_heading": [word for word in _HEADINGS if word not in EVERYDAY_HEADINGS],
}

# Patterns over the sketch. A name in capitals is a role or an earlier pattern, and "_" is a blank.
_GRAMMAR = {
    "any": r"< [^>]*+ >",
    "day": r"< [0-3]?\d (?:st|nd|rd|th)? (?: - [0-3]?\d (?:st|nd|rd|th)? )? >",
    "days": r"DAY (?: DASH DAY )?",
    "gap_before": r"(?: (?<= [\n|_] ) | (?<= OPENING ) )",
    "money": r"COUNTRY? CURRENCY _? (?: STOP | SIGN )?",
    "fraction": r"< \d{1,3} > _ (?: < \d > SLASH < (?: \d | 16 | 32 ) (?: -[a-z]+ )* > (?! SLASH ) | < \?{2,3} > )",
    "thousands": r"< [1-9]\d{0,2} > (?: _ < \d{3} > )? (?: _ <000> )+",
    "spaced_range": r"""(?: < \d{4} > _ DASH _? < \d{4} > | < \d{3} > _ DASH _ < \d{3} > | < \d\d? > _ DASH _ < \d\d? > )
        (?! LINK | _ MONTH )""",
    "body": r"""(?: FRACTION | THOUSANDS | SPACED_RANGE | < \d\d? > COLON _ < [0-5]\d > (?= _ HALF_DAY ) | ANY )
        (?: (?: LINK | DASH ) SIGN? ANY | _? OPERATOR _? ANY | _ DASH _ ANY (?= _? OPERATOR ) ){0,20}""",
    "angle": r"DEGREE (?: _? ANY (?: PRIME | QUOTE ) ){0,2} (?: _? DEGREE_TAIL )?",
    "inches": r"_? < (?: 1?\d ) (?:\.\d)? > (?: _ INCH | PRIME | QUOTE )",
    "measure": r"""_? ANGLE | (?: _ UNIT | PRIME | APOSTROPHE ) INCHES | _ UNIT_OPENER STOP? [_|] (?: UNIT | DOTTED_UNIT | INCH )
        | _? (?: UNIT (?: STOP (?= \| w ) )? | DOTTED_UNIT ) | _ INCH (?: STOP (?= \| w ) | (?= CLOSING | STOP | _ OPENING ) )""",
    "time": r"_ (?: HALF_DAY (?: _ ZONE )? | < [ap]m - \d [\d.]* > (?: COLON ANY )? _ HALF_DAY | ZONE | ERA )",
    "tail": r"""(?: _ SCALE )? (?: _ COMPOUND | TIME | MEASURE | _? CURRENCY (?! _? < ) | (?<= 0> ) PLURAL | PLUS (?! ANY ) )?
        (?: SLASH RATE )?""",
    "quantity": r"""(?: GAP_BEFORE SIGN )?
        (?: MONEY BODY (?: _ SCALE_LETTER | _ SCALE | _ COMPOUND | PLUS (?! ANY ) )? (?: SLASH RATE )?
          | (?: (?: GAP_BEFORE | (?<= SIGN ) ) STOP )? BODY TAIL )""",
    "telephone": r"""(?: <1> (?: _ | DASH ) )? OPENING < \d{3} > CLOSING _? (?: < \d{3} [-.] \d{4} > | < \d{3} > _ < \d{4} > )
        | < \d{3} > _ (?: < \d{3} - \d{4} > | < \d{3} > _ < \d{4} > )
        | (?! <19 | <20 ) < \d{4} > (?: _ < \d{4} > ){3}
        | PLUS < [\d.-]+ > (?: _? OPENING < \d+ > CLOSING )? (?: _? < [\d.-]{2,} > | _ < \d > (?= _ < ) ){1,5}
        | (?: < 0\d{1,4} > | OPENING < 0\d{1,4} > CLOSING ) _ (?: < \d{3,4} > _ < \d{3,4} > | < \d{5,7} > )""",
    "date": r"""MONTH _ (?: DAYS | < \d{4} > ) (?! LINK | DASH < | _? (?: UNIT | SCALE | HALF_DAY ) )
        | DAYS _ MONTH (?! _ DAY AND _ < )""",
    "numeral": r"""(?: (?<= RULER _ ) | (?<= FORMAL_HEADING _ ) ) ROMAN_ONE | (?<= FORMAL_HEADING _ ) HIGH_ROMAN
        | (?: (?<= W _ ) | (?<= RULER _ ) | (?<= HEADING _ ) | (?<= ROMAN _ AND _ ) | (?<= ROMAN_ONE _ AND _ ) )
          (?: ROMAN | DOTTED_ROMAN (?! _ ) )""",
    "short_year": r"GAP_BEFORE APOSTROPHE < \d\d s? > (?: PLURAL | (?! APOSTROPHE | _ w APOSTROPHE ) )",
    "inches_alone": r"(?: < \d\d? (?: ' \d\d? | \?{3} \d\d? | \. \d\d? )? > | FRACTION | < \d > SLASH < \d\d? > ) INCH_MARK",
    "span": r"""(?= [<\x80-\xff] ) (?: TELEPHONE | DATE | SHORT_YEAR | INCHES_ALONE | NUMERAL | UNIT_WITH_DIGIT
        | (?: (?: LABEL | ROAD ) _? )? QUANTITY (?: DASH QUANTITY )? )""",
}
# Most numbers stand before an ordinary word or mark, and need no more thought.
_GRAMMAR["plain_or_span"] = r"ANY (?= [_|\n] [wW;] | \n | STOP [|\n] | ; | AND | CLOSING ) | SPAN"
(_CLOSING_QUOTE,) = hashes_of('"')


@dataclass(frozen=True)
class Spans:
    tokens: Tokens
    first: Ints  # Places in `tokens`.
    last: Ints
    start: Ints  # Byte offsets.
    end: Ints

    def __len__(self) -> int:
        return len(self.first)

    def take(self, chosen: Mask | Longs) -> "Spans":
        return Spans(self.tokens, self.first[chosen], self.last[chosen], self.start[chosen], self.end[chosen])

    def written(self) -> Strings:
        starts, ends = self.start.astype(np.int64), self.end.astype(np.int64)
        return Strings(*copy_spans(self.tokens.batch.texts.data, starts, ends))


def find_spans(tokens: Tokens) -> Spans:
    """Every token with a digit, outside protected text, lies in exactly one span."""
    sketcher, pattern = _finder()
    sketch, owner = sketcher.sketch(tokens)
    bounds = np.fromiter(chain.from_iterable(map(re.Match.span, pattern.finditer(sketch))), np.int32)
    first, last = owner[bounds[::2]], owner[bounds[1::2] - 1]
    end = tokens.end[last]
    if len(dotted := np.flatnonzero(tokens.flags[last] & ABBREVIATION)):  # The sentence keeps its full stop.
        following = last[dotted] + 1
        end[dotted] -= (following == len(tokens)) | (tokens.flags.take(following, mode="clip") & SENTENCE_START != 0)
    if len(quoted := np.flatnonzero(tokens.word[last] == _CLOSING_QUOTE)):
        quoted = quoted[_close_quotations(tokens, last[quoted])]
        last[quoted] -= 1
        end[quoted] = tokens.end[last[quoted]]
    return Spans(tokens, first, last, tokens.start[first], end)


def _close_quotations(tokens: Tokens, marks: Ints) -> Mask:
    """Tell which of these marks end a quotation on their line, and so are no inches."""
    word = tokens.word
    events = np.flatnonzero((word == OPENING_DOUBLE_QUOTE) | (word == _CLOSING_QUOTE) | tokens.has(LINE_START))
    return word[events[events.searchsorted(marks) - 1]] == OPENING_DOUBLE_QUOTE


@cache
def _finder() -> tuple[Sketcher, re.Pattern[bytes]]:
    sketcher = Sketcher(_WORDS_OF_ROLE)
    patterns = {role: sketcher.pattern(role) for role in _WORDS_OF_ROLE}
    for name, rule in _GRAMMAR.items():
        parts = re.split(r"\b([A-Z][A-Z_]+)\b", rule)
        parts[::2] = ["".join(part.split()).replace("_", " ") for part in parts[::2]]
        parts[1::2] = [patterns[part.lower()] for part in parts[1::2]]
        patterns[name] = f"(?:{''.join(parts)})"
    return sketcher, re.compile(patterns["plain_or_span"].encode("latin-1"))
