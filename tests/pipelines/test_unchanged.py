"""`annotate` keeps the results that it would only write again."""

import json
import shutil

import jsonschema
import pytest

from pwsd.errors import InputError
from pwsd.formats.schema import read_schema
from pwsd.pipelines import ReadOptions, RunOptions, WriteOptions, annotate_files, build_model
from pwsd.pipelines.jobs import annotate
from pwsd.pipelines.runtime.options import RejectLimit
from tests.pipelines.cli.calling import call
from tests.pipelines.dumps import as_jsonl, contents, prose, summary_in, write

TOTALS = "exit_status", "inputs", "records", "text_bytes", "rejects", "rejected", "files", "details"


@pytest.fixture
def dumps(tmp_path):
    write(tmp_path / "in/a.txt", "\n".join(prose(9)))
    write(tmp_path / "in/deep/b.jsonl", as_jsonl(prose(5)) + "broken\n")
    return tmp_path / "in"


@pytest.fixture
def again(dumps, tmp_path):
    """Run once, and give a function that runs again, compares with a run from scratch, and tells how many it kept."""

    def run(jobs="speak", **options):
        shutil.rmtree(tmp_path / "fresh", ignore_errors=True)
        kept, fresh = (annotate_files(dumps, tmp_path / name, jobs, **options) for name in ("out", "fresh"))
        assert contents(tmp_path / "out") == contents(tmp_path / "fresh")
        assert [kept[name] for name in TOTALS] == [fresh[name] for name in TOTALS]
        jsonschema.validate(summary_in(tmp_path / "out"), read_schema("summary"))
        return kept["unchanged"]

    assert run() == 0
    return run


def test_only_new_and_changed_inputs_are_read(again, dumps, tmp_path):
    before = (tmp_path / "out/a.jsonl").stat()
    write(dumps / "c.txt", "Page 4")
    assert again() == 2
    write(dumps / "c.txt", "Page 5")
    assert [again(), again()] == [2, 3]
    assert (tmp_path / "out/a.jsonl").stat().st_mtime_ns == before.st_mtime_ns


def test_an_input_that_is_written_again_alike_is_unchanged(again, dumps):
    write(dumps / "a.txt", (dumps / "a.txt").read_bytes())
    assert again() == 2


@pytest.mark.parametrize(
    "options",
    [
        {"jobs": "restore"},
        {"locale": "en-GB"},
        {"writing": WriteOptions("parquet")},
        {"writing": WriteOptions(field_prefix="x")},
        {"reading": ReadOptions(encoding="cp1252")},
    ],
)
def test_other_options_make_other_results(again, options):
    assert [again(**options), again(**options)] == [0, 2]


def test_so_do_another_model_lexicon_and_release(again, tmp_path, monkeypatch):
    for label in "fish", "music":
        build_model("senses", write(tmp_path / "a.csv", f"text,word,label\nA dog.,dog,{label}\n"), tmp_path / "model")
        assert again("tag", model=tmp_path / "model") == 0
    for spoken in "hound", "poodle":
        assert again(lexicon=write(tmp_path / "words.csv", f"written,spoken\ndog,{spoken}\n")) == 0
    again()
    monkeypatch.setattr(annotate, "source_digest", lambda: "other")
    assert again() == 0


@pytest.mark.parametrize("name", ["a.jsonl", "_rejects/deep/b.jsonl.rejected"])
def test_a_result_that_was_edited_or_removed_is_made_again(again, tmp_path, name):
    path = tmp_path / "out" / name
    path.write_bytes(path.read_bytes().swapcase())
    assert again() == 1
    path.unlink()
    assert again() == 1


def test_parts_are_kept_and_renamed_where_a_new_input_has_their_name(again, dumps):
    write(dumps / "a.txt", f"{'x' * 999}\n" * 2200)
    options = {"reading": ReadOptions(part_bytes=1 << 20)}
    again(**options)
    write(dumps / "a-00001.txt", "Page 4")
    assert again(**options) == 2


def test_kept_rejects_meet_a_stricter_limit(again, dumps, tmp_path):
    with pytest.raises(InputError, match="max-rejects"):
        annotate_files(dumps, tmp_path / "out", "speak", running=RunOptions.of(max_rejects=RejectLimit("0")))


def test_nothing_is_kept_from_a_run_that_stopped_while_publishing(again, tmp_path):
    write(tmp_path / "out/_summary.json", json.dumps(summary_in(tmp_path / "out") | {"status": "publishing"}))
    assert again() == 0


def test_the_command_says_how_many_it_kept_unless_forced(again, dumps, tmp_path, capfdbinary):
    command = "annotate", dumps, "-o", tmp_path / "out", "--job", "speak"
    assert "Kept the results of 2 unchanged inputs" in str(call(capfdbinary, *command))
    assert "Kept" not in str(call(capfdbinary, *command, "--force"))


def test_another_release_resumes_nothing(dumps, tmp_path, monkeypatch):
    broken = write(dumps / "z.txt.gz", "no archive")
    with pytest.raises(InputError):
        annotate_files(dumps, tmp_path / "out", "speak", running=RunOptions.of(1))
    assert list(tmp_path.glob(".out.pwsd-work/*/done/annotating/*"))
    broken.unlink()
    monkeypatch.setattr(annotate, "source_digest", lambda: "other")
    assert annotate_files(dumps, tmp_path / "out", "speak")["resumed"] == 0
