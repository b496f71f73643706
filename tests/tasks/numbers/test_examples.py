import json
import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pwsd.annotating.explanation import spellings_of
from pwsd.errors import InputError
from pwsd.tasks import define


def labels_of(tmp_path, content):
    (path := tmp_path / "examples").write_bytes(content.encode())
    examples = define("numbers").make_task().read_examples([str(path)])
    sites, spelled, text = examples.sites, spellings_of(examples.sites), examples.batch.texts.data.tobytes()
    columns = (column.tolist() for column in (sites.start, sites.end, sites.label))
    return [(text[start:end].decode(), spelled[label]) for start, end, label in zip(*columns, strict=True)]


def google(*rows):
    return "".join("\t".join(row.split("|")) + "\n" for row in ["PLAIN|See|<self>", *rows, "<eos>|<eos>"])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["DATE|1984|nineteen eighty four"], [("1984", "NYER")]),
        (["CARDINAL|1984|one thousand nine hundred eighty four"], [("1984", "NUM")]),
        (["DATE|2005|two thousand five"], [("2005", "NYER")]),
        (["CARDINAL|2005|two thousand five"], [("2005", "NUM")]),
        (["DIGIT|407|four o seven"], [("407", "NDIG")]),
        (["DATE|May 5, 1990|may fifth nineteen ninety"], [("May 5", "NDATE"), ("1990", "NYER")]),
        (["CARDINAL|4|four", "PLAIN|-|to", "CARDINAL|11|eleven"], [("4-11", "RANGE")]),
        (["MEASURE|5m|five meters"], [("5m", "MEASURE")]),
        (["MONEY|$2 billion|two billion dollars"], [("$2 billion", "BMONEY")]),
        (["CARDINAL|12|thirteen"], [("12", "")]),
        (["FRACTION|28/4|twenty eight quarters"], [("28/4", "")]),
        (["DIGIT|1970|one nine seven o"], [("1970", "")]),
    ],
)
def test_the_sense_is_the_one_whose_reading_was_spoken(tmp_path, rows, expected):
    assert labels_of(tmp_path, google(*rows)) == expected


@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\t\n"])
def test_line_ends_and_a_byte_order_mark_change_nothing(tmp_path, line_end):
    content = google("DATE|1984|nineteen eighty four")
    assert labels_of(tmp_path, "\ufeff\r\n" + content.replace("\n", line_end)) == [("1984", "NYER")]


def test_proteno_numbers_are_joined_again(tmp_path):
    written, spoken = (
        ["In", "1984", "3", ".", "5", "%"],
        ["In", "nineteen eighty four", "three", "point", "five", "percent"],
    )
    content = json.dumps({"written": written, "spoken": spoken})
    assert labels_of(tmp_path, content) == [("1984", "NYER"), ("3.5%", "PRCT")]


@pytest.mark.parametrize("indent", [None, 2])
def test_proteno_may_be_an_array(tmp_path, indent):
    content = json.dumps([{"written": ["In", "1984"], "spoken": ["In", "nineteen eighty four"]}], indent=indent)
    assert labels_of(tmp_path, content) == [("1984", "NYER")]


def test_a_seed_labels_the_whole_number_around_its_target(tmp_path):
    content = "sentence,target,label\nIn 1999 it cost $5 million,5,bmoney\n"
    assert labels_of(tmp_path, content) == [("$5 million", "BMONEY")]


def test_seeds_may_be_parquet(tmp_path):
    seeds = pa.table({"sentence": ["From 5 to 5."], "target": [5], "label": ["NUM"], "start": [10]})
    pq.write_table(seeds, path := tmp_path / "seeds.parquet")
    assert define("numbers").make_task().read_examples([str(path)]).sites.start.tolist() == [10]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sentence,target,label\nIt is 5%,5,NYER\n", "line 2: '5%' can be PRCT, but not NYER"),
        ("sentence,target,label\nIt is 5,It,NUM\n", "line 2: the target 'It' is no number"),
        (google() + "DATE\t1984\n", "line 3: expected a class"),
        ('{"written": ["a"], "spoken": ["a"]}\n{"written": ["a"], "spoken": []}', "line 2: expected an object"),
    ],
)
def test_a_wrong_row_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        labels_of(tmp_path, content)
