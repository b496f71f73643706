"""What HTML's elements mean for prose, in a page or within Markdown."""

import re

from pwsd.text.markup.prose import Prose

_INLINE = frozenset(
    "a abbr acronym b bdi bdo big cite data del dfn em font i ins mark nobr q s small span strike strong time u".split()  # noqa: SIM905
)
_VOID_WORDS = frozenset(["img", "input", "embed"])
_WORDS = _VOID_WORDS | frozenset("code kbd samp var tt math svg sub sup select textarea object ruby".split())  # noqa: SIM905
_NO_PROSE = frozenset("pre script style xmp listing plaintext iframe noembed noframes".split())  # noqa: SIM905
_LABELS = frozenset(
    "h1 h2 h3 h4 h5 h6 title td th dt caption figcaption label legend button option summary nav".split()  # noqa: SIM905
)
_NEVER_CLOSED = _VOID_WORDS | frozenset("br hr meta link area base col source track wbr".split())  # noqa: SIM905
_END_IMPLIED, _AROUND_IMPLIED = frozenset(["p", "li", "dt", "td", "th"]), frozenset(["ul", "ol", "dl", "tr", "table"])
# As highlighters and documentation generators mark code and math.
_MARKED_AS_CODE = re.compile(
    rb"""\s translate \s*=\s* ["']? no | \s class \s*=\s* ["']? (?: [^"'=>]*? \s )?
    (?: math|katex|notranslate|highlight|hljs|code|sourceCode|literal|pre|sig|linenos?|mermaid ) ["'\s>]""",
    re.VERBOSE,
)


class Elements:
    """Takes a document's tags in order."""

    def __init__(self, prose: Prose) -> None:
        self._prose = prose
        self._depth = 0
        self._label = ""
        self.hiding = ""  # The name of the open element whose content is no prose.

    def start(self, name: str, start: int, end: int) -> None:
        prose = self._prose
        is_empty = name in _NEVER_CLOSED or prose.source[end - 2] == ord("/")
        if self.hiding:
            if self.hiding not in _END_IMPLIED or name not in (self.hiding, "dd"):
                self._depth += name == self.hiding and not is_empty
                return
            self.hiding = ""
        if name in _WORDS or name in _NO_PROSE or _MARKED_AS_CODE.search(prose.source, start, end):
            if name in _WORDS or name in _INLINE:
                prose.atom(start, end)
            else:
                prose.end_run()
            self.hiding, self._depth = "" if is_empty else name, 1
        elif name in _INLINE:
            prose.open(start)
        elif name == "br":
            prose.wrap(start, end)
        elif name != "wbr":
            prose.end_run()
            # The end tags of cells and terms may be left out.
            if name in _LABELS or (name == "dd" and self._label == "dt"):
                self._label, prose.is_label = name, name in _LABELS

    def end(self, name: str) -> None:
        if self.hiding:
            self._depth -= name == self.hiding or (self.hiding in _END_IMPLIED and name in _AROUND_IMPLIED)
            self.hiding = self.hiding if self._depth else ""
        elif name in _INLINE:
            self._prose.close()
        else:
            self._prose.end_run()
            if name in (self._label, "table"):
                self._label, self._prose.is_label = "", False
