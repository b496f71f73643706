"""Which tokens are read together with a number, as patterns over the sketch that `sketch.py` draws."""

import re
from functools import cache

from pwsd.tasks.numbers import vocabulary
from pwsd.tasks.numbers.sketch import Sketcher
from pwsd.tasks.numbers.vocabulary import CURRENCIES, SCALE_WORDS, UNITS, listed

_UNITS = [unit for unit in UNITS if " " not in unit and unit not in ("in", "'", '"', "”")]
_ROMAN_ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_HEADINGS = [case(word) for case in (str, str.title, str.upper) for word in listed("headings")]
_WORDS_OF_ROLE = {
    "label": vocabulary.LABELS,
    "month": [month for month in vocabulary.MONTHS if month not in vocabulary.VERB_LIKE_MONTHS],
    "verb_like_month": vocabulary.VERB_LIKE_MONTHS,
    "weekday": vocabulary.WEEKDAYS,
    "comma": ",",
    "road": vocabulary.ROADS,
    "currency": [name for name in CURRENCIES if len(name) == 1 or name[-1] not in "$£"],
    "country": vocabulary.COUNTRIES,
    "spaced_country": listed("spaced_countries"),
    "currency_code": vocabulary.CURRENCY_CODES,
    "the": ["the", "The"],
    "scale": SCALE_WORDS,
    "scale_letter": vocabulary.SCALE_LETTERS,
    "unit": [*_UNITS, "%", "‰"],
    "dotted_unit": [f"{unit}." for unit in _UNITS if len(unit) > 1 and unit.islower()],
    "last_unit": ["V.", "W.", "L."],  # Within a sentence, these are initials.
    "unit_with_digit": [unit for unit in (*_UNITS, *vocabulary.RATES) if unit[-1].isdigit()],
    "length": [unit + stop for unit in vocabulary.LENGTHS for stop in ("", ".")],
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
    "two_hyphens": ["--"],
    "about": "~∼≈",
    "for_each": ["per"],
    "hedge": listed("hedges"),
    "bound": "≥⩾≤⩽",
    "angle": "<>",
    "less": "<",
    "equals": "=",
    "times": "x×",
    "charge": "⁺⁻",
    "raise": ["<sup>"],
    "end_raise": ["</sup>"],
    "nth": ["st", "nd", "rd", "th"],
    "bracket": "[",
    "end_bracket": "]",
    "hashes": ["#" * count for count in range(1, 7)],
    "book": listed("numbered_books"),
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
    "ruler": [case(name) for case in (str, str.upper) for name in listed("rulers")],
    "heading": _HEADINGS,
    "formal_heading": [word for word in _HEADINGS if word not in listed("everyday_headings")],
}

# A name in capitals is a role or an earlier rule, and "_" is a blank. Other white space is only for reading.
_RULES = {
    "any": r"< [^>]*+ >",
    "word": r"w | HEDGE | NTH | FOR_EACH",
    "gap_before": r"(?<= [\n|_] ) | (?<= OPENING ) | (?<= > COMMA ) (?= SIGN )",
    # 1 1/2;  10 000, 1 234,56 €;  5 - 10;  10:30, 2^10, 6 x 7 = 42
    "fraction": r"< \d{1,3} > _ (?: < \d > SLASH < (?: \d | 16 | 32 ) (?: -[a-z]+ )* > (?! SLASH ) | < \?{2,3} > )",
    "thousands": r"""
        < [1-9]\d{0,2} > (?: (?: _ < \d{3} > ){0,3} _ < \d{3} (?: ,\d\d? )? > (?= _? CURRENCY (?! _? < ) )
                           | (?: _ < \d{3} > )? (?: _ <000> )+ )""",
    "spaced_range": r"""
        (?: < \d{4} > _ DASH _? < \d{4} > | < \d{3} > _ DASH _ < \d{3} > | < \d\d? > _ DASH _ < \d\d? >
          | < \d\d? > _ DASH < \d\d? > (?= _ HALF_DAY ) )
        (?! LINK | _ MONTH )""",
    "body": r"""
        (?: FRACTION | THOUSANDS | SPACED_RANGE | < \d\d? > COLON _ < [0-5]\d > (?= _ HALF_DAY ) | ANY )
        (?: (?: LINK | DASH | TWO_HYPHENS ) SIGN? ANY | _? OPERATOR _? ANY | _ DASH _ ANY (?= _? OPERATOR ) ){0,20}""",
    # After the body: °C;  ft 2 in;  sq mi;  km, lb. of;  in (30 cm)
    "measure": r"""
          _? DEGREE (?: _? ANY (?: PRIME | QUOTE ) ){0,2} (?: _? DEGREE_TAIL )?
        | (?: _ UNIT | PRIME | APOSTROPHE ) _? < 1?\d (?: \.\d )? > (?: _ INCH | PRIME | QUOTE )
        | _ UNIT_OPENER STOP? [_|] (?: UNIT | DOTTED_UNIT | INCH )
        | _? (?: UNIT (?: STOP (?= \| WORD ) )? | DOTTED_UNIT | LAST_UNIT (?! _ ) )
        | _ INCH (?: STOP (?= \| WORD ) | (?= CLOSING | STOP | _ OPENING ) )""",
    # p.m. EST;  am-2 pm;  UTC;  BC
    "time": r"_ (?: HALF_DAY (?: _ ZONE )? | < [ap]m - \d [\d.]* > (?: COLON ANY )? _ HALF_DAY | ZONE | ERA )",
    # 22<sup>nd</sup>, m<sup>2</sup>
    "raised": r"RAISE (?: NTH | SIGN? < \d{1,3} > ) END_RAISE",
    "tail": r"""
          _ COMPOUND | TIME | (?: _ LENGTH | (?<! < (?: 1[5-9] | 20 ) \d\d > ) ) RAISED | MEASURE
        | _? CURRENCY (?! _? < ) | (?<= 0> ) PLURAL | (?: PLUS | CHARGE ) (?! ANY )""",
    # US$5 million, $(4.6) million, $5 CAD;  -.5 km/h. In "cost the US $5", US is no part of the amount.
    "money": r"""
        (?: COUNTRY | (?<! THE _ ) SPACED_COUNTRY _ )? CURRENCY
        (?: _? (?: STOP | SIGN )? BODY | OPENING < [\d.,]+ > CLOSING )
        (?: _ (?: SCALE_LETTER | SCALE | COMPOUND ) | PLUS (?! < ) )? (?: _ CURRENCY_CODE (?! _? < ) )?""",
    "amount": r"(?: (?: GAP_BEFORE | (?<= SIGN ) ) STOP )? BODY (?: _ SCALE )? TAIL?",
    "per": r"SLASH (?: RATE | DOTTED_UNIT | LAST_UNIT (?! _ ) | <100> _ UNIT | < 100 [a-zA-Z]{1,2} > )",
    "quantity": r"(?: GAP_BEFORE SIGN )? (?: MONEY | AMOUNT ) PER{0,3}",
    # ~5, >=5, +/-5. A > that opens a line quotes, and <3 is a heart.
    "comparison": r"""
          (?<! HEDGE _ ) GAP_BEFORE (?: (?: ABOUT | BOUND ) _? | PLUS SLASH SIGN _? )
        | (?: (?<= [|_] ) | (?<= OPENING ) ) (?! LESS <3> (?! _ UNIT ) )
          ANGLE (?: EQUALS _? )? (?! ANY ANGLE )""",
    # 9' x 12', 24"x36", 3 1/2 x 5 in
    "side_unit": r"_? LENGTH | QUOTE | PRIME",
    "sides": r"""
        (?: FRACTION SIDE_UNIT? | ANY SIDE_UNIT )
        (?: (?: _? TIMES _? (?: FRACTION | ANY ) | < x [\d.]+ > ) (?: (?! _ INCH _ ) SIDE_UNIT )? ){1,2}""",
    # 2h 35m
    "period": r"< \d\d? [dhm] > (?: _ < \d\d? (?: [hms] | min ) > ){1,3}",
    # Marks of footnotes: word.[2], word<sup>2</sup>
    "note": r"""
          (?<! [\n|_] ) (?<! OPENING ) BRACKET < [\d,-]{1,9} > (?: (?: COMMA _ | DASH ) < \d{1,3} > ){0,5} END_BRACKET
        | RAISE < \d{1,3} > END_RAISE""",
    # (415) 555-0132;  415 555 0132;  a card's number;  +44 20 7946 0958;  07700 900123
    "digit_groups": r"""
          (?: <1> (?: _ | DASH ) )? OPENING < \d{3} > CLOSING (?: _ | DASH )?
          (?: < \d{3} [-.] \d{4} > | < \d{3} > _ < \d{4} > )
        | < \d{3} > _ (?: < \d{3} - \d{4} > | < \d{3} > _ < \d{4} > )
        | (?! <19 | <20 ) < \d{4} > (?: _ < \d{4} > ){3}
        | PLUS < [\d.-]+ > (?: _? OPENING < \d+ > CLOSING DASH? )? (?: _? < [\d.-]{2,} > | _ < \d > (?= _ < ) ){1,5}
        | (?: < 0\d{1,4} > | OPENING < 0\d{1,4} > CLOSING ) _ (?: < \d{3,4} > _ < \d{3,4} > | < \d{5,7} > )""",
    # May 5-7, May 1990;  5 May. The year after a day is a number of its own.
    "day": r"< [0-3]?\d (?:st|nd|rd|th)? (?: - [0-3]?\d (?:st|nd|rd|th)? )? >",
    "date": r"""
          MONTH _ (?: DAY (?: DASH DAY )? | < \d{4} > ) (?! LINK | DASH < | _? (?: UNIT | SCALE | HALF_DAY ) )
        | DAY (?: DASH DAY )? _ MONTH (?! _ DAY AND _ < )
        | (?: DAY _ VERB_LIKE_MONTH | VERB_LIKE_MONTH _ DAY ) (?= COMMA? _ < (?: 19 | 20 ) \d\d > )""",
    # Fri, 5 May
    "day_of_week": r"""
        WEEKDAY STOP? COMMA? [_|] (?: DATE | < \d\d? > SLASH < \d\d? > SLASH < \d{4} > (?! LINK | DASH ) )""",
    # Charles I;  Super Bowl XLV;  Rocky II, I and II;  IV. Results
    "numeral": r"""
          (?: (?<= \n ) | (?<= HASHES _ ) )
          (?: (?: ROMAN | ROMAN_ONE | HIGH_ROMAN ) (?= STOP [|_] ) | DOTTED_ROMAN (?= [|_] ) )
        | (?: (?<= RULER _ ) | (?<= FORMAL_HEADING _ ) ) ROMAN_ONE
        | (?<= FORMAL_HEADING _ ) HIGH_ROMAN
        | (?: (?<= W _ ) | (?<= RULER _ ) | (?<= HEADING _ ) | (?<= BOOK _ )
            | (?<= ROMAN _ AND _ ) | (?<= ROMAN_ONE _ AND _ ) )
          (?: ROMAN | DOTTED_ROMAN (?! _ ) )""",
    # 1:49.11 seconds;  '80s;  12", 5'11"
    "race_time": r"< \d\d? > COLON < [0-5]\d \. \d+ > _ TIME_UNIT",
    "short_year": r"GAP_BEFORE APOSTROPHE < \d\d s? > (?: PLURAL | (?! APOSTROPHE | _ WORD APOSTROPHE ) )",
    "inches": r"(?: < \d\d? (?: (?: ['.] | \?{3} ) \d\d? )? > | FRACTION | < \d > SLASH < \d\d? > ) INCH_MARK",
    # 401(k), 501(c)(3)
    "statute": r"< [1-9] 0 \d > OPENING [^\n|_<>;W] CLOSING (?: OPENING < \d > CLOSING )?",
    # Most numbers stand before an ordinary word or mark, and need no more thought.
    "ordinary": r"(?= [_|\n] [wW;] | _ THE | \n | STOP [|\n] | ; | AND | CLOSING )",
    "range": r"QUANTITY (?: DASH QUANTITY )?",
    "from_digits": r"""
          ANY (?: ORDINARY | (?= _ AND | _ (?! EQUALS ) OPENING (?! < \d{3} > ) ) )
        | DIGIT_GROUPS | DATE | SIDES | (?<! INCH_MARK ) INCHES | RACE_TIME | PERIOD | STATUTE
        | < [123] > _ BOOK | RANGE""",
    "from_word": r"""
          CURRENCY ANY ORDINARY | DIGIT_GROUPS | DATE | DAY_OF_WEEK | SHORT_YEAR | NUMERAL | NOTE
        | (?: FOR_EACH _ )? UNIT_WITH_DIGIT
        | (?: (?<! W | DEGREE_TAIL ) LABEL _? | ROAD _? (?= < ) | COMPARISON SIGN? )? RANGE""",
    # The first test is only for speed: these tokens are common, and open no span.
    "span": r"""
        (?= [<\x80-\xff] )
        (?: (?= < ) FROM_DIGITS | (?! THE | AND | CLOSING | COLON | STOP (?! < ) ) FROM_WORD )""",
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
