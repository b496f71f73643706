"""`pwsd restore`, `correct`, `speak` and `tag`: plain text in, and one line out for each line in."""

import click

from pwsd.tasks.settings import JobOptions

from .options import job_options

_FILE = click.argument("file", default="-")
_DIFF = click.option("--diff", is_flag=True, help="Mark the edits as [-old-]{+new+}, in colour on a terminal.")
_SHARED = ("models", "scorer", "wrapped")


@click.command()
@_FILE
@_DIFF
@job_options(*_SHARED)
def restore(file: str, diff: bool, options: JobOptions) -> None:
    """Put articles into the text of FILE, or of standard input. Articles that are there already stay."""
    _run("restore", file, diff, options)


@click.command()
@_FILE
@_DIFF
@job_options("confidence", *_SHARED)
def correct(file: str, diff: bool, options: JobOptions) -> None:
    """Insert, delete and replace articles in the text of FILE, or of standard input."""
    _run("correct", file, diff, options)


@click.command()
@_FILE
@_DIFF
@job_options("locale", *_SHARED)
def speak(file: str, diff: bool, options: JobOptions) -> None:
    """Write out the numbers in FILE, or in standard input, as they are spoken."""
    _run("speak", file, diff, options)


@click.command()
@_FILE
@job_options("locale", *_SHARED)
def tag(file: str, options: JobOptions) -> None:
    """Print a JSON record for each line of FILE, or of standard input, with the senses of its words and numbers."""
    _run("tag", file, False, options)


def _run(job: str, file: str, diff: bool, options: JobOptions) -> None:
    from .streaming import filter_file  # Not at the top: `--help` needs no kernels.

    filter_file(job, file, diff, options)
