"""Comments that tell pwsd to leave a line or a region alone: `pwsd: ignore`, `pwsd: off` and `pwsd: on`."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator

_COMMAND = re.compile(rb"\W*(?:NOTE\s+)?pwsd[:\s]\s*(ignore|off|on)\b", re.IGNORECASE)


def silenced_spans(
    source: bytes, comments: Iterable[tuple[int, int]], text_starts: Callable[[], list[int]]
) -> Iterator[tuple[int, int]]:
    """`ignore` is for the text before it on its line or, where there is none, for the next line of text."""
    off, starts = None, None
    for start, end in sorted(comments):
        command = found[1].lower() if (found := _COMMAND.match(source, start, end)) else None
        if command == b"off" and off is None:
            off = start
        elif command == b"on" and off is not None:
            yield off, end
            off = None
        elif command == b"ignore":
            starts = starts or [*text_starts(), len(source)]
            line_start = source.rfind(b"\n", 0, start) + 1
            text = starts[bisect_left(starts, line_start)]
            line_end = source.find(b"\n", text if text < start else starts[bisect_left(starts, end)])
            yield line_start, line_end if line_end >= 0 else len(source)
    if off is not None:
        yield off, len(source)
