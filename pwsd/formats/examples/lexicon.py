"""A user's table of written and spoken forms."""

import unicodedata
from collections.abc import Mapping

from pwsd.formats.examples.loading import load_files
from pwsd.formats.examples.spreadsheet import Columns, RowError, read_table

_COLUMNS = Columns({"written": ("written", "written form"), "spoken": ("spoken", "spoken form")}, ("written", "spoken"))


def read_lexicon(path: str) -> dict[str, str]:
    """Return the spoken form of each written one."""
    lexicon: dict[str, str] = {}

    def add(cells: Mapping[str, str], where: str) -> None:
        written, spoken = (unicodedata.normalize("NFC", " ".join(cells[name].split())) for name in _COLUMNS.required)
        if lexicon.setdefault(written, spoken) != spoken:
            raise RowError(f"an earlier row reads {written!r} as {lexicon[written]!r}")

    for file in load_files([path], "utf-8"):
        read_table(file, _COLUMNS, add)
    return lexicon
