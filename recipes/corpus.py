"""The raw text to learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import orjson

from pwsd.formats.batch import Batch
from pwsd.formats.files import read_input
from pwsd.kernels.strings import Strings
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import Tokens

WIKIPEDIA_FILES = 12


_GENRES = """fiction-01 fiction-02 forum-01 government-01 news-01 stories-01 technical-01 technical-02 textbook-01
    textbook-02"""


# The files are named one by one, so that no artefact learns from a file that its card does not credit.
def wikipedia(data: Path, count: int) -> list[Path]:
    return [data / "corpus" / f"wikipedia-{number:02}.jsonl.zst" for number in range(count)]


def everyday(data: Path) -> list[Path]:
    return [data / "corpus" / f"{name}-00.jsonl.zst" for name in ("oanc", "state-of-the-union")]


def genres(data: Path) -> list[Path]:
    return [data / "corpus" / f"{name}.jsonl.zst" for name in _GENRES.split()]


def corpus_files(data: Path, wikipedia_files: int) -> list[Path]:
    return [*everyday(data), *wikipedia(data, wikipedia_files)]


def all_genres(data: Path, wikipedia_files: int) -> list[Path]:
    return [*genres(data), *corpus_files(data, wikipedia_files)]


def read_texts(path: Path) -> Iterator[str]:
    return (orjson.loads(line)["text"] for line in read_input(path).splitlines())


@dataclass(frozen=True)
class Part:
    texts: Strings
    weight: int = 1  # How many times it counts.

    @classmethod
    def read(cls, path: Path, weight: int = 1) -> Part:
        return cls(Strings.of(read_texts(path)), weight)


def tokenized(parts: Sequence[Part]) -> Iterator[tuple[Tokens, int]]:
    """Tokenize anew on each pass, which is quick and keeps one part's tokens in memory."""
    for part in parts:
        yield tokenize(Batch(part.texts)), part.weight
