import pytest

from pwsd.errors import InputError
from pwsd.tasks import define

_ONE_EXAMPLE = {
    "articles": ("txt", "The dog barked.\n"),
    "numbers": ("csv", "sentence,target,label\nIt opened in 1984.,1984,NYER\n"),
    "senses": ("csv", "sentence,target,label\nA bass swam.,bass,fish\n"),
}


@pytest.mark.parametrize("task", _ONE_EXAMPLE)
@pytest.mark.parametrize("arguments", [["."], ["*"], ["a.*", "b*"], ["a.*", "*"]])
def test_examples_come_from_folders_and_globs(tmp_path, task, arguments):
    suffix, content = _ONE_EXAMPLE[task]
    for name in "a", "b[1]", ".hidden":
        (tmp_path / f"{name}.{suffix}").write_text(content)
    assert len(define(task).make_task().read_examples([str(tmp_path / argument) for argument in arguments]).sites) == 2


@pytest.mark.parametrize("task", _ONE_EXAMPLE)
@pytest.mark.parametrize(("argument", "cause"), [(".", "There is no file in"), ("*.csv", "No file matches")])
def test_an_argument_that_gives_no_file_is_refused(tmp_path, task, argument, cause):
    with pytest.raises(InputError, match=cause):
        define(task).make_task().read_examples([str(tmp_path / argument)])
