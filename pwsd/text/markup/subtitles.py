"""SubRip and WebVTT. In both, a cue's text runs from its line of timings to an empty line."""

import html
import re

from pwsd.text.markup.prose import FIXED, Prose

_TIMING = rb"[ \t]*+[\d:.,]++[ \t]*+-+>"
# Where the empty line is missing, the next cue's number or timing ends the text.
_CUE_OR_NOTE = re.compile(
    rb"^%b.*\n(?P<text>(?:(?!(?:[ \t]*+\d++[ \t]*+\n)?%b)[ \t]*+\S.*\n?)*+)|^NOTE\b.*(?:\n[ \t]*+\S.*)*+"
    % (_TIMING, _TIMING),
    re.MULTILINE,
)
# A dash that opens a line marks a speaker, and is no minus.
_MARKUP = re.compile(
    rb"</?\w[^<>\n]*+>|\{[^{}\n]*+\}|(?P<entity>&#?\w{1,32};)|(?P<wrap>\\[Nnh])|(?P<dash>(?<=\n)-(?=\w))"
)


def read(prose: Prose) -> None:
    prose.cues = []
    for block in _CUE_OR_NOTE.finditer(prose.source):
        if block["text"] is None:
            prose.comments.append(block.span())
            continue
        start, end = block.span("text")
        prose.cues.append((start, start + len(block["text"].rstrip())))
        prose.may_continue = True
        for markup in _MARKUP.finditer(prose.source, start, end):
            prose.text(start, markup.start())
            start = markup.end()
            if markup["entity"]:
                prose.entity(*markup.span(), html.unescape(markup[0].decode()))
            elif markup["dash"]:
                prose.add(FIXED, *markup.span(), b"- ")
            elif markup["wrap"]:
                prose.wrap(*markup.span())
        prose.text(start, end)
        prose.end_run()
