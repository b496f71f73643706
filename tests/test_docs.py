"""Run the examples in the README and under docs/.

A page runs in a folder of its own that holds a copy of examples/, and its blocks run in order:

- `console`: each `$ command` runs in bash, and must succeed and print the lines below it. `...` matches any text.
- `pycon` is a doctest, and `python` a script.
- `sh` is not run, since it needs data or a cluster, but its pwsd commands and options must exist.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from pwsd.pipelines.cli import group

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PWSD_CALL = re.compile(r"(?:^|[\s/])pwsd ([a-z]+ .*?)(?= [|>#]| &&|$)", re.MULTILINE)
BEAM_OPTIONS = re.compile(r"--(runner|project|region|\w+_\w+)")

for_each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    found = BLOCK.findall(page.read_text())
    return [(language, re.sub(f"(?m)^{indent}", "", code)) for indent, language, code in found]


def run_console(code):
    assert code.startswith("$ ")
    for command, expected in COMMAND.findall(code):
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True, input="")
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        matches = doctest.OutputChecker().check_output(expected.strip(), done.stdout.strip(), doctest.ELLIPSIS)
        assert matches, f"{command}\nprinted:\n{done.stdout}\nbut the page says:\n{expected}"


def run_doctest(code, names):
    test = doctest.DocTestParser().get_doctest(code, names, "example", None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    result = runner.run(test, out=report.append, clear_globs=False)
    assert result.attempted and not result.failed, "".join(report)
    names.update(test.globs)


def unknown_options(call):
    """Return what the command line does not know of a call such as "build articles --workers 2"."""
    command, words, context = group, call.split(), click.Context(group)
    while isinstance(command, click.Group) and words and re.fullmatch("[a-z]+", words[0]):
        if (command := command.get_command(context, name := words.pop(0))) is None:
            return [name]
    known = {flag for parameter in command.get_params(context) for flag in (*parameter.opts, *parameter.secondary_opts)}
    flags = (word.partition("=")[0] for word in words if word.startswith("--"))
    return [flag for flag in flags if flag not in known and not BEAM_OPTIONS.fullmatch(flag)]


@for_each_page
def test_examples_run_as_shown(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {}
    for language, code in blocks(page):
        if language == "console":
            run_console(code)
        elif language == "pycon":
            run_doctest(code, names)
        elif language == "python":
            exec(compile(code, page.name, "exec"), {"__name__": "example"})


@for_each_page
def test_commands_that_are_not_run_exist(page):
    scripts = "".join(code for language, code in blocks(page) if language == "sh")
    calls = PWSD_CALL.findall(scripts.replace("\\\n", " "))
    assert {call: unknown for call in calls if (unknown := unknown_options(call))} == {}


@for_each_page
def test_links_resolve(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", BLOCK.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_faulty_examples_are_caught():
    with pytest.raises(AssertionError, match="but the page says"):
        run_console("$ echo one\ntwo\n")
    with pytest.raises(AssertionError, match="Expected"):
        run_doctest(">>> 1 + 1\n3\n", {})
    assert unknown_options("restore --diff --loudly") == ["--loudly"]
    assert unknown_options("mend file.txt") == ["mend"]
