"""`pwsd annotate`: the jobs over whole dumps, on Beam."""

import click

from pwsd.formats.files import COMPRESSIONS
from pwsd.formats.options import OUTPUT_FORMATS, ReadOptions, WriteOptions
from pwsd.tasks import all_tasks, jobs_of
from pwsd.tasks.settings import JobOptions

from ..runtime.options import RunOptions
from .options import job_options
from .running import BeamCommand, finish, run_options


@click.command("annotate", cls=BeamCommand)
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="DIR", required=True, help="The folder to write in.")
@click.option(
    "--job", "jobs", type=click.Choice(jobs_of(all_tasks())), multiple=True, required=True, help="May be given again."
)
@click.option(
    "--format", "output_format", type=click.Choice(OUTPUT_FORMATS), help="[default: jsonl; parquet for Parquet input]"
)
@click.option("--compress", type=click.Choice(COMPRESSIONS), help="Compress the files, or the pages of Parquet files.")
@click.option("--field-prefix", default="", metavar="TEXT", help="Put this before the names of the new fields.")
@click.option("--delete", is_flag=True, help="Remove the earlier results of inputs that are gone or now empty.")
@click.option("--force", is_flag=True, help="Make every result again, also where nothing has changed.")
@job_options("models", "scorer", "locale", "style", "lexicon", "confidence", "markup", "leave")
@run_options
def command(
    inputs: tuple[str, ...],
    output: str,
    jobs: tuple[str, ...],
    output_format: str | None,
    compress: str | None,
    field_prefix: str,
    delete: bool,
    force: bool,
    options: JobOptions,
    reading: ReadOptions,
    running: RunOptions,
) -> None:
    """Run jobs over files, folders or globs, and write a file for each input under DIR.

    A record keeps its fields, and gains `annotations` and, where a job edits, `rewritten`.
    Results whose input, models and options are unchanged are kept. After a failure or Ctrl-C, the same command resumes.
    """
    from ..jobs.annotate import annotate_files  # Not at the top: `--help` needs no kernels.

    summary = annotate_files(
        inputs,
        output,
        jobs,
        reading=reading,
        writing=WriteOptions(output_format, compress, field_prefix, delete, force),
        running=running,
        model=options.models,
        scorer=options.scorer,
        locale=options.locale,
        style=options.style,
        lexicon=options.lexicon,
        confidence=options.confidence,
        markup=options.markup,
        leave=options.leave,
    )
    finish(summary)
