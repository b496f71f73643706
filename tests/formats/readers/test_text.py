import codecs

import pytest

from pwsd.errors import InputError, UsageError
from pwsd.formats.files import COMPRESSIONS
from pwsd.formats.readers.base import MAX_RECORD_BYTES, MAX_SET_ASIDE_BYTES
from tests.pipelines.dumps import prose, read, write

TEXT = "A café.\r\n\nNo line end"


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_archives_give_the_same_bytes(tmp_path, compression):
    assert read(write(tmp_path / f"a.txt.{compression}", TEXT, compression)) == ([TEXT], [])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be", "utf-32", "utf-8-sig"])
def test_a_named_encoding_is_decoded(tmp_path, encoding):
    assert read(write(tmp_path / "a.txt", TEXT.encode(encoding)), encoding=encoding) == ([TEXT], [])


def test_a_byte_order_mark_is_no_text(tmp_path):
    assert read(write(tmp_path / "a.txt", codecs.BOM_UTF8 + TEXT.encode())) == ([TEXT], [])


@pytest.mark.parametrize(("encoding", "bad"), [("utf-8", b"caf\xe9\r\n"), ("cp1252", b"\xe9 \x81\n")])
def test_a_line_with_a_bad_byte_is_set_aside_as_it_was(tmp_path, encoding, bad):
    texts, [reject] = read(write(tmp_path / "a.txt", b"one\n" + bad + b"three\n"), encoding=encoding)
    assert (texts, reject.line, reject.content) == ([f"one\n{'\r' * bad.count(b'\r')}\nthree\n"], 2, bad)
    assert "--encoding" in reject.reason


def test_lines_are_numbered_across_blocks(tmp_path):
    text = "\n".join(prose(20_000)) + "\n"
    texts, [reject] = read(write(tmp_path / "a.txt", text.encode() + b"\xff\n"))
    assert (len(texts) > 2, "".join(texts), reject.line) == (True, text + "\n", 20_001)


def test_wrapped_text_is_cut_between_paragraphs(tmp_path):
    text = "".join(f"{line}\n{line}\n{line}\n\n" for line in prose(7000))
    texts, _ = read(write(tmp_path / "a.txt", text), wrapped=True)
    assert len(texts) > 2 and "".join(texts) == text
    assert all(block.endswith("\n\n") for block in texts)


def test_an_overlong_line_is_set_aside(tmp_path):
    texts, [reject] = read(write(tmp_path / "a.txt", b"one\n" + b"x" * (MAX_RECORD_BYTES + 1) + b"\nthree\n"))
    assert ("".join(texts), reject.line) == ("one\n\nthree\n", 2)
    assert "larger than 16 MiB" in reject.reason


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.csv"])
def test_a_small_archive_of_one_endless_line_is_refused(tmp_path, name):
    path = write(tmp_path / f"{name}.zst", b"x" * (MAX_SET_ASIDE_BYTES + (2 << 20)), "zst")
    with pytest.raises(InputError, match=f"{name}.zst, line 1: a record runs on"):
        read(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\x1f\x8b\x08\x00", "is compressed"), (b"PK\3\4", "zip"), (b"%PDF-1.7", "PDF"), (b"a\0b\0c\0d\0", "utf-16-le")],
)
def test_a_file_that_is_no_text_is_refused_by_its_kind(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(write(tmp_path / "a.txt", content))


@pytest.mark.parametrize("encoding", ["klingon", "zlib"])
def test_an_unknown_encoding_is_wrong_usage(tmp_path, encoding):
    with pytest.raises(UsageError, match="no encoding"):
        read(write(tmp_path / "a.txt", TEXT), encoding=encoding)
