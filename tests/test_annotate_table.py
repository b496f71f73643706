"""Tables in memory."""

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import pwsd
from pwsd.annotating import tables
from pwsd.errors import InputError, UsageError

TEXTS = ["It took a hour.", "Café 25 costs $70.", "", None, "Page 4"]
JOBS = ["correct", "speak"]


def dataset(columns):
    from datasets import Dataset

    return Dataset.from_dict({name: values[::-1] for name, values in columns.items()}).select(range(4, -1, -1))


def iterable_dataset(columns):
    return dataset(columns).to_iterable_dataset()


def categorical(columns):
    return pl.DataFrame(columns).cast({"text": pl.Categorical})


def expected(text):
    return text and pwsd.speak(pwsd.correct(text))


@pytest.mark.parametrize(
    "make", [pa.table, pa.record_batch, pd.DataFrame, pl.DataFrame, categorical, dataset, iterable_dataset]
)
def test_each_kind_of_table_gets_what_the_functions_give(make):
    rows = pwsd.annotate_table(make({"id": list(range(5)), "text": TEXTS}), JOBS).to_pylist()
    assert [(row["id"], row["text"], row["rewritten"]) for row in rows] == [
        *zip(range(5), TEXTS, map(expected, TEXTS), strict=True)
    ]
    found = [{name: value for name, value in one.items() if value is not None} for one in rows[1]["annotations"]]
    assert found == pwsd.annotate(TEXTS[1], JOBS) and rows[3]["annotations"] is None


def test_chunks_and_blocks_change_nothing(monkeypatch):
    whole = pwsd.annotate_table(pa.table({"text": TEXTS * 9}), JOBS)
    monkeypatch.setattr(tables, "BLOCK_BYTES", 40)
    chunks = pa.chunked_array([TEXTS, [], TEXTS * 8], pa.string())
    assert pwsd.annotate_table(pa.table({"text": chunks}).to_reader(), JOBS).equals(whole)
    assert pwsd.annotate_table(whole.select(["text"]).slice(0, 0), JOBS).schema == whole.schema


def test_chunks_with_dictionaries_of_their_own_need_not_be_joined():
    chunks = [pa.array([f"Page {at}" for at in range(first, first + 100)]) for first in (0, 100)]
    coded = pa.chunked_array(chunks).cast(pa.dictionary(pa.int8(), pa.string()))
    assert (
        pwsd.annotate_table(pa.table({"text": coded, "other": coded}), "speak")["rewritten"][4].as_py() == "Page four"
    )


@pytest.mark.parametrize("rows", [0, 2])
def test_a_frame_without_any_text_gets_nulls(rows):
    assert (
        pwsd.annotate_table(pd.DataFrame({"text": [float("nan")] * rows}), JOBS)["rewritten"].to_pylist()
        == [None] * rows
    )


def test_nested_texts_are_named():
    table = pa.Table.from_pylist([{"chat": [{"said": "No"}, {"said": "Page 4"}]}])
    [row] = pwsd.annotate_table(table, "speak", text_field="chat.said", field_prefix="x_").to_pylist()
    assert dict(row["x_rewritten"]) == {"chat[0].said": "No", "chat[1].said": "Page four"}


@pytest.mark.parametrize(
    ("table", "error", "complaint"),
    [
        (["a text"], TypeError, "stream interface"),
        (pl.LazyFrame({"text": ["a"]}), TypeError, "collect"),
        (pd.DataFrame([["a", "b"]], columns=["text", "text"]), InputError, "one name"),
        (pa.table({"body": ["a"]}), InputError, "text_field"),
        (pa.table({"text": [1]}), InputError, "text"),
        (pa.table({"text": ["a"], "rewritten": [1]}), UsageError, "field_prefix"),
    ],
)
def test_a_faulty_table_is_named(table, error, complaint):
    with pytest.raises(error, match=complaint):
        pwsd.annotate_table(table, JOBS)
