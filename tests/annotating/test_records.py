import json
from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pwsd.annotating.records import annotations_to_arrow, annotations_to_json, json_lines
from pwsd.annotating.rewrite import rewrite
from pwsd.formats.batch import Batch
from pwsd.formats.schema import read_schema
from pwsd.kernels.strings import Strings
from tests.made_annotations import made

TEXT = st.text('ab é€😀"\\\x01\u2028', max_size=12)


@st.composite
def texts_with_records(draw):
    """Texts, each with records of two tasks that do not overlap."""
    texts = draw(st.lists(TEXT, max_size=5))
    records = []
    for text in texts:
        cuts = sorted(draw(st.sets(st.integers(0, len(text)))))
        records.append([])
        growth = 0
        for start, limit in pairwise(cuts):
            record = {
                "task": draw(st.sampled_from(["articles", "numbers"])),
                "start": start,
                "end": draw(st.integers(start, limit)),
                "label": draw(TEXT),
                "probability": draw(st.integers(0, 10_000)) / 10_000,
            }
            if draw(st.booleans()):
                new, at = draw(TEXT), start + growth
                record |= {"replacement": new, "rewritten_start": at, "rewritten_end": at + len(new)}
                growth += len(new) - (record["end"] - start)
            records[-1].append(record)
    return texts, records


def as_columns(texts, records, first_byte=0, gap=0):
    rows = {"articles": [], "numbers": []}
    for text, found in zip(texts, records, strict=True):
        for record in found:
            start, end = (first_byte + len(text[: record[name]].encode()) for name in ("start", "end"))
            rows[record["task"]].append((start, end, record.get("replacement"), record["label"], record["probability"]))
        first_byte += len(text.encode()) + gap
    return [made(task, spans) for task, spans in rows.items()]


@given(texts_with_records(), TEXT)
def test_json_arrow_and_rewriting_agree_with_the_records(case, context):
    texts, records = case
    context = context if texts else ""
    batch = Batch(Strings.of([context + text for text in texts[:1]] + texts[1:]), context=len(context.encode()))
    found = as_columns(texts, records, batch.context)

    assert [json.loads(array) for array in annotations_to_json(batch, found).to_list()] == records
    with_nulls = [
        [dict.fromkeys(["replacement", "rewritten_start", "rewritten_end", "pronunciation"]) | record for record in row]
        for row in records
    ]
    assert annotations_to_arrow(batch, found).to_pylist() == with_nulls
    for text, row, result in zip(texts, records, rewrite(batch, found).to_list(), strict=True):
        for record in reversed(row):
            if "replacement" in record:
                text = text[: record["start"]] + record["replacement"] + text[record["end"] :]
        assert result == text


@given(texts_with_records(), st.sampled_from(["\n", "\r\n"]))
def test_a_block_gives_a_record_for_each_line(case, line_end):
    texts, records = case
    batch = Batch(Strings.of(["earlier\n" + "".join(text + line_end for text in texts)]), context=8)
    lines = json_lines(batch, as_columns(texts, records, 8, len(line_end))).split(b"\n")[:-1]
    expected = [{"text": text, "annotations": found} for text, found in zip(texts, records, strict=True)]
    assert list(map(json.loads, lines)) == expected


def test_a_last_line_needs_no_line_end():
    assert json_lines(Batch(Strings.of(["one\ntwo"])), [made("senses", [])]).count(b"\n") == 2


def test_fields_are_those_of_the_schema():
    batch, found = Batch(Strings.of(["x"])), [made("articles", [(0, 0, "a ", "a", np.float32(0.123456))])]
    (record,) = json.loads(annotations_to_json(batch, found)[0])
    names = [one["name"] for one in read_schema("annotation")["columns"]]
    assert [*record] == [name for name in names if name not in ("field", "pronunciation")]
    assert record["probability"] == 0.1235
