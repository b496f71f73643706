"""`pwsd build TASK`: a command for each task, with that task's settings as its options."""

from typing import Any

import click
from click.core import ParameterSource

from pwsd.formats.options import ReadOptions
from pwsd.tasks import all_tasks, spec_of
from pwsd.tasks.settings import BootstrapSettings, CorpusSettings

from ..runtime.options import RunOptions
from .options import settings_options
from .running import BeamCommand, finish, run_options

_BASE = click.Option(["--base"], metavar="MODEL", help="Start from this model: a folder, or the name of a bundled one.")
_CACHE = click.Option(
    ["--cache"], metavar="DIR", help="Keep each input's counts here, so that a rebuild reads only what changed."
)
_SEEDS = click.Option(
    ["--seeds"], metavar="FILE", multiple=True, help="Start from these tagged examples, and take INPUT as raw text."
)
_TEACHER = click.Option(
    ["--teacher"],
    metavar="NAME",
    help="With --seeds: let this transformer label the raw text. It is a name on the Hugging Face hub, or a folder.",
)
_REVIEW = click.Option(
    ["--review"],
    metavar="FILE.csv",
    help="With --seeds: write the sentences that the model is least sure of, to label.",
)


def _command_for(task: str) -> click.Command:
    settings = spec_of(task).settings
    is_raw = issubclass(settings, CorpusSettings)

    @click.command(task, cls=BeamCommand, help=f"Build a model of {task} from {'raw text' if is_raw else 'examples'}.")
    @click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
    @click.option("-o", "--output", metavar="MODEL", required=True, help="The model's folder, replaced whole.")
    @run_options
    def build_task(
        inputs: tuple[str, ...], output: str, reading: ReadOptions, running: RunOptions, **given: Any
    ) -> None:
        from ..jobs.build import build_model

        source = click.get_current_context().get_parameter_source
        named = {name: value for name, value in given.items() if source(name) != ParameterSource.DEFAULT}
        finish(build_model(task, inputs, output, reading=reading, running=running, **named))

    own = [_BASE] * (is_raw or spec_of(task).takes_base) + [_CACHE] * is_raw
    own += [_SEEDS, _TEACHER, _REVIEW] * issubclass(settings, BootstrapSettings)
    build_task.params[2:2] = [*own, *settings_options(settings)]
    return build_task


command = click.Group(
    "build", [*map(_command_for, all_tasks())], help="Build a model from a corpus or from tagged examples."
)
