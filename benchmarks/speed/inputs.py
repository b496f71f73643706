"""Kinds of text to time. Each is a list of documents."""

import random
import re
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import orjson

from pwsd.formats.files import open_input

_BYTES = 40_000_000
_FOREIGN = """Der Zug nach Berlin fährt heute wegen Bauarbeiten eine Stunde später ab.
Les enfants ont passé tout l'après-midi à jouer près de la rivière.
El ayuntamiento aprobó ayer el presupuesto para la nueva biblioteca.
Вчера вечером над городом прошла сильная гроза с градом.
Το καράβι έφτασε στο λιμάνι λίγο πριν από τα μεσάνυχτα.
Chúng tôi đã đi bộ qua cánh đồng để đến ngôi làng nhỏ.
Pociąg zatrzymał się na małej stacji pośrodku lasu.""".splitlines()


def documents(data: Path, size: int = _BYTES) -> list[str]:
    """Wikipedia's stubs, then its long articles."""
    return _up_to(size, _wikipedia(data))


def short_records(data: Path) -> list[str]:
    """A million clauses and short sentences."""
    clauses = (clause for text in _wikipedia(data) for clause in re.findall(r"\w[^,.\n]{15,70}[,.]", text))
    return [clause for _, clause in zip(range(1_000_000), clauses, strict=False)]


def dense_numbers(data: Path) -> list[str]:
    """Wikipedia's lines in which a tenth of the characters are digits, and made-up ledgers."""
    pick = random.Random(0).randint
    lines = (
        line for text in _wikipedia(data) for line in text.splitlines() if len(re.findall(r"\d", line)) * 10 > len(line)
    )
    ledger = (
        f"On {pick(1, 12)}/{pick(1, 28)}/{pick(1950, 2025)} at {pick(1, 12)}:{pick(10, 59)} pm, order {pick(1, 99999)} "
        f"of {pick(1, 900)} kg cost ${pick(1, 9999):,}.{pick(10, 99)}, up {pick(1, 60)}.{pick(0, 9)}%."
        for _ in count()
    )
    return _up_to(_BYTES // 4, ("\n".join(pair) for pair in zip(lines, ledger, strict=False)))


def not_english(data: Path) -> list[str]:
    pick = random.Random(0).choice
    return _up_to(_BYTES, (" ".join(pick(_FOREIGN) for _ in range(20)) for _ in count()))


KINDS: dict[str, Callable[[Path], list[str]]] = {
    "documents": documents,
    "1M short records": short_records,
    "dense numbers": dense_numbers,
    "not English": not_english,
}


def _wikipedia(data: Path) -> Iterator[str]:
    for path in sorted(data.glob("corpus/wikipedia-*"), reverse=True):
        with open_input(path) as file:
            yield from (orjson.loads(line)["text"] for line in file)


def _up_to(size: int, texts: Iterator[str]) -> list[str]:
    taken = []
    while size > 0 and (text := next(texts, None)) is not None:
        taken.append(text)
        size -= len(text.encode())
    return taken
