"""Several text fields, dotted paths and lists."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import pwsd
from pwsd import pipelines
from pwsd.errors import InputError
from pwsd.pipelines import ReadOptions, WriteOptions, annotate_files, build_model
from tests.pipelines.cli.calling import call
from tests.pipelines.dumps import as_jsonl, contents, prose, records_in, rows_in, write
from tests.pipelines.test_transforms import check

FIELDS = ["title", "post.body", "messages.content"]
RECORDS = [
    {"title": "Page 4", "post": {"body": "Café 25"}, "messages": [{"content": "No"}, {"content": "It is 7 km"}]},
    {"title": "Top 10", "post": None, "messages": []},
]
TEXTS = [
    {"title": "Page 4", "post.body": "Café 25", "messages[0].content": "No", "messages[1].content": "It is 7 km"},
    {"title": "Top 10"},
]


def expected():
    return [
        record
        | {
            "annotations": [one | {"field": path} for path in texts for one in pwsd.annotate(texts[path], "speak")],
            "rewritten": {path: pwsd.speak(text) for path, text in texts.items()},
        }
        for record, texts in zip(RECORDS, TEXTS, strict=True)
    ]


@pytest.mark.parametrize("output_format", ["jsonl", "parquet"])
@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.parquet"])
def test_each_text_is_processed_and_named(tmp_path, capfdbinary, name, output_format):
    write(tmp_path / "a.jsonl", "\n".join(map(json.dumps, RECORDS)))
    write(tmp_path / "a.json", json.dumps(RECORDS))
    pq.write_table(pa.Table.from_pylist(RECORDS), tmp_path / "a.parquet")
    options = ["--job", "speak", "--format", output_format, *(f"--text-field={field}" for field in FIELDS)]
    assert call(capfdbinary, "annotate", tmp_path / name, "-o", tmp_path / "out", *options)[0] == 0
    written = tmp_path / f"out/a.{output_format}"
    rows = records_in(written) if output_format == "jsonl" else rows_in(written)
    assert rows == expected()


def test_the_transform_takes_the_same_fields():
    check(RECORDS, pipelines.SpeakNumbers(text_field=FIELDS), expected())


def test_two_columns_of_a_table_are_both_processed(tmp_path):
    table = write(tmp_path / "a.csv", "q,a\nPage 4,Top 10\n")
    annotate_files(table, tmp_path / "out", "speak", reading=ReadOptions(["q", "a"]))
    assert records_in(tmp_path / "out/a.jsonl")[0]["rewritten"] == {"q": "Page four", "a": "Top ten"}


def test_a_misspelt_field_beside_a_right_one_fails(tmp_path):
    dump = write(tmp_path / "a.jsonl", json.dumps(RECORDS[0]))
    with pytest.raises(InputError, match=r"'post\.boby'"):
        annotate_files(dump, tmp_path / "out", "speak", reading=ReadOptions(["title", "post.boby"]))


def test_text_output_has_a_line_for_each_text(tmp_path):
    dump = write(tmp_path / "a.jsonl", json.dumps(RECORDS[0]))
    annotate_files(dump, tmp_path / "out", "speak", reading=ReadOptions(FIELDS), writing=WriteOptions("text"))
    assert (tmp_path / "out/a.txt").read_text().splitlines() == [*pwsd.speak_many(TEXTS[0].values())]


def test_a_build_counts_every_text(tmp_path):
    texts = prose(20)
    nested = write(tmp_path / "a.jsonl", json.dumps({"turns": [{"say": text} for text in texts]}))
    build_model("articles", nested, tmp_path / "nested", reading=ReadOptions("turns.say"), scorer="pwsd")
    build_model("articles", write(tmp_path / "b.jsonl", as_jsonl(texts)), tmp_path / "flat", scorer="pwsd")
    counts = [{**contents(tmp_path / name), "manifest.json": None} for name in ("nested", "flat")]
    assert counts[0] == counts[1]


def test_an_empty_list_does_not_hide_a_misspelt_field(tmp_path):
    path = write(tmp_path / "a.jsonl", "\n".join(map(json.dumps, RECORDS)))
    with pytest.raises(InputError, match="contnet"):
        annotate_files(path, tmp_path / "out", "speak", reading=ReadOptions(["title", "messages.contnet"]))
