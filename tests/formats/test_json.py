"""Columns to JSON, and JSON to columns."""

import datetime
import decimal
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pwsd.formats.json_encoding import json_objects, json_values
from pwsd.formats.json_shapes import table_of_objects, widened

NAMES = st.sampled_from(["a", "b", "é"])
PLAIN = st.none() | st.booleans() | st.integers(-5, 5) | st.just(2**70) | st.just(0.5) | st.text(max_size=3)
VALUES = st.recursive(PLAIN, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner), max_leaves=4)


def through_parquet(*blocks):
    arrays, shape = [pa.array(lines, pa.large_string()) for lines in blocks], None
    for objects in arrays:
        shape = widened(shape, objects)
    pq.write_table(pa.concat_tables(table_of_objects(objects, shape) for objects in arrays), file := io.BytesIO())
    return pq.read_table(file)


def without_nulls(value):
    if isinstance(value, dict):
        return {name: without_nulls(part) for name, part in value.items() if part is not None}
    return [*map(without_nulls, value)] if isinstance(value, list) else value


@given(st.lists(st.none() | st.text()))
def test_strings_are_quoted_as_json(texts):
    table = pa.record_batch([pa.array(["", *texts], pa.string())], ['a "name"']).slice(1)
    assert [json.loads(line) for line in json_objects(table).to_pylist()] == [{'a "name"': text} for text in texts]


@pytest.mark.parametrize(
    ("column", "written"),
    [
        (pa.array([2**64 - 1], pa.uint64()), "18446744073709551615"),
        (pa.array([decimal.Decimal("1.10")]), "1.10"),
        (pa.array([0.1]), "0.1"),
        (pa.array([1], pa.timestamp("ns", "UTC")), '"1970-01-01T00:00:00.000000001Z"'),
        (pa.array([datetime.date(2020, 3, 4)]), '"2020-03-04"'),
        (pa.array([b"\xff"]), '"/w=="'),
        (pa.array([[{"a": [1, None]}, None]]), '[{"a":[1,null]},null]'),
        (pa.array([[("k", 1)]], pa.map_(pa.string(), pa.int8())), '[["k",1]]'),
        (pa.array([None], pa.list_(pa.int8())), "null"),
    ],
)
def test_other_types_keep_their_values(column, written):
    assert json_objects(pa.record_batch([column], ["a"])).to_pylist() == [f'{{"a":{written}}}']


@settings(max_examples=200)
@given(st.lists(st.lists(st.dictionaries(NAMES, VALUES), min_size=1, max_size=2), min_size=1, max_size=3))
def test_every_value_comes_through_as_itself_or_as_its_json(blocks):
    table = through_parquet(*([json.dumps({"text": "x", **record}) for record in block] for block in blocks))
    records = [record for block in blocks for record in block]
    for name in {name for record in records for name in record}:
        values, cells = [record.get(name) for record in records], table[name].to_pylist()
        as_json = [None if value is None else json.dumps(value) for value in values]
        assert without_nulls(cells) == without_nulls(values) or cells == as_json


def test_a_list_that_was_empty_can_turn_out_mixed():
    table = through_parquet(['{"a":[]}'], ['{"a":["x"]}'], ['{"a":[1]}'])
    assert table["a"].to_pylist() == ["[]", '["x"]', "[1]"]


def test_regular_fields_get_types_and_dates_stay_strings():
    table = through_parquet(['{"day":"2020-03-04","n":1,"m":{"a":[]}}'], ['{"n":2.5,"m":{"a":[true]},"new":7}'])
    assert table.to_pylist() == [
        {"day": "2020-03-04", "n": 1.0, "m": {"a": []}, "new": None},
        {"day": None, "n": 2.5, "m": {"a": [True]}, "new": 7},
    ]


@pytest.mark.parametrize(
    "value", ["18446744073709551615", "9" * 5000, "1e999", '"\\udc00"', '{"b":1, "b":2}', "{}"], ids=range(6)
)
def test_what_no_type_holds_is_kept_as_written(value):
    assert through_parquet(['{"a":null}'], [f'{{ "a" : {value} }}'])["a"].to_pylist() == [None, value]


def test_a_duration_keeps_its_unit():
    assert json_values(pa.array([1500, None], pa.duration("ms"))).to_pylist() == ['"PT1.500S"', "null"]
