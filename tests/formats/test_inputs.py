import os

import pytest

from pwsd.errors import InputError, UsageError
from pwsd.formats.inputs import find_inputs
from pwsd.pipelines.runtime.options import RejectLimit
from tests.pipelines.dumps import write


@pytest.fixture
def tree(tmp_path, monkeypatch):
    for name in "north/b [1].txt", "north/a.txt", "north/.hidden", "north/_SUCCESS", "south [2]/deep/a.txt":
        write(tmp_path / name, "text")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        (["north"], ["a.txt", "b [1].txt"]),
        (["north/b [1].txt"], ["b [1].txt"]),
        (["north/a.txt", "north", "./north/"], ["a.txt", "b [1].txt"]),
        (["south [2]", "north/a.txt"], ["north/a.txt", "south [2]/deep/a.txt"]),
        (["**/a.txt"], ["north/a.txt", "south [2]/deep/a.txt"]),
        (["south [2]/*/*.txt"], ["deep/a.txt"]),
        (["north/_SUCCESS"], ["_SUCCESS"]),
    ],
)
def test_names_are_sorted_and_relative_to_what_holds_them_all(tree, arguments, names):
    assert [found.name for found in find_inputs(arguments)] == names


@pytest.mark.parametrize("argument", ["west", "north/*.csv", ""])
def test_an_argument_that_gives_no_file_fails_by_name(tree, argument):
    with pytest.raises(InputError, match="check the name") as failure:
        find_inputs(["north", argument])
    assert argument in str(failure.value)


def test_what_the_run_writes_is_no_input(tree):
    assert [found.name for found in find_inputs(["."], ["north"])] == ["south [2]/deep/a.txt"]
    (tree / "link").symlink_to("north/a.txt")
    for argument in "north/a.txt", "link":
        with pytest.raises(UsageError, match="which this run writes"):
            find_inputs([argument], ["north"])


def test_a_link_upwards_is_not_followed(tree):
    (tree / "north/up").symlink_to(tree / "north")
    assert len(find_inputs(["north"])) == 2


def test_a_pipe_is_refused(tree):
    os.mkfifo("pipe")
    with pytest.raises(InputError, match="pipe or a device"):
        find_inputs(["pipe"])


@pytest.mark.parametrize(
    ("given", "rejects", "records", "allowed"),
    [
        (None, 0, 0, True),
        (None, 10, 1, True),
        (None, 1, 0, False),
        (None, 11, 1089, True),
        (None, 11, 1088, False),
        ("0", 1, 10**6, False),
        ("50", 50, 0, True),
        ("5%", 5, 95, True),
        ("5%", 6, 95, False),
    ],
)
def test_the_limit_on_rejects(given, rejects, records, allowed):
    assert RejectLimit(given).allows(rejects, records) == allowed
