"""What site generators add to Markdown and HTML, and their parsers take for prose."""

import re

_FRONT_MATTER = re.compile(
    rb"\s*+(?:(---|\+\+\+|;;;)\w*[ \t]*\n(?:.*?\n)??(?:\1|\.\.\.)|\{[ \t]*\n\s*\".*?\n\})[ \t]*$",
    re.DOTALL | re.MULTILINE,
)
# One that is never closed ends with its paragraph, so that no byte is searched twice.
TEMPLATE_CODE = re.compile(
    rb"""
      \{ (?: %-? | \{[<%] ) \s* (?P<block> highlight|comment|codeblock|katex|math|mermaid ) \b
        .*? (?: (?: end | / \s* ) (?P=block) [^}]{0,9} \} | \Z )
    | \{\{ .*? (?: \}\} | \n\s*\n | \Z ) | \{% .*? (?: %\} | \n\s*\n | \Z ) | \{\# .*? (?: \} | \n\s*\n | \Z )
    | <\? (?: php | = ) .*? (?: \?> | \Z ) | <% .*? (?: %> | \n\s*\n | \Z ) | <!\[CDATA\[ .*? (?: \]\]> | \Z )
    | \$\$ (?= [ \t]*\n ) .*? (?: \$\$ (?: [ ] \( [^()\n]*+ \) )? | \Z )
    | \$\$ .*? (?: \$\$ | \n\s*\n | \Z ) | \\\( .*? (?: \\\) | \n\s*\n | \Z )
    | \\\[ .*? (?: \\\] | \n\s*\n | \Z ) | \\begin\{ .*? (?: \\end\{ | \n\s*\n | \Z )
    """,
    re.VERBOSE | re.DOTALL,
)


def front_matter_end(source: bytes) -> int:
    found = _FRONT_MATTER.match(source)
    return found.end() if found else 0
