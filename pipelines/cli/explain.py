"""`pwsd explain`: the table rows behind each decision."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING

import click
import orjson

import pwsd
from pwsd.tasks import all_tasks, jobs_of
from pwsd.tasks.settings import JobOptions

from .layout import columns, counts_text
from .options import job_options

if TYPE_CHECKING:
    from pwsd.annotating.explanation import Decision

_CONTEXT_CHARACTERS = 30
_LABELS_SHOWN = 4


@click.command("explain")
@click.argument("text", nargs=-1, required=True)
@click.option(
    "--job",
    "jobs",
    multiple=True,
    type=click.Choice(jobs_of(all_tasks())),
    help="Explain only this job.  [default: the first job of each task, or of each given model]",
)
@click.option("--rows", type=click.IntRange(0), default=5, show_default=True, help="Table rows for each decision.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object for each decision.")
@job_options("models", "scorer", "wrapped", "locale", "confidence")
def command(text: tuple[str, ...], jobs: tuple[str, ...], rows: int, as_json: bool, options: JobOptions) -> None:
    """Show each decision in TEXT: its head, its probabilities, and the table rows that weighed most."""
    whole, given = " ".join(text), asdict(options)
    decisions = pwsd.explain(whole, jobs or None, model=given.pop("models"), **given)
    if as_json:
        for decision in decisions:
            fields = asdict(decision)
            click.echo(orjson.dumps(fields | {"rows": fields["rows"][:rows]}))
    else:
        blocks = ("\n".join(_described(decision, whole, rows)) for decision in decisions)
        click.echo("\n\n".join(blocks) or "There is nothing to decide in this text.")


def _described(decision: Decision, text: str, rows: int) -> Iterator[str]:
    before = text[max(decision.start - _CONTEXT_CHARACTERS, 0) : decision.start]
    after = text[decision.end : decision.end + _CONTEXT_CHARACTERS]
    place = " ".join(f"{before}[{text[decision.start : decision.end]}]{after}".split())
    yield click.style(f"{decision.task}: {place}", bold=True)
    facts = [
        ("head", decision.head),
        ("probabilities", _chances(decision.probabilities)),
        ("result", _result(decision)),
        *([("gloss", decision.gloss)] if decision.gloss else []),
    ]
    yield from columns(facts)
    if shown := decision.rows[:rows]:
        cells = [
            (f"{row.weight:+.2f}", row.head or "*", row.position, row.word, counts_text(row.counts)) for row in shown
        ]
        if decision.scorer == "decision-list":
            yield "  The first rule fired."
        yield from columns([("weight", "head", "position", "word", "counts"), *cells], indent=4)


def _chances(probabilities: Mapping[str, float]) -> str:
    likeliest = islice(probabilities.items(), _LABELS_SHOWN)
    return ", ".join(f"{label} {chance:.2f}" for label, chance in likeliest) or "the scorer has no answer"


def _result(decision: Decision) -> str:
    if decision.label is None:
        return "left as it is"
    return decision.label if decision.replacement is None else f'{decision.label}, written "{decision.replacement}"'
