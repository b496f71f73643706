"""Tables of sentence, target and label, as CSV, TSV or JSON Lines: examples of senses, and seeds for numbers."""

import codecs
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import orjson

from pwsd.errors import InputError
from pwsd.formats.delimited import Quoting, QuotingError, find_header, split_rows
from pwsd.formats.files import split_compression

# A column goes by the first of its names that the header has. The last names are those of Google's homograph data.
_COLUMN_NAMES = {
    "sentence": ("sentence", "text", "context"),
    "target": ("target", "word", "token", "homograph"),
    "label": ("wordid", "label", "sense"),
    "lemma": ("lemma", "homograph"),
    "start": ("start",),
}
_REQUIRED = ("sentence", "target", "label")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_FAULTS_SHOWN = 20

Cells = Mapping[str, str]


class Row(NamedTuple):
    sentence: str  # On one line.
    start: int  # The target's offsets in the sentence's UTF-8 bytes.
    end: int
    label: str
    lemma: str  # Empty unless the table has such a column.
    where: str  # File and line, for messages.


class _RowError(Exception):
    """What is wrong with one row."""


class NoHeaderError(InputError):
    """A file that is no table of examples."""


def parse_spreadsheet(name: str, text: str) -> list[Row]:
    """Read a table, or name every row that is wrong."""
    if not text.strip():
        raise NoHeaderError(f"{name} is empty; fill it with rows of sentence, target and label.")
    is_json = text.lstrip().startswith("{") or split_compression(name)[0].lower().endswith(_JSON_SUFFIXES)
    records = _json_records(name, text) if is_json else _separated_records(name, text)
    rows, faults = [], []
    repeats: Counter[tuple[str, str]] = Counter()
    for line, cells in records:
        try:
            rows.append(_row(cells, f"{name}, line {line}", repeats))
        except _RowError as fault:
            faults.append(f"{name}, line {line}: {fault}")
    refuse(faults)
    return rows


def refuse(faults: Sequence[str]) -> None:
    """Stop if there are faults, each of which begins with its file and line."""
    if faults:
        more = f"; and {len(faults) - _FAULTS_SHOWN} more" if len(faults) > _FAULTS_SHOWN else ""
        these = "these examples" if len(faults) > 1 else "this example"
        raise InputError(f"Mend or remove {these}: {'; '.join(faults[:_FAULTS_SHOWN])}{more}.")


def decoded(name: str, content: bytes, encoding: str = "utf-8") -> str:
    encoding = "utf-8" if content.startswith(codecs.BOM_UTF8) else encoding  # As for raw text, the file's word counts.
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding).count("\n") + 1
        remedy = "save the file as UTF-8 (CSV UTF-8)" if encoding == "utf-8" else "check --encoding"
        raise InputError(f"{name}, line {line}: this is not {encoding.upper()} text; {remedy}.") from None


def _columns(header: Sequence[str]) -> dict[str, int]:
    names = [name.strip().casefold() for name in header]
    found = {column: [name for name in known if name in names] for column, known in _COLUMN_NAMES.items()}
    return {column: names.index(present[0]) for column, present in found.items() if present}


def _json_records(name: str, text: str) -> Iterator[tuple[int, Cells]]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            record = None
        if not isinstance(record, dict):
            raise InputError(f"{name}, line {number}: this is not a JSON object; write one object on each line.")
        values = list(record.values())
        cells = {column: values[at] for column, at in _columns(list(record)).items() if values[at] is not None}
        if nested := [column for column, value in cells.items() if isinstance(value, list | dict)]:
            raise InputError(f"{name}, line {number}: the {nested[0]} is a list or an object; make it a string.")
        yield number, {column: str(value) for column, value in cells.items()}


def _separated_records(name: str, text: str) -> Iterator[tuple[int, Cells]]:
    lines = list(io.StringIO(text, newline=None))
    if not (layout := find_header(lines, lambda row: _columns(row).keys() >= {*_REQUIRED}, name)):
        raise NoHeaderError(f"{name} has no header row that names the columns sentence, target and label; add one.")
    layout, lines, first_line = replace(layout, is_spaced=True), lines[layout.first_row :], layout.first_row + 1
    quoting, columns = Quoting(layout), _columns(layout.header)
    try:
        is_quoted = quoting.is_quoted(lines, first_line)
    except QuotingError as error:
        raise InputError(f"{name}, line {error.line}: {error}; save the table with commas between its cells.") from None
    for start, _, cells, fault in split_rows(lines, layout, is_quoted):
        if fault and not quoting.is_judged:
            raise InputError(
                f"{name}, line {first_line + start}: the row cannot be read ({fault}); "
                "put a cell that holds a quote in double quotes, and double the quotes within it."
            )
        if any(cell.strip() for cell in cells[len(layout.header) :]):
            raise InputError(
                f"{name}, line {first_line + start}: the row has more cells than the header; "
                f"put double quotes around a sentence that holds {layout.separator!r}."
            )
        if any(cell.strip() for cell in cells) and cells != layout.header:  # Joined files repeat their header.
            yield first_line + start, {column: cells[at] for column, at in columns.items() if at < len(cells)}


def _row(cells: Cells, where: str, repeats: Counter[tuple[str, str]]) -> Row:
    trimmed = {column: " ".join(cells.get(column, "").split()) for column in _COLUMN_NAMES}
    if missing := [column for column in _REQUIRED if not trimmed[column]]:
        raise _RowError(f"the row has no {' and no '.join(missing)}")
    sentence, target = cells["sentence"].replace("\n", " ").replace("\r", " "), trimmed["target"]
    places = _occurrences(sentence, target)
    words = [span for span in places if not any(_is_within_word(sentence, at) for at in span)]
    if places and trimmed["start"]:
        start, end = _occurrence_at(sentence, places, trimmed["start"])
    elif words:
        start, end = words[repeats[sentence, target] % len(words)]
        repeats[sentence, target] += 1
    else:
        raise _RowError(f"the target {target!r} is not in its sentence{' as a whole word' if places else ''}")
    offsets = len(sentence[:start].encode()), len(sentence[:end].encode())
    return Row(sentence, *offsets, trimmed["label"], trimmed["lemma"], where)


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
    raise _RowError(f"the target does not begin at the start given, {offset} (the first character is 0)")
