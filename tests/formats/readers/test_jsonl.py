import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pwsd.formats.options import ReadOptions
from pwsd.formats.readers import jsonl
from pwsd.formats.readers.base import Block, Source
from tests.pipelines.dumps import read, write

BAD_LINES = {
    b'{"text": "cut off': "JSON is broken",
    b'{"text": "a"}{"text": "b"}': "JSON is broken",
    b'{"text": "a",}': "JSON is broken",
    b'["text"]': "not an object",
    b'{"body": "a"}': "only 'body'; name the one with the text by --text-field",
    b'{"text": null}': "is null",
    b'{"text": 5}': "not a string",
    b'{"text": "\\ud83d"}': "surrogate",
    b'{"text": "\\udc00"}': "surrogate",
    b'{"text": "a", "b": "\xe9"}': "0xE9",
    b'{"text": "a", "b": ' + b"[" * 5000 + b"]" * 5000 + b"}": "nested more than 100",
}


@pytest.mark.parametrize("padding", [0, 20_000])
@pytest.mark.parametrize(("line", "reason"), BAD_LINES.items(), ids=range(len(BAD_LINES)))
def test_a_bad_line_is_set_aside_and_its_neighbours_come_through(tmp_path, line, reason, padding):
    texts, [reject] = read(
        write(tmp_path / "a.jsonl", b'{"text": "one"}\n\n' + line + b'\r\n{"text": "four"}' + b" " * padding)
    )
    assert (texts, reject.line, reject.content) == (["one", "four"], 3, line + b"\r\n")
    assert reason in reject.reason


def test_brackets_in_a_text_are_no_nesting(tmp_path):
    text = '[{\\"' * 300
    assert read(write(tmp_path / "a.jsonl", json.dumps({"text": text}))) == ([text], [])


def test_json_lines_are_known_without_a_suffix_and_take_another_field(tmp_path):
    assert read(write(tmp_path / "wiki_00", '{"body": "one", "text": 1}\n'), text_field="body") == (["one"], [])


SOUND_LINES = st.builds(
    lambda text, other, escaped, pad: (
        pad + json.dumps({"n": other, "text": text}, ensure_ascii=escaped) + pad
    ).encode(),
    st.text(),
    st.none() | st.integers() | st.text() | st.dictionaries(st.just("text"), st.integers()),
    st.booleans(),
    st.sampled_from(["", " ", "\r"]),
)


@given(st.lists(SOUND_LINES | st.sampled_from([b"", b" ", *BAD_LINES]), min_size=1, max_size=5))
def test_lines_give_the_same_in_a_large_block_as_in_a_small_one(lines):
    def parsed(some, padding=b""):
        records = jsonl.parse(
            Block(b"\n".join(some) + b"\n" + padding, range(len(some) + 1)), Source("a.jsonl", ReadOptions())
        )
        return records.batch.texts.to_list(), len(records.rejects)

    sound = [json.loads(line)["text"] for line in lines if line.strip() and line not in BAD_LINES]
    assert parsed(lines) == parsed(lines, b" " * 20_000) == (sound, sum(line in BAD_LINES for line in lines))
