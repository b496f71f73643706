"""Which tokens are read together with a number, as patterns over the sketch that `sketch.py` draws."""

import re
from functools import cache

from pwsd.tasks.numbers import vocabulary
from pwsd.tasks.numbers.sketch import Sketcher
from pwsd.tasks.numbers.vocabulary import CURRENCIES, SCALE_WORDS, UNITS
from pwsd.tasks.numbers.word_classes import EVERYDAY_HEADINGS, HEADINGS, RULERS

_UNITS = [unit for unit in UNITS if " " not in unit and unit not in ("in", "'", '"', "”")]
_ROMAN_ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_HEADINGS = [*HEADINGS, *map(str.title, HEADINGS), *map(str.upper, HEADINGS)]
_WORDS_OF_ROLE = {
    "label": vocabulary.LABELS,
    "month": vocabulary.MONTHS,
    "weekday": vocabulary.WEEKDAYS,
    "comma": ",",
    "road": vocabulary.ROADS,
    "currency": [name for name in CURRENCIES if len(name) == 1 or name[-1] not in "$£"],
    "country": [name[:-1] for name in CURRENCIES if len(name) > 1 and name[-1] in "$£"],
    "scale": SCALE_WORDS,
    "scale_letter": vocabulary.SCALE_LETTERS,
    "unit": [*_UNITS, "%", "‰"],
    "dotted_unit": [f"{unit}." for unit in _UNITS if len(unit) > 1 and unit.islower()],
    "last_unit": ["V.", "W.", "L."],  # Within a sentence, these are initials.
    "unit_with_digit": [unit for unit in _UNITS if unit[-1].isdigit()],
    "unit_opener": [unit.split()[0] for unit in UNITS if " " in unit],
    "compound": [f"{word}-" for word in (*SCALE_WORDS, *_UNITS) if len(word) > 1],
    "inch": ["in"],
    "rate": [*_UNITS, *vocabulary.RATES],
    "half_day": vocabulary.HALF_DAYS,
    "time_unit": ["minutes", "seconds"],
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
    "link": ":/⁄^−⁻",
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
    "high_roman": [
        tens + ones for tens in ("XL", "L", "LX", "LXX", "LXXX", "XC") for ones in _ROMAN_ONES if tens + ones != "L"
    ],
    "ruler": [*RULERS, *map(str.upper, RULERS)],
    "heading": _HEADINGS,
    "formal_heading": [word for word in _HEADINGS if word not in EVERYDAY_HEADINGS],
}

# A name in capitals is a role or an earlier rule, and "_" is a blank. Other white space is only for reading.
_RULES = {
    "any": r"< [^>]*+ >",
    "gap_before": r"(?<= [\n|_] ) | (?<= OPENING )",
    # 1 1/2;  10 000, 1 234,56 €;  5 - 10;  10:30, 2^10, 6 x 7 = 42
    "fraction": r"< \d{1,3} > _ (?: < \d > SLASH < (?: \d | 16 | 32 ) (?: -[a-z]+ )* > (?! SLASH ) | < \?{2,3} > )",
    "thousands": r"""
        < [1-9]\d{0,2} > (?: (?: _ < \d{3} > ){0,3} _ < \d{3} (?: ,\d\d? )? > (?= _? CURRENCY (?! _? < ) )
                           | (?: _ < \d{3} > )? (?: _ <000> )+ )""",
    "spaced_range": r"""
        (?: < \d{4} > _ DASH _? < \d{4} > | < \d{3} > _ DASH _ < \d{3} > | < \d\d? > _ DASH _ < \d\d? > )
        (?! LINK | _ MONTH )""",
    "body": r"""
        (?: FRACTION | THOUSANDS | SPACED_RANGE | < \d\d? > COLON _ < [0-5]\d > (?= _ HALF_DAY ) | ANY )
        (?: (?: LINK | DASH ) SIGN? ANY | _? OPERATOR _? ANY | _ DASH _ ANY (?= _? OPERATOR ) ){0,20}""",
    # After the body: °C;  ft 2 in;  sq mi;  km, lb. of;  in (30 cm)
    "measure": r"""
          _? DEGREE (?: _? ANY (?: PRIME | QUOTE ) ){0,2} (?: _? DEGREE_TAIL )?
        | (?: _ UNIT | PRIME | APOSTROPHE ) _? < 1?\d (?: \.\d )? > (?: _ INCH | PRIME | QUOTE )
        | _ UNIT_OPENER STOP? [_|] (?: UNIT | DOTTED_UNIT | INCH )
        | _? (?: UNIT (?: STOP (?= \| w ) )? | DOTTED_UNIT | LAST_UNIT (?! _ ) )
        | _ INCH (?: STOP (?= \| w ) | (?= CLOSING | STOP | _ OPENING ) )""",
    # p.m. EST;  am-2 pm;  UTC;  BC
    "time": r"_ (?: HALF_DAY (?: _ ZONE )? | < [ap]m - \d [\d.]* > (?: COLON ANY )? _ HALF_DAY | ZONE | ERA )",
    "tail": r"_ COMPOUND | TIME | MEASURE | _? CURRENCY (?! _? < ) | (?<= 0> ) PLURAL | PLUS (?! ANY )",
    # US$5 million;  -.5 km/h
    "money": r"""
        COUNTRY? CURRENCY _? (?: STOP | SIGN )? BODY (?: _ (?: SCALE_LETTER | SCALE | COMPOUND ) | PLUS (?! < ) )?""",
    "amount": r"(?: (?: GAP_BEFORE | (?<= SIGN ) ) STOP )? BODY (?: _ SCALE )? TAIL?",
    "quantity": r"(?: GAP_BEFORE SIGN )? (?: MONEY | AMOUNT ) (?: SLASH RATE )?",
    # (415) 555-0132;  415 555 0132;  a card's number;  +44 20 7946 0958;  07700 900123
    "digit_groups": r"""
          (?: <1> (?: _ | DASH ) )? OPENING < \d{3} > CLOSING _? (?: < \d{3} [-.] \d{4} > | < \d{3} > _ < \d{4} > )
        | < \d{3} > _ (?: < \d{3} - \d{4} > | < \d{3} > _ < \d{4} > )
        | (?! <19 | <20 ) < \d{4} > (?: _ < \d{4} > ){3}
        | PLUS < [\d.-]+ > (?: _? OPENING < \d+ > CLOSING )? (?: _? < [\d.-]{2,} > | _ < \d > (?= _ < ) ){1,5}
        | (?: < 0\d{1,4} > | OPENING < 0\d{1,4} > CLOSING ) _ (?: < \d{3,4} > _ < \d{3,4} > | < \d{5,7} > )""",
    # May 5-7, May 1990;  5 May. The year after a day is a number of its own.
    "day": r"< [0-3]?\d (?:st|nd|rd|th)? (?: - [0-3]?\d (?:st|nd|rd|th)? )? >",
    "date": r"""
          MONTH _ (?: DAY (?: DASH DAY )? | < \d{4} > ) (?! LINK | DASH < | _? (?: UNIT | SCALE | HALF_DAY ) )
        | DAY (?: DASH DAY )? _ MONTH (?! _ DAY AND _ < )""",
    # Fri, 5 May
    "day_of_week": r"""
        WEEKDAY STOP? COMMA? [_|] (?: DATE | < \d\d? > SLASH < \d\d? > SLASH < \d{4} > (?! LINK | DASH ) )""",
    # Charles I;  Super Bowl XLV;  Rocky II, I and II
    "numeral": r"""
          (?: (?<= RULER _ ) | (?<= FORMAL_HEADING _ ) ) ROMAN_ONE
        | (?<= FORMAL_HEADING _ ) HIGH_ROMAN
        | (?: (?<= W _ ) | (?<= RULER _ ) | (?<= HEADING _ ) | (?<= ROMAN _ AND _ ) | (?<= ROMAN_ONE _ AND _ ) )
          (?: ROMAN | DOTTED_ROMAN (?! _ ) )""",
    # 1:49.11 seconds;  '80s;  12", 5'11"
    "race_time": r"< \d\d? > COLON < [0-5]\d \. \d+ > _ TIME_UNIT",
    "short_year": r"GAP_BEFORE APOSTROPHE < \d\d s? > (?: PLURAL | (?! APOSTROPHE | _ w APOSTROPHE ) )",
    "inches": r"(?: < \d\d? (?: (?: ['.] | \?{3} ) \d\d? )? > | FRACTION | < \d > SLASH < \d\d? > ) INCH_MARK",
    # Most numbers stand before an ordinary word or mark, and need no more thought.
    "plain": r"ANY (?= [_|\n] [wW;] | \n | STOP [|\n] | ; | AND | CLOSING )",
    "span": r"""
        (?= [<\x80-\xff] )
        (?: PLAIN | DIGIT_GROUPS | DATE | DAY_OF_WEEK | SHORT_YEAR | INCHES | RACE_TIME | NUMERAL | UNIT_WITH_DIGIT
          | (?: (?: LABEL | ROAD ) _? )? QUANTITY (?: DASH QUANTITY )? )""",
}


@cache
def compiled_grammar() -> tuple[Sketcher, re.Pattern[bytes]]:
    """Return what draws a sketch, and the pattern of a span in it."""
    sketcher = Sketcher(_WORDS_OF_ROLE)
    patterns = {role: sketcher.pattern(role) for role in _WORDS_OF_ROLE}
    for name, rule in _RULES.items():
        parts = re.split(r"\b([A-Z][A-Z_]+)\b", rule)
        parts[::2] = ["".join(part.split()).replace("_", " ") for part in parts[::2]]
        parts[1::2] = [patterns[part.lower()] for part in parts[1::2]]
        patterns[name] = f"(?:{''.join(parts)})"
    return sketcher, re.compile(patterns["span"].encode("latin-1"))
