import gzip
import io
import json
import os
import pty
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pwsd
from pwsd.annotating.annotator import Annotator
from pwsd.annotating.records import json_lines
from pwsd.errors import InputError
from pwsd.pipelines.runtime import blocks
from pwsd.tasks.settings import JobOptions
from tests.pipelines.cli.calling import PWSD, call

LINES = [
    "Lanterns played in 1984, and crowd of 1984 fans paid a $8 fee.",
    "We met the Lanterns at a old lead mine. Band was loud, and mine was cold.",
    "She read book about history of mine " * 60,
    "Der Hund läuft durch den Park.",
    "band went on",
    "```",
    "",
]


@pytest.fixture
def filtered(tmp_path, capfdbinary):
    def run(content, *arguments, name="in.txt"):
        (tmp_path / name).write_bytes(content)
        return call(capfdbinary, *arguments, tmp_path / name)

    return run


def test_every_other_byte_stays(filtered):
    text = "\ufeffIt took  a hour.\r\n\r\n\tÇa\u2028va\x00\nIt is a owl".encode()
    assert filtered(text, "correct") == (0, text.replace(b" a ", b" an "), "")


def test_a_compressed_file_is_read_by_its_name(filtered):
    assert filtered(gzip.compress(b"It costs $70.\n"), "speak", name="in.txt.gz")[1] == b"It costs seventy dollars.\n"


@pytest.mark.parametrize("job", ["restore", "correct", "speak", "tag"])
def test_empty_input_gives_empty_output(filtered, job):
    assert filtered(b"", job) == (0, b"", "")


def test_tag_prints_a_record_for_each_line(filtered):
    records = map(json.loads, filtered('Café "X" opened in 1984.\r\n\nFine'.encode(), "tag")[1].splitlines())
    found = [(r["text"], [(a["start"], a["end"], a["label"]) for a in r["annotations"]]) for r in records]
    assert found == [('Café "X" opened in 1984.', [(19, 23, "NYER")]), ("", []), ("Fine", [])]


def test_diff_marks_whole_words(filtered):
    assert filtered(b"It took a hour.\n", "correct", "--diff")[1] == b"It took [-a-]{+an+} hour.\n"
    assert filtered(b"Problem is simple.\n", "restore", "--diff")[1] == b"[-Problem-]{+The problem+} is simple.\n"


@pytest.mark.parametrize(
    ("content", "output", "message"),
    [
        (b"It is 5.\ncaf\xe9\nmore\n", b"It is five.\n", "in.txt, line 2: the byte 0xE9 is not UTF-8"),
        ("It is 5.\n".encode("utf-16"), b"", "in.txt, line 1: the text is UTF-16"),
        (gzip.compress(b"It is 5.\n"), b"", "in.txt, line 1: the text is compressed"),
    ],
)
def test_unreadable_text_is_named_after_the_lines_before_it(filtered, content, output, message):
    status, printed, errors = filtered(content, "speak")
    assert (status, printed, errors.count("\n")) == (1, output, 1)
    assert message in errors


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["restore", "missing.txt"], 1, "There is no file missing.txt"),
        (["restore", "--model", "missing", __file__], 1, "There is no model at missing"),
        (["correct", "--confidence", "2"], 2, "--confidence"),
        (["mend"], 2, "No such command"),
    ],
)
def test_failures_are_plain(capfdbinary, arguments, status, message):
    found, printed, errors = call(capfdbinary, *arguments)
    assert (found, printed) == (status, b"")
    assert message in errors
    assert "Traceback" not in errors


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(blocks, "MAX_LINE_BYTES", 1 << 20)
    with pytest.raises(InputError, match="line 2: the line is longer than 1 MiB"):
        list(blocks.LineBatches(io.BytesIO(b"fine\n" + b"x" * (2 << 20)).read, "input", wrapped=False))


@given(st.lists(st.sampled_from(LINES), max_size=12), st.integers(1, 3000), st.booleans())
def test_no_result_depends_on_how_the_input_arrives(lines, size, wrapped):
    text = "".join(line + "\n" for line in lines).encode()

    def records(job, chunks):
        annotator = Annotator([job], JobOptions(wrapped=wrapped))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(blocks, "_arrivals", lambda read: chunks)
            batches = blocks.LineBatches(None, "input", wrapped)
            return b"".join(json_lines(batch, annotator.annotate(batch)) for batch in batches)

    for job in "restore", "correct", "speak", "tag":
        assert records(job, [text[at : at + size] for at in range(0, len(text), size)]) == records(job, [text])


def test_each_line_is_answered_at_once_and_in_colour_on_a_terminal():
    ours, theirs = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    arguments = [*PWSD, "correct", "--diff"]
    with (
        subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=theirs, env=environment, bufsize=0) as process,
        os.fdopen(ours, "rb") as terminal,
    ):
        os.close(theirs)
        for noun in b"hour", b"age":
            process.stdin.write(b"It took a %b.\n" % noun)
            assert terminal.readline() == b"It took \x1b[31m[-a-]\x1b[0m\x1b[32m{+an+}\x1b[0m %b.\r\n" % noun
        process.stdin.close()
        assert process.wait() == 0


def test_it_ends_quietly_when_its_reader_does(tmp_path):
    line = "It took a hour.\n"
    expected = pwsd.correct(line)  # This compiles the kernels too, so that the process has nothing to say.
    (tmp_path / "in.txt").write_text(line * 200_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*PWSD, "correct", tmp_path / "in.txt"], **pipes) as process:
        assert process.stdout.readline() == expected
        process.stdout.close()
        assert process.stderr.read() == ""


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [
        (["--help"], "numpy"),
        (["build", "articles", "--help"], "numpy"),
        (["restore", "--help"], "numpy"),
        (["restore"], "apache_beam"),
    ],
)
def test_start_up_imports_nothing_heavy(arguments, heavy):
    command = [sys.executable, "-X", "importtime", *PWSD[1:], *arguments]
    imports = subprocess.run(command, input="I saw dog.", capture_output=True, text=True, check=True).stderr
    assert " click\n" in imports
    assert f" {heavy}\n" not in imports


@pytest.mark.parametrize(("stream", "name"), [("stdin", "input"), ("stdout", "output")])
def test_a_closed_stream_is_named(capfdbinary, monkeypatch, stream, name):
    with monkeypatch.context() as patch:
        patch.setattr(sys, stream, None)
        status, _, errors = call(capfdbinary, "speak")
    assert status == 2
    assert errors.startswith(f"Error: Standard {name} is closed;")
