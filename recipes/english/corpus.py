"""The raw text to learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import orjson

from pwsd.formats.batch import Batch
from pwsd.formats.files import read_input
from pwsd.kernels.strings import Strings
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import Tokens


@dataclass(frozen=True)
class Part:
    texts: Strings
    weight: int = 1  # How many times it counts.

    @classmethod
    def read(cls, path: str, weight: int = 1) -> Part:
        return cls(Strings.of(orjson.loads(line)["text"] for line in read_input(path).splitlines()), weight)


def tokenized(parts: Sequence[Part]) -> Iterator[tuple[Tokens, int]]:
    """Tokenize anew on each pass, which is quick and keeps one part's tokens in memory."""
    for part in parts:
        yield tokenize(Batch(part.texts)), part.weight
