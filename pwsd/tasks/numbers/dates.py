"""Readings of when: dates, years and times."""

import re

from pwsd.tasks.numbers import vocabulary, words
from pwsd.tasks.numbers.amounts import Match, counted
from pwsd.tasks.numbers.vocabulary import MONTH_NAMES, MONTHS, SIGNS, UNITS, any_of
from pwsd.tasks.numbers.words import Style

MONTH = any_of(MONTHS)
MONTH_NUMBER = "(?:1[0-2]|0?[1-9])"
DAY = r"(?:3[01]|[12]\d|0?[1-9])"
NTH = "(?:st|nd|rd|th|ST|ND|RD|TH)"
YEAR = r"(?:1\d{3}|20\d\d)"
HOUR = r"(?:2[0-4]|[01]?\d)"
SIXTY = r"[0-5]\d"
HALF_DAY = any_of(vocabulary.HALF_DAYS)
ZONE = any_of([*vocabulary.ZONES, "Z"])
ERA = any_of(vocabulary.ERAS)
PERIOD = (  # Two parts at least.
    r"(?=\d+[a-z]+ ?\d)(?:(?P<day>\d\d?)d ?(?=\d+h))?(?:(?P<hour>\d\d?)h ?)?"
    r"(?:(?P<minute>\d\d?)m(?:in)? ?)?(?:(?P<second>\d\d?(?:\.\d+)?)s)?"
)
_PARTS = {"day": vocabulary.PERIODS["d"], "hour": UNITS["h"], "minute": UNITS["min"], "second": UNITS["s"]}


def years(match: Match, style: Style) -> str:
    """Read a year or a range of two, with any era."""
    spoken = " to ".join(_year(year, style) for year in re.findall(r"\d+", match[0]))
    era = match.groupdict().get("era")
    return f"{spoken} {words.spelled(era)}" if era else spoken


def year_in_place(match: Match, style: Style) -> str:
    """Read the year of "in 2005 HP released", and keep the word that looked like a unit."""
    return words.year(match["low"], style) + match.string[match.end("low") :]


def decade(match: Match, style: Style) -> str:
    return words.plural(words.year(match["year"], style).removeprefix("one "))


def month_and_year(match: Match, style: Style) -> str:
    return f"{_month_name(match['month'])} {_year(match['year'], style)}"


def written_date(match: Match, style: Style) -> str:
    """Read a date that names its month, in the order in which it is written."""
    day_first = match.start("day") < match.start("month")
    if match["last_day"] and not (style.british or match["year"] or re.search(rf"\d{NTH}", match[0])):
        days = " to ".join(words.cardinal(day, style) for day in match.group("day", "last_day"))
        return f"{days} {MONTHS[match['month']]}" if day_first else f"{MONTHS[match['month']]} {days}"
    return _date(match["month"], [match["day"], match["last_day"]], match["year"], day_first, style)


def year_first_date(match: Match, style: Style) -> str:
    return _date(match["month"], [match["day"]], match["year"], style.british, style)


def timestamp(match: Match, style: Style) -> str:
    """Read a date and time of ISO 8601, with any offset from UTC."""
    spoken = [year_first_date(match, style), "at", clock(match, style)]
    if match["utc"]:
        spoken.append(words.spelled("UTC"))
    if match["sign"]:
        spoken += [SIGNS[match["sign"]], words.cardinal(match["hours"], style)]
        spoken += [words.second_pair(match["minutes"])] if int(match["minutes"] or 0) else []
    return " ".join(spoken)


def numeric_date(match: Match, style: Style) -> str:
    """Read 3/4/2020. Where either number could be the month, the locale says which."""
    first, second = match["first"], match["second"]
    day_first = int(first) > 12 or (style.british and int(second) <= 12)
    day, month = (first, second) if day_first else (second, first)
    return _date(month, [day], match.groupdict().get("year"), day_first or style.british, style)


def clock(match: Match, style: Style) -> str:
    parts = match.groupdict()
    hour, minute, half_day = parts["hour"], parts.get("minute") or "00", parts.get("half_day")
    spoken = [words.cardinal(hour, style)]
    if minute != "00":
        spoken.append(words.second_pair(minute))
    elif not half_day:
        spoken.append("o'clock" if 1 <= int(hour) <= 12 else "hundred")
    if (parts.get("second") or "00") != "00":
        spoken += ["and", counted(parts["second"], UNITS["s"], style)]
    return " ".join([*spoken, *(words.spelled(letters) for letters in (half_day, parts.get("zone")) if letters)])


def military_time(match: Match, style: Style) -> str:
    hour, minute = match[0][:2], match[0][2:]
    return f"{words.digits(hour) if hour[0] == '0' else words.cardinal(hour, style)} {words.second_pair(minute)}"


def duration(match: Match, style: Style) -> str:
    parts = match.groupdict()
    *most, last = [counted(parts[part], name, style) for part, name in _PARTS.items() if parts.get(part)]
    return " ".join([*most, "and", last, *([words.spelled(parts["zone"])] if parts.get("zone") else [])])


def minutes(match: Match, style: Style) -> str:
    """Read 4:00 as a length of time. "Four thirty" needs no units, which may be hours and minutes."""
    first, second = match["hour"], match["minute"]
    if second == "00":
        return counted(first, UNITS["min"], style)
    return clock(match, style) if int(first) else counted(second, UNITS["s"], style)


def _year(year: str, style: Style) -> str:
    """Say 209 and 1004 in full, as 2004 is: "ten oh four" sounds like a time of day."""
    return words.cardinal(year, style) if re.fullmatch(r"(?:[1-9]|10)0\d", year) else words.year(year, style)


def _month_name(month: str) -> str:
    return MONTH_NAMES[int(month) - 1] if month.isdigit() else MONTHS[month]


def _date(month: str, days: list[str], year: str | None, day_first: bool, style: Style) -> str:
    nths = [words.ordinal(day, style) for day in days if day]
    if day_first:
        spoken = f"{'' if style.after_determiner else 'the '}{' to the '.join(nths)} of {_month_name(month)}"
    else:
        spoken = f"{_month_name(month)} {'the ' if style.british else ''}{' to '.join(nths)}"
    return f"{spoken}{'' if day_first else ','} {_year(year, style)}" if year else spoken
