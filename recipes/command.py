"""What the recipes' command lines share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from pwsd.errors import PwsdError
from recipes.corpus import WIKIPEDIA_FILES


class Recipe(click.Command):
    """A command that reports bad input in one line."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PwsdError as error:
            raise click.ClickException(str(error)) from None


data_option = click.option(
    "--data",
    envvar="PWSD_DATA",
    show_envvar=True,
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of real data.",
)
wikipedia_option = click.option(
    "--wikipedia-files",
    type=click.IntRange(1, WIKIPEDIA_FILES),
    default=WIKIPEDIA_FILES,
    show_default=True,
    help="Read fewer for a trial.",
)
workers_option = click.option("--workers", type=click.IntRange(1), help="As for `pwsd build`.")


def output_option[F: Callable[..., Any]](bundled: Path) -> Callable[[F], F]:
    """Return -o, which names a file or a folder as the bundled artefact does."""
    kind = click.Path(file_okay=bool(bundled.suffix), dir_okay=not bundled.suffix, path_type=Path)
    return click.option("-o", "--output", type=kind, default=bundled, help="Write here, not into the package.")
