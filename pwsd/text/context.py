"""What a block of lines must know of the text before it, so that no result depends on batching."""

import re

from pwsd.formats.batch import LOOK_BACK_BYTES
from pwsd.text.characters import is_blank
from pwsd.text.protected import fence_end

# Apart, since a pattern with one fixed first byte is searched for far faster.
_FENCE_MARKS = {b"`": re.compile(rb"```"), b"~": re.compile(rb"~~~"), b"<": re.compile(rb"<(?i:pre|script|style|!--)")}


def context_after(text: bytes, wrapped: bool) -> bytes:
    """Given earlier context and a block of whole lines, return the bytes to put before the next block.

    They are the last lines of the open document, after the first line of any code fence that is open there.
    """
    # Evidence rests on evidence of its own. A wrapped line can begin within a sentence, and needs a margin too.
    wanted = len(text) - LOOK_BACK_BYTES * (3 if wrapped else 2)
    cut = len(text)
    while cut > max(wanted, 0):
        line_start = text.rfind(b"\n", 0, cut - 1) + 1
        if is_blank(text[line_start:cut]):
            opener = _open_fence(text, cut)
            return opener + b"\n" + text[cut:] if opener else text[cut:]
        cut = line_start
    return _open_fence(text, cut) + text[cut:]


def _open_fence(text: bytes, cut: int) -> bytes:
    """Return the first line of the fence that is open at the line start `cut`, if there is one."""
    patterns = (pattern for first_byte, pattern in _FENCE_MARKS.items() if first_byte in text)
    reached = 0
    for start in sorted(marks.start() for pattern in patterns for marks in pattern.finditer(text, 0, cut)):
        if start >= reached and (reached := fence_end(text, start) or 0) > cut:
            return text[text.rfind(b"\n", 0, start) + 1 : text.find(b"\n", start) + 1]
    return b""
