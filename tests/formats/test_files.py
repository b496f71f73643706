import random

import pytest

from pwsd.errors import InputError, UsageError
from pwsd.formats.files import COMPRESSIONS, create, names_in, read_bytes, read_input, remove, write_bytes

TEXT = " ".join(map(str, random.Random(1).choices(range(10**6), k=30_000))).encode()


def packed(tmp_path, compression, content):
    with create(tmp_path / "member", compression) as file:
        file.write(content)
    return read_bytes(tmp_path / "member")


@pytest.mark.parametrize("compression", COMPRESSIONS)
class TestArchives:
    def read(self, tmp_path, compression, content):
        write_bytes(path := tmp_path / f"my [1] file.txt.{compression}", content)
        return read_input(path)

    def test_every_member_is_read(self, tmp_path, compression):
        members = [packed(tmp_path, compression, content) for content in (TEXT, b"", b"end\n")]
        assert self.read(tmp_path, compression, b"".join(members)) == TEXT + b"end\n"

    def test_members_that_end_with_a_buffer_lose_nothing(self, tmp_path, compression):
        contents = [TEXT[:size] for size in (1 << 16, 0, 1, 1 << 17, (1 << 16) - 1)] + [b"a" * (1 << 20)]
        members = [packed(tmp_path, compression, content) for content in contents]
        assert self.read(tmp_path, compression, b"".join(members) * 9) == b"".join(contents) * 9

    def test_a_cut_anywhere_is_an_error(self, tmp_path, compression):
        first, second = packed(tmp_path, compression, TEXT), packed(tmp_path, compression, b"end\n")
        for size in (0, 1, 12, len(first) // 2, len(first) - 1, *range(len(first) + 1, len(first + second))):
            with pytest.raises(InputError, match=r"my \[1\] file.* is truncated"):
                self.read(tmp_path, compression, (first + second)[:size])

    def test_a_damaged_later_member_is_an_error(self, tmp_path, compression):
        member = packed(tmp_path, compression, b"line\n")
        with pytest.raises(InputError, match="damaged"):
            self.read(tmp_path, compression, member + b"?" + member[1:])

    def test_the_same_content_packs_to_the_same_bytes(self, tmp_path, compression):
        assert packed(tmp_path, compression, TEXT) == packed(tmp_path / "other", compression, TEXT)


def test_padding_between_xz_members_is_skipped(tmp_path):
    member = packed(tmp_path, "xz", b"line\n")
    write_bytes(tmp_path / "a.xz", member + bytes(8) + member + bytes(4))
    assert read_input(tmp_path / "a.xz") == b"line\nline\n"


@pytest.mark.parametrize("remote", [False, True])
def test_a_failed_write_leaves_the_old_file(tmp_path, remote):
    folder = f"memory://{tmp_path.name}" if remote else tmp_path
    write_bytes(f"{folder}/a [1]", b"old")
    with pytest.raises(KeyError), create(f"{folder}/a [1]") as file:
        file.write(b"new")
        raise KeyError
    assert (names_in(folder), read_bytes(f"{folder}/a [1]")) == (["a [1]"], b"old")
    remove(f"{folder}/a [1]")
    assert names_in(folder) == []


def test_missing_files_and_unknown_schemes_are_named(tmp_path):
    with pytest.raises(InputError, match=r"no file .*absent\.txt"):
        read_input(tmp_path / "absent.txt")
    with pytest.raises(UsageError, match="nosuch://"):
        read_input("nosuch://bucket/a.txt")
