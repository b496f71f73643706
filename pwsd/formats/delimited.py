"""CSV and its kin: find the header and the separator, tell whether quotes are markup, and split the rows."""

import csv
import importlib.util
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

SEPARATORS = "\t|;,"  # The likelier a character is in prose, the later it comes.
NO_SEPARATOR = "\x1f"
_OFTEN_UNQUOTED = "\t|"
_ENCLOSED = re.compile(r'(?<![^\t|;,])"(?:[^"\t]|"")*+"(?![^\t|;,\r\n])')
_LINES_ABOVE_HEADER = 20
_LINES_SAMPLED = 100
_LONGEST_HEADER = 1 << 17
_LONGEST_CELL = 1 << 27
_UNFINISHED = "unexpected end of data"  # What the csv module says of a quote that is still open.
_MOST_REREADINGS = 50
_CLEAR_MAJORITY, _ENOUGH_CELLS = 5, 3


def _own_csv_module() -> Any:
    """The limit on a cell's length holds for the whole module, and the caller's must stay as it is."""
    spec: Any = importlib.util.find_spec("_csv")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(_LONGEST_CELL)
    return module


_csv = _own_csv_module()


class QuotingError(Exception):
    """A table that can be read both with and without quoting."""

    def __init__(self, line: int) -> None:
        super().__init__(
            "the quote that opens a cell may be part of the text, or may enclose it as spreadsheets do, "
            "and the other rows do not tell which"
        )
        self.line = line


class Row(NamedTuple):
    start: int  # Its lines, as places in those that were split.
    end: int
    cells: list[str]
    fault: str = ""  # Why its quotes cannot be read. The cells are then those of its first line, as written.


@dataclass(frozen=True)
class Layout:
    separator: str
    header: list[str]
    first_row: int = 0  # How many lines the header and all above it take.
    titles: int = 0
    is_spaced: bool = False  # A space follows each separator, as people type it.
    has_quoted_header: bool = False
    is_typed: bool = False  # By a person, who may leave out a row's last cells.

    def fits(self, cells: Sequence[str]) -> bool:
        return len(cells) >= len(self.header) and not any(cells[len(self.header) :])

    def completed(self, cells: Sequence[str]) -> list[str]:
        """Return a typed row with a cell for each column, and with one character for each line break."""
        return [cell.replace("\r\n", "\n") for cell in cells] + [""] * (len(self.header) - len(cells))

    def as_written(self, line: str) -> list[str]:
        cells = line.rstrip("\r\n").split(self.separator)
        return [cell.lstrip(" ") for cell in cells] if self.is_spaced else cells


def find_header(lines: Sequence[str], is_header: Callable[[list[str]], bool], name: str) -> Layout | None:
    """Take the first row that `is_header` accepts, if all above it are titles. `name` is the file's."""
    above: list[str] = []
    for number, line in enumerate(lines[: _LINES_ABOVE_HEADER + 1], 1):
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            if is_header(header := _cells(line, separator)):
                if any(_is_row_of_table(earlier, line) for earlier in above):
                    return None
                if len(header) == 1:  # Then a comma is only a comma.
                    separator = NO_SEPARATOR if ".csv" in name.lower().rpartition("/")[2] else "\t"
                return Layout(separator, header, number, len(above), _is_spaced(line, separator), '"' in line)
        if line.strip(f"{SEPARATORS} \r\n"):
            above.append(line)
    return None


def likely_header(lines: Sequence[str]) -> tuple[int, list[str]]:
    """Return the number and the cells of the line that a person would take for the header."""
    rows = [max((_cells(line, mark) for mark in SEPARATORS), key=_width) for line in lines[: _LINES_ABOVE_HEADER + 1]]
    numbered = [(number, row) for number, row in enumerate(rows, 1) if _width(row)]
    return next((pair for pair in numbered if _width(pair[1]) > 1), numbered[0] if numbered else (1, []))


def without_header(lines: Sequence[str], columns: Sequence[str]) -> Layout:
    """Take a tab or a bar that every row has, or else the separator that gives the most rows a cell for each column."""
    sample = [_ENCLOSED.sub("", line) for line in lines[:_LINES_SAMPLED] if line.strip()]

    def merit(separator: str) -> tuple[bool, int]:
        is_everywhere = len(columns) > 1 and separator in _OFTEN_UNQUOTED and all(separator in line for line in sample)
        return is_everywhere, sum(line.count(separator) + 1 == len(columns) for line in sample)

    return Layout(max(SEPARATORS, key=merit), list(columns))


def split_rows(lines: Sequence[str], layout: Layout, is_quoted: bool, is_last: bool = True) -> Iterator[Row]:
    """Unless these are the last lines, stop before a row whose quote is still open."""
    dialect = {"delimiter": layout.separator, "skipinitialspace": layout.is_spaced, "strict": True}
    start = reread = 0
    while start < len(lines):
        # Each quote that is never closed is followed to the end, so a file full of them is read line by line.
        base, stop = start, len(lines) if reread <= _MOST_REREADINGS * len(lines) else start + 1
        remaining = map(lines.__getitem__, range(start, stop))
        reader = _csv.reader(remaining, quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE, **dialect)
        try:
            for cells in reader:
                yield Row(start, start := base + reader.line_num, cells)
        except _csv.Error as error:
            if str(error) == _UNFINISHED and not is_last and stop == len(lines):
                return
            reread += base + reader.line_num - start
            yield Row(start, start + 1, layout.as_written(lines[start]), str(error))
            start += 1


class _Sign(Enum):
    QUOTED = auto()  # Only a program that quotes cells writes such a row.
    PLAIN = auto()  # No such program does.
    SPANNING = auto()  # A cell of several lines, or several rows.
    ENCLOSED = auto()  # Quotes around a cell that needs none.
    ENCLOSED_COMMA = auto()  # Around one with a comma, which Excel quotes whatever the separator is.
    BARE_COMMA = auto()
    BARE = auto()
    SPANNING_ALIKE = auto()  # The same as SPANNING, where those rows share a column of ids or numbers.


@dataclass
class Quoting:
    """Whether a table's quotes enclose cells, as spreadsheets write them, or are text, as speech corpora have them."""

    layout: Layout
    given: bool | None = None
    _verdict: bool | None = None
    _counts: dict[_Sign, int] = field(default_factory=lambda: defaultdict(int))
    _first_line: int = 0  # Of a row that the verdict bears on.

    @property
    def is_judged(self) -> bool:
        return self.given is None and self.layout.separator in _OFTEN_UNQUOTED

    def is_quoted(self, lines: Sequence[str], first_line: int, is_last: bool = True) -> bool:
        """Judge by these lines and all earlier ones. Raises `QuotingError`."""
        if not self.is_judged:
            return self.given is not False
        if not any('"' in line for line in lines):
            self._counts[_Sign.BARE_COMMA if any("," in line for line in lines) else _Sign.BARE] += 1
            return True
        for row in split_rows(lines, self.layout, True, is_last):
            if sign := self._sign_of(row, lines[row.start : row.end]):
                self._counts[sign] += 1
                if not self._first_line and sign not in (_Sign.BARE, _Sign.BARE_COMMA):
                    self._first_line = first_line + row.start
        if not self._first_line:
            return True
        verdict = self._weighed()
        if verdict is None or self._verdict not in (None, verdict):
            raise QuotingError(self._first_line)
        self._verdict = verdict
        return verdict

    def _sign_of(self, row: Row, lines: Sequence[str]) -> _Sign | None:
        if '"' not in lines[0]:
            return _Sign.BARE_COMMA if "," in lines[0] else _Sign.BARE if lines[0].strip() else None
        fits, written = self.layout.fits, self.layout.as_written(lines[0])
        if row.fault or not fits(row.cells):
            return _Sign.PLAIN if fits(written) else None
        if not fits(written):
            return _Sign.QUOTED
        if len(lines) > 1:
            rows = [cells for line in lines if line.strip() and fits(cells := self.layout.as_written(line))]
            if len(rows) > 1 and len(written) > 1 and any(map(_are_alike, zip(*rows, strict=False))):
                return _Sign.SPANNING_ALIKE
            return _Sign.SPANNING if len(rows) > 1 and not any('"' in cell for cell in row.cells) else _Sign.QUOTED
        enclosed = [cell for cell, raw in zip(row.cells, written, strict=False) if cell != raw]
        if not enclosed:
            return _Sign.PLAIN
        if any(not cell or '"' in cell for cell in enclosed):
            return _Sign.QUOTED
        return _Sign.ENCLOSED_COMMA if all("," in cell for cell in enclosed) else _Sign.ENCLOSED

    def _weighed(self) -> bool | None:
        counts = self._counts
        quoted, plain = counts[_Sign.QUOTED], counts[_Sign.PLAIN]
        spanning = counts[_Sign.SPANNING] + counts[_Sign.SPANNING_ALIKE]
        is_wide = len(self.layout.header) > 1  # In a single column, any line looks like a row.
        if self.layout.has_quoted_header:
            return True
        if plain and plain + spanning >= _CLEAR_MAJORITY * quoted:
            return False
        if plain:
            return True if quoted >= _CLEAR_MAJORITY * plain and not spanning else None
        if quoted:
            is_clear = quoted >= max(spanning, _CLEAR_MAJORITY * counts[_Sign.SPANNING_ALIKE])
            return True if is_clear or not is_wide else None
        if spanning:
            return False if counts[_Sign.SPANNING_ALIKE] else None
        if counts[_Sign.BARE_COMMA] or (counts[_Sign.ENCLOSED] and counts[_Sign.BARE]):
            return False
        return True if counts[_Sign.ENCLOSED_COMMA] >= _ENOUGH_CELLS and not counts[_Sign.ENCLOSED] else None


def _are_alike(cells: Sequence[str]) -> bool:
    return len({re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", cell)) for cell in cells}) == 1


def _cells(line: str, separator: str) -> list[str]:
    return next(_csv.reader([line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True))


def _width(cells: Sequence[str]) -> int:
    """Spreadsheets pad a title with empty cells."""
    return max((at for at, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _is_spaced(line: str, separator: str) -> bool:
    return line.count(f"{separator} ") == line.count(separator) > 0


def _is_row_of_table(line: str, later: str) -> bool:
    """Whether a line is as wide as a later one, which is then a row of data, whatever its cells say."""
    if line.startswith("sep="):
        return False
    widths = {separator: _width(_cells(later, separator)) for separator in SEPARATORS}
    return max(widths.values()) == 1 or any(
        width > 1
        and len(cells := _cells(line, separator)) >= width
        and _width(cells) > 1
        and (_is_spaced(later, separator) or not _is_spaced(line, separator))  # Otherwise it is prose with a comma.
        for separator, width in widths.items()
    )
