import pytest

from pwsd.text import tokens as kind
from tests.made_text import tokens_of, written

_SPANS = {
    kind.URL: [
        "https://x.org/a_(b)?c=1%20d",
        "www.example.com",
        "bob@x.org",
        "/usr/bin",
        "C:\\Users\\me",
        "src/main.py",
    ],
    kind.CODE: ["`the dog`", "`` a ` b ``", "<code>a dog</code>"],
    kind.TAG: [
        '<a href="x y">',
        "</b>",
        "<!-- a note -->",
        "&amp;",
        "&frac12;",
        "\x1b[1;31m",
        "\x1b]8;;a\x07",
        "{\\an8}",
    ],
    kind.BLOCK: ["<p>", "<br />"],
    kind.PLACEHOLDER: [
        "{name}",
        "{0:.2f}",
        "{{ a b }}",
        "${HOME}",
        "$HOME",
        "%s",
        "%(name)s",
        "%1$d",
        "@bob",
        "&eacute;",
    ],
}


@pytest.mark.parametrize(("word", "span"), [(word, span) for word, spans in _SPANS.items() for span in spans])
@pytest.mark.parametrize(
    "frame", ["{}", "See {}.", "Words enough to fill more than one block of the search, " * 3 + "({}), é"]
)
def test_a_span_is_one_token(frame, word, span):
    tokens = tokens_of(frame.format(span))
    assert written(tokens, kind.PROTECTED) == [span]
    assert tokens.word[tokens.has(kind.PROTECTED)] == [word]


@pytest.mark.parametrize(
    "text",
    ["and/or km/h on 3/4/2020", "5% of $5, or US$5m", "R&D & more", "if x<y and z>2", "``quoted'' and `so'", "~5"],
)
def test_prose_is_not_protected(text):
    assert written(tokens_of(text), kind.PROTECTED) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one\n```py\na dog\n\nin park\n```\ntwo", ["```py", "a dog", "in park", "```"]),
        ("one\r\n~~~\r\na dog\r\n~~~\r\ntwo", ["~~~", "a dog", "~~~"]),
        ("````\n```\na dog\n````\ntwo", ["````", "```", "a dog", "````"]),
        ("\ufeff```\na dog\n```\ntwo", ["```", "a dog", "```"]),
        ("> 1. ```\n>    a dog\n>    ```\ntwo", ["```", ">    a dog", ">    ```"]),
        ('~~~~~ sh title="x"\na dog\n~~~~~\ntwo', ['~~~~~ sh title="x"', "a dog", "~~~~~"]),
        ("Title\n~~~~~\n~~~ Part One ~~~\na dog", []),
        ("<!-- one\n\na dog --> two", ["<!-- one", "a dog -->"]),
        ("one <!-- a\ndog\n\ntwo", ["<!-- a", "dog"]),
        ("one\n```\nnever closed", ["```", "never closed"]),
        ("one\n <STYLE a>\np { top: 1px }\n\n</style> two", ["<STYLE a>", "p { top: 1px }", "</style>"]),
        ("<pre><code>a\r\ndog</code></pre >\r\ntwo", ["<pre><code>a", "dog</code></pre >"]),
        (
            '<script src="a"/>\none\n<pre>a</pre> two\n<preface>\nthree',
            ['<script src="a"/>', "<pre>a</pre>", "<preface>"],
        ),
    ],
)
def test_each_line_of_a_fence_is_protected(text, expected):
    assert written(tokens_of(text, "next text"), kind.PROTECTED) == expected
