"""reStructuredText within a paragraph or a title. Backquotes that are never closed hide the rest of it."""

import re

from pwsd.text.markup.prose import FIXED, Prose

_ROLE = rb"(?: : [\w.+-]{1,40}+ ){1,3} :"
_MARKUP = re.compile(
    rb"""(?= [`*|\[_\\:] ) (?:
        (?P<literal> `` .+? (?: (?<! \s ) `` (?! [\w`] ) | \Z ) )
      | (?P<prefix> %b | _ )? ` (?P<quoted> .*? ) (?: (?<! [\s\\] ) ` (?P<suffix> __? | %b )? (?! \w ) | \Z )
      | (?<! [\w*] ) (?P<stars> \*\*? ) (?P<emphasis> (?! \s ) [^*]++ ) (?<! \s ) (?P=stars) (?! \w )
      | (?P<label> \| (?! \s ) [^|]++ \| _{0,2} | \[ [^][\s]++ \]_ )
      | (?P<reference> (?<= [^\W_] | [\x80-\xff] ) __? (?! \w ) )
      | \\ (?P<escaped> [\x00-\x7f] )
    )"""
    % (_ROLE, _ROLE),
    re.VERBOSE | re.DOTALL,
)
_NAME_BYTES = bytes(byte for byte in range(256) if byte > 127 or chr(byte).isalnum() or chr(byte) in "_.+:-")
_HOLDS_MARKUP = re.compile(rb"[`\\|]")


def read_inline(prose: Prose, at: int, end: int) -> None:
    source = prose.source
    for found in _MARKUP.finditer(source, at, end):
        start = at + len(source[at : found.start()].rstrip(_NAME_BYTES)) if found["reference"] else found.start()
        prose.text(at, start)
        at = found.end()
        if found["emphasis"] and not _HOLDS_MARKUP.search(found["emphasis"]):
            prose.open(start)
            prose.text(*found.span("emphasis"))
            prose.close()
        elif found["escaped"]:
            prose.add(FIXED, start, at, found["escaped"].strip())
        elif found["reference"]:  # A link's text is its name too.
            prose.fixed(start, found.start())
        elif found["suffix"] in (b"_", b"__") and (text := found["quoted"].partition(b"<")[0].rstrip()):
            prose.open(start)
            prose.fixed(found.start("quoted"), found.start("quoted") + len(text))
        else:
            prose.atom(start, at)
    prose.text(at, end)
    prose.end_run()
