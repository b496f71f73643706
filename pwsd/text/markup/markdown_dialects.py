"""What MyST, MkDocs, Pandoc, Quarto and MDX add to Markdown, and CommonMark takes for prose or for code."""

import re

_ADMONITION = rb"note|warning|tip|hint|important|caution|danger|error|attention|seealso|admonition"
_CODE_DIRECTIVE = (
    rb"code[\w-]*|sourcecode|literalinclude|math|mermaid|raw|eval-rst|toctree|csv-table|graphviz|bibliography"
)

# Patterns that all open with a fixed byte are searched for far faster.
MARKS = re.compile(
    rb"""
      \[ (?: (?<= \]\[ ) [^][\n]*+ | [\^!] [^][\n]*+ | [^][\n@]*+ @ [^][\n]*+ | [\d, -]++ ) \]  # Labels, citations.
    | \[\[ [^][\n]*+ \]\] | \( (?<= \]\( ) [^()\n]*+ \)                     # Wiki links, and targets with spaces.
    | \{ [^{}\n]*+ \} | : (?<! \w: ) [\w+-]++ : (?!\w)                      # Attributes, expressions and emoji.
    | @ [\w:.-]++ | \# (?<= \w\# ) \d++ | \+\+ [\w+-]++ | \^ [^\s^]++ \^    # References, keys and powers.
    """,
    re.VERBOSE,
)
LINES = re.compile(
    rb"""^ (?:
      [ \t]*+ (?P<fence> :{3,}+ ) \{ (?: %b ) \} (?s: .*? ) (?: ^ [ \t]*+ (?P=fence) | \Z )
    | ::: [ ] \w++ \. .*+ (?: \n [ \t]++ \S .*+ )*+                         # An object to document, with options.
    | [ \t]*+ \+ [-=:]{2} .*+ (?: \n [ \t]*+ [+|] .*+ )*+                   # A grid table.
    | [ \t>]*+ (?: !!! | \?\?\? | ::: | : [\w-]++ : | /// | ===[ ] | --8<-- | %%[ ]
                 | \*? \[ (?!\^) [^]\n]++ \]: | \( [\w-]++ \)= ) .*
    | [ \t>]*+ (?: \d++ (?: \.\d++ )*+ [.)] | \( \d++ \) ) (?= [ ] )        # List numbers that open no list.
    | (?: import [ ] [^\n]*? ['"{] | export [ ] (?: const|default|function ) ) .*+
      (?: \n \S .*+ | (?: \n [ \t]*+ $ )*+ \n (?: [ \t]++ \S | \} ) .*+ )*+
    | \A \s*+ (?: [\w-]++ : .*+ \n ){2,}+                                   # Front matter without fences.
    )"""
    % _CODE_DIRECTIVE,
    re.VERBOSE | re.MULTILINE,
)
COMMENT = re.compile(rb"(?:\{/\*|^%|^\[//\]: (?:#|<>) \()\s*+pwsd\b[^}\n]*+\}?", re.MULTILINE)

_BLOCK_OF_PROSE = re.compile(
    rb"""^ (?: (?P<fence> `{3,}+ ) \{ (?: %b ) \} .*+ \n (?P<fenced> (?s: .*? ) ) (?: ^ (?P=fence) | \Z )
      | (?: !!! | \?\?\?\+? | === ) [ ] .++ \n (?P<indented> (?: [ \t]*+ \n | [ ]{4} .*+ \n? )*+ )
      | (?P<other> `{3,}+ | ~{3,}+ ) [^`\n]*+ \n (?s: .*? ) (?: ^ (?P=other) | \Z ) )"""
    % _ADMONITION,
    re.VERBOSE | re.MULTILINE,
)
_MAY_HAVE_BLOCKS = (b"```{", b"!!! ", b"???", b"=== ")
_LIST_ITEM = b"-   #"  # Its content is indented by four spaces, and opens with an empty heading.


def with_admonitions_as_prose(source: bytes) -> bytes:
    """Blank out the fences of admonitions, and turn an indented one into a list item. Every byte keeps its offset."""
    if not any(mark in source for mark in _MAY_HAVE_BLOCKS):
        return source

    def opened(block: re.Match[bytes]) -> bytes:
        if block["other"]:
            return block[0]
        start, end = block.span("fenced" if block["fence"] else "indented")
        opening = (b"" if block["fence"] else _LIST_ITEM).ljust(start - block.start() - 1)
        return (opening + b"\n" + source[start:end]).ljust(len(block[0]))

    return _BLOCK_OF_PROSE.sub(opened, source)
