"""A document's code, links and structure, as parsers that pwsd does not use see them. Prose is left out."""

import re

import html5lib
from docutils import nodes
from docutils.core import publish_doctree
from docutils.parsers.rst import Directive, directives
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from pylatexenc import latexwalker

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")
_MARKDOWN.use(front_matter_plugin).use(footnote_plugin, inline=False)
_MARKDOWN.use(dollarmath_plugin, allow_space=False, allow_digits=False)
_HTML_CODE = {"pre", "code", "kbd", "samp", "tt", "var", "script", "style", "textarea"}
_RST_CODE = (nodes.FixedTextElement, nodes.literal, nodes.problematic, nodes.math, nodes.title_reference, nodes.label)
_RST_LINKS = ("refuri", "refname", "bullet", "start", "enumtype", "uri")
_LATEX_PROSE = re.compile(
    r"(sub)*(section|paragraph)|chapter|part|caption|emph|text(bf|it|sl|sc|rm|up|md|color)|underline|mbox|footnote"
    r"|(frame|sub)?title"
)


def skeleton(text, markup):
    return list(globals()[f"_{markup}"](text.removeprefix("\ufeff")))


def _markdown(text):
    for block in _MARKDOWN.parse(text):
        for token in block.children or [block]:
            if token.type == "text_special":
                yield from [token.markup] * (token.info == "entity")
            elif token.type not in ("text", "inline"):
                yield token.type, token.level, token.attrs, token.info, token.content


def _html(text):
    def walk(element, in_code):
        in_code |= not isinstance(element.tag, str) or element.tag in _HTML_CODE
        yield element.tag, dict(element.attrib), element.text if in_code else None
        for child in element:
            yield from walk(child, in_code)
            yield child.tail if in_code else None

    yield re.findall(r"&#?\w+;", text)
    yield from walk(html5lib.parse(text, namespaceHTMLElements=False), False)


class _SphinxDirective(Directive):
    """Docutils does not know these. A signature must stay, and the body is reStructuredText."""

    has_content, optional_arguments, final_argument_whitespace = True, 1, True

    def run(self):
        head = "".join(self.arguments)
        if self.name.startswith(("version", "deprecated")):
            head = head.split()[0] if head else ""
        node = nodes.container("", nodes.literal(text="" if self.name in ("seealso", "impl-detail", "todo") else head))
        self.state.nested_parse(self.content, self.content_offset, node)
        return [node]


for _name in """versionadded versionchanged deprecated seealso impl-detail todo function method class exception
    attribute data module decorator classmethod staticmethod abstractmethod describe cmdoption option envvar glossary
    only confval
    setting object property c:function c:type c:member c:var c:macro c:struct py:function py:class py:method
    py:attribute py:data py:exception py:module rst:directive rst:role
    rst:directive:option""".split():  # noqa: SIM905
    directives.register_directive(_name, _SphinxDirective)


def _rst(text):
    settings = {"report_level": 1, "halt_level": 5, "warning_stream": False, "file_insertion_enabled": False}
    settings |= {"syntax_highlight": "none", "doctitle_xform": False, "line_length_limit": 10**7}
    for node in publish_doctree(text, settings_overrides=settings).findall(nodes.Element):
        if isinstance(node, nodes.system_message):
            yield node["level"] if node["level"] > 1 else None
        elif not (isinstance(node.parent, nodes.system_message) and isinstance(node, nodes.paragraph)):
            links = [node.get(name) for name in _RST_LINKS]
            yield node.tagname, links, node.astext() if isinstance(node, _RST_CODE) else None


def _latex(text):
    def walk(found):
        for node in filter(None, found):
            if isinstance(node, latexwalker.LatexMacroNode):
                if _LATEX_PROSE.fullmatch(node.macroname):
                    yield node.macroname
                    yield from walk(node.nodeargd.argnlist if node.nodeargd else ())
                elif node.macroname not in "%$&#":  # A number's sign is spoken with it.
                    yield node.latex_verbatim().strip()
            elif isinstance(node, latexwalker.LatexGroupNode | latexwalker.LatexEnvironmentNode):
                name = getattr(node, "environmentname", "{")
                is_code = re.match("verbatim|lstlisting|minted|equation|align|tikz", name)
                yield from [node.latex_verbatim()] if is_code else [name, *walk(node.nodelist)]
            elif isinstance(node, latexwalker.LatexMathNode | latexwalker.LatexCommentNode):
                yield node.latex_verbatim().strip()

    return walk(latexwalker.LatexWalker(text).get_latex_nodes()[0])
