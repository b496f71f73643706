"""A command for each job, such as `pwsd restore`: text in, and one line out for each line in."""

from typing import Any

import click
from click.core import ParameterSource

from pwsd.tasks.settings import JobOptions
from pwsd.tasks.spec import Job

from .options import job_options

_MODES = [
    click.Option(["--diff"], is_flag=True, help="Mark the edits as [-old-]{+new+}, in colour on a terminal."),
    click.Option(["--in-place"], is_flag=True, help="Rewrite the files themselves."),
    click.Option(["--check"], is_flag=True, help="Change nothing: list the edits, and exit with 4 if there is one."),
    click.Option(["--json", "as_json"], is_flag=True, help="As --check, with a line of JSON for each edit."),
    click.Option(
        ["--workers"],
        type=click.IntRange(1, 1024),
        metavar="N",
        help="For --in-place and --check.  [default: all cores]",
    ),
]


def command_for(job: Job) -> click.Command:
    names = (*job.options, "markup", *["leave"] * job.edits, "models", "scorer", "wrapped")
    reads = "files and folders" if job.edits else "FILE"
    result = "the rewritten text" if job.edits else "a JSON record for each line"

    @click.command(job.name, help=f"{job.summary}\n\nRead {reads}, or standard input, and print {result}.")
    @(click.argument("paths", metavar="[PATH]...", nargs=-1) if job.edits else click.argument("file", default="-"))
    @job_options(*names)
    def run(options: JobOptions, paths: tuple[str, ...] = (), file: str = "-", **modes: Any) -> None:
        from .showing import filter_files  # Not at the top: `--help` needs no kernels.

        context = click.get_current_context()
        given = [name for name in names if context.get_parameter_source(name) != ParameterSource.DEFAULT]
        context.exit(filter_files(job, paths or (file,), {name: getattr(options, name) for name in given}, **modes))

    run.params[1:1] = _MODES * job.edits
    return run
