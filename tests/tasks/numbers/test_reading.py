"""No reading changes or drops a value, whatever sense it is given."""

import re
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pwsd.tasks.numbers import spelling
from pwsd.tasks.numbers.forms import SENSES
from pwsd.tasks.numbers.reading import ALL_FORMS, parse, read
from pwsd.tasks.numbers.vocabulary import MONTH_NAMES
from pwsd.tasks.numbers.words import Style

SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
SCALES = ["thousand", "million", "billion", "trillion", "quadrillion", "quintillion", "sextillion"]
VALUES = {"oh": 0, **{word: n for n, word in enumerate(SMALL)}, **{word: 20 + 10 * n for n, word in enumerate(TENS)}}
IRREGULAR = {"first": "one", "second": "two", "third": "three", "fifth": "five", "eighth": "eight", "ninth": "nine"}
IRREGULAR |= {"twelfth": "twelve", "half": "two", "halve": "two", "quarter": "four", "sixe": "six"}
NUMBER_WORDS = {*VALUES, *SCALES, "hundred"}
STYLES = st.builds(Style, st.booleans(), st.booleans(), st.booleans())


def plain_word(word):
    """Turn ordinals and plurals into the cardinal's word."""
    for base in word, re.sub("s$", "", word), re.sub("ies$|ieths?$", "y", word), re.sub("ths?$", "", word):
        if IRREGULAR.get(base, base) in NUMBER_WORDS:
            return IRREGULAR.get(base, base)
    return word


def small_value(word):
    return sum(VALUES[part] for part in word.split("-"))


def as_cardinal(words):
    total = group = 0
    for word in words:
        if word in SCALES:
            total, group = total + group * 1000 ** (SCALES.index(word) + 1), 0
        else:
            group = group * 100 if word == "hundred" else group + small_value(word)
    return total + group


def digits_of(spoken):
    """Read words back: a string of digits for each run of number words."""
    spoken = re.sub(r"(hundred|thousand|illion) and ", r"\1 ", spoken)
    tokens = re.findall(rf"(?:{'|'.join(TENS)})-[a-z]+|[A-Za-z]+|[^\s-]", spoken)
    words = ["-".join(map(plain_word, token.split("-"))) for token in tokens]
    runs = [
        list(run) for is_number, run in groupby(words, lambda word: word.split("-")[-1] in NUMBER_WORDS) if is_number
    ]
    is_cardinal = [bool({"hundred", *SCALES} & set(run)) for run in runs]
    return [
        str(as_cardinal(run)) if whole else "".join(str(small_value(word)) for word in run)
        for run, whole in zip(runs, is_cardinal, strict=True)
    ]


def all_readings(written, style):
    return {sense: read(written, sense, style) for sense in parse(written).form.readers}


@settings(max_examples=300)
@given(st.text("0123456789", min_size=1, max_size=30) | st.integers(0, 2200).map(str), STYLES)
def test_digits_read_back_in_every_sense(written, style):
    for sense, spoken in all_readings(written, style).items():
        [heard] = digits_of(spoken)
        assert int(heard) == int(written) if sense in ("NUM", "NTIME") else heard == written, (sense, spoken)


@settings(max_examples=300)
@given(
    st.sampled_from(["{}", "-{}", "{}%", "{} km", "{}mph", "${} billion", "{} °C", "{}-year-old", "p. {}", "¥{}"]),
    st.integers(0, 10**22),
    st.text("0123456789", max_size=5),
    STYLES,
)
def test_amounts_read_back(frame, whole, places, style):
    written = frame.format(f"{whole:,}.{places}" if places else f"{whole:,}")
    spoken = read(written, parse(written).form.usual_sense, style)
    assert digits_of(spoken.removesuffix(" billion dollars").removesuffix(" billion dollar")) == [
        str(whole),
        *filter(None, [places]),
    ]
    assert spoken.startswith("minus") == written.startswith("-")


@given(st.integers(1, 10**7), st.integers(1, 99))
def test_money_reads_back(dollars, cents):
    assert digits_of(read(f"${dollars:,}.{cents:02}", "MONEY", Style())) == [str(dollars), str(cents)]


@given(st.dates().filter(lambda date: 1000 <= date.year < 2100), st.booleans())
def test_dates_read_back(date, british):
    written = f"{date.day}/{date.month}/{date.year}" if british else f"{date.month}/{date.day}/{date.year}"
    for form in written, date.isoformat():
        spoken = read(form, "NDATE", Style(british))
        assert MONTH_NAMES[date.month - 1] in spoken
        assert digits_of(spoken) == [str(date.day), str(date.year)]


@given(st.integers(0, 23), st.integers(1, 59))
def test_times_read_back(hour, minute):
    assert digits_of(read(f"{hour}:{minute:02}", "NTIME", Style())) == [f"{hour}{minute:02}"]


@settings(max_examples=400)
@given(
    st.lists((st.integers(1, 130) | st.integers(1, 99999)).filter(lambda n: n % 10), min_size=1, max_size=4),
    st.sampled_from("-–:/.xA"),
    STYLES,
)
def test_joined_numbers_keep_their_digits_in_order(numbers, mark, style):
    written = mark.join(map(str, numbers))
    for sense, spoken in all_readings(written, style).items():
        if sense not in ("NDATE", "DURATION"):  # These say a month's name, and "seconds".
            spoken = re.sub(" seconds?$", "", spoken) if sense == "NTIME" else spoken
            assert "".join(digits_of(spoken)) == re.sub(r"\D", "", written), (sense, spoken)


@pytest.mark.parametrize("form", ALL_FORMS, ids=lambda form: form.head)
def test_a_form_has_known_senses_and_a_reader_for_its_plain_ones(form):
    assert set(form.plain) <= set(form.readers) <= set(SENSES)


@settings(max_examples=500)
@given(
    st.lists(st.integers(0, 31).map(str) | st.sampled_from([*"0-/.:, sm$", "1984", "pm", "May"]), max_size=6).map(
        "".join
    )
)
def test_a_spelling_of_a_form_has_one_of_its_shapes(written):
    shape = re.sub(r"\d", "9", written)
    assert all(form.shapes.fullmatch(shape) for form in ALL_FORMS if form.regex.fullmatch(written))


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"15-.,$ ", "000", "234", "US", "CAD", "sq", "km"]), max_size=7).map("".join))
def test_a_spelling_that_looks_tidy_is(written):
    assert spelling.MAY_BE_UNTIDY.search(written) or spelling.tidied(spelling.as_plain_text(written)) == written
