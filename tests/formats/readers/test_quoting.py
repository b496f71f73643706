"""Tables as spreadsheets quote them, and as speech corpora leave them."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pwsd.errors import InputError
from tests.pipelines.dumps import read, write

SPEECH = ['"Come in, he said.', "It was late.", 'Then go home."', '"Yes," she said.', '"No."']
CELLS = st.lists(st.text('ab ,"\t\n', min_size=1, max_size=8).filter(str.strip), min_size=1, max_size=6)


def tsv(texts):
    return "id\ttext\n" + "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))


@pytest.mark.parametrize("texts", [SPEECH, SPEECH[:3], SPEECH[:2], SPEECH * 20_000], ids=len)
def test_quotes_in_an_unquoted_tsv_are_text(tmp_path, texts):
    assert read(write(tmp_path / "a.tsv", tsv(texts))) == (texts, [])


def test_a_spreadsheets_tsv_is_unquoted(tmp_path):
    texts = [*SPEECH, "Two\nlines", "A\ttab"]
    csv.writer(content := io.StringIO(), "excel-tab").writerows([("id", "text"), *enumerate(texts)])
    assert read(write(tmp_path / "a.tsv", content.getvalue())) == (texts, [])


@given(CELLS)
def test_a_quoted_table_is_read_rightly_or_refused(tmp_path_factory, texts):
    csv.writer(content := io.StringIO(), "excel-tab").writerows([("id", "text"), *enumerate(texts)])
    path = write(tmp_path_factory.mktemp("table") / "a.tsv", content.getvalue())
    assert read(path, quoting="csv") == (texts, [])
    if not any("\t" in text.partition("\n")[2] for text in texts):  # Otherwise the file may be a sound unquoted one.
        try:
            assert read(path) == (texts, [])
        except InputError as error:
            assert "--quoting" in str(error)


def test_a_table_that_reads_both_ways_is_refused_until_the_user_chooses(tmp_path):
    path = write(tmp_path / "a.tsv", tsv(['"Yes."']))
    with pytest.raises(InputError, match=r"a\.tsv, line 2: .*--quoting none or --quoting csv"):
        read(path)
    assert [read(path, quoting=choice)[0] for choice in ("none", "csv")] == [['"Yes."'], ["Yes."]]


def test_a_tsv_may_have_one_column(tmp_path):
    assert read(write(tmp_path / "a.tsv", "text\n" + "\n".join(SPEECH))) == (SPEECH, [])


@pytest.mark.parametrize("name", ["metadata.csv", "metadata.txt"])
def test_columns_name_a_table_without_a_header(tmp_path, name):
    path = write(tmp_path / name, "".join(f"LJ{number}|{text}\n" for number, text in enumerate(SPEECH)))
    assert read(path, columns=["id", "text"]) == (SPEECH, [])


def test_a_row_of_data_is_never_taken_for_the_header(tmp_path):
    path = write(tmp_path / "a.csv", "kind,sentence\nimage,One\ntext,Two\nimage,Three\n")
    with pytest.raises(InputError, match=r"line 1: .*only 'kind', 'sentence'.*--text-field"):
        read(path)
    assert read(path, text_field="sentence") == (["One", "Two", "Three"], [])


def test_lines_within_quotes_are_rows_only_if_they_look_like_the_row_that_opens_them(tmp_path):
    texts = ['"She said', 'no ""way"" out', 'and left."']
    assert read(write(tmp_path / "a.tsv", tsv(texts))) == (texts, [])
    with pytest.raises(InputError, match="--quoting"):
        read(write(tmp_path / "a.tsv", tsv(['"Pasted this.\nName\tAge"', "Ok."])))


def test_one_quoted_cell_does_not_prove_that_rows_are_one_cell(tmp_path):
    with pytest.raises(InputError, match="--quoting"):
        read(write(tmp_path / "a.tsv", tsv(['"Hello', "middle", 'bye"', '""'])))


def test_a_separator_within_quotes_is_not_the_tables(tmp_path):
    path = write(tmp_path / "a.csv", '1,"Hot; not"\n2,"Go; stay | wait"\n')
    assert read(path, columns=["id", "text"]) == (["Hot; not", "Go; stay | wait"], [])


def test_a_header_with_an_unnamed_column_is_no_title(tmp_path):
    with pytest.raises(InputError, match="no field 'text'"):
        read(write(tmp_path / "a.csv", "kind,sentence,\nimage,A cat.,\ntext,A dog.,check\n"))


def test_joined_files_may_repeat_their_byte_order_mark(tmp_path):
    assert read(write(tmp_path / "a.csv", "\ufeffid,text\n1,a\n\ufeffid,text\n2,b\n")) == (["a", "b"], [])
