"""Tables of sentence, target and label, as CSV, JSON or Parquet: examples of senses, and seeds for numbers."""

import codecs
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from pwsd.errors import InputError
from pwsd.formats.delimited import Layout, find_header, likely_header
from pwsd.formats.examples.loading import LoadedFile
from pwsd.formats.examples.passages import refuse
from pwsd.formats.readers.base import Source
from pwsd.formats.records import read_records

# A column goes by the first of its names that the header has. The last names are those of Google's homograph data.
_COLUMN_NAMES = {
    "sentence": ("sentence", "text", "context"),
    "target": ("target", "word", "token", "homograph"),
    "label": ("wordid", "label", "sense"),
    "lemma": ("lemma", "homograph"),
    "start": ("start",),
    "pronunciation": ("pronunciation", "ipa"),
    "guess": ("guess",),
}
_REQUIRED = ("sentence", "target", "label")


class Columns(NamedTuple):
    names: Mapping[str, Sequence[str]]
    required: Sequence[str]
    excused_by: Mapping[str, str] = {}  # A required cell may be empty where this other one is not.

    def __str__(self) -> str:
        return f"{', '.join(self.required[:-1])} and {self.required[-1]}"


class Row(NamedTuple):
    sentence: str  # On one line.
    start: int  # The target's offsets in the sentence's UTF-8 bytes.
    end: int
    label: str
    lemma: str  # Empty unless the table has such a column.
    where: str  # File and line, for messages.
    pronunciation: str = ""


class RowError(Exception):
    """What is wrong with one row."""


class NoHeaderError(InputError):
    """A file that is no table of examples."""


def read_spreadsheet(file: LoadedFile) -> list[Row]:
    rows = read_table(file, Columns(_COLUMN_NAMES, _REQUIRED, {"label": "guess"}), partial(_row, repeats=Counter()))
    return [row for row in rows if row.label]


def read_table[T](file: LoadedFile, columns: Columns, row_of: Callable[[Mapping[str, str], str], T]) -> list[T]:
    """Read a table, or name every row that is wrong. `row_of` takes a row's cells, and where it stands."""
    if not file.content.removeprefix(codecs.BOM_UTF8).strip():
        raise NoHeaderError(f"{file.path} is empty; fill it with rows of {columns}.")
    rows, faults = [], []
    for line, record in read_records(file, partial(_layout, columns)):
        where = f"{file.path}, line {line}"
        try:
            rows.append(row_of(_cells(record, columns), where))
        except RowError as fault:
            faults.append(f"{where}: {fault}")
    refuse(faults)
    return rows


def _layout(columns: Columns, lines: Sequence[str], source: Source) -> Layout:
    if layout := find_header(lines, lambda row: _columns(row, columns).keys() >= {*columns.required}, source.path):
        return replace(layout, is_spaced=True, is_typed=True)
    line, names = likely_header(lines)
    missing = [column for column in columns.required if column not in _columns(names, columns)]
    remedy = f"line {line} lacks {' and '.join(missing)}" if 0 < len(missing) < len(columns.required) else "add one"
    raise NoHeaderError(f"{source.path} has no header row that names the columns {columns}; {remedy}.")


def _columns(header: Sequence[str], columns: Columns) -> dict[str, int]:
    names = [name.strip().casefold() for name in header]
    found = {column: [name for name in known if name in names] for column, known in columns.names.items()}
    return {column: names.index(present[0]) for column, present in found.items() if present}


def _cells(record: Mapping[str, Any], columns: Columns) -> dict[str, str]:
    values = list(record.values())
    cells = {column: values[at] for column, at in _columns(list(record), columns).items() if values[at] is not None}
    if nested := [column for column, value in cells.items() if isinstance(value, list | dict)]:
        raise RowError(f"the {nested[0]} is a list or an object, and not a string")
    texts = {column: str(value) for column, value in cells.items()}
    filled = {column for column, text in texts.items() if text.strip()}
    if missing := [column for column in columns.required if not {column, columns.excused_by.get(column)} & filled]:
        raise RowError(f"the row has no {' and no '.join(missing)}")
    return texts


def _row(cells: Mapping[str, str], where: str, repeats: Counter[tuple[str, str]]) -> Row:
    trimmed = {column: " ".join(cells.get(column, "").split()) for column in _COLUMN_NAMES}
    sentence, target = cells["sentence"].replace("\n", " ").replace("\r", " "), trimmed["target"]
    # An apostrophe keeps a spreadsheet from taking a cell for a formula or a date.
    places = _occurrences(sentence, target) or _occurrences(sentence, target.removeprefix("'") or target)
    words = [span for span in places if not any(_is_within_word(sentence, at) for at in span)]
    if places and trimmed["start"]:
        start, end = _occurrence_at(sentence, places, trimmed["start"])
    elif words:
        start, end = words[repeats[sentence, target] % len(words)]
        repeats[sentence, target] += 1
    else:
        raise RowError(f"the target {target!r} is not in its sentence{' as a whole word' if places else ''}")
    offsets = len(sentence[:start].encode()), len(sentence[:end].encode())
    label = unicodedata.normalize("NFC", trimmed["label"])  # Labels that look the same are the same.
    return Row(sentence, *offsets, label, trimmed["lemma"], where, trimmed["pronunciation"])


def _occurrences(sentence: str, target: str) -> list[tuple[int, int]]:
    """Return where the target stands in any letter case, but first where it stands as it is written."""
    forms = dict.fromkeys(unicodedata.normalize(form, target) for form in ("NFC", "NFD"))
    pattern = "|".join(r"\s+".join(map(re.escape, form.split())) for form in forms)
    spans = (match.span() for match in re.finditer(re.sub("['’]", "['’]", pattern), sentence, re.IGNORECASE))
    return sorted(spans, key=lambda span: sentence[span[0] : span[1]] != target)


def _is_within_word(sentence: str, at: int) -> bool:
    return 0 < at < len(sentence) and all(unicodedata.category(side)[0] in "LMN" for side in sentence[at - 1 : at + 1])


def _occurrence_at(sentence: str, places: Sequence[tuple[int, int]], offset: str) -> tuple[int, int]:
    """Pick by an offset in characters, or else in bytes, as Google's are."""
    for length in len, lambda text: len(text.encode()):
        for start, end in places:
            if str(length(sentence[:start])) == offset.removesuffix(".0"):
                return start, end
    raise RowError(f"the target does not begin at the start given, {offset} (the first character is 0)")
