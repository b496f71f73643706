"""The words that belong to a number, as they are written and as they are spoken."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Name(NamedTuple):
    one: str
    many: str


def _names(listing: str) -> dict[str, Name]:
    """Read entries such as "lb lbs = pound" and "ft = foot/feet". A plural that is not given takes an s."""
    names: dict[str, Name] = {}
    for entry in listing.split(";"):
        symbols, spoken = entry.split("=")
        one, _, many = " ".join(spoken.split()).partition("/")
        names |= dict.fromkeys(symbols.split(), Name(one, many or one + "s"))
    return names


def any_of(words: Iterable[str]) -> str:
    """Return a pattern that prefers the longest of the words."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) + ")"


_LENGTHS = _names("""km Km KM kms = kilometer; m = meter; cm = centimeter; mm = millimeter; µm μm = micrometer;
    nm = nanometer; mi = mile; yd yds = yard; ft = foot/feet; in = inch/inches""")
UNITS = {
    **_LENGTHS,
    **{
        written.format(symbol): Name(f"{power} {name.one}", f"{power} {name.many}")
        for power, ways in {
            "square": ("{}2", "{}²", "sq {}", "sq. {}", "sq{}"),
            "cubic": ("{}3", "{}³", "cu {}"),
        }.items()
        for written in ways
        for symbol, name in _LENGTHS.items()
    },
    **_names("""′ ' = foot/feet; ″ " ” = inch/inches; nmi = nautical mile; ly = light year; AU = astronomical unit;
    Å = angstrom; ha = hectare; kg Kg KG kgs = kilogram; g = gram; mg = milligram; µg μg mcg = microgram; ng = nanogram;
    lb lbs = pound; oz = ounce; cwt = hundredweight/hundredweight; t = tonne; L l = liter; ml mL = milliliter;
    cl = centiliter; dl dL = deciliter; cc = c c/c c; gal = gallon; qt = quart; tsp = teaspoon;
    tbsp Tbsp = tablespoon; h hr hrs = hour; min mins = minute; s sec secs = second; ms = millisecond;
    µs μs = microsecond; ns = nanosecond; yr yrs = year; mph MPH = mile per hour/miles per hour;
    kph kmh kmph = kilometer per hour/kilometers per hour; kn kt kts = knot; mpg = mile per gallon/miles per gallon;
    rpm RPM = revolution per minute/revolutions per minute; bpm BPM = beat per minute/beats per minute;
    fps = frame per second/frames per second; ppm = part per million/parts per million; Hz = hertz/hertz;
    kHz KHz khz = kilohertz/kilohertz; MHz Mhz mhz = megahertz/megahertz; GHz Ghz ghz = gigahertz/gigahertz;
    W = watt; mW = milliwatt; kW KW kw = kilowatt; MW = megawatt; GW = gigawatt; Wh = watt hour;
    kWh = kilowatt hour; MWh = megawatt hour; GWh = gigawatt hour; TWh = terawatt hour; V = volt; mV = millivolt;
    kV = kilovolt; mA = milliampere; mH = millihenry/millihenries;
    mAh = milliamp hour; Ω = ohm; eV = electron volt; keV = kiloelectron volt;
    MeV = megaelectron volt; GeV = gigaelectron volt; hp HP = horsepower/horsepower;
    bhp = brake horsepower/brake horsepower; shp = shaft horsepower/shaft horsepower; kN = kilonewton;
    Nm = newton meter; lbf = pound of force/pounds of force; kJ = kilojoule; MJ = megajoule; cal = calorie;
    kcal = kilocalorie; Pa = pascal; hPa = hectopascal; kPa = kilopascal; MPa = megapascal; GPa = gigapascal;
    mbar = millibar; psi = pound per square inch/pounds per square inch; atm = atmosphere; mol = mole;
    mmHg = millimeter of mercury/millimeters of mercury; mmol = millimole; dB = decibel; kDa = kilodalton;
    kB KB = kilobyte; MB = megabyte; GB = gigabyte; TB = terabyte; KiB = kibibyte; MiB = mebibyte; GiB = gibibyte;
    kbit = kilobit; Mbit = megabit; Gbit = gigabit; kbps Kbps = kilobit per second/kilobits per second;
    Mbps = megabit per second/megabits per second; Gbps = gigabit per second/gigabits per second; px = pixel;
    ° = degree; °C ºC ℃ = degree Celsius/degrees Celsius; °F ºF ℉ = degree Fahrenheit/degrees Fahrenheit; ¢ = cent"""),
    "fl oz": Name("fluid ounce", "fluid ounces"),
}
# What may follow a slash, besides a unit.
RATES = {
    **{word: word for word in ("second", "minute", "hour", "day", "night", "week", "month", "year")},
    **{word: word for word in ("person", "user", "share", "gallon", "barrel", "acre", "mile", "unit")},
    **{"mo": "month", "wk": "week"},
}

CURRENCIES = _names("""$ US$ = dollar; USD = United States dollar; A$ AU$ AUD = Australian dollar;
    C$ CA$ CAD = Canadian dollar; NZ$ NZD = New Zealand dollar; HK$ HKD = Hong Kong dollar; S$ SGD = Singapore dollar;
    NT$ = Taiwan dollar; R$ BRL = real; £ GB£ GBP = pound; € EUR = euro; ¥ JPY = yen/yen; CNY RMB = yuan/yuan;
    ₹ Rs Rs. INR = rupee; ₩ KRW = won/won; ₽ = ruble; ₱ = peso; ₪ = shekel; ₦ = naira/naira; ₺ = lira/lira;
    ₫ = dong/dong; ฿ = baht/baht; ₴ = hryvnia; ₿ = bitcoin; CHF = Swiss franc; DM = German mark;
    SEK = Swedish krona/Swedish kronor; NOK = Norwegian krone/Norwegian kroner; DKK = Danish krone/Danish kroner""")
CENTS = _names("dollar euro = cent; pound = penny/pence")  # By the last word of the currency's name.

SCALES = ("thousand", "million", "billion", "trillion", "lakh", "lakhs", "crore", "crores")
SCALE_WORDS = (*SCALES, *map(str.title, SCALES))
SCALE_LETTERS = {
    **dict.fromkeys(("k", "K"), "thousand"),
    **dict.fromkeys(("m", "M", "mn", "mln", "MM"), "million"),
    **dict.fromkeys(("b", "B", "bn", "Bn", "bln"), "billion"),
    **dict.fromkeys(("t", "T", "tn", "trn"), "trillion"),
}

MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
MONTHS = {
    written: name
    for name in MONTH_NAMES
    for short in (name[:3], name[:4] if name == "September" else name)
    for cased in (name, short, *([short + "."] if short != name else []))
    for written in (cased, cased.upper(), *([] if name in ("March", "May") else [cased.lower()]))
}
# Before a date. "Sun" is left out, since there it is more often a newspaper.
WEEKDAYS = {
    short + stop: name
    for name in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
    for short in (name[:3], {"Tuesday": "Tues", "Thursday": "Thurs"}.get(name, name[:3]))
    for stop in ("", ".")
}
HALF_DAYS = ("am", "pm", "AM", "PM", "a.m.", "p.m.", "A.M.", "P.M.", "a.m", "p.m", "A.M", "P.M")
ZONES = (
    *("UTC", "GMT", "BST", "CET", "CEST", "EET", "MSK", "IST", "SGT", "JST", "KST", "AEST", "AEDT", "NZST"),
    *("AST", "ET", "EST", "EDT", "CT", "CST", "CDT", "MST", "MDT", "PT", "PST", "PDT", "HST"),
)
ERAS = ("BC", "BCE", "AD", "CE", "B.C.", "A.D.", "B.C", "A.D")
SPACE_ENTITIES = ("&nbsp;", "&#160;", "&#xa0;", "&#xA0;", "&thinsp;", "&#8201;", "&#x2009;", "&#8239;", "&#x202F;")
ROADS = ("US", "SR", "CR", "SH")
COMPASS = {"N": "north", "S": "south", "E": "east", "W": "west"}

# Abbreviations that only make sense before a number.
LABELS = {
    **dict.fromkeys(("p.", "pg."), "page"),
    **dict.fromkeys(("pp.", "Pp."), "pages"),
    **dict.fromkeys(("No.", "no.", "NO.", "#", "№"), "number"),
    **dict.fromkeys(("Nos.", "nos."), "numbers"),
    "§": "section",
}
SIGNS = {"-": "minus", "−": "minus", "–": "minus", "+": "plus", "±": "plus or minus"}
OPERATORS = {**SIGNS, "=": "equals", "*": "times", "×": "times", "x": "times", "÷": "divided by", "/": "over"}
OPERATORS["^"] = "to the power of"
