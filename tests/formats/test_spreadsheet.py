import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pwsd.errors import InputError
from pwsd.formats.examples.loading import LoadedFile
from pwsd.formats.examples.spreadsheet import read_spreadsheet
from pwsd.formats.options import ReadOptions

ROWS = [('She said, "play bass".', "bass", "music"), ("Ça took  place ici.", "took place", "event")]
EXPECTED = [('She said, "play bass".', "bass", "music"), ("Ça took  place ici.", "took  place", "event")]


def table(rows, separator=",", header=("sentence", "target", "label"), line_end="\n"):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=line_end).writerows([header, *rows])
    return text.getvalue()


def rows_of(content, name="t.csv"):
    return read_spreadsheet(LoadedFile(name, ReadOptions(), content=content))


def read(text):
    rows = rows_of(text.encode())
    return [(row.sentence, row.sentence.encode()[row.start : row.end].decode(), row.label) for row in rows]


def starts(text):
    return [row.start for row in rows_of(text.encode())]


@pytest.mark.parametrize(
    "text",
    [
        table(ROWS),
        table(ROWS, ";", line_end="\r\n"),
        table(ROWS, "\t", line_end="\r"),
        "\ufeff" + table(ROWS, header=(" Sentence", "TARGET", "Label ")),
        "My examples,,\n\n" + table(ROWS) + ",,\n\n",
        table(ROWS, header=("sentence", "target", "label", "remark")),
        "Text\n" + table(ROWS),
        table(ROWS[:1]) + table(ROWS[1:]),
        table([("note", *row[::-1]) for row in ROWS], header=("remark", "sense", "word", "text")),
        "".join(json.dumps(dict(zip(("sentence", "target", "label"), row, strict=True))) + "\n" for row in ROWS),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert read(text) == EXPECTED


@given(st.text("ab,;\"'|é я", max_size=12), st.sampled_from(",;\t|"))
def test_any_sentence_survives_quoting(noise, separator):
    sentence = f"x{noise} bank {noise}x"
    assert read(table([(sentence, "bank", "one")], separator)) == [(sentence, "bank", "one")]


def test_an_unquoted_tsv_may_open_a_sentence_with_a_quote():
    assert read('sentence\ttarget\tlabel\n"Bass," he said.\tbass\tfish\n') == [('"Bass," he said.', "Bass", "fish")]


def test_a_line_break_in_a_cell_is_one_space():
    assert read(table([("A\r\nbass.", "bass", "fish")], line_end="\r\n")) == [("A bass.", "bass", "fish")]


def test_a_json_array_is_a_table():
    content = json.dumps([{"Text": "A bass.", "word": "bass", "sense": "fish"}], indent=1).encode()
    assert rows_of(content, "t.json") == [("A bass.", 2, 6, "fish", "", "t.json, line 2", "")]


def test_a_label_may_be_a_number():
    assert read('{"sentence": "A bass.", "target": "bass", "label": 1}') == [("A bass.", "bass", "1")]


def test_a_repeated_sentence_takes_each_occurrence_in_turn():
    assert starts(table([("lead to lead", "lead", "verb"), ("lead to lead", "lead", "metal")])) == [0, 8]


@pytest.mark.parametrize("start", [7, 8])
def test_a_start_in_characters_or_bytes_picks_the_occurrence(start):
    assert starts(table([("é lead lead", "lead", "x", start)], header=("sentence", "target", "label", "start"))) == [8]


def test_every_wrong_row_is_named_by_file_and_line():
    rows = [("Two\nlines of bass.", "bass", "a"), ("A bass.", "bass", " "), ("A trout.", "bass", "a")]
    with pytest.raises(InputError) as raised:
        read(table([*rows, ("An embassy.", "bass", "a")]))
    assert str(raised.value) == (
        "Mend or remove these examples: t.csv, line 4: the row has no label; "
        "t.csv, line 5: the target 'bass' is not in its sentence; "
        "t.csv, line 6: the target 'bass' is not in its sentence as a whole word."
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", b"", "t.csv is empty"),
        ("t.csv", b"A bass.,bass,fish\n", "no header row"),
        (
            "t.csv",
            b"sentence,target,label\nWell, a bass.,bass,fish\n",
            "line 2: the row and the header have 4 and 3 cells",
        ),
        ("t.csv", b'sentence,target,label\n"A bass,bass,fish\n', "line 2: a quote is misplaced or never closed"),
        ("t.csv", b"sentence,target,label\nA caf\xe9 bass,bass,fish\n", "line 2: the byte 0xE9 is not UTF-8"),
        ("t.csv", b"sentence,target,label,cat\xe9gorie\n", "line 1: the byte 0xE9 is not UTF-8"),
        ("t.json", b'[{"sentence": "A bass."}, 1]', "line 1: the JSON is not an object"),
        ("t.jsonl", b'{"sentence": "A bass.", "target": "bass", "label": NaN}', "line 1: the row has no label"),
        ("t.jsonl", b'{"sentence": "A bass.", "target": "bass", "label": ["a"]}', "line 1: the label is a list"),
    ],
)
def test_an_unreadable_table_gets_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        rows_of(content, name)


def test_json_may_hold_nan_and_numbers():
    [row] = rows_of(b'{"sentence": "It is 3.50 long.", "target": 3.50, "label": 1, "start": NaN}', "t.jsonl")
    assert (row.start, row.end, row.label) == (6, 10, "1")


def test_an_accent_typed_in_two_ways_makes_one_label():
    rows = [("A bass.", "bass", label) for label in ("caf\xe9", "cafe\u0301")]
    assert [label for _, _, label in read(table(rows))] == ["caf\xe9"] * 2


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match=r"line 2 lacks label\.$"):
        read("My examples\nsentence,target,answer\nA bass.,bass,fish\n")
