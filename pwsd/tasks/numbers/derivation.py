"""Derive a number's sense from its spoken form: the sense is the one whose reading gives that form."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product

from pwsd.tasks.numbers import words
from pwsd.tasks.numbers.reading import Parsed, parse, say
from pwsd.tasks.numbers.spoken_forms import Said, Sentence
from pwsd.tasks.numbers.words import Style

Span = tuple[int, int]

# Where several senses sound alike, Google's class picks among them. Failing that, the form's own order does.
_SENSES_OF_CLASS = {
    "CARDINAL": ("NUM", "RANGE"),
    "DECIMAL": ("NUM",),
    "DATE": ("NYER", "NDATE", "YEARS"),
    "DIGIT": ("NDIG",),
    "TELEPHONE": ("NDIG",),  # Nearly all are ISBNs.
    "ADDRESS": ("NIDE",),
    "TIME": ("NTIME", "DURATION"),
    "MEASURE": ("MEASURE",),
}
_STYLE = Style()
_COUNTS = [*map(str, range(20)), *map(str, range(20, 101, 10)), "1000", "1000000", "1000000000"]
_NUMBER_WORDS = {read(count, _STYLE).split()[-1] for count in _COUNTS for read in (words.cardinal, words.ordinal)}
_NUMBER_WORDS |= {*map(words.plural, _NUMBER_WORDS), "point", "half", "halves", "quarter", "quarters"}
_NUMBER_WORDS -= {"seconds"}
_SILENT = {"and", "the", "of", "to", "sil", "a", "an"}
_FALLING_PAIR = re.compile(r"(\d\d?)[-–](\d\d?)")
_MOST_COMBINATIONS = 500


def derive_senses(sentence: Sentence, spans: Sequence[Span]) -> list[str | None]:
    """Return the sense of each span, or None where the data is doubtful or no reading gives what it says."""
    return [sense for group, said in _groups(spans, sentence.tokens) for sense in _senses(sentence.text, group, said)]


def _groups(spans: Sequence[Span], tokens: Sequence[Said]) -> Iterator[tuple[list[Span], list[Said]]]:
    """Pair spans with the data's tokens. "May 5, 1990" is one token there and two spans here; "4-1" the reverse."""
    at = place = 0
    while at < len(spans):
        while tokens[place].end <= spans[at][0]:
            place += 1
        first_span, first_token, end = at, place, spans[at][1]
        while True:
            if at < len(spans) and spans[at][0] < end:
                end, at = max(end, spans[at][1]), at + 1
            elif place < len(tokens) and tokens[place].start < end:
                end, place = max(end, tokens[place].end), place + 1
            else:
                break
        yield list(spans[first_span:at]), list(tokens[first_token:place])


def _senses(text: bytes, spans: list[Span], said: list[Said]) -> Sequence[str | None]:
    parsed = [parse(text[start:end].decode()) for start, end in spans]
    if any(token.is_doubtful for token in said):
        return [None] * len(spans)
    kinds = [token.kind for token in said]
    if not any(kinds) and [number.text for number in parsed] == ["2000"]:  # A year, or a count? Nothing tells.
        return [None]
    heard = folded(" ".join(token.spoken for token in said))
    choices = [[(sense, folded(say(number, sense, _STYLE))) for sense in _ranked(number, kinds)] for number in parsed]
    for compared in list, number_words:
        for choice in islice(product(*choices), _MOST_COMBINATIONS):
            if compared([word for _, reading in choice for word in reading]) == compared(heard):
                # The data leaves many true numerals unread.
                return [None if sense == "WORD" and len(said[0].spoken) > 1 else sense for sense, _ in choice]
    return [None] * len(spans)


def _ranked(number: Parsed, kinds: Sequence[str]) -> list[str]:
    preferred = [sense for kind in kinds for sense in _SENSES_OF_CLASS.get(kind, ())]
    if (pair := _FALLING_PAIR.fullmatch(number.text)) and int(pair[1]) >= int(pair[2]):
        preferred.insert(0, "SCORE")
    if number.form.head == "999-999-9999":
        preferred.insert(0, "NTEL")
    return [sense for sense in dict.fromkeys([*preferred, *number.form.readers]) if sense in number.form.readers]


def folded(spoken: str) -> list[str]:
    """Leave out what is only style."""
    found = re.findall("[a-z]+", spoken.lower().replace("_letter", ""))
    return ["zero" if word in ("o", "oh") else word for word in found if word not in _SILENT]


def number_words(spoken: list[str]) -> list[str]:
    return [word for word in spoken if word in _NUMBER_WORDS]
