"""A Parquet file's own columns come through as they were."""

import json
from datetime import datetime

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pwsd.formats import parquet_footer
from pwsd.pipelines import WriteOptions, annotate_files
from tests.pipelines.dumps import records_in

SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"


@pytest.fixture
def dump(tmp_path):
    return tmp_path / "a.parquet"


def annotated(dump, output_format="parquet"):
    out = dump.with_name(output_format)
    return out / annotate_files(dump, out, "speak", writing=WriteOptions(output_format))["files"][-1]


def column_types(path, count):
    return [(column.physical_type, str(column.logical_type)) for column in pq.read_metadata(path).schema][:count]


def test_int96_times_keep_their_range_and_type(dump):
    times = [datetime(9999, 12, 31, 23, 59, 59, 999999), datetime(1, 1, 1), None]
    table = pa.table({"at": times, "all": [[time] for time in times], "text": ["Page 4"] * 3})
    pq.write_table(table, dump, use_deprecated_int96_timestamps=True, store_schema=False)
    written = annotated(dump)
    assert pq.read_table(written, coerce_int96_timestamp_unit="us").select(table.column_names) == table
    assert column_types(written, 3) == column_types(dump, 3)
    assert records_in(annotated(dump, "jsonl"))[0]["at"].startswith("9999-12-31T23:59:59.999999")


@pytest.mark.parametrize(
    "value",
    [
        "INTERVAL '14 months 3 days 5 seconds'",
        "[INTERVAL 1 DAY, NULL]",
        "'infinity'::DATE",
        "'-infinity'::TIMESTAMP",
        "'infinity'::TIMESTAMPTZ",
        "'12:30:00'::TIME",
        "'6ba7b810-9dad-11d1-80b4-00c04fd430c8'::UUID",
        "'{\"a\": 1}'::JSON",
        "{'a': 1}::VARIANT",
    ],
)
def test_duckdb_reads_back_what_it_wrote(dump, value):
    duckdb.sql(f"SELECT {value} AS value, 'Page 4' AS text").write_parquet(str(dump))
    before, after = (
        duckdb.read_parquet(str(path)).select("typeof(value), value::VARCHAR").fetchall()
        for path in (dump, annotated(dump))
    )
    assert after == before
    assert records_in(annotated(dump, "jsonl"))[0]["value"] is not None


def test_an_enum_stays_one(dump):
    pq.write_table(pa.table({"kind": ["red"], "text": ["Page 4"]}), dump, store_schema=False)
    footer = parquet_footer._decoded(pq.read_metadata(dump))
    body = dump.read_bytes()[: -len(parquet_footer._encoded(footer))]
    parquet_footer._leaves(footer)[0] |= {6: [8, 4], 10: [12, {4: [12, {}]}]}  # No library here writes the type.
    dump.write_bytes(body + parquet_footer._encoded(footer))
    assert column_types(annotated(dump), 1) == [("BYTE_ARRAY", "Enum")]
    assert records_in(annotated(dump, "jsonl"))[0]["kind"] == "red"


def test_string_views_may_hold_nulls(dump):
    views = {"note": [None, "b", "c"], "text": ["Page 4", None, "Top 10"]}
    pq.write_table(pa.table({name: pa.array(cells, pa.string_view()) for name, cells in views.items()}), dump)
    kept = {"note": [None, "c"], "rewritten": ["Page four", "Top ten"]}
    assert pq.read_table(annotated(dump)).select(list(kept)).to_pydict() == kept
    assert [record["note"] for record in records_in(annotated(dump, "jsonl"))] == kept["note"]


@pytest.mark.parametrize("name", ["a.parquet.gzip", "a.parquet.gz", "a.parquet.snappy"])
def test_a_suffix_may_name_the_codec_within(tmp_path, name):
    pq.write_table(pa.table({"text": ["Page 4"]}), tmp_path / name, compression="gzip")
    written = annotated(tmp_path / name)
    assert (written.name, pq.read_table(written)["rewritten"].to_pylist()) == ("a.parquet", ["Page four"])


def test_sparks_own_schema_lists_the_new_columns(dump):
    described = {"type": "struct", "fields": [{"name": "text", "type": "string", "nullable": True, "metadata": {}}]}
    pq.write_table(pa.table({"text": ["Page 4"]}, metadata={SPARK_SCHEMA: json.dumps(described)}), dump)
    fields = json.loads(pq.read_metadata(annotated(dump)).metadata[SPARK_SCHEMA])["fields"]
    assert [field["name"] for field in fields] == ["text", "annotations", "rewritten"]
