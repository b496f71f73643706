"""The shapes in which numbers are written. A shape is a site's head, and says which senses can read it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from pwsd.tasks.numbers import amounts, codes, dates
from pwsd.tasks.numbers.amounts import AMOUNT, AMOUNTS, CURRENCY, DASH, FRACTION, NUMBER, SCALE, SCALE_WORD, SIGN, UNIT
from pwsd.tasks.numbers.codes import joined_by
from pwsd.tasks.numbers.dates import DAY, ERA, HALF_DAY, HOUR, MONTH, MONTH_NUMBER, NTH, SIXTY, YEAR, ZONE
from pwsd.tasks.numbers.vocabulary import PERIODS, ROADS, any_of, listed
from pwsd.tasks.numbers.words import Style

Reader = Callable[[re.Match[str], Style], str]

SENSES = (
    *("NUM", "NORD", "NTEL", "NDIG", "NIDE", "NADDR", "NZIP", "NTIME", "NDATE", "NYER", "MONEY", "BMONEY", "PRCT"),
    *("FRACTION", "RANGE", "YEARS", "DECADE", "SCORE", "RATIO", "RATING", "VERSION", "MEASURE", "DURATION", "MATH"),
    "WORD",  # Letters that only look like a Roman numeral.
)
_DIGIT_IN_PATTERN = re.compile(r"(\{[\d,]+\}|\\\d)|\[\d[-\d]*\]|\d", re.ASCII)  # Counts and references stay.


@dataclass(frozen=True, eq=False)
class Form:
    head: str
    pattern: str
    readers: Mapping[str, Reader]  # By sense. The first is for a model that never saw this head.
    plain: tuple[str, ...] = ()  # The senses that are never absurd. Any other needs a model that is sure.

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.ASCII | re.DOTALL)

    @cached_property
    def shapes(self) -> re.Pattern[str]:
        """The pattern with 9 for each digit that it asks for. So no pattern may rule a digit out by looking ahead."""
        return re.compile(_DIGIT_IN_PATTERN.sub(lambda found: found[1] or "9", self.pattern), re.ASCII | re.DOTALL)

    @property
    def usual_sense(self) -> str:
        return next(iter(self.readers))

    @property
    def is_roman(self) -> bool:
        return self.head in ("I", "II")


@cache
def narrowed(form: Form, *senses: str) -> Form:
    """Return the form for a spelling that rules some senses out."""
    return Form(form.head, form.pattern, {sense: form.readers[sense] for sense in senses})


def _form(head: str, pattern: str, plain: str = "", **readers: Reader) -> Form:
    return Form(head, pattern, readers, tuple(plain.split()))


_number, _cardinals, _pairs, _digits = amounts.number, codes.as_cardinals, codes.as_pairs, codes.as_digits
_to, _telephone, _years = joined_by("to"), codes.telephone, dates.years
_date, _out_of, _for, _point = dates.numeric_date, joined_by("out of"), joined_by("for"), codes.version
_lettered = amounts.lettered
_COMMON_FRACTION = "(?:1/2|[12]/3|[13]/4|[1-4]/5|[15]/6|[1357]/8|[1379]/10|1/[79]|1/12|[13579]/16)"
_NAMING = {"NDIG": _digits, "NIDE": _pairs, "NADDR": _pairs, "NTEL": _telephone}
_DAYS = rf"(?P<day>{DAY}){NTH}?(?:{DASH}(?P<last_day>{DAY}){NTH}?)?"
_DAY_AND_MONTH = rf"(?={MONTH_NUMBER}\D|{DAY}\D{MONTH_NUMBER}\b)(?P<first>{DAY})(?P<mark>[-/.])(?P<second>{DAY})"
_RACE_TIME = rf"(?P<minute>\d\d?):(?P<second>{SIXTY}\.\d+)"
_ZONE = rf"(?: ?(?P<zone>{ZONE}))?"
_CLOCK = rf"(?P<hour>{HOUR})(?:(?:: ?|\.|)(?P<minute>{SIXTY})(?::(?P<second>{SIXTY}))?)?"
_TIMESTAMP = (
    r"(?P<year>\d{4})-?(?P<month>1[0-2]|0[1-9])-?(?P<day>3[01]|[12]\d|0[1-9])"
    rf"[Tt](?P<hour>2[0-4]|[01]\d)(?::?(?P<minute>{SIXTY})(?::?(?P<second>[0-6]\d(?:\.\d+)?))?)?"
    rf"(?P<utc>[Zz]| UTC|(?P<sign>[-−+])(?P<hours>[01]\d)(?::?(?P<minutes>{SIXTY}))?)?{_ZONE}"
)
_POWER = rf"(?:(?P<factor>{SIGN}?{NUMBER}) ?[x×*] ?)?(?P<base>{NUMBER})\^(?P<power>[-−]?\d+)"

_SIDE = rf"{AMOUNT}(?: ?{amounts.LENGTH}\.?)?"
_HEX = r"[\da-fA-F]"

# The first that matches is taken. Stored models know a spelling by its head, so a new form keeps the head that its
# spellings had, unless they were read as codes.
DIGITS_ONLY = (
    _form("09", r"(?P<low>0\d{1,2})", NDIG=_digits, NUM=_number, NTEL=_telephone),
    _form("0999", r"0\d{3}", NDIG=_digits, NTIME=dates.military_time, NTEL=_telephone),
    _form("09999", r"0\d{4}", NDIG=_digits, NZIP=_digits),
    _form("099999", r"0\d{5,}", NDIG=_digits, NTEL=_telephone),
    _form("9", r"(?P<low>\d)", NUM=_number, NIDE=_pairs, NADDR=_pairs),
    _form("99", r"(?P<low>\d\d)", "NUM", NUM=_number, **_NAMING),
    _form("999", r"(?P<low>\d{3})", "NUM NYER", NUM=_number, NYER=_years, **_NAMING),
    _form(
        "1999", rf"(?P<low>{YEAR})", "NYER NUM NTIME", NYER=_years, NUM=_number, NTIME=dates.military_time, **_NAMING
    ),
    _form("2359", rf"(?P<low>2[1-3]{SIXTY})", "NUM", NUM=_number, NYER=_years, NTIME=dates.military_time, **_NAMING),
    _form("9999", r"(?P<low>\d{4})", "NUM NIDE NADDR", NUM=_number, NYER=_years, **_NAMING),
    _form("99999", r"(?P<low>\d{5})", "NUM", NUM=_number, NZIP=_digits, **_NAMING),
    _form("999999", r"(?P<low>\d{6,9})", NUM=_number, NDIG=_digits, NTEL=_telephone),
    _form("9999999999", r"(?P<low>\d{10,15})", NDIG=_digits, NUM=_number, NTEL=_telephone),
    _form("long", r"\d+", NDIG=_digits),
)
DIGITS_AND_MARKS = (
    _form("9.99", r"(?P<low>(?P<hour>0\d)\.(?P<minute>[0-5]\d))", NTIME=dates.clock, VERSION=_point),
    _form(
        "9.99",
        rf"(?P<low>(?P<hour>{HOUR})\.(?P<minute>{SIXTY}))",
        "NUM VERSION",
        NUM=_number,
        VERSION=_point,
        NTIME=dates.clock,
    ),
    _form("9.9", r"(?P<low>\d{1,3}\.\d\d?)", NUM=_number, VERSION=_point),
    _form("+9", r"\+(?:[-. ()]{0,2}\d){8,15}", NTEL=_telephone),
    _form("9,999", rf"(?P<low>{SIGN}?{NUMBER})", NUM=_number),
    # No span of years runs from so early in one century into the next.
    _form("9/1999", r"(?P<year>(?:19|20)(?:1[3-9]|[2-8]\d))-(?P<month>0[1-9]|1[0-2])", NDATE=dates.month_and_year),
    _form("1999-99", rf"(?P<low>{YEAR})[-–—/](?P<high>\d\d?|{YEAR})", YEARS=_years, RANGE=_to, NDIG=_digits),
    _form("999-9999", r"\d{3}-\d{4}", NTEL=_telephone, RANGE=_to, NDIG=_digits),
    _form("99999-9999", r"\d{5}-\d{4}", NZIP=_digits, NDIG=_digits),
    _form(
        "99-99",
        rf"\d{{1,3}}{DASH}\d{{1,3}}",
        RANGE=_to,
        SCORE=_to,
        NDIG=_digits,
        YEARS=_years,
        MATH=joined_by("minus"),
        NIDE=_pairs,
    ),
    _form("9999-9999", rf"\d+{DASH}\d+", RANGE=_to, NDIG=_digits, NTEL=_telephone),
    _form("24/7", any_of(listed("idioms")), NUM=_cardinals),
    _form(
        "1/4",
        rf"(?={_COMMON_FRACTION}$)(?P<low>{_DAY_AND_MONTH})",
        "FRACTION RATING",
        FRACTION=_number,
        NDATE=_date,
        RATING=_out_of,
        RATIO=_to,
    ),
    _form(
        "9/31",
        rf"(?=\d+/(?:1[7-9]|[23]\d)$|(?:1[1-9]|[23]\d)/\d$){_DAY_AND_MONTH}",
        "NUM",
        NDATE=_date,
        NUM=_cardinals,
        RATIO=_to,
    ),
    _form(
        "9/9",
        rf"(?=[1-9]\d?/[1-9])(?P<low>{_DAY_AND_MONTH})",
        "NUM",
        NDATE=_date,
        NUM=_cardinals,
        RATIO=_to,
        RATING=_out_of,
        FRACTION=_number,
    ),
    _form("09/09", rf"(?=\d+/){_DAY_AND_MONTH}", NDATE=_date, NUM=_cardinals),
    _form("99/99", r"(?P<low>(?:[12]?[13579]|31)/32|[1-5]?[13579]/64)", FRACTION=_number),
    _form(
        "99/99",
        r"(?P<low>[1-9]\d?/[1-9]\d{0,2})",
        "NUM",
        NUM=_cardinals,
        FRACTION=_number,
        RATING=_out_of,
        RATIO=_to,
        SCORE=_for,
    ),
    _form("A999", r"[1-9]\d\d/(?:10|\d)", "NUM", NUM=_cardinals, SCORE=_for, RATIO=_to),
    _form("9.9/9", r"(?:\d\.\d\d?|0)/(?:4|5|10)", RATING=_out_of),
    _form(
        "9/1999",
        rf"(?P<month>{MONTH_NUMBER})/(?P<year>{YEAR})",
        NDATE=dates.month_and_year,
        NUM=_cardinals,
        NIDE=_pairs,
    ),
    _form("9_9/9", rf"(?P<low>{SIGN}?{FRACTION})", FRACTION=_number),
    _form(
        "1999-99-99",
        rf"(?P<year>{YEAR})\.(?P<month>{MONTH_NUMBER})\.(?P<day>{DAY})",
        "VERSION",
        NDATE=dates.year_first_date,
        VERSION=_point,
    ),
    _form(
        "1999-99-99", rf"(?P<year>{YEAR})([-/])(?P<month>{MONTH_NUMBER})\2(?P<day>{DAY})", NDATE=dates.year_first_date
    ),
    _form("9/9/1999", rf"{_DAY_AND_MONTH}(?P=mark)(?P<year>{YEAR})", NDATE=_date),
    _form("9/9/99", rf"(?=\d+/){_DAY_AND_MONTH}/(?P<year>\d\d)", NDATE=_date, NUM=_cardinals),
    _form("9.9.99", rf"(?=\d+\.){_DAY_AND_MONTH}\.(?P<year>\d\d)", "VERSION", VERSION=_point, NDATE=_date),
    _form("9-9-99", rf"{_DAY_AND_MONTH}-(?P<year>\d\d)", "SCORE", NDATE=_date, SCORE=_cardinals, NDIG=_digits),
    _form(
        "999-999-9999",
        r"(?:1[-. ])?(?:\(\d{3}\)[- ]?|\d{3}[-. ])\d{3}[-. ]\d{4}|\(?0\d{1,4}\)?(?: \d{2,8}){1,4}",
        NTEL=_telephone,
        NDIG=_digits,
    ),
    _form("9.9.9", r"(?=.*\d{3})\d{1,3}(?:\.\d{1,3}){3}", VERSION=codes.network_address),
    _form("9.9.9", r"\d+(?:\.\d+){2,}", VERSION=_point),
    _form("9-9-9", r"\d\d?(?:[-–]\d\d?){2,3}", SCORE=_cardinals, NDIG=_digits),
    _form("9-999-9", r"\d+(?:[- ]\d+){2,}", NDIG=_telephone, NTEL=_telephone),
    _form(
        "9:99",
        rf"(?P<hour>{HOUR}): ?(?P<minute>{SIXTY})",
        "NTIME NUM",
        NTIME=dates.clock,
        RATIO=_to,
        NUM=_cardinals,
        DURATION=dates.minutes,
    ),
    _form("9:99.9", _RACE_TIME, DURATION=dates.duration),
    _form(
        "9:99:99",
        rf"(?P<hour>\d\d?):(?P<minute>{SIXTY}):(?P<second>{SIXTY}(?:\.\d+)?)",
        DURATION=dates.duration,
        NTIME=dates.clock,
    ),
    _form("9:9", rf"{NUMBER}(?::{NUMBER})+", NUM=_cardinals, RATIO=_to),
    _form("9.9-9.9", AMOUNTS, RANGE=_number),
)
NUMERAL = _form("II", codes.ROMAN, "WORD", NUM=codes.roman_cardinal, NORD=codes.roman_ordinal, WORD=codes.unchanged)
WITH_WORDS = (
    _form(
        "month_9", rf"(?P<month>{MONTH})[ -]?{_DAYS}(?:-(?P<year>{YEAR}))?", NDATE=dates.written_date, NUM=_cardinals
    ),
    _form(
        "9_month",
        rf"{_DAYS}[ -]?(?P<month>{MONTH})(?:-(?P<year>\d\d|{YEAR}))?",
        NDATE=dates.written_date,
        NUM=_cardinals,
    ),
    _form("1999-99-99", _TIMESTAMP, NDATE=dates.timestamp),
    _form("month_1999", rf"(?P<month>{MONTH})[ -]?(?P<year>\d{{3,4}})", NYER=dates.month_and_year),
    _form("9_km", r"(?P<low>[5-9]|1\d|2[02-9])st", MEASURE=amounts.stones),
    _form("A999", r"\d{3}(?:\([a-z\d]\)){1,2}", NIDE=codes.statute),
    _form("A999", r"(?:144|240|360|480|576|720|1080|1440|2160)[pi]", NIDE=_pairs),
    _form("9th", rf"(?P<number>{amounts.WHOLE})(?:{NTH}s?|[ºª])", NORD=codes.ordinals),
    _form("1990s", r"(?P<low>(?P<year>[1-9]\d?0))(?P<unit>s)", "DECADE", DECADE=dates.decade, MEASURE=amounts.measure),
    _form("1990s", r"['’‘]?(?P<year>\d{1,3}0)['’]?s", DECADE=dates.decade),
    _form("'99", r"['’‘]\d\d", NYER=_years),
    _form("9%", rf"{AMOUNTS} ?[%‰]", PRCT=amounts.percent),
    _form("$9", rf"(?P<sign>{SIGN})?(?P<currency>{CURRENCY}) ?{AMOUNTS}", MONEY=amounts.money),
    _form(
        "$9_million",
        rf"(?P<sign>{SIGN})?(?P<currency>{CURRENCY}) ?{AMOUNTS}[ -]?(?P<scale>{SCALE})",
        BMONEY=amounts.money,
    ),
    _form("9_million", rf"{AMOUNTS} ?(?P<scale>{SCALE_WORD}|bn)", NUM=_number),
    _form("9pm", rf"{_CLOCK} ?(?P<half_day>{HALF_DAY}){_ZONE}", NTIME=dates.clock),
    _form("9:99:99_UTC", rf"(?=\d+:\d+:){_CLOCK} ?(?P<zone>{ZONE})", NTIME=dates.clock, DURATION=dates.duration),
    _form("9pm", rf"(?=\d+[:.]|\d{{4}}){_CLOCK} ?(?P<zone>{ZONE})", NTIME=dates.clock),
    _form("9:99.9", rf"{_RACE_TIME} (?:minutes|seconds)", DURATION=dates.duration),
    _form("9_BC", rf"\d{{1,4}}(?:{DASH}\d{{1,4}})? ?(?P<era>{ERA})", NYER=_years),
    _form(
        "1999_HP", rf"(?P<low>{YEAR}) (?=[A-Z]\D*$)(?P<unit>{UNIT})", MEASURE=amounts.measure, NYER=dates.year_in_place
    ),
    _form("1999_USD", rf"(?P<low>{YEAR}) (?P<currency>{CURRENCY})", MONEY=amounts.money, NYER=dates.year_in_place),
    _form("9-999-X", r"\d+(?:-\d+){1,3}-?[xX]", NDIG=_digits),
    _form("1-800-A", r"1-8\d\d-[\dA-Z-]*[A-Z][\dA-Z-]*", NTEL=codes.telephone_with_letters),
    _form(
        "9m",
        rf"(?!\d+,|\d{{4}}){AMOUNTS}(?P<scale>m)",
        "NIDE",
        MEASURE=amounts.metres,
        NUM=_number,
        DURATION=amounts.period,
        NIDE=_lettered,
    ),
    _form("9w", rf"{AMOUNTS}(?!m$){any_of(PERIODS)}", "NIDE", NIDE=_lettered, DURATION=amounts.period),
    _form("9h_9m", dates.PERIOD, DURATION=dates.duration),
    _form("9k", rf"{AMOUNTS}(?P<scale>[kKM])", "NIDE", NUM=_number, NIDE=_lettered),
    _form("9F", rf"{AMOUNTS}(?P<unit>[CF])", "NIDE NUM", NIDE=_lettered, MEASURE=amounts.temperature, NUM=_cardinals),
    _form(
        "9s",
        rf"{AMOUNTS}(?: (?=[LVW]))?(?P<unit>[sLVWt])",
        "NIDE",
        MEASURE=amounts.measure,
        NIDE=_lettered,
        NUM=_pairs,
    ),
    _form("9_km", rf"{AMOUNTS}(?: (?P<scale>{SCALE_WORD}))?[ -]?(?P<unit>{UNIT})", MEASURE=amounts.measure),
    _form("9_USD", rf"{AMOUNTS} ?(?P<currency>{CURRENCY})", MONEY=amounts.money),
    _form("9_million_USD", rf"{AMOUNTS} ?(?P<scale>{SCALE}) (?P<currency>{CURRENCY})", BMONEY=amounts.money),
    _form("km2", rf"(?P<per>per )?(?P<unit>{UNIT})(?<=\d)", MEASURE=amounts.bare_unit),
    _form("9'9", rf"(?P<feet>\d\d?)(?:['’′]| ?ft) ?(?P<inches>{AMOUNT})(?:[\"”″]| ?in)?", MEASURE=amounts.height),
    _form("9°9", rf"{NUMBER}°(?: ?{NUMBER}['′](?: ?{NUMBER}[\"″])?)? ?(?P<side>[NSEW])?", MEASURE=amounts.angle),
    _form("9/9th", rf"(?P<low>{FRACTION}){NTH}s?", FRACTION=_number),
    _form("0x9", rf"0[xX]{_HEX}+", NDIG=codes.by_character),
    _form("9x9", rf"(?P<sides>{NUMBER}(?: ?[x×] ?{NUMBER})+)", MEASURE=amounts.dimensions, MATH=amounts.arithmetic),
    _form("9x", rf"{NUMBER}[x×]", MATH=amounts.arithmetic),
    _form("9p", r"(?P<low>\d\d?)p", "NIDE", MONEY=amounts.pence, NIDE=_pairs),
    _form(
        "9x9_km", rf"(?P<sides>{NUMBER}(?: ?[x×] ?{NUMBER})+)[ -]?(?!s$)(?P<unit>{UNIT})", MEASURE=amounts.dimensions
    ),
    _form("9x9_km", rf"{_SIDE}(?: ?[x×] ?{_SIDE})+", MEASURE=amounts.sides),
    _form("9^9", rf"(?P<base>{NUMBER}|[A-Za-z]+)\^(?P<power>[-−]?\d+)", MATH=codes.power),
    _form("9^9", _POWER, MATH=codes.scientific),
    _form("9_km", rf"{_POWER} ?(?P<unit>{UNIT})", MEASURE=codes.scientific),
    _form("9e9", rf"(?P<low>{SIGN}?\d(?:\.\d+)?)[eE](?P<power>{SIGN}?\d\d?)", MATH=amounts.power_of_ten),
    _form("9+9", rf"(?=.*[+=*×÷^±]){SIGN}?{NUMBER}(?: ?[-−+=*×x÷/^±] ?{NUMBER})+", MATH=amounts.arithmetic),
    _form("v9.9", r"[vV]\d+(?:\.\d+)+|[vV]?\d+(?:\.\d+)*(?:\.[xX])+", VERSION=_point),
    _form("9_Kings", rf"(?P<number>[123]) {any_of(listed('numbered_books'))}", NUM=_cardinals, NORD=codes.book),
    _form("US_9", rf"(?:{any_of(ROADS)}[ -]?|I-)\d{{1,4}}[A-Z]?", NIDE=_pairs, NUM=_cardinals),
    _form("I", "[IVX]", "WORD", WORD=codes.unchanged, NUM=codes.roman_cardinal, NORD=codes.roman_ordinal),
    NUMERAL,
    _form("letters", r"\D*|\[[-–\d, ]+\]", WORD=codes.unchanged),
)
# Whatever is left is read where it stands.
CODES = (
    # A checksum or a UUID.
    _form(
        "0x9",
        rf"(?=.*\d[a-fA-F]+\d)(?:{_HEX}{{7,}}|{_HEX}{{8}}(?:-{_HEX}{{4}}){{4}}{_HEX}{{8}})",
        NDIG=codes.by_character,
    ),
    # The name of a file or a variable stays, as a path does. So does a footnote's mark that has lost its height.
    _form("letters", r"(?=.*[A-Za-z]).*_.*|.*[A-Za-z].*\.[a-z][a-z\d]*|[a-z]{4,}\.\d\d?", WORD=codes.unchanged),
    _form("A99", r"\D*\d\d?(?:\D+\d\d?)*\D*", "NIDE", NIDE=_pairs, NDIG=_digits),
    _form("A999", r"[A-Za-z]+-?(?:19[5-9]\d|20[0-3]\d)|[A-Z]\.\d{3}|[A-Z]+-?\d{3}s", NIDE=_pairs),
    _form("A999", r".*", "NIDE NUM", NIDE=_pairs, NUM=_cardinals, NDIG=_digits),
)
