import datetime
import json
import shutil

import jsonschema
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import pwsd
from pwsd.errors import InputError, UsageError
from pwsd.formats.files import COMPRESSIONS, names_in, read_input
from pwsd.formats.schema import read_schema
from pwsd.pipelines import ReadOptions, RejectLimit, RunOptions, WriteOptions, annotate_files, build_model
from pwsd.pipelines.runtime import pieces
from tests.pipelines.dumps import (
    SENTENCES,
    as_jsonl,
    contents,
    prose,
    records_in,
    rows_in,
    summary_in,
    wait_until,
    write,
)

JOBS = ["speak", "tag"]
TEXTS = [*SENTENCES, "", "Two lines:\n\t3 lead pipes \\ 4 \x01 bass 🎸"]
SMALL_PARTS = ReadOptions(part_bytes=1 << 20)


def expected(text):
    return {"text": text, "annotations": pwsd.annotate(text, JOBS), "rewritten": pwsd.speak(text)}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def dump(tmp_path):
    return write(tmp_path / "in/a.jsonl", as_jsonl(TEXTS))


@pytest.mark.parametrize("output_format", ["jsonl", "parquet", "text"])
def test_every_input_format_gives_what_the_python_functions_do(tmp_path, dump, out, output_format):
    pq.write_table(pa.table({"id": range(len(TEXTS)), "text": TEXTS}), tmp_path / "in/b.parquet")
    write(tmp_path / "in/c.csv", "id,text\n" + "".join(f'x,"{text.replace(chr(34), chr(34) * 2)}"\n' for text in TEXTS))
    write(tmp_path / "in/d.txt", "\r\n\r\n".join(SENTENCES))
    annotate_files(tmp_path / "in", out, JOBS, writing=WriteOptions(output_format))
    if output_format == "text":
        spoken = "".join(pwsd.speak(text) + "\n" for text in TEXTS).encode()
        lines = pwsd.speak("\r\n\r\n".join(SENTENCES)).encode()
        assert contents(out) == {"a.txt": spoken, "b.txt": spoken, "c.txt": spoken, "d.txt": lines}
        return
    a, b, c, d = map(records_in if output_format == "jsonl" else rows_in, sorted(out.glob(f"*.{output_format}")))
    assert a == b == [{"id": number, **expected(text)} for number, text in enumerate(TEXTS)]
    assert c == [{"id": "x", **expected(text)} for text in TEXTS]
    assert d == [expected(line) for line in "\n\n".join(SENTENCES).split("\n")]


def test_a_json_record_keeps_its_very_bytes(tmp_path, out):
    line = '{ "n": 1.10e3, "id": 123456789012345678901234567890, "m": {"annotations": 1}, "text": "caf\\u00e9" }'
    annotate_files(write(tmp_path / "a.jsonl", line + "\r\n"), out, "tag")
    assert (out / "a.jsonl").read_text() == line[:-1] + ',"annotations":[]}\n'


def test_parquet_stays_parquet_with_its_types(tmp_path, out):
    table = pa.table({"at": pa.array([datetime.date(2020, 3, 4)]), "n": pa.array([1], pa.uint8()), "body": ["Page 4"]})
    pq.write_table(table.replace_schema_metadata({"from": "me"}), tmp_path / "data")
    annotate_files(tmp_path / "data", out, "speak", reading=ReadOptions("body"))
    written = pq.read_table(out / "data.parquet")
    assert (written.select(table.column_names), written.schema.metadata) == (table, {b"from": b"me"})


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_output_can_be_compressed(dump, out, compression):
    annotate_files(dump, out, JOBS, writing=WriteOptions(compression=compression))
    assert [record["rewritten"] for record in records_in(out / f"a.jsonl.{compression}")] == [*pwsd.speak_many(TEXTS)]


@pytest.mark.parametrize("output_format", ["jsonl", "parquet", "text"])
def test_empty_inputs_beside_others_give_empty_outputs(tmp_path, out, output_format):
    for name, content in {"a.txt": "", "b.jsonl": "\n", "c.csv": "id,text\n", "d.txt": "Page 4"}.items():
        write(tmp_path / "in" / name, content)
    files = annotate_files(tmp_path / "in", out, JOBS, writing=WriteOptions(output_format))["files"][:3]
    assert [len((pq.read_table if output_format == "parquet" else read_input)(out / name)) for name in files] == [0] * 3


def test_inputs_that_differ_in_their_suffix_alone_keep_it(tmp_path, dump, out):
    for name in "a.txt", "b [1].txt", "c", "c.jsonl/d.txt":
        write(tmp_path / "in" / name, "text")
    with pytest.raises(InputError, match=r"would both be written as c\.jsonl"):
        annotate_files(tmp_path / "in", out, "tag")
    (tmp_path / "in/c").unlink()
    files = annotate_files(tmp_path / "in", out, "tag")["files"]
    assert files == ["a.jsonl.jsonl", "a.txt.jsonl", "b [1].jsonl", "c.jsonl/d.jsonl"]


@pytest.mark.parametrize("name", ["a.txt", "a.txt.zst"])
def test_the_parts_of_a_large_file_join_up_whatever_the_workers(tmp_path, name):
    text = "\n".join(prose(25_000))
    dump, writing = write(tmp_path / name, text, "zst" if name.endswith("zst") else None), WriteOptions("text")
    for workers in 1, 3:
        running = RunOptions.of(workers)
        annotate_files(dump, tmp_path / str(workers), "restore", reading=SMALL_PARTS, writing=writing, running=running)
    parts = contents(tmp_path / "1")
    assert parts == contents(tmp_path / "3") and list(parts) == [f"a-0000{number}.txt" for number in range(4)]
    assert b"".join(parts.values()) == pwsd.restore(text).encode()


def test_all_parts_of_a_json_file_get_the_same_columns(tmp_path, out):
    dump = write(tmp_path / "a.jsonl", as_jsonl(prose(15_000)) + '{"text": "last", "id": "x", "late": [1]}\n')
    annotate_files(dump, out, "tag", reading=SMALL_PARTS, writing=WriteOptions("parquet"))
    table = pa.concat_tables(map(pq.read_table, sorted(out.glob("a-*.parquet"))))
    assert table.select(["id", "late"]).take([0, 15_000]).to_pydict() == {"id": ["0", '"x"'], "late": [None, [1]]}


@pytest.mark.parametrize("output_format", ["jsonl", "parquet"])
@pytest.mark.parametrize(
    ("name", "content"), [("a.jsonl", '{"text":"a"}\n{"text":"b","rewritten":null}'), ("a.csv", "text,rewritten\na,b")]
)
def test_a_field_of_the_users_is_never_replaced(tmp_path, out, output_format, name, content):
    dump = write(tmp_path / name, content)
    with pytest.raises(UsageError, match=r"already has the field 'rewritten'.*--field-prefix"):
        annotate_files(dump, out, "speak", writing=WriteOptions(output_format))
    assert not out.exists()
    annotate_files(dump, out, "speak", writing=WriteOptions("parquet", field_prefix="my_"))
    assert pq.read_schema(out / "a.parquet").names == ["text", "rewritten", "my_annotations", "my_rewritten"]


def test_a_folder_or_file_of_the_users_is_never_replaced(tmp_path, dump):
    notes = write(tmp_path / "mine/notes.txt", "mine")
    before = contents(tmp_path)
    for output in notes, notes.parent, dump, dump.parent, tmp_path:
        with pytest.raises(UsageError):
            annotate_files(dump, output, "tag")
    for summary in notes, dump:
        with pytest.raises(UsageError, match="no summary"):
            annotate_files(dump, tmp_path / "out", "tag", running=RunOptions.of(summary=str(summary)))
    assert contents(tmp_path) == before


def test_a_second_run_replaces_its_own_files_and_keeps_the_users(tmp_path, dump, out):
    annotate_files(dump, out, "tag")
    write(out / "b.jsonl", "mine")
    (out / "empty").mkdir()
    with pytest.raises(UsageError, match=r"b\.jsonl was not written by pwsd"):
        annotate_files(write(tmp_path / "b.txt", "text"), out, "tag")
    annotate_files(write(tmp_path / "c.txt", "text"), out, "tag", writing=WriteOptions(delete=True))
    assert sorted(path.name for path in out.iterdir()) == ["_summary.json", "b.jsonl", "c.jsonl", "empty"]
    assert (out / "b.jsonl").read_text() == "mine"
    assert not list(tmp_path.glob(".*"))


def test_rejects_are_kept_counted_and_located(tmp_path, out):
    dump = write(tmp_path / "a.jsonl", b'{"text": "one"}\nbroken\n{"text": "\xe9"}\n')
    summary = annotate_files(dump, out, "tag")
    jsonschema.validate(summary, read_schema("summary"))
    assert (summary["exit_status"], summary["records"], summary["rejects"]) == (3, 1, 2)
    assert summary == summary_in(out)
    assert (out / "_rejects/a.jsonl.rejected").read_bytes() == b'broken\n{"text": "\xe9"}\n'
    reasons = records_in(out / "_rejects/a.jsonl.reasons.jsonl")
    assert [(entry["file"], entry["line"], entry["offset"]) for entry in reasons] == [
        ("a.jsonl", 2, 0),
        ("a.jsonl", 3, 7),
    ]


def test_a_renamed_field_fails_and_leaves_the_old_output(tmp_path, dump, out):
    annotate_files(dump, out, "tag")
    before, report = contents(out), tmp_path / "report.json"
    write(dump, as_jsonl(TEXTS).replace('"text"', '"body"'))
    with pytest.raises(InputError, match=r"7 of the 7 records of a\.jsonl.*--max-rejects.*line 1.*--text-field"):
        annotate_files(dump, out, "tag", running=RunOptions.of(summary=str(report)))
    jsonschema.validate(failed := json.loads(report.read_bytes()), read_schema("summary"))
    assert (contents(out), failed["status"], failed["exit_status"]) == (before, "failed", 1)
    assert annotate_files(dump, out, "tag", running=RunOptions.of(max_rejects=RejectLimit("100%")))["rejects"] == 7


def test_the_parts_of_a_file_are_judged_together(tmp_path, out):
    dump = write(tmp_path / "a.jsonl", "broken\n" * 120 + as_jsonl(prose(15_000)))
    assert annotate_files(dump, out, "tag", reading=SMALL_PARTS)["rejects"] == 120
    with pytest.raises(InputError, match="120 of the 15,120"):
        annotate_files(dump, out, "tag", reading=SMALL_PARTS, running=RunOptions.of(max_rejects=RejectLimit("119")))


class TestAfterABrokenRun:
    """A last input that is no text breaks the first run, once the others are done."""

    @pytest.fixture(autouse=True)
    def broken_run(self, tmp_path, dump, out):
        self.model = shutil.copytree(pwsd.__path__[0] + "/models/numbers", tmp_path / "model")
        self.run = lambda output=out, jobs="speak", **options: annotate_files(
            dump.parent, output, jobs, running=RunOptions.of(1), **{"model": self.model, **options}
        )
        write(tmp_path / "in/z.txt", "%PDF-1.7")
        with pytest.raises(InputError, match="PDF"):
            self.run()
        write(tmp_path / "in/z.txt", "Page 101")

    def test_finished_pieces_are_reused(self):
        assert self.run()["resumed"] == 1

    def test_a_changed_input_is_noticed_even_with_its_old_size_and_time(self, tmp_path, dump, out):
        old = shutil.copy2(dump, tmp_path / "old")
        dump.write_text(dump.read_text().replace("25 cakes", "26 cakes"))
        shutil.copystat(old, dump)
        assert self.run()["resumed"] == 0
        assert "twenty six" in (out / "a.jsonl").read_text().replace("-", " ")

    @pytest.mark.parametrize(
        "change",
        [{"locale": "en-GB"}, {"jobs": JOBS[1:]}, {"wrapped": True}, {"writing": WriteOptions(field_prefix="x")}],
        ids=str,
    )
    def test_a_changed_setting_is_noticed(self, change):
        assert self.run(**change)["resumed"] == 0

    def test_a_changed_model_is_noticed(self):
        manifest = self.model / "manifest.json"
        manifest.write_text(manifest.read_text() + "\n")
        assert self.run()["resumed"] == 0


def test_text_output_needs_a_job_that_rewrites(dump, out):
    with pytest.raises(UsageError, match="no job here edits"):
        annotate_files(dump, out, "tag", writing=WriteOptions("text"))


@pytest.mark.parametrize("command", ["annotate", "build"])
def test_work_starts_while_a_large_input_is_unpacked(tmp_path, monkeypatch, command):
    def run(name, workers):
        options = {"reading": ReadOptions(part_bytes=1 << 20), "running": RunOptions.of(workers)}
        if command == "build":
            return build_model("articles", dump, tmp_path / name, scorer="pwsd", **options)
        return annotate_files(dump, tmp_path / name, "speak", **options)

    def copy_once_work_has_started(blocks, piece):
        if piece.number == 2:
            wait_until(lambda: names_in(f"{piece.work}/done/{'counting' if command == 'build' else 'annotating'}"))
        return copy(blocks, piece)

    dump, copy = write(tmp_path / "a.jsonl.gz", "broken\n" + as_jsonl(prose(30_000)), "gz"), pieces._copy
    run("alone", 1)
    monkeypatch.setattr(pieces, "_copy", copy_once_work_has_started)
    assert run("out", 2)["resumed"] == 0
    assert len(contents(tmp_path / "out")) > 4 and contents(tmp_path / "out") == contents(tmp_path / "alone")
