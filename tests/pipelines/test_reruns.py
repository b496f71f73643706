"""What a run does to the output and the summary of the night before."""

import json
import os
import stat

import jsonschema
import pytest

from pwsd.errors import InputError, UsageError
from pwsd.formats.schema import read_schema
from pwsd.pipelines import ReadOptions, WriteOptions, annotate_files, build_model
from tests.pipelines.cli.calling import call
from tests.pipelines.dumps import contents, prose, summary_in, write


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def a(tmp_path):
    return write(tmp_path / "in/a.txt", "\n".join(prose(9)))


@pytest.fixture
def b(tmp_path):
    return write(tmp_path / "in/b.txt", b"Page 4\n\xff\n")


def access(folder):
    found = ((path, path.stat()) for path in (folder, *folder.rglob("*")))
    return {path: (stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid) for path, status in found}


@pytest.mark.parametrize("command", ["annotate", "build"])
def test_modes_and_owners_stay(a, b, out, command):
    def run():
        if command == "build":
            return build_model("articles", a.parent, out, scorer="pwsd")
        return annotate_files(a.parent, out, "speak")

    run()
    write(out / "mine/notes.txt", "mine")
    for path in access(out):
        path.chmod(0o700 if path.is_dir() else 0o640)
        if os.geteuid() == 0:
            os.chown(path, 1234, 4321)
    before = access(out)
    run()
    assert access(out) == before


def test_a_result_under_a_new_name_is_as_private_as_the_old(a, out):
    annotate_files(a, out, "speak")
    (out / "a.jsonl").chmod(0o600)
    annotate_files(a, out, "speak", writing=WriteOptions("text"))
    assert access(out)[out / "a.txt"][0] == 0o600


def test_results_of_other_inputs_are_kept_until_delete(capfdbinary, a, b, out):
    call(capfdbinary, "annotate", b, "-o", out, "--job", "speak")
    earlier = contents(out)
    for _ in range(2):
        status, _, messages = call(capfdbinary, "annotate", a, "-o", out, "--job", "speak")
        assert status == 0 and "Kept the earlier results of 1 other input" in messages
        assert contents(out) == earlier | {"a.jsonl": contents(out)["a.jsonl"]}
    jsonschema.validate(summary_in(out), read_schema("summary"))
    call(capfdbinary, "annotate", a, "-o", out, "--job", "speak", "--delete")
    assert sorted(path.name for path in out.iterdir()) == ["_summary.json", "a.jsonl"]


@pytest.mark.parametrize("is_of_first_release", [False, True])
def test_a_rerun_replaces_an_inputs_parts_formats_and_rejects(a, b, out, is_of_first_release):
    write(b, b"\xff\n" + (b"x" * 999 + b"\n") * 2200)
    assert len(annotate_files([a, b], out, "speak", reading=ReadOptions(part_bytes=1 << 20))["files"]) > 4
    if is_of_first_release:
        summary = {name: value for name, value in summary_in(out).items() if name not in ("results", "kept")}
        write(out / "_summary.json", json.dumps(summary))
    annotate_files(write(b, "Page 4"), out, "speak", writing=WriteOptions("text"))
    assert list(contents(out)) == ["a.jsonl", "b.txt"]


@pytest.mark.parametrize("other", ["elsewhere/a.txt", "in/a.csv"])
def test_another_input_of_the_same_name_is_refused(tmp_path, a, out, other):
    annotate_files(a, out, "speak")
    before = contents(out)
    with pytest.raises(UsageError, match=r"in place of the result of .*in/a\.txt.*--delete"):
        annotate_files(write(tmp_path / other, "text\nPage 4\n"), out, "speak")
    assert contents(out) == before


@pytest.mark.parametrize("content", ["", "\n \n", "\ufeff"])
@pytest.mark.parametrize("is_alone", [True, False])
def test_an_input_that_has_become_empty_leaves_the_old_output(a, b, out, content, is_alone):
    annotate_files(a, out, "speak")
    before = contents(out)
    with pytest.raises(InputError, match=r"a\.txt holds no record"):
        annotate_files([write(a, content), *[b][is_alone:]], out, "speak")
    assert contents(out) == before


@pytest.mark.parametrize(("name", "content"), [("a.jsonl", ""), ("a.json", "[]"), ("a.csv", "id,text\n")])
def test_no_format_passes_without_records(tmp_path, out, name, content):
    with pytest.raises(InputError, match="no record"):
        annotate_files(write(tmp_path / name, content), out, "speak")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"Page 4\n\xff\nTop 10\n"),
        ("a.jsonl", b'{"text": "Page 4"}\nbroken\n{"text": "Top 10"}\n'),
        ("a.csv", b"id,text\n1,Page 4\n2,too,many\n3,Top 10\n"),
    ],
)
def test_text_output_has_an_empty_line_for_a_reject(tmp_path, out, name, content):
    annotate_files(write(tmp_path / name, content), out, "speak", writing=WriteOptions("text"))
    assert (out / "a.txt").read_text() == "Page four\n\nTop ten\n"
    assert (out / f"_rejects/{name}.rejected").read_bytes() == content.splitlines(True)[-2]


def test_a_summary_that_cannot_be_written_fails_before_any_work(capfdbinary, a, out):
    status, _, messages = call(capfdbinary, "annotate", a, "-o", out, "--job", "speak", "--summary", a / "run.json")
    assert (status, out.exists()) == (1, False) and "--summary" in messages


@pytest.mark.parametrize(
    ("options", "fault", "ending"),
    [
        (["--loudly"], None, ("failed", 2)),
        (["--workers", "0"], None, ("failed", 2)),
        (["--model", "nowhere"], None, ("failed", 1)),
        ([], "SIGTERM", ("interrupted", 143)),
        ([], "SIGKILL", ("running", None)),
    ],
)
def test_the_summary_tells_of_the_latest_run(pwsd_process, tmp_path, a, out, options, fault, ending):
    command = "annotate", a, "-o", out, "--job", "speak", "--force", "--summary", (report := tmp_path / "run.json")
    moments = pwsd_process(*command).moments
    result = pwsd_process(*command, *options, fault=fault, moment=moments // 2)
    jsonschema.validate(summary := json.loads(report.read_bytes()), read_schema("summary"))
    assert (summary["status"], summary["exit_status"]) == ending
    assert result.status == (ending[1] or -9)


def test_a_moved_output_does_not_take_another_input_for_its_own(tmp_path):
    annotate_files(write(tmp_path / "one/a.txt", "It is 1."), tmp_path / "one/out", "speak")
    other = write(tmp_path / "two/a.txt", "It is 2.")
    (tmp_path / "one/out").rename(tmp_path / "two/out")
    with pytest.raises(UsageError, match="in place of the result"):
        annotate_files(other, tmp_path / "two/out", "speak")


def test_a_users_file_does_not_become_a_folder(tmp_path):
    write(tmp_path / "in/a.txt", "It is 1.")
    annotate_files(tmp_path / "in", tmp_path / "out", "speak")
    write(tmp_path / "out/sub", "mine")
    write(tmp_path / "in/sub/b.txt", "It is 2.")
    with pytest.raises(UsageError, match="sub"):
        annotate_files(tmp_path / "in", tmp_path / "out", "speak")
    assert (tmp_path / "out/sub").read_text() == "mine"


def test_rejects_from_a_private_folder_are_private(tmp_path):
    write(tmp_path / "in/secret/a.txt", "It is 1.\n")
    annotate_files(tmp_path / "in", tmp_path / "out", "speak")
    (tmp_path / "out/secret").chmod(0o700)
    write(tmp_path / "in/secret/a.txt", b"It is 1.\n\xff\n")
    annotate_files(tmp_path / "in", tmp_path / "out", "speak")
    assert (tmp_path / "out/_rejects/secret/a.txt.rejected").stat().st_mode & 0o077 == 0


def test_a_result_outlives_the_repointing_of_its_link(tmp_path):
    link = tmp_path / "latest.txt"
    link.symlink_to(write(tmp_path / "monday.txt", "It is 1."))
    annotate_files(link, tmp_path / "out", "speak")
    link.unlink()
    link.symlink_to(tuesday := write(tmp_path / "tuesday.txt", "It is 2."))
    assert annotate_files(tuesday, tmp_path / "out", "speak")["kept"] == 1
