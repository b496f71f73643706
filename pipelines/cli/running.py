"""What the commands that run on Beam share: their options, Beam's own, and the closing summary."""

import glob
import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import wraps
from typing import Any

import click

from pwsd.formats.files import is_remote
from pwsd.formats.options import INPUT_FORMATS, PART_BYTES, QUOTINGS, ReadOptions

from ..runtime.options import LEAST_WORKER_MEMORY, RejectLimit, RunOptions, is_local, workers_and_memory
from ..runtime.summary import Summary, closing_lines
from .options import Callback

_BEAM_FLAGS = "pwsd.beam_flags"
_SIZE = re.compile(r"(\d+(?:\.\d+)?) ?(?:([KMGT])i?)?B?", re.IGNORECASE | re.ASCII)
_LIKENESS_OF_A_SLIP = 0.85
_LEAST_MEGABYTES = {"memory": 16, "part_size": 1}


class BeamCommand(click.Command):
    """A command that also takes Beam's options. One that neither pwsd nor Beam knows is wrong usage, as ever."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ours = {flag for parameter in self.get_params(ctx) for flag in (*parameter.opts, *parameter.secondary_opts)}
        flags = [argument.partition("=")[0] for argument in args[: args.index("--") if "--" in args else None]]
        if any(flag.startswith("--") and flag not in ours for flag in flags):
            args, ctx.meta[_BEAM_FLAGS] = _take_beam_flags(args, flags, ours)
        return super().parse_args(ctx, args)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_paragraph()
        formatter.write_text(
            "Beam's own options are passed on, such as --runner DaskRunner --dask_client_address HOST:PORT."
        )


def _take_beam_flags(args: list[str], flags: list[str], ours: set[str]) -> tuple[list[str], list[str]]:
    """Return the other arguments, and Beam's with each value joined to its flag."""
    from ..runtime.runner import option_actions  # Not at the top: only now is Beam needed.

    actions = option_actions(with_dask=any(flag.startswith("--dask_") for flag in flags))
    has_job_server = _has_job_server(args[: len(flags)])
    others, taken, waiting = [], [], iter(enumerate(args))
    for place, argument in waiting:
        is_unknown = place < len(flags) and flags[place] not in ours and flags[place] not in actions
        if is_unknown and has_job_server and argument.startswith("--") and not _is_slip(flags[place], ours):
            has_value = "=" not in argument and place + 1 < len(flags) and not re.match(r"-\D", args[place + 1])
            taken.append(_joined(argument, next(waiting)[1]) if has_value else argument)
            continue
        if place >= len(flags) or flags[place] not in actions.keys() - ours:
            others.append(argument)
            continue
        action = actions[flags[place]]
        if "=" not in argument and action.nargs != 0:
            if place + 1 == len(args):
                raise click.UsageError(f"Option '{argument}' requires an argument.")
            argument += "=" + next(waiting)[1]
        value = argument.partition("=")[2]
        if (action.choices and value not in map(str, action.choices)) or (
            action.type is int and not value.lstrip("-").isdigit()
        ):
            raise click.UsageError(f"Beam's option {flags[place]} cannot be {value!r}.")
        taken.append(argument)
    return others, taken


def _has_job_server(args: list[str]) -> bool:
    """Such a runner has further options, which only its job server knows."""
    named = re.findall(r"(?:^| )--runner[ =](\S+)", " ".join(args))
    return bool(named) and not is_local(named[-1]) and "dask" not in named[-1].lower()


def _is_slip(flag: str, ours: set[str]) -> bool:
    """Beam's options have underscores where ours have hyphens."""
    return "-" in flag[2:] or bool(get_close_matches(flag, ours, cutoff=_LIKENESS_OF_A_SLIP))


def _joined(flag: str, value: str) -> str:
    """The flag may be a switch, and what follows it an input."""
    if is_remote(value) or glob.glob(value):  # noqa: PTH207
        raise click.UsageError(f"If {value} is the value of {flag}, write {flag}={value}; if not, put {flag} last.")
    return f"{flag}={value}"


def _size(ctx: click.Context, parameter: click.Parameter, value: str | None) -> int | None:
    if value is None:
        return None
    match = _SIZE.fullmatch(value)
    size = int(float(match[1]) * 1024 ** " KMGT".index((match[2] or " ").upper())) if match else 0
    if size < (least := _LEAST_MEGABYTES[str(parameter.name)]) << 20:
        raise click.BadParameter(f"{value!r} is no size of {least}M or more; give one such as 1500M or 4G.")
    return size


_OPTIONS: list[Callable[[Callback], Callback]] = [
    click.option(
        "--text-field",
        default=["text"],
        multiple=True,
        metavar="NAME",
        help="The field that holds the text, or a path such as messages.content. May be given again.  [default: text]",
    ),
    click.option("--columns", metavar="NAME,...", help="Name the columns of a table that has no header."),
    click.option(
        "--quoting",
        type=click.Choice(QUOTINGS),
        default="auto",
        help='Whether " encloses cells, as spreadsheets write it, or is text.  [default: as each table shows]',
    ),
    click.option("--encoding", default="utf-8", metavar="NAME", help="The inputs' encoding.  [default: utf-8]"),
    click.option("--wrapped", is_flag=True, help="Sentences run on over line ends, up to an empty line."),
    click.option("--input-format", type=click.Choice(INPUT_FORMATS), help="[default: by each file's name or start]"),
    click.option(
        "--max-rejects",
        metavar="N|P%",
        help="Fail if more records of any one file cannot be read.  [default: over 10 and over 1%, or all]",
    ),
    click.option(
        "--workers", type=click.IntRange(1, 1024), metavar="N", help="[default: all cores, as far as --memory allows]"
    ),
    click.option(
        "--memory",
        metavar="SIZE",
        callback=_size,
        help="For all workers together, such as 4G.  [default: 1G a worker, at most half of the machine]",
    ),
    click.option(
        "--part-size",
        metavar="SIZE",
        default=f"{PART_BYTES >> 20}M",
        callback=_size,
        help=f"A file of over twice this size is shared among the workers, in parts.  [default: {PART_BYTES >> 20}M]",
    ),
    click.option("--work-dir", metavar="DIR", help="Where unfinished work is kept.  [default: beside the output]"),
    click.option("--summary", metavar="FILE", help="Also write the run's JSON summary here, even if the run fails."),
]


def run_options(callback: Callback) -> Callback:
    """Offer the options of reading and running. A `BeamCommand` receives them as `reading` and `running`."""

    @wraps(callback)
    def with_options(*arguments: Any, **given: Any) -> Any:
        named = {name: given.pop(name) for name in ("text_field", "encoding", "wrapped", "input_format", "quoting")}
        reading = ReadOptions(part_bytes=given.pop("part_size"), columns=given.pop("columns") or (), **named)
        running = _running(*map(given.pop, ("workers", "memory", "work_dir", "max_rejects", "summary")))
        return callback(*arguments, reading=reading, running=running, **given)

    decorated: Callback = with_options
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def _running(
    workers: int | None, memory: int | None, work_dir: str | None, max_rejects: str | None, summary: str | None
) -> RunOptions:
    flags = click.get_current_context().meta.get(_BEAM_FLAGS, [])
    values = {flag.partition("=")[0]: flag.partition("=")[2] for flag in flags}
    passed = tuple(flag for flag in flags if flag.partition("=")[0] not in ("--runner", "--direct_num_workers"))
    if _has_job_server(flags) and passed:  # It would drop an unknown one in silence.
        click.echo(f"For Beam and its job server: {' '.join(flag.partition('=')[0] for flag in passed)}", err=True)
    workers, memory = workers_and_memory(workers or max(int(values.get("--direct_num_workers", 0)), 0), memory)
    if memory < LEAST_WORKER_MEMORY:
        click.echo(
            f"Warning: pwsd and Beam alone may take more than --memory; give {LEAST_WORKER_MEMORY >> 20}M.", err=True
        )
    return RunOptions(workers, memory, work_dir, RejectLimit(max_rejects), summary, values.get("--runner"), passed)


def finish(summary: Summary) -> None:
    """Print the closing summary, and exit with the run's status."""
    click.echo("\n".join(closing_lines(summary)), err=True)
    click.get_current_context().exit(summary["exit_status"])
