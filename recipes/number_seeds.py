"""Seeds that raw text labels itself.

Where a spelling settles the sense, its sentence can teach a spelling that does not: "8 minutes" becomes "8m", a
duration, and "1,250 goats" becomes "1250 goats", a count. The rules are in `data/number-patterns.toml`.
"""

import random
import re
import tomllib
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pwsd.formats.batch import Batch
from pwsd.kernels.strings import Strings
from pwsd.tasks.numbers.reading import parse
from pwsd.tasks.numbers.spans import find_spans
from pwsd.tasks.numbers.vocabulary import MONTH_NAMES, SCALES, UNITS, any_of, listed
from pwsd.text.tokenizer import tokenize

_RULES = Path(__file__).with_name("data") / "number-patterns.toml"
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}[.?!]) (?=[A-Z“\"])|\n")
_NUMBER = re.compile(r"(?=[\dIVXot])(?<![\w.,$£€/–-])(?:\d+(?:[-–.,:/]\d+)*|[IVX]+\b|(?:one|two|three)-[a-z]+)")
_LONGEST_SENTENCE, _REACH = 300, 40  # Characters.
_PARTS = {
    "MONTH": any_of(MONTH_NAMES),
    "YEAR": r"(?:1[5-9]\d\d|20[012]\d)(?<!00)",
    "PLURAL": r"[a-z]{2,}[^\Wisua]s\b",
    "UNIT": any_of([*UNITS, *SCALES]),
    "RULER": any_of(listed("rulers")),
    "BOOK": any_of(listed("numbered_books")),
}
# What a rule may write, besides the number itself.
_DRAWS: dict[str, Callable[[random.Random], object]] = {
    "year": lambda draw: draw.randint(1100, 2030) if draw.random() < 0.3 else draw.randint(1800, 2030),
    "recent": lambda draw: draw.randint(2005, 2030),
    "month": lambda draw: draw.randint(1, 12),
    "day": lambda draw: draw.randint(1, 12) if draw.random() < 0.5 else draw.randint(1, 31),
    "two": lambda draw: draw.randint(10, 26),
    "digit": lambda draw: draw.randint(2, 9),
    "count": lambda draw: draw.choice(("two", "three", "four", "six", "ten", "twelve", "several", "many", "some")),
    "model": lambda draw: draw.choice([draw.randint(2, 9), draw.randint(11, 99), draw.randint(101, 999)]),
    "zip": lambda draw: draw.randint(10000, 99999),
    "ruler": lambda draw: draw.choice(listed("rulers")),
    "book": lambda draw: draw.choice(listed("numbered_books")),
}


class Seed(NamedTuple):
    sentence: str
    target: str
    label: str
    start: int


type Places = Mapping[str, Sequence[tuple[str, int]]]  # Each number's sentences, and its start in them.


def places_of_numbers(texts: Iterable[str]) -> Places:
    places = defaultdict(list)
    sentences = (sentence for text in texts for sentence in _SENTENCE_END.split(text))
    for sentence in dict.fromkeys(one for one in sentences if len(one) <= _LONGEST_SENTENCE):
        for found in _NUMBER.finditer(sentence):
            places[found[0]].append((sentence, found.start()))
    return places


def seeds_by_pattern(places: Places) -> Iterator[Seed]:
    for rule in tomllib.loads(_RULES.read_text("utf-8"))["rule"]:
        yield from _usable(list(islice(_seeds_of(rule, places), 3 * rule["most"])))[: rule["most"]]


def with_other_digits(seeds: Iterable[Seed], copies: int) -> list[Seed]:
    """Repeat each seed with digits that give the same form, so that the model learns its context."""
    varied = []
    for seed in seeds:
        draw, form = random.Random(zlib.crc32(seed.sentence.encode())), parse(seed.target).form
        redrawn = ("".join(_redrawn(one, draw) for one in seed.target) for _ in range(20 * copies))
        for target in [seed.target, *islice((one for one in redrawn if parse(one).form is form), copies - 1)]:
            varied.append(_replaced(seed.sentence, seed.start, seed.start + len(seed.target), target, seed.label))
    return _usable(varied)


def _redrawn(character: str, draw: random.Random) -> str:
    return draw.choice("123456789") if character in "123456789" and draw.random() < 0.5 else character


def _seeds_of(rule: Mapping[str, Any], places: Places) -> Iterator[Seed]:
    number, right, topic = (_compiled(rule.get(part, "")) for part in ("number", "right", "topic"))
    left = _compiled(f"(?:{rule.get('left', '')})$")
    found = [(*place, written) for written, some in places.items() if number.fullmatch(written) for place in some]
    draw = random.Random(0)
    draw.shuffle(found)
    for sentence, start, written in found:
        after = right.match(sentence, start + len(written))
        before = after and left.search(sentence, max(start - _REACH, 0), start)
        if after and before and topic.search(sentence):
            values = {name: pick(draw) for name, pick in _DRAWS.items()}
            values |= {"number": written, "bare": written.replace(",", ""), "tail": written[-2:]}
            target = draw.choice(rule.get("write", ["{number}"])).format_map(values)
            first = before.start(1) if before.lastindex else start
            last = after.end(1) if after.lastindex else after.start()
            yield _replaced(sentence, first, last, target, rule["label"])


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"<([A-Z]+)>", lambda part: _PARTS[part[1]], pattern))


def _replaced(sentence: str, start: int, end: int, written: str, label: str) -> Seed:
    """A word that is written before the number is no part of the target."""
    target = re.sub("^[A-Za-z]{2,} ", "", written)
    return Seed(sentence[:start] + written + sentence[end:], target, label, start + len(written) - len(target))


def _usable(seeds: Sequence[Seed]) -> list[Seed]:
    """Keep the seeds whose target starts in a number that can take their label."""
    texts = Strings.of(seed.sentence for seed in seeds)
    spans, data = find_spans(tokenize(Batch(texts))), texts.data.tobytes()

    def is_usable(seed: Seed, offset: int) -> bool:
        start = offset + len(seed.sentence[: seed.start].encode())
        at = spans.end.searchsorted(start, "right")
        if at == len(spans) or spans.start[at] > start:
            return False
        return seed.label in parse(data[spans.start[at] : spans.end[at]].decode()).form.readers

    return [seed for seed, offset in zip(seeds, texts.offsets.tolist(), strict=False) if is_usable(seed, offset)]
