import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pwsd.errors import InputError
from pwsd.formats.options import ReadOptions
from pwsd.formats.readers.base import Source
from pwsd.formats.records import read_records, read_texts
from tests.pipelines.dumps import write

RECORDS = [{"id": "1", "text": "One"}, {"id": "2", "text": "Two"}]


def records(path):
    return list(read_records(Source(str(path), ReadOptions())))


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.jsonl", '\ufeff{"id": 1, "text": "One"}\n\n{"id": 2, "text": "Two"}', [1, 3]),
        ("a.csv", '{"id": 1, "text": "One"}\n{"id": 2, "text": "Two"}\n', [1, 2]),
        ("a.json", '[\n{"id": 1,\n "text": "One"},\n{"id": 2, "text": "Two"}\n]', [2, 4]),
    ],
)
def test_json_records_come_with_their_lines_and_numbers_as_written(tmp_path, name, content, lines):
    assert records(write(tmp_path / name, content)) == list(zip(lines, RECORDS, strict=True))


def test_a_row_comes_with_its_first_line(tmp_path):
    path = write(tmp_path / "a.txt", 'Title\n\nid,text\n1,"One\nmore"\n\n2,Two\n')
    assert records(path) == [(4, {"id": "1", "text": "One\nmore"}), (7, {"id": "2", "text": "Two"})]


def test_parquet_rows_are_numbered(tmp_path):
    pq.write_table(pa.Table.from_pylist(RECORDS), path := tmp_path / "a.parquet")
    assert records(path) == list(enumerate(RECORDS, 1))
    assert list(read_texts(path)) == ["One", "Two"]


def test_plain_text_comes_whole(tmp_path):
    text = "One line.\r\n\r\n" * 100_000
    assert list(read_texts(write(tmp_path / "a.txt.gz", text, "gz"))) == [text]


@pytest.mark.parametrize(
    ("name", "content", "ending"),
    [
        ("a.txt", b"One\ncaf\xe9\n", "line 2: the byte 0xE9 is not UTF-8; save the file as UTF-8 (CSV UTF-8)."),
        ("a.txt", "One".encode("utf-16"), "a.txt is UTF-16; save the file as UTF-8 (CSV UTF-8)."),
        ("a.jsonl", b'{"body": "One"}', "only 'body'; put the text in a field named 'text'."),
        ("a.csv", b"id,body\n1,One\n", "only 'id', 'body'; put the text in a field named 'text'."),
        ("a.tsv", b'id\ttext\n1\t"Yes."\n', "do not tell which; save the table with commas between its cells."),
        ("a.tsv", b'id\ttext\n1\t"Yes," I said.\n2\n', "around a cell that holds '\\t' or a line break."),
    ],
)
def test_no_remedy_names_an_option(tmp_path, name, content, ending):
    with pytest.raises(InputError, match=re.escape(ending) + "$"):
        list(read_texts(write(tmp_path / name, content)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"text": "One"}\r{"text": "Two"}\r', "LF or CRLF, not CR"), ('{"text": "\\ud83d"}', "half of a surrogate pair")],
)
@pytest.mark.parametrize("read", [records, read_texts])
def test_a_broken_record_names_its_cause(tmp_path, read, content, cause):
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        list(read(write(tmp_path / "a.jsonl", content)))
