"""`pwsd evaluate`: score a model, or a task's settings, against gold labels."""

import json
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from pwsd.errors import UsageError
from pwsd.formats import files
from pwsd.model.manifest import all_inputs
from pwsd.scorers.settings import SCORER_NAMES
from pwsd.tasks import all_tasks, spec_of

from .layout import columns
from .options import settings_options

_REPORT_PACKAGES = ("jinja2", "matplotlib")


@click.group("evaluate", subcommand_metavar="TASK GOLD...")
def command() -> None:
    """Score a model against gold labels, beside the most frequent label."""


def _command_for(task: str) -> click.Command:
    @click.command(task, help=f"Score a model of {task} against GOLD, or train and test on parts of GOLD.")
    @click.argument("gold", nargs=-1, required=True)
    @click.option("--model", metavar="PATH", help="[default: the bundled one]")
    @click.option("--scorer", type=click.Choice(SCORER_NAMES), help="[default: the best in the model]")
    @click.option(
        "--raw-text", is_flag=True, help="Hide the targets and their lemmas, so that the model must find them."
    )
    @click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
    @click.option("--report", metavar="FILE.html", help="Also write a page of charts and mistakes.")
    @click.option("--train-size", type=int, help="Train on so many examples, drawn at random, and test on the rest.")
    @click.option("--runs", type=int, help="With --train-size: so many draws.  [default: 10]")
    @click.option("--folds", type=int, help="Cross-validate. This and --train-size take the training options below.")
    def run(gold: tuple[str, ...], as_json: bool, report: str | None, **options: Any) -> None:
        from pwsd.evaluation import evaluate

        if report is not None:
            _check_report(report, gold)
        source = click.get_current_context().get_parameter_source
        given = {name: value for name, value in options.items() if source(name) != ParameterSource.DEFAULT}
        evaluation = evaluate(task, gold, **given)
        summary = evaluation.summary()
        click.echo(json.dumps(summary) if as_json else "\n".join(_described(summary)))
        if seen := _trained_on(evaluation.model.manifest, gold):
            click.echo(f"The model was trained on {seen[0]}, so this figure flatters it; try --folds 10.", err=True)
        if report is not None:
            from pwsd.evaluation.report import report_page

            files.write_bytes(report, report_page(evaluation, gold).encode())

    run.params += [option for option in settings_options(spec_of(task).settings) if option.name != "scorer"]
    return run


def _check_report(report: str, gold: Sequence[str]) -> None:
    """Refuse before the work, which can be long."""
    if not all(map(find_spec, _REPORT_PACKAGES)):
        raise UsageError('--report needs an extra; install it with pip install "pwsd[report]".')
    if Path(report).suffix.lower() not in (".html", ".htm") or files.absolute(report) in map(files.absolute, gold):
        raise UsageError(f"--report would write a web page over {report}; give a new name that ends in .html.")


def _trained_on(manifest: dict[str, Any], gold: Sequence[str]) -> list[str]:
    checksums = {found["sha256"] for found in all_inputs(manifest)}
    return [path for path in gold if checksums and Path(path).is_file() and files.file_checksum(path) in checksums]


def _described(summary: Mapping[str, Any]) -> Iterator[str]:
    yield f"{summary['task']}, {summary['scorer']} scorer, {summary['examples']:,} examples"
    facts = [("accuracy", f"{summary['accuracy']:.2f}%"), ("most frequent label", f"{summary['baseline']:.2f}%")]
    if summary["coverage"] < 100:
        shares = ("answered", "coverage"), ("right where answered", "precision"), ("F1", "f1")
        facts += [(title, f"{summary[name]:.2f}%") for title, name in shares]
    facts.append(("calibration error", f"{summary['calibration_error']:.3f}"))
    if "runs" in summary:
        facts.append(("runs", f"{summary['runs']:,}, each trained on {summary['train_size']:,} examples"))
    if summary.get("runs", 0) > 1:
        facts.append(("deviation between runs", f"{summary['deviation']:.2f}"))
    if summary["unlabelled"]:
        facts.append(("left out, without a label", f"{summary['unlabelled']:,}"))
    yield from columns(facts)


for _task in all_tasks():
    command.add_command(_command_for(_task))
