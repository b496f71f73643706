import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pwsd.errors import InputError
from tests.pipelines.dumps import prose, read, write


def saved(path, **columns):
    pq.write_table(pa.table(columns), path, row_group_size=5000)
    return path


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.binary(), pa.dictionary(pa.int32(), pa.string())])
def test_any_kind_of_string_is_read_in_order(tmp_path, kind):
    texts = prose(12_000)
    assert read(saved(tmp_path / "no-suffix", text=pa.array(texts, kind))) == (texts, [])


def test_a_row_without_text_is_set_aside_with_its_other_cells(tmp_path):
    texts, [reject] = read(saved(tmp_path / "a.parquet", id=[1, 2, 3], text=["one", None, "three"]))
    assert (texts, reject.line, json.loads(reject.content)) == (["one", "three"], 2, {"id": 2, "text": None})


def test_a_row_with_a_bad_byte_keeps_it(tmp_path):
    texts, [reject] = read(saved(tmp_path / "a.parquet", text=[b"one", b"caf\xe9"]))
    assert (texts, reject.content) == (["one"], b'{"text":"caf\xe9"}\n')


@pytest.mark.parametrize(("columns", "cause"), [({"body": ["a"]}, "only 'body'"), ({"text": [1]}, "holds int64")])
def test_a_file_without_a_column_of_text_is_refused(tmp_path, columns, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(tmp_path / "a.parquet", **columns))


def test_a_file_with_a_damaged_column_name_is_refused_by_name(tmp_path):
    whole = saved(tmp_path / "a.parquet", text=["one"], other=[1]).read_bytes()
    with pytest.raises(InputError, match=r"b\.parquet is truncated, damaged"):
        read(write(tmp_path / "b.parquet", whole.replace(b"other", b"oth\xffr")))


def test_a_truncated_file_is_refused_by_name(tmp_path):
    whole = saved(tmp_path / "a.parquet", text=prose(100)).read_bytes()
    with pytest.raises(InputError, match=r"b\.parquet is truncated"):
        read(write(tmp_path / "b.parquet", whole[:-20]))
