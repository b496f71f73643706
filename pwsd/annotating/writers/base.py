"""What every writer takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from pwsd.annotating.records import split_lines
from pwsd.errors import UsageError
from pwsd.formats.json_shapes import Shape
from pwsd.formats.readers.base import Records, Source
from pwsd.tasks.annotations import Annotations


@dataclass(frozen=True)
class Annotated:
    records: Records
    found: Sequence[Annotations]
    keeps_lines: bool = True  # A document that is rewritten for speech does not, and so is one record.

    def with_fields(self, text_field: str) -> Annotated:
        """Make a record of each line of plain text. Other records have their fields already."""
        if self.records.fields is not None:
            return self
        stand_ins = [reject.position + earlier for earlier, reject in enumerate(self.records.rejects)]
        lines, found = self.records.batch, self.found
        if self.keeps_lines:
            lines, found = split_lines(lines, found, stand_ins)
        fields = pa.record_batch([lines.texts.to_arrow().cast(pa.string())], [text_field])
        return Annotated(replace(self.records, batch=lines, fields=fields), found)


@dataclass(frozen=True)
class Layout:
    """How one piece is written."""

    source: Source
    added: tuple[str, ...]  # The names of the annotations and, where a job edits, of the rewritten text.
    compression: str | None
    shape: Shape = None  # Of a JSON input's records, for Parquet.
    is_parquet: bool = False  # The input is.

    @property
    def text_field(self) -> str:
        """The name that a line of plain text gets."""
        return self.source.options.fields[0]

    @property
    def rewrites(self) -> bool:
        return len(self.added) > 1

    def check_unused(self, names: Iterable[str]) -> None:
        if taken := [name for name in names if name in self.added]:
            raise UsageError(
                f"{self.source.path} already has the field {taken[0]!r}; "
                "give the new fields other names by --field-prefix, such as --field-prefix pwsd_."
            )
