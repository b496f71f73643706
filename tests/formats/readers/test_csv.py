import csv
import io

import pytest

from pwsd.errors import InputError
from tests.pipelines.dumps import prose, read, write

TEXTS = ["One, two; three", 'A "quoted"\nline break']


def table(rows, **dialect):
    csv.writer(buffer := io.StringIO(), **dialect).writerows(rows)
    return buffer.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("above", ["", "\ufeff", "Survey of 2020\n\n", "sep=;\n"])
def test_tables_as_spreadsheets_save_them(tmp_path, separator, line_end, above):
    rows = [["id", " Text "], ["1", TEXTS[0]], ["", ""], [], ["  "], ["2", TEXTS[1], ""]]
    content = above + table(rows, delimiter=separator, lineterminator=line_end)
    assert read(write(tmp_path / "a.csv", content)) == (TEXTS, [])


def test_a_space_after_each_separator_is_no_part_of_a_cell(tmp_path):
    assert read(write(tmp_path / "a.csv", 'id, text\n1, "One, two"\n')) == (["One, two"], [])
    assert read(write(tmp_path / "b.csv", "id,text\n1, one\n")) == ([" one"], [])


def test_a_cell_of_many_lines_may_span_blocks(tmp_path):
    texts = ["\n".join(prose(50, seed)) for seed in range(400)]
    assert read(write(tmp_path / "a.csv", table([["text"], *zip(texts)]))) == (texts, [])


@pytest.mark.parametrize(
    ("row", "reason"),
    [(b"2,one,two\n", "3 and 2 cells"), (b"2\n", "1 and 2 cells"), (b'2,"open\n', "quote"), (b"2,\xe9\n", "0xE9")],
)
def test_a_bad_row_is_set_aside_and_its_neighbours_come_through(tmp_path, row, reason):
    texts, [reject] = read(write(tmp_path / "a.csv", b"id,text\n1,one\n" + row + b"3,three\n"))
    assert (texts, reject.line, reject.content) == (["one", "three"], 3, row)
    assert reason in reject.reason


def test_a_tsv_without_quoting_keeps_its_quotes(tmp_path):
    texts = ['"Stop" he said', '"An open quote', "plain"]
    content = "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)
    assert read(write(tmp_path / "a.tsv", content)) == (texts, [])


def test_a_missing_column_names_those_there_are(tmp_path):
    with pytest.raises(InputError, match=r"a.csv, line 1: .* only 'id', 'body'; .* --text-field"):
        read(write(tmp_path / "a.csv", "id,body\n1,one\n"))
