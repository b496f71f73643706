"""A command for each job, such as `pwsd restore`: plain text in, and one line out for each line in."""

import click

from pwsd.tasks.settings import JobOptions
from pwsd.tasks.spec import Job

from .options import job_options

_DIFF = click.Option(["--diff"], is_flag=True, help="Mark the edits as [-old-]{+new+}, in colour on a terminal.")


def command_for(job: Job) -> click.Command:
    result = "the rewritten text" if job.edits else "a JSON record for each line"

    @click.command(job.name, help=f"{job.summary}\n\nRead FILE, or standard input, and print {result}.")
    @click.argument("file", default="-")
    @job_options(*job.options, "models", "scorer", "wrapped")
    def run(file: str, options: JobOptions, diff: bool = False) -> None:
        from .streaming import filter_file  # Not at the top: `--help` needs no kernels.

        filter_file(job.name, file, diff, options)

    run.params[1:1] = [_DIFF] * job.edits
    return run
