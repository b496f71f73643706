"""The command line. A command's module is imported only when it runs, so that `--help` answers at once."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import NoReturn

import click

from pwsd.errors import PwsdError, UsageError, exit_status
from pwsd.tasks import BUILT_IN, all_tasks, jobs_of

from ..runtime.own_process import stop_cleanly_on_sigterm, tune_process
from ..runtime.summary import report_early_failure
from .filters import command_for

_PIPE_CLOSED = 141  # What a shell reports for SIGPIPE.

# Besides the jobs. Each is the `command` of the module of its name.
_SUMMARIES = {
    "explain": "Show the table rows behind each decision.",
    "build": "Build a model from a corpus or from tagged examples.",
    "annotate": "Run jobs over whole dumps.",
    "evaluate": "Score a model against gold labels.",
    "inspect": "Show what a model holds.",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*jobs_of(all_tasks()), *_SUMMARIES]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _SUMMARIES:
            return import_module(f".{cmd_name}", __name__).command
        job = jobs_of(BUILT_IN).get(cmd_name) or jobs_of(all_tasks()).get(cmd_name)
        return command_for(job) if job else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(
                [(job.name, job.summary) for job in jobs_of(all_tasks()).values()] + [*_SUMMARIES.items()]
            )


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="pwsd")
def group() -> None:
    """Restore and correct English articles, tag word senses and prepare text for speech."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit. A failure is one sentence on standard error, unless PWSD_DEBUG is set."""
    if arguments is None:  # The process is pwsd's own.
        arguments = sys.argv[1:]
        tune_process()
        stop_cleanly_on_sigterm()
    try:
        with _early_failure_summarized(arguments), group.make_context("pwsd", list(arguments)) as context:
            group.invoke(context)
        _flush_output()
    except click.exceptions.Exit as request:
        sys.exit(request.exit_code)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except KeyboardInterrupt as interruption:
        sys.exit(exit_status(interruption))
    except BrokenPipeError:
        _discard_output()
        sys.exit(_PIPE_CLOSED)
    except Exception as error:
        if os.environ.get("PWSD_DEBUG"):
            raise
        _fail(error)


@contextmanager
def _early_failure_summarized(arguments: Sequence[str]) -> Iterator[None]:
    """A failure before the run begins, even a mistyped option, must not leave the last run's --summary standing."""
    try:
        yield
    except click.exceptions.Exit:
        raise
    except BaseException as error:
        command, path = next(iter(arguments), ""), _value_of(arguments, "--summary")
        if path and command in ("build", "annotate"):
            cause = UsageError(error.format_message()) if isinstance(error, click.UsageError) else error
            report_early_failure(path, command, _value_of(arguments, "-o", "--output"), cause)
        raise


def _value_of(arguments: Sequence[str], *flags: str) -> str:
    """Find an option in arguments that may not parse as a whole."""
    lenient = click.Command(None, params=[click.Option([*flags, "value"], default="")], add_help_option=False)
    settings = {"resilient_parsing": True, "ignore_unknown_options": True, "allow_extra_args": True}
    return lenient.make_context(None, list(arguments), None, **settings).params["value"] or ""


def _fail(error: Exception) -> NoReturn:
    if isinstance(error, PwsdError):
        message = str(error)
    elif isinstance(error, OSError):
        cause = error.strerror or str(error)
        message = f"{error.filename}: {cause}." if error.filename else f"{cause}."
    elif isinstance(error, MemoryError):
        message = "The machine ran out of memory; use fewer --workers, or smaller records."
    else:
        cause = str(error).strip().partition("\n")[0]
        message = f"Unexpected {type(error).__name__} ({cause}); set PWSD_DEBUG=1 to see where."
    try:
        _flush_output()
    except OSError:
        _discard_output()
    click.echo(f"Error: {message}", err=True)
    sys.exit(exit_status(error))


def _flush_output() -> None:
    if sys.stdout is not None:  # A scheduler may start a job with it closed.
        sys.stdout.flush()


def _discard_output() -> None:
    """Keep Python from trying, and failing aloud, to flush standard output as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
