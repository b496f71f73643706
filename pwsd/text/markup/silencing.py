"""Comments that tell pwsd to leave a line or a region alone: `pwsd: ignore`, `pwsd: off` and `pwsd: on`."""

import re
from collections.abc import Iterable, Iterator

_COMMAND = re.compile(rb"\W*(?:NOTE\s+)?pwsd[:\s]\s*(ignore|off|on)\b", re.IGNORECASE)
_WORD = re.compile(rb"[A-Za-z]")
_REST_OF_LINE = re.compile(rb".*")
_NEXT_LINE = re.compile(rb"[\s>]*+(?:(?:.*\n)??[\d:.,]+ --> .*\n)?.*")  # In subtitles, past the cue's timing.


def silenced_spans(source: bytes, comments: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """`ignore` is for the text of its own line or, where it stands alone, for the next line."""
    off = None
    for start, end in sorted(comments):
        command = found[1].lower() if (found := _COMMAND.match(source, start, end)) else None
        if command == b"off" and off is None:
            off = start
        elif command == b"on" and off is not None:
            yield off, end
            off = None
        elif command == b"ignore":
            line_start = source.rfind(b"\n", 0, start) + 1
            yield line_start, _end_of_silence(source, end, follows_text=bool(_WORD.search(source, line_start, start)))
    if off is not None:
        yield off, len(source)


def _end_of_silence(source: bytes, at: int, follows_text: bool) -> int:
    line = (_REST_OF_LINE if follows_text else _NEXT_LINE).match(source, at)
    return line.end() if line else at
