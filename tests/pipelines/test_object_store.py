"""s3:// against a server on loopback."""

import os
import subprocess
from contextlib import suppress

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pwsd.errors import InputError, UsageError
from pwsd.formats.files import create, file_system, read_bytes
from pwsd.model.model import Model
from pwsd.pipelines import ReadOptions, RunOptions, WriteOptions, annotate_files, build_model
from pwsd.pipelines.runtime import publishing
from tests.pipelines.dumps import PWSD, as_jsonl, contents, prose, write

s3fs = pytest.importorskip("s3fs")
moto_server = pytest.importorskip("moto.server")

SMALL_PARTS = ReadOptions(part_bytes=1 << 20)


@pytest.fixture(scope="module", autouse=True)
def store(tmp_path_factory):
    """Nothing of the machine's own account or region is read, and no metadata service is asked."""
    server = moto_server.ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    environment = {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
        "PWSD_CACHE": str(tmp_path_factory.mktemp("cache")),
    }
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in environment.items():
            patch.setenv(name, value)
        patch.setitem(fsspec.config.conf, "s3", {"endpoint_url": endpoint})
        file_system("s3://dumps").mkdir("dumps")
        yield
    s3fs.S3FileSystem.clear_instance_cache()
    server.stop()


def objects(folder):
    keys = (key for key in file_system(folder).find(folder) if not key.endswith("_summary.json"))
    return {f"s3://{key}".removeprefix(f"{folder}/"): read_bytes(f"s3://{key}") for key in keys}


@pytest.mark.parametrize("work_dir", [None, "s3://dumps/work"])
def test_annotate_gives_the_same_bytes_as_on_disk(tmp_path, work_dir):
    for root in tmp_path / "in", "s3://dumps/in":
        write(f"{root}/deep/a [1].jsonl.gz", as_jsonl(prose(5)) + "broken\n", "gz")
        write(f"{root}/large.txt", f"{'x' * 999}\n" * 2200)
        with create(f"{root}/b.parquet") as file:
            pq.write_table(pa.table({"text": prose(5)}), file)
    annotate_files(tmp_path / "in", tmp_path / "out", "speak", reading=SMALL_PARTS)
    running = RunOptions.of(work_dir=work_dir)
    annotate_files("s3://dumps/in", "s3://dumps/out", "speak", reading=SMALL_PARTS, running=running)
    assert objects("s3://dumps/out") == contents(tmp_path / "out")
    assert not objects("s3://dumps/work")
    assert annotate_files("s3://dumps/in/*.parquet", "s3://dumps/out", "speak")["kept"] == 2
    assert objects("s3://dumps/out") == contents(tmp_path / "out")
    annotate_files("s3://dumps/in/*.parquet", "s3://dumps/out", "speak", writing=WriteOptions(delete=True))
    assert list(objects("s3://dumps/out")) == ["b.parquet"]


def test_a_model_is_built_into_the_store_and_used_from_there(tmp_path):
    for root in tmp_path, "s3://dumps/corpus":
        corpus = write(f"{root}/a.txt", "\n".join(prose(50)))
        subprocess.run([*PWSD, "build", "articles", corpus, "-o", f"{root}/model", "--scorer", "pwsd"], check=True)
        annotate_files(corpus, f"{root}/out", "restore", model=f"{root}/model")
    assert objects("s3://dumps/corpus") == contents(tmp_path)


def test_a_rebuild_that_is_killed_at_any_write_leaves_one_whole_model(tmp_path, monkeypatch):
    def build(text):
        table = write(tmp_path / "a.csv", f"sentence,target,label\nA bass swam.,bass,{text}\n")
        build_model("senses", table, "s3://dumps/model")

    def until_killed(function):
        def call(path, *others):
            nonlocal room
            if str(path).startswith("s3://") and (room := room - 1) < 0:
                raise SystemExit
            return function(path, *others)

        return call

    labels, room = [], 0
    for name in "create", "write_bytes", "remove":
        monkeypatch.setattr(publishing, name, until_killed(getattr(publishing, name)))
    for writes in range(9):
        room = 99
        build("old")
        room = writes
        with suppress(SystemExit):
            build("new")
        labels.append(Model.open("s3://dumps/model").table.labels.to_list()[-1])
    assert labels == sorted(labels, reverse=True) and {*labels} == {"old", "new"}
    assert objects("s3://dumps/model").keys() == Model.open("s3://dumps/model").files.keys()


def test_a_folder_that_the_console_made_counts_as_empty(tmp_path):
    file_system("s3://dumps").call_s3("put_object", Bucket="dumps", Key="made/", Body=b"")
    for _ in range(2):
        annotate_files(write(tmp_path / "a.txt", "Page 4"), "s3://dumps/made", "speak", writing=WriteOptions("text"))
        assert read_bytes("s3://dumps/made/a.txt") == b"Page four"


def test_objects_of_the_users_are_never_replaced(tmp_path):
    write("s3://dumps/mine/notes.txt", "mine")
    with pytest.raises(UsageError, match="was not made by"):
        annotate_files(write(tmp_path / "notes.txt", "text"), "s3://dumps/mine", "speak")
    assert objects("s3://dumps/mine") == {"notes.txt": b"mine"}


@pytest.mark.parametrize("missing", ["s3://dumps/none.txt", "s3://dumps/none/*.txt", "s3://no-bucket/*.txt"])
def test_what_is_missing_fails_by_name(tmp_path, missing):
    with pytest.raises(InputError, match=missing.replace("*", r"\*")):
        annotate_files(missing, tmp_path / "out", "speak")


def test_unchanged_objects_are_kept_under_either_scheme_and_may_change_their_names():
    write("s3://dumps/night/a.txt", "Page 4")
    write("s3://dumps/night/b.txt", "Page 5")
    annotate_files("s3a://dumps/night/*.txt", "s3a://dumps/morning", "speak")
    before = objects("s3://dumps/morning")
    write("s3://dumps/night/a.csv", "text\nPage 6\n")
    assert annotate_files("s3://dumps/night", "s3://dumps/morning", "speak")["unchanged"] == 2
    after = objects("s3://dumps/morning")
    assert after.pop("a.csv.jsonl") and after == {"a.txt.jsonl": before["a.jsonl"], "b.jsonl": before["b.jsonl"]}
