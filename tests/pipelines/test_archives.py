import io
import tarfile
import zipfile
from compression import zstd

import pytest

from pwsd.errors import InputError
from pwsd.pipelines import annotate_files, build_model
from tests.pipelines.dumps import as_jsonl, contents, prose, read, write

SHARDS = {
    "a.txt": "\n".join(prose(5)).encode(),
    "deep/b.jsonl.zst": zstd.compress(as_jsonl(prose(5, 1)).encode() + b"broken\n"),
    "__MACOSX/._a.txt": b"\0",
}


def pack(path, members):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return path
    with tarfile.open(path, {".tar": "w", ".tgz": "w:gz", ".zst": "w:zst"}[path.suffix]) as archive:
        for name, content in members.items():
            (entry := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return path


@pytest.mark.parametrize("name", ["in.zip", "in.tar", "in.tgz", "in.tar.zst"])
def test_an_archive_reads_like_a_folder(tmp_path, name):
    for member, content in SHARDS.items():
        write(tmp_path / "in" / member, content)
    for source, out in (tmp_path / "in", tmp_path / "loose"), (pack(tmp_path / name, SHARDS), tmp_path / "packed"):
        annotate_files(source, out / "annotated", "speak")
        build_model("articles", source, out / "model", scorer="pwsd")
    assert contents(tmp_path / "packed") == contents(tmp_path / "loose")


@pytest.mark.parametrize("name", ["in.zip", "in.tar"])
@pytest.mark.parametrize("member", ["../x.txt", "a/../../x.txt", "..\\x.txt"])
def test_a_name_that_leads_outside_is_refused(tmp_path, name, member):
    with pytest.raises(InputError, match="leads out of the archive"):
        annotate_files(pack(tmp_path / name, {member: b"Page 4"}), tmp_path / "out", "speak")
    assert list(contents(tmp_path)) == [name]


def test_an_absolute_name_stays_inside(tmp_path):
    archive = pack(tmp_path / "in.tar", {"/top/x.txt": b"Page 4"})
    assert annotate_files(archive, tmp_path / "out", "speak")["files"] == ["top/x.jsonl"]


@pytest.mark.parametrize(("name", "size"), [("in.zip", 900), ("in.tar", 700), ("in.tar", 1536), ("in.tgz", 300)])
def test_a_truncated_archive_is_refused(tmp_path, name, size):
    write(archive := pack(tmp_path / name, SHARDS), archive.read_bytes()[:size])
    with pytest.raises(InputError, match="truncated"):
        annotate_files(archive, tmp_path / "out", "speak")


def test_a_shard_that_left_its_archive_leaves_the_output(tmp_path):
    annotate_files(pack(tmp_path / "in.zip", SHARDS), tmp_path / "out", "speak")
    annotate_files(pack(tmp_path / "in.zip", {"a.txt": b"Page 4"}), tmp_path / "out", "speak")
    assert list(contents(tmp_path / "out")) == ["a.jsonl"]


def test_zstd_with_the_longest_window_is_read(tmp_path):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    assert read(write(tmp_path / "a.txt.zst", packer.compress(b"One\n") + packer.flush())) == (["One\n"], [])
