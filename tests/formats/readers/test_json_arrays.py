import json

import pytest

from pwsd.errors import InputError
from pwsd.pipelines import annotate_files
from tests.pipelines.dumps import prose, read, records_in, write

TEXTS = ["One", 'A "quote", a ] and a } \\', "Two\nlines"]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "data"])
@pytest.mark.parametrize("indent", [None, 0, 2])
def test_every_record_of_an_array_is_read(tmp_path, name, indent):
    records = [{"text": text, "more": [{"n": 1}]} for text in TEXTS]
    annotate_files(write(tmp_path / name, json.dumps(records, indent=indent)), tmp_path / "out", "tag")
    [written] = (tmp_path / "out").glob("[!_]*")
    assert records_in(written) == [record | {"annotations": []} for record in records]


def test_an_array_is_read_across_blocks(tmp_path):
    texts = prose(20_000)
    assert read(write(tmp_path / "a.json.gz", json.dumps([{"text": text} for text in texts]), "gz")) == (texts, [])


def test_an_element_that_is_no_record_is_set_aside(tmp_path):
    texts, [reject] = read(write(tmp_path / "a.json", '[\n{"text": "One"},\n5,\n{"text": "Two"}\n]'))
    assert (texts, reject.line, reject.content.strip()) == (["One", "Two"], 3, b"5")


@pytest.mark.parametrize(("content", "cause"), [('[{"text": "a"},', "truncated"), ('[{"text": "a"}] [1]', "follows")])
def test_a_broken_array_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(write(tmp_path / "a.json", content))
