from hypothesis import example, given, settings
from hypothesis import strategies as st

from pwsd.formats.batch import LOOK_BACK_BYTES
from pwsd.text.context import context_after
from tests.made_text import awkward_text, rows_of, tokens_of

_FENCES = [
    "```",
    "~~~",
    "  ```py",
    "<script>",
    "</script> Then",
    "<pre>a</pre>",
    "<!--",
    "So <!-- a",
    "b --> c",
    "> ```",
]
_LINES = st.sampled_from(["", " ", *_FENCES, "A dog ran.", "and on " * 400]) | awkward_text


@settings(max_examples=200)
@given(st.lists(_LINES, max_size=10))
@example(["```", "\u00a0", "code"])
@example(["<script>", "", "```", "", "a = 1", "</script> Then", "", "A dog ran."])
def test_lines_with_their_context_give_the_tokens_of_the_whole(lines):
    context, rows = b"", []
    for line in lines:
        text = context + line.encode() + b"\n"
        rows += rows_of(tokens_of(text.decode()), since=len(context))
        context = context_after(text, wrapped=False)
    assert rows == rows_of(tokens_of("".join(line + "\n" for line in lines)))


def test_context_is_the_end_of_the_open_document():
    assert context_after(b"one\n\ntwo\nthree\n", wrapped=False) == b"two\nthree\n"
    assert context_after(b"one\n\n", wrapped=False) == b""
    assert 0 <= len(context_after(b"a line\n" * 5000, wrapped=False)) - 2 * LOOK_BACK_BYTES < 7
