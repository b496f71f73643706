import gzip
import zipfile

import pytest

from pwsd.errors import InputError
from pwsd.formats.examples.loading import load_files
from pwsd.tasks import define
from pwsd.tasks.base import Task

_ONE_EXAMPLE = {
    "articles": ("txt", "The dog barked.\n"),
    "numbers": ("csv", "sentence,target,label\nIt opened in 1984.,1984,NYER\n"),
    "senses": ("csv", "sentence,target,label\nA bass swam.,bass,fish\n"),
}


@pytest.mark.parametrize("task", _ONE_EXAMPLE)
@pytest.mark.parametrize("arguments", [["."], ["*"], ["a.*", "b*"], ["a.*", "*"]])
def test_examples_come_from_folders_and_globs(tmp_path, task, arguments):
    suffix, content = _ONE_EXAMPLE[task]
    for name in "a", "b[1]", ".hidden", "~$a":
        (tmp_path / f"{name}.{suffix}").write_text(content)
    assert len(define(task).make_task().read_examples([str(tmp_path / argument) for argument in arguments]).sites) == 2


@pytest.mark.parametrize("task", _ONE_EXAMPLE)
@pytest.mark.parametrize("argument", [".", "*.csv"])
def test_an_argument_that_gives_no_file_is_refused(tmp_path, task, argument):
    with pytest.raises(InputError, match="No file matches"):
        define(task).make_task().read_examples([str(tmp_path / argument)])


@pytest.mark.parametrize("task", _ONE_EXAMPLE)
def test_examples_come_from_archives(tmp_path, task):
    suffix, content = _ONE_EXAMPLE[task]
    with zipfile.ZipFile(path := tmp_path / "data.zip", "w") as archive:
        archive.writestr(f"a.{suffix}", content)
        archive.writestr(f"b.{suffix}.gz", gzip.compress(content.encode()))
    assert len(define(task).make_task().read_examples([str(path)]).sites) == 2


def test_a_file_is_named_by_an_argument_and_not_by_its_folder(tmp_path):
    for name in "abc":
        (tmp_path / name).write_text(name)
    loaded = load_files([str(tmp_path / "c*"), str(tmp_path), str(tmp_path / "a")], "utf-8")
    assert [(file.content, file.is_named) for file in loaded] == [(b"a", True), (b"b", False), (b"c", True)]


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(bytes(2 << 20)))
    with pytest.raises(InputError, match="more than 1 MiB"):
        list(load_files([str(tmp_path / "a.csv.gz")], "utf-8", 1 << 20))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", "A dog barked."), ("a.jsonl", '{"text": "A dog barked."}'), ("a.csv", "id;text\n1;A dog barked.")],
)
def test_by_default_a_task_takes_any_corpus_for_examples(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-16")
    examples = Task.read_examples(define("articles").make_task(), [str(tmp_path)], "utf-16")
    assert examples.batch.texts.to_list() == ["A dog barked."]
    assert len(examples.sites) == 1
