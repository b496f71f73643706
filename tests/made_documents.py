"""Well-formed documents, in which prose, code and links all hold text that invites edits."""

import textwrap

from hypothesis import strategies as st

_BAIT = st.sampled_from(["a egg", "an dog", "She is engineer", "2 cups", "on 5 May 2020", "end of year", "the my cat"])
_INLINE = {
    "markdown": ["*%s*", "**%s**", "`%s`", "[%s](a/2.md)", "![%s](1.png)", "$%s$", "<kbd>%s</kbd>", "%s &#169;"],
    "rst": ["*%s*", "**%s**", "``%s``", "`%s <a/2.html>`__", ":math:`%s`", "`%s`", "%s \\*"],
    "latex": ["\\emph{%s}", "\\texttt{%s}", "\\verb|%s|", "$%s$", "\\ref{%s}", "x\\footnote{%s}", "{\\small %s}"],
    "html": ["<em>%s</em>", "<code>%s</code>", '<a href="a/2">%s</a>', '<img alt="%s">', "<!-- %s -->", "%s &#169;"],
}
# Each has a place for text, and the prefix of that text's later lines.
_BLOCKS = {
    "markdown": [
        *[("%s", ""), ("> %s", "> "), ("- %s", "  "), ("12. %s", "    "), ("## %s", None), ("    %s", "    ")],
        *[("```sh\n%s\n```", ""), ("<!-- %s -->", ""), ("| h | i |\n| - | - |\n| %s | 2 |", None)],
    ],
    "rst": [
        *[("%s", ""), ("- %s", "  "), ("1. %s", "   "), (".. note:: %s", "   "), (".. x %s", "   "), (">>> %s", "")],
        *[("See::\n\n   %s", "   "), (".. code:: text\n\n   %s", "   "), (":key: %s", "   "), ("| %s", "  ")],
        ("TITLE", None),
    ],
    "latex": [
        *[("%s", ""), ("\\section{%s}", ""), ("%% %s", "% "), ("\\begin{verbatim}\n%s\n\\end{verbatim}", "")],
        *[("\\begin{itemize}\\item %s\n\\end{itemize}", None), ("\\begin{quote}\n%s\n\\end{quote}", "")],
    ],
    "html": [
        *[("<p>%s</p>", ""), ("<ul><li>%s</ul>", "  "), ("<pre>%s</pre>", ""), ("<textarea>%s</textarea>", "")],
        *[("<h2>%s</h2>", ""), ("<script>%s</script>", ""), ("<table><td>%s<td>2</table>", "")],
    ],
}


@st.composite
def _block(draw, markup):
    frame, prefix = draw(st.sampled_from(_BLOCKS[markup]))
    marked = st.builds(str.__mod__, st.sampled_from(_INLINE[markup]), _BAIT)
    text = " ".join(draw(st.lists(_BAIT | marked, min_size=1, max_size=5))) + draw(st.sampled_from(["", "."]))
    if frame == "TITLE":
        return f"{text}\n{'=' * len(text)}"
    if prefix is not None and "\\verb" not in text:
        lines = textwrap.wrap(text, draw(st.integers(8, 60)), break_long_words=False, break_on_hyphens=False)
        text = f"\n{prefix}".join(lines)
    return frame % text


def documents(markup):
    return st.lists(_block(markup), min_size=1, max_size=5).map(lambda blocks: "\n\n".join(blocks) + "\n")
