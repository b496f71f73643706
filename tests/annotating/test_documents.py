"""Jobs on documents with markup. In a case, ⟦old→new⟧ marks each edit, and all else must stay."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pwsd
from pwsd.annotating import annotator
from pwsd.formats.markups import MAX_DOCUMENT_BYTES
from tests.independent_parsers import skeleton
from tests.made_documents import documents

MARKUPS = ["markdown", "rst", "latex", "html", "srt", "vtt"]
CUE = "1\n00:00:01,000 --> 00:00:02,000\n"
CASES = {
    ("markdown", "correct"): [
        "It is ⟦a→an⟧ *odd* name, ⟦a→an⟧ [old one](a.md), and ⟦an→a⟧\n**bad** one.",
        "> - We ate ⟦a→an⟧\n>   egg.",
        "Use a `int` or an `str`, and a $n$ or an ![b](c).",
        "1. Run:\n\n       cat a index\n\n   Then eat ⟦a→an⟧ egg.",
        "+++\ntitle = 'a egg'\n+++\nEat ⟦a→an⟧ egg.",
        "Type <kbd>a end</kbd> for ⟦a→an⟧ <b>egg</b>.",
        "<div><pre>\n\nx = a if\n\nsend a email\n</pre></div>\n\nEat ⟦a→an⟧ egg.",
        "See [a example] or ⟦a→an⟧ [example].\n\n[a example]: x\n[example]: y",
        "# She is engineer\n\n| She is engineer. | ⟦a→an⟧ egg |\n| - | - |\n\nShe is ⟦→an ⟧engineer.",
        "- She is engineer\n- She is ⟦→an ⟧engineer.",
        "She is ⟦→an ⟧**engineer**.",
        "## Eat a egg\n\nSee [above](#eat-a-egg).\n\n## Eat ⟦a→an⟧ apple",
        "{% highlight sh %}\necho a apple\n\necho a egg\n{% endhighlight %}\n\nEat ⟦a→an⟧ egg.",
        "It is an &eacute;clair, and ⟦a→an⟧&nbsp;egg.",
        "Then *a* exceeds *b*, and *an* goes before vowels.",
        "Use <script> too.\n\nEat ⟦a→an⟧ egg.",
        '::: {.callout-note title="Hi"}\nEat ⟦a→an⟧ egg.\n:::',
        '=== "a egg"\n\n    Eat ⟦a→an⟧\n    egg.\n\n    ```\n    a egg\n\n    a egg\n    ```\n\n        a egg',
        "```{note}\nEat ⟦a→an⟧ egg.\n```\n\n````\n```{note}\nEat a egg.\n```\n!!! note\n    a egg\n````",
        "{/* pwsd: off */}\n\nEat a egg.\n\n% pwsd: on\n\n[//]: # (pwsd: ignore)\nEat a egg.\nEat ⟦a→an⟧ egg.",
        "```\n% pwsd: off\n```\nWith `{/* pwsd: off */}`, eat ⟦a→an⟧ egg.",
        "We met⟦ the→⟧\nmy friend.",
        "We met\nthe\nmy friend.",
        "Eat a egg. <!-- pwsd: ignore -->\nEat ⟦a→an⟧ egg.",
        "<!-- pwsd: ignore -->\nEat a egg.\nEat ⟦a→an⟧ egg.",
        "<!-- pwsd: off -->\n\nEat a egg.\n\n<!-- pwsd: on -->\n\nEat ⟦a→an⟧ egg.",
        "Write `<!-- pwsd: off -->` to eat ⟦a→an⟧ egg.",
    ],
    ("markdown", "restore"): [
        "⟦→The ⟧**⟦P→p⟧rice** of oil rose.",
        "Then *width* must be less than ⟦→the ⟧length of *text*.",
        "He went to\n\n```\ncode\n```\n\nend of it.",
    ],
    ("markdown", "speak"): [
        "It cost ⟦$3→three⟧\n⟦million→million dollars⟧ in all.",
        "We ran **⟦5→five⟧** ⟦km→kilometers⟧ for ⟦\\$5→five dollars⟧.",
        "It is `x`-1 or $2^3$, and see [^4], [5] or [it][6] :100:.\n\n[^4]: It has ⟦2→two⟧ parts.",
        "Text\n2. is no list here, with ⟦3→three⟧ words.",
        "# Add ⟦2→two⟧ eggs {#step-2}",
        "!!! note 3\n\nAdd ⟦2→two⟧ eggs, for \\(x + 1\\).",
        "Add [2 eggs] now.\n\n[two eggs]: x",
        "It took 5&ndash;10 days.",
        "# Step 1 <a id='x'></a>\n\n# A &amp; B 2\n\n[a](#step-1-1) [b](#a--b-2)",
        "<div><code>\nx = 1\n\ny = 2\n\nz = 3\n</code></div>\n\nAdd ⟦2→two⟧ eggs.",
        '<div><!--\n\nhidden 5\n\n--></div>\n\nAdd <code title="<x>">6</code> or ⟦2→two⟧ eggs.',
        "$$\nx = 1\n\ny = 2\n$$ (eq 1)\n\nAdd ⟦2→two⟧ eggs.",
        ":::{code-block} py\nx = 3\n\ny = 4\n:::\n\n:::{figure} a.png\n:width: 300\n\nAdd ⟦2→two⟧ eggs.\n:::\n% see 3",
        "See @fig-1, [also @a:2001], 2^10^, ++ctrl+1++ and a/b#12.\n\n+----+\n| 12 |\n+----+",
        "export function F() {\n  const a = 1;\n\n  return 3;\n}\n\nAdd ⟦2→two⟧ eggs.",
        "::: my.module\n    options:\n      level: 2",
    ],
    ("rst", "correct"): [
        "Eat ⟦a→an⟧ egg\n⟦→=⟧=========\n",
        "⟦→#⟧###########\n  Eat ⟦a→an⟧ egg\n⟦→#⟧###########\n",
        "Eat ⟦a→an⟧ egg\n==============\n",
        "Eat a egg\n=========\n\nSee `Eat a\negg`_.",
        "See :ref:`a example <x>`, ``a\nor``, `a other`, and ⟦a→an⟧ `empty list <x>`_ or ⟦a→an⟧ *error*.",
        ".. note:: Eat ⟦a→an⟧\n   egg::\n\n      a or b\n\n.. unknown::\n\n   Eat a egg.",
        ".. function:: f(a else \\\n      a other)\n\n   Eat ⟦a→an⟧ egg.\n\n   :param a: Eat ⟦a→an⟧\n      egg.",
        ":title: a egg\n\n.. a old note\n   a older one\n\n- Eat ⟦a→an⟧\n  egg.",
        "Log::\n\n      a egg\n    a egg\n  a egg\n\nEat ⟦a→an⟧ egg.",
        "Mail::\n\n> a egg\n> a egg\n\nEat ⟦a→an⟧ egg.",
        "=====  =====\na egg  a egg\n\n       a egg\n=====  =====\n\n+-------+\n| a egg |\n+-------+\n\n⟦A→An⟧ egg.",
        "a entry\n   Eat ⟦a→an⟧ egg.",
        "-a item  Eat ⟦a→an⟧ egg.",
        ".. pwsd: off\n\nEat a egg.\n\n.. pwsd: on\n\n.. pwsd: ignore\n\nEat a egg.\n\nEat ⟦a→an⟧ egg.",
    ],
    ("rst", "speak"): [
        "3. Add ⟦2→two⟧ eggs [1]_ to |v2| and step2_.\n\n.. [1] Use ⟦4→four⟧ cups.\n.. _step2: a/2",
        "1. Add ⟦2→two⟧ eggs\n⟦→==⟧=============\n\n2. Step 2\n=========\n\nSee `it <2. Step 2_>`_.",
        ".. versionadded:: 3.2\n   It has ⟦2→two⟧ parts.",
    ],
    ("latex", "correct"): [
        "\\title{Eat ⟦a→an⟧ egg}\\foo{a egg} a egg\n\\begin{document}\nEat ⟦a→an⟧~\\emph{egg}.\n\\end{document}\na egg",
        "Eat ⟦a→an⟧\\footnote{Or ⟦a→an⟧ apple.} egg and ⟦a→an⟧ % a old note\n  orange.",
        "\\verb|a egg| \\texttt{a egg} {\\tt a egg} \\url{a%} \\foo[a egg]\n{a egg} ⟦a→an⟧ egg",
        "\\begin{lstlisting}\na egg $ {\n\\end{lstlisting}\n\\begin{itemize}\\item[a egg] ⟦An→A⟧ dog\\end{itemize}",
        "\\section{She is engineer.}\\begin{tabular}{ll}Plan a & open\\\\ ⟦a→an⟧ egg\\end{tabular}",
        "\\MakeShortVerb{\\+} Type +a egg+ for ⟦a→an⟧ \\href{a egg}{egg}.",
        "Eat ⟦a→an⟧ egg.\n\\begin{verbatim}\n\\begin{document}\n\\section{Eat a egg}\n\\end{document}\n\\end{verbatim}",
        "\\begin{filecontents}{a}\na egg\n\\end{filecontents}\na egg\n\\begin{document}\nEat ⟦a→an⟧ egg.",
        'Give "\\fbox" the text "a egg" for ⟦a→an⟧ egg.',
        "Eat a egg. % pwsd: ignore\nEat ⟦a→an⟧ egg.",
    ],
    ("latex", "speak"): [
        "So \\\\ [2pt] \\input part/2 \\verb°a µ 3° \\pdf[up=2, pages={{},5}]{a} and ⟦2→two⟧ more.",
        "\\newcommand{\\be}{\\begin{equation}}\\def\\ee{\\end{equation}}So \\be x = 2 + y \\ee in ⟦2→two⟧ steps.",
        "It rose ⟦5\\%→five percent⟧ in ⟦10→ten⟧~⟦km→kilometers⟧.",
        "\\vskip 2mm plus 1fil \\parindent=0pt \\def\\x#1{2} 0.5\\linewidth 10\\,000 or 1{,}000 \\\\[2pt]",
    ],
    ("html", "correct"): [
        "<title>⟦A→An⟧ egg</title><p title='a egg'>Eat ⟦a→an⟧\n<a href='a egg'>egg</a>.",
        "<textarea>a egg</textarea><script>'<p>a egg'</script><pre><b>a egg</b></pre><p>⟦A→An⟧ egg",
        "<div class='x highlight'><div>a egg</div>a egg</div><span translate=no>a egg</span> or ⟦a→an⟧ egg",
        "<h1>She is engineer.</h1><table><td>She is engineer.</table><p>She is ⟦→an ⟧<b>engineer</b>.",
        "<li>Plan a<li>open</li><?php if ($x > 1) echo 'a egg'; ?> {% if a else\nb %}",
        "<ul><li class='code'>a egg<li>Eat ⟦a→an⟧ egg<li class=code>a egg</ul><p>Eat ⟦a→an⟧ egg.",
        "<li><!-- pwsd: ignore -->\n<p>\nEat a egg.\nEat ⟦a→an⟧ egg.",
        "<body translate='no'><p>Eat a egg.",
        "<p>Let $n = a end$ hold.",
        "<p>Café owners eat ⟦a→an⟧ egg. <!-- pwsd: off --> Eat a egg.",
    ],
    ("html", "speak"): ["<p>It is 10<sup>18</sup> or 10&nbsp;000, over ⟦5→five⟧&nbsp;⟦km→kilometers⟧."],
    ("srt", "correct"): [
        CUE + "{\\an8}It is ⟦a→an⟧\n<i>odd</i> day, a\n\n2\n00:00:03,000 --> 00:00:04,000\nawful one."
    ],
    ("srt", "speak"): [
        CUE + "-How long?\n-⟦5→five⟧ minutes.",
        CUE + "I waited for\n2\n00:00:03,000 --> 00:00:04,000 X1:40\n⟦2→two⟧ hours.",
    ],
    ("vtt", "speak"): [
        "WEBVTT 1\n\nNOTE 2 cues\n\nSTYLE\n::cue { top: 1px }\n\ncue 3\n00:01.000 --> 00:03.000\n<00:02.000>⟦5→five⟧.",
        "WEBVTT\n\nNOTE pwsd: ignore\n\n1\n00:01.000 --> 00:02.000\nIn 5.\n\n00:02.000 --> 00:03.000\nIn ⟦6→six⟧.",
    ],
}
EDIT = re.compile("⟦(.*?)→(.*?)⟧")


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
@pytest.mark.parametrize(("markup", "job", "case"), [(*key, case) for key, cases in CASES.items() for case in cases])
def test_edits_fall_only_in_prose(markup, job, case, start, line_end):
    case = start + case.replace("\n", line_end)
    assert getattr(pwsd, job)(EDIT.sub(r"\1", case), markup=markup) == EDIT.sub(r"\2", case)


@pytest.mark.parametrize("markup", ["markdown", "rst", "latex", "html"])
@given(data=st.data())
def test_an_independent_parser_sees_the_same_code_links_and_structure(markup, data):
    document = data.draw(documents(markup))
    before = skeleton(document, markup)
    for job in pwsd.restore, pwsd.correct, pwsd.speak:
        after = job(document, markup=markup)
        assert skeleton(after, markup) == before
        assert after.count("\n") == document.count("\n")


@pytest.mark.parametrize("markup", ["markdown", "rst", "latex", "html"])
def test_made_documents_are_edited_and_plain_text_rules_would_harm_them(markup):
    results = []

    @given(documents(markup))
    def collect(document):
        is_harmed = skeleton(pwsd.speak(document), markup) != skeleton(document, markup)
        results.append((pwsd.speak(document, markup=markup) != document, is_harmed))

    collect()
    assert min(map(sum, zip(*results, strict=True))) >= 5


SCRAPS = st.sampled_from([*"*_`[](){}<>$%&\\|#=-:~\n\r\t\0é€", "\n\n", "  ", "a egg", " 5 km", "Dog ran", ".. ", CUE])


@pytest.mark.parametrize("markup", MARKUPS)
@given(st.lists(st.lists(SCRAPS, max_size=30).map("".join), max_size=4))
def test_annotations_of_broken_documents_give_the_rewritten_text_alone_or_among_others(markup, texts):
    for job in "restore", "correct", "speak":
        for text, found in zip(texts, pwsd.annotate_many(texts, job, markup=markup), strict=True):
            edited = text
            for edit in reversed([one for one in found if "replacement" in one]):
                assert "\n" not in text[edit["start"] : edit["end"]]
                edited = edited[: edit["start"]] + edit["replacement"] + edited[edit["end"] :]
            assert edited == getattr(pwsd, job)(text, markup=markup)


@pytest.mark.parametrize("markup", MARKUPS)
@pytest.mark.parametrize("opener", ["> ", "- ", "[", "<div>", "\\footnote{", "\\emph{", ".. note:: ", "*a _b "])
def test_deep_nesting_is_safe(markup, opener):
    text = opener * 5000 + "a egg"
    assert pwsd.correct(text, markup=markup) in (text, text.replace("a egg", "an egg"))


def test_a_large_document_is_worked_on_in_pieces(monkeypatch):
    text = "# She is engineer\n\nShe is engineer.\n\n" * 50
    whole = pwsd.correct(text, markup="markdown")
    assert whole.startswith("# She is engineer\n\nShe is an engineer.")
    monkeypatch.setattr(annotator, "PIECE_BYTES", 100)
    assert pwsd.correct(text, markup="markdown") == whole


def test_a_huge_document_is_refused():
    with pytest.raises(pwsd.InputError, match="larger than 16 MiB"):
        pwsd.correct("a" * (MAX_DOCUMENT_BYTES + 1), markup="html")


def test_tags_have_offsets_into_the_document():
    text = "Café `1906`\n\n> It opened in\n> **1906**."
    [found] = pwsd.tag(text, markup="markdown")
    assert (found["start"], found["end"], found["label"]) == (text.rindex("1906"), len(text) - 3, "NYER")


def test_terms_are_left_alone_with_their_articles():
    assert (
        pwsd.speak("Use Python\n3 on 2 hosts.", markup="markdown", leave=["python 3"]) == "Use Python\n3 on two hosts."
    )
    text = "She is engineer with a egg and a eggplant."
    assert pwsd.correct(text, leave=["engineer", "egg"]) == text.replace("a eggplant", "an eggplant")
