"""How to read and write files, as plain data. `--help` reads this, so nothing heavy is imported."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass, field, fields

from pwsd.errors import UsageError
from pwsd.formats.fields import field_names
from pwsd.formats.files import COMPRESSIONS
from pwsd.formats.markups import NONE

INPUT_FORMATS = ("text", "jsonl", "json", "csv", "parquet", "wikiextractor", "mediawiki", "wet")
QUOTINGS = ("auto", "csv", "none")
OUTPUT_FORMATS = ("jsonl", "parquet", "text")
PARQUET_CODECS = {None: "snappy", "gz": "gzip", "zst": "zstd"}
PART_BYTES = 32 << 20
_LATER = ("columns", "quoting", "markup")


@dataclass(frozen=True)
class ReadOptions:
    """All that decides which texts a file gives."""

    text_field: str | Sequence[str] = "text"  # Names or dotted paths.
    encoding: str = "utf-8"
    wrapped: bool = False
    input_format: str | None = None  # By default, a file's name or its first bytes tell.
    part_bytes: int = PART_BYTES  # A file of over twice this size, unpacked, is cut into pieces of about this size.
    columns: Sequence[str] = ()  # The names of the columns of a table without a header.
    quoting: str = "auto"
    markup: str = NONE  # Set from the option of the jobs: a document is read whole.

    def __repr__(self) -> str:
        """Count caches are filed under this, so an option that format 1 lacked shows only where it is given."""
        given = [one.name for one in fields(self) if one.name not in _LATER or getattr(self, one.name) != one.default]
        return f"ReadOptions({', '.join(f'{name}={getattr(self, name)!r}' for name in given)})"

    @property
    def fields(self) -> tuple[str, ...]:
        return field_names(self.text_field)

    def __post_init__(self) -> None:
        if not self.fields:
            raise UsageError("No field is named; give the one that holds the text.")
        object.__setattr__(self, "text_field", self.fields if len(self.fields) > 1 else self.fields[0])
        columns = self.columns.split(",") if isinstance(self.columns, str) else self.columns
        object.__setattr__(self, "columns", tuple(name.strip() for name in columns))
        _check_choice("quoting", self.quoting, QUOTINGS)
        _check_choice("input format", self.input_format, INPUT_FORMATS)
        try:
            "".encode(self.encoding)
        except LookupError, UnicodeError:
            raise UsageError(f"There is no encoding {self.encoding!r}; give one such as cp1252 or utf-16.") from None
        object.__setattr__(self, "encoding", codecs.lookup(self.encoding).name.removesuffix("-sig"))


@dataclass(frozen=True)
class WriteOptions:
    """How `annotate` writes."""

    format: str | None = None  # By default jsonl, or parquet for a Parquet input.
    compression: str | None = None
    field_prefix: str = ""
    delete: bool = field(default=False, repr=False)  # Remove the results of inputs that this run does not have.
    force: bool = field(default=False, repr=False)  # Make every result again, though nothing has changed.

    def __post_init__(self) -> None:
        _check_choice("output format", self.format, OUTPUT_FORMATS)
        _check_choice("compression", self.compression, COMPRESSIONS)
        self.check_compression(self.format)

    def check_compression(self, output_format: str | None) -> None:
        if output_format == "parquet" and self.compression not in PARQUET_CODECS:
            raise UsageError(f"Parquet cannot be compressed with {self.compression}; give --compress gz or zst.")

    def added_fields(self, rewrites: bool) -> tuple[str, ...]:
        return tuple(self.field_prefix + name for name in ("annotations", "rewritten")[: 1 + rewrites])


def _check_choice(what: str, given: str | None, choices: tuple[str, ...]) -> None:
    if given not in (None, *choices):
        raise UsageError(f"There is no {what} {given!r}; choose among {', '.join(choices)}.")
