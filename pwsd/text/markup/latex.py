"""LaTeX. Its syntax is whatever its macros make it, so only the commands and environments known for prose are read."""

import re
from collections import deque

from pwsd.text.markup.prose import SIGN, Prose


def _names(names: str) -> frozenset[bytes]:
    return frozenset(names.encode().split())


_EMPHASIS = _names("emph textbf textit textsl textsc textrm textup textmd textnormal underline uline mbox alert")
_EMPHASIS_AFTER_ARGUMENT = _names("href textcolor")
_HEADINGS = _names(
    "part chapter section subsection subsubsection paragraph subparagraph caption title frametitle subtitle"
)
_NOTES = _names("footnote footnotetext marginpar")
_SWITCHES = _names(
    """em bf it sl sc rm bfseries itshape slshape scshape rmfamily normalfont tiny scriptsize footnotesize small
    normalsize large Large LARGE huge Huge noindent indent centering raggedright protect"""
)
_UNSEEN = _names("label index vspace hspace footnotemark nocite")
_BREAKS = _names(
    "item bibitem par hline toprule midrule bottomrule maketitle newpage clearpage smallskip medskip bigskip"
)
_PROSE_ENVIRONMENTS = _names(
    """document abstract itemize enumerate description quote quotation verse center flushleft flushright figure table
    subfigure minipage multicols frame block columns column theorem lemma proposition corollary definition remark proof
    acknowledgments acknowledgements acks appendix appendices letter"""
)
_TABLES = _names("tabular tabularx longtable")
_SIGNS = {b"``": "“", b"''": "”", b"--": "–", b"---": "—"} | {b"\\" + sign.encode(): sign for sign in "%$&#_"}
_DEEPEST_NOTE = 4

_TOKEN = re.compile(
    rb"""(?= [\\%${}&~|\#^_`'\n-] ) (?:
        (?P<comment> % .* ) (?: \n (?! [ \t]*\n ) [ \t]* )?
      | (?P<paragraph> \n [ \t]*+ \n )
      | \\ (?P<bracket> begin|end ) \s*+ \{ (?P<environment> [^{}*\n]*+ ) \*? \}
      | (?P<atom>
            \\ (?: [vV]erb\*? | lstinline (?: \[ [^]\n]*+ \] )? | mintinline \{\w*\} | url | path )
              (?P<fence> [^\w\s{\[] [\x80-\xbf]*+ ) .*? (?: (?P=fence) | $ )
          | \\ (?: url | path | nolinkurl ) \{ [^}\n]*+ \}? | \| [^|\n]*+ \|? | [\#^_] \w*
          | \\ (?: input | include ) \s++ [^\s{]++ | \\iffalse (?s: .*? ) (?: \\fi\b | \Z )
          | \$\$ (?s: .*? ) (?: \$\$ | \Z ) | \\\[ (?s: .*? ) (?: \\\] | \Z ) | \\\( (?s: .*? ) (?: \\\) | \Z )
          | \$ (?: [^$\\\n%{] | \\(?s:.) | %.* | \{ (?: [^{}\n]*+ \} )? | \n (?! [ \t]*\n ) )*+ \$?
          | \\ [`'"^~=.] (?: \{ [^{}]{0,3} \} | \w )? | \{ [,.] \} )
      | (?P<code> \{ \s*+ \\ (?: tt | ttfamily ) \b )
      | \\ (?P<command> [A-Za-z@]++ ) \*?
      | (?P<sign> `` | '' | ---? | \\ [%$&\#_] )
      | (?P<space> ~ | \\ [ ,;:\n] )
      | (?P<line> \\\\ \*? (?: [ \t]*+ \n? [ \t]*+ \[ [^]\n]*+ \] )? | & )
      | (?P<open> \{ ) | (?P<close> \} ) | \\ [\x00-\x7f]?
    )""",
    re.VERBOSE | re.MULTILINE,
)
_BLANKS = rb"[ \t]*+(?:%.*+)?+(?:\n[ \t]*+)?+"
_QUANTITY = rb"(?:=|to|spread|plus|minus|width|height|depth|by)?[ ]?[-+`'\"]?(?:\.?\d++)++[ ]?(?:[a-z]{2}\b|fill*\b)?"
_PLAIN_ARGUMENT = (
    rb"\[(?:[^][{]|\{(?:[^{}]|\{[^{}]*+\}){0,400}+\}){0,400}+\]|<[^<>\n]*+>|\([-\d., ]++\)|#+\d|" + _QUANTITY
)
_ARGUMENT = re.compile(rb"\([^()\n]*+\)|%b(?:(?P<group>\{)|%b)" % (_BLANKS, _PLAIN_ARGUMENT))
_OPTIONS = re.compile(rb"(?:%b\[[^][]*+\]|<[^<>\n]*+>)*+[ \t]*+" % _BLANKS)
_ADDRESS = re.compile(rb"(?:\[[^][]*+\])?\{[^{}]*+\}\s*+")
_BRACE = re.compile(rb"\\(?:verb\*?(\W).*?(?:\1|$)|url\{[^}\n]*+\}|.)|%.*|(?P<brace>[{}])", re.MULTILINE)
_SHORT_VERB = re.compile(rb"\\(?:Make|Define)ShortVerb\*?\{?\\?([!-~]|[\xc2-\xef][\x80-\xbf]++)")
_QUOTED_COMMAND = re.compile(rb'(?<!\\)(")\\[A-Za-z]++"')  # A package has made the quote a mark for code.
_OPENING = re.compile(rb"^[ \t]*+\\begin\s*\{([^{}*\n]*+)\*?\}", re.MULTILINE)
_TITLE = re.compile(rb"^[ \t]*+\\title(?:\[[^][]*+\])?(?=\{)", re.MULTILINE)
# Commands that stand for the start or the end of an environment or a formula, as \be and \ee often do.
_SHORTHAND = re.compile(rb"\\(?:\w*command\*?\{?|def)\\([A-Za-z]++)\}?\{\s*+\\(?:(begin\b|\[)|end\b|\])")
_THEOREM = re.compile(rb"\\newtheorem\*?\{(\w+)\}")


def read(prose: Prose) -> None:
    reader = _Reader(prose)
    body = reader.document_opening()
    for title in _TITLE.finditer(prose.source, 0, body.start() if body else 0):
        reader.waiting.append((title.end(), reader.group_end(title.end()), True, 0))
    reader.waiting.append((body.end() if body else 0, len(prose.source), False, 0))
    while reader.waiting:
        reader.read(*reader.waiting.popleft())
    if marks := sorted({*_SHORT_VERB.findall(prose.source), *_QUOTED_COMMAND.findall(prose.source)}):
        prose.lock(re.compile(rb"(?<!\\)(%b).*?(?:\1|$)" % b"|".join(map(re.escape, marks)), re.MULTILINE))


class _Reader:
    def __init__(self, prose: Prose) -> None:
        self._prose, self._source = prose, prose.source
        self._environments = _PROSE_ENVIRONMENTS | _TABLES | set(_THEOREM.findall(prose.source))
        self._end, self._depth = len(prose.source), 0
        shorthands = _SHORTHAND.findall(prose.source)
        self._openers = {name for name, opens in shorthands if opens}
        closers = b"|".join([rb"end\{[^{}]*+\}|\]", *(name + rb"\b" for name, opens in shorthands if not opens)])
        self._closer = re.compile(rb"\\(?:%b)" % closers)
        self.waiting: deque[tuple[int, int, bool, int]] = deque()  # Headings and notes stand outside their sentence.

    def document_opening(self) -> re.Match[bytes] | None:
        """A chapter in a file of its own has none, though its listings may show one."""
        at, skips = 0, True
        while (opening := _OPENING.search(self._source, at)) and opening[1] != b"document":
            at = opening.end()
            if skips and opening[1] not in self._environments:
                end = self._environment_end(opening[1], at)
                skips = self._source.endswith(b"{%b}" % opening[1], 0, end) or end < len(self._source)
                at = end if skips else at
        return opening

    def read(self, at: int, end: int, is_label: bool, depth: int) -> None:
        self._prose.is_label, self._end, self._depth = is_label, end, depth
        while token := _TOKEN.search(self._source, at, end):
            self._prose.text(at, token.start())
            at = self._take(token)
        self._prose.text(at, end)
        self._prose.end_run()

    def _take(self, token: re.Match[bytes]) -> int:
        """Return where the text goes on."""
        prose, (start, end) = self._prose, token.span()
        match token.lastgroup:
            case "command":
                return self._command(token["command"], start, end)
            case "environment":
                return self._environment(token["environment"], token["bracket"] == b"begin", end)
            case "code":
                end = self.group_end(start)
                prose.atom(start, end)
            case "atom":
                prose.atom(start, end)
            case "comment":
                prose.comments.append(token.span("comment"))
            case "sign":
                prose.add(SIGN, start, end, _SIGNS[token[0]].encode())
            case "space":
                prose.space(start, end)
            case "line" if not prose.is_label and token[0] != b"&":
                prose.wrap(start, end)
            case "paragraph" | "line":
                prose.end_run()
            case "open":
                prose.open(start)
            case "close":
                prose.close()
        return end

    def _command(self, name: bytes, start: int, end: int) -> int:
        prose, source = self._prose, self._source
        skipped = (_ADDRESS if name in _EMPHASIS_AFTER_ARGUMENT else _OPTIONS).match(source, end, self._end)
        after_options = skipped.end() if skipped else end
        has_text = skipped and source.startswith(b"{", after_options)
        if name in self._openers:
            closer = self._closer.search(source, end, self._end)
            prose.atom(start, end := closer.end() if closer else self._end)
            return end
        if name in _SWITCHES:
            return after_options
        if name in _BREAKS:
            prose.end_run()
            return self._arguments_end(end) if name == b"bibitem" else after_options
        if has_text and (name in _EMPHASIS or name in _EMPHASIS_AFTER_ARGUMENT):
            prose.open(start)
            return after_options
        if has_text and (name in _HEADINGS or name in _NOTES) and self._depth < _DEEPEST_NOTE:
            end = self.group_end(after_options)
            self.waiting.append((after_options, end, name in _HEADINGS, self._depth + 1))
            if name in _HEADINGS:
                prose.end_run()
            return end
        if name in _UNSEEN:
            return self.group_end(after_options) if has_text else end
        end = self._arguments_end(end)
        prose.atom(start, end)
        return end

    def _environment(self, name: bytes, begins: bool, end: int) -> int:
        self._prose.end_run()
        if name == b"document" and not begins:
            return self._end
        if name in _TABLES:
            self._prose.is_label = begins
        if not begins:
            return end
        if name in self._environments:
            return self._arguments_end(end, takes_numbers=False)
        self._prose.may_continue = True
        return self._environment_end(name, end)

    def _environment_end(self, name: bytes, at: int) -> int:
        depth, brackets = 1, re.compile(rb"\\(begin|end)\s*\{%b\*?\}" % re.escape(name))
        for bracket in brackets.finditer(self._source, at, self._end):
            if not (depth := depth + (1 if bracket[1] == b"begin" else -1)):
                return bracket.end()
        return self._end

    def _arguments_end(self, at: int, takes_numbers: bool = True) -> int:
        """Take all that might be an argument of an unknown command, such as the 2mm of `\\vskip 2mm`."""
        while (argument := _ARGUMENT.match(self._source, at, self._end)) and (
            takes_numbers or argument[0].endswith((b"{", b"]", b">", b")"))
        ):
            at = self.group_end(argument.start("group")) if argument["group"] else argument.end()
        return at

    def group_end(self, start: int) -> int:
        depth = 0
        for found in _BRACE.finditer(self._source, start, self._end):
            if found["brace"] and not (depth := depth + (1 if found["brace"] == b"{" else -1)):
                return found.end()
        return self._end
