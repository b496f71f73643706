"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import Field, fields
from functools import wraps
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

import click

from pwsd.formats.markups import MARKUPS
from pwsd.scorers.settings import SCORER_NAMES
from pwsd.tasks.settings import LOCALES, STYLES, JobOptions

Callback = Callable[..., Any]

_JOB_OPTIONS = {
    "models": click.option(
        "--model", "models", metavar="PATH", multiple=True, help="Use this model in place of its task's bundled one."
    ),
    "scorer": click.option("--scorer", type=click.Choice(SCORER_NAMES), help="[default: the best in the model]"),
    "wrapped": click.option("--wrapped", is_flag=True, help="Sentences run on over line ends, up to an empty line."),
    "locale": click.option(
        "--locale",
        type=click.Choice(LOCALES, case_sensitive=False),
        metavar=f"[{'|'.join(LOCALES)}]",
        default=JobOptions.locale,
        help=f"How numbers and dates are read.  [default: {JobOptions.locale}]",
    ),
    "style": click.option(
        "--style",
        type=click.Choice(STYLES, case_sensitive=False),
        default=JobOptions.style,
        help="What `speak` writes out: numbers alone; or all that is no plain word, for a synthesizer, "
        f"as a transcript, or as SSML.  [default: {JobOptions.style}]",
    ),
    "lexicon": click.option(
        "--lexicon", metavar="FILE", help="A table with the columns written and spoken, which overrides `speak`."
    ),
    "confidence": click.option(
        "--confidence",
        type=click.FloatRange(0, 1),
        help="How sure `correct` must be to edit: higher makes fewer and safer edits.  [default: 0.5]",
    ),
    "markup": click.option(
        "--markup",
        type=click.Choice(MARKUPS, case_sensitive=False),
        default=JobOptions.markup,
        help="Work only on the prose of documents in this markup.  [default: auto, by each file's suffix]",
    ),
    "leave": click.option(
        "--leave", metavar="TERM", multiple=True, help="Leave this term and its article alone. May be given again."
    ),
}


def job_options(*names: str) -> Callable[[Callback], Callback]:
    """Offer the named fields of `JobOptions`. The command receives them as one argument, `options`."""

    def decorate(callback: Callback) -> Callback:
        @wraps(callback)
        def with_options(*arguments: Any, **given: Any) -> Any:
            options = JobOptions(**{name: given.pop(name) for name in names})
            return callback(*arguments, options=options, **given)

        decorated: Callback = with_options
        for name in reversed(names):
            decorated = _JOB_OPTIONS[name](decorated)
        return decorated

    return decorate


def settings_options(settings: type) -> list[click.Option]:
    """Return an option for each field of a settings class that was declared with `option(...)`."""
    kinds = get_type_hints(settings)
    return [_option_of(field, kinds[field.name]) for field in fields(settings) if "help" in field.metadata]


class _CommaSeparated(click.ParamType):
    name = "a,b,..."

    def __init__(self, kind: type) -> None:
        self._part = click.types.convert_type(kind)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[Any, ...]:
        parts = value.split(",") if isinstance(value, str) else value
        return tuple(self._part.convert(part, param, ctx) for part in parts)


def _option_of(field: Field[Any], kind: Any) -> click.Option:
    name = field.name.replace("_", "-")
    shared: dict[str, Any] = {"default": field.default, "help": field.metadata["help"]}
    if isinstance(kind, UnionType):
        (kind,) = set(get_args(kind)) - {NoneType}
    if kind is bool:
        return click.Option([f"--{name}/--no-{name}"], show_default=True, **shared)
    if field.metadata["choices"]:
        kind = click.Choice(field.metadata["choices"])
    elif get_origin(kind) is tuple:
        kind = _CommaSeparated(get_args(kind)[0])
    return click.Option([f"--{name}"], type=kind, show_default=field.default not in (None, ()), **shared)
