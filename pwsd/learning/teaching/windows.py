"""What a teacher reads of each site."""

from typing import NamedTuple

from pwsd.features.sites import Sites
from pwsd.kernels.strings import Strings

_WORDS = 10  # On each side.
_BYTES = 20 * _WORDS  # For text that has few blanks.


class Window(NamedTuple):
    before: str
    target: str
    after: str


def windows_of(texts: Strings, sites: Sites) -> list[Window]:
    def cut(start: int, end: int) -> str:
        return texts.data[start:end].tobytes().decode(errors="ignore")

    def window(start: int, end: int, text: int) -> Window:
        before = cut(max(texts.offsets[text - 1], start - _BYTES), start).split(" ")[-_WORDS - 1 :]
        after = cut(end, min(texts.offsets[text], end + _BYTES)).split(" ")[: _WORDS + 1]
        return Window(" ".join(before), cut(start, min(end, start + _BYTES)), " ".join(after))

    return list(map(window, sites.start, sites.end, texts.offsets.searchsorted(sites.start, "right"), strict=True))
