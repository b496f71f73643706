"""Adapt a model to a field, and score `restore` before and after: `python -m benchmarks.adapting TRAINING TEST`.

Both texts are plain, or JSON Lines with a field `text`, and may be compressed. Prints Markdown.
"""

import json
import tempfile
from functools import partial
from pathlib import Path

import click

import pwsd
from benchmarks.accuracy.dev_sets import PROSE_SETS, prose
from benchmarks.accuracy.restoring import score_restoring
from benchmarks.common import data_option, print_table
from pwsd.errors import PwsdError
from pwsd.formats.files import read_input
from pwsd.model.model import Model
from pwsd.pipelines import RunOptions, build_model

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def lines_of(path: Path) -> list[str]:
    """An empty line parts the documents, as in the dev sets."""
    text = read_input(path).decode()
    if ".jsonl" in path.suffixes:
        text = "\n\n".join(json.loads(record)["text"] for record in text.split("\n") if record)
    return text.removesuffix("\n").split("\n")


def f1(model: str, lines: list[str]) -> float:
    return score_restoring(partial(pwsd.restore, model=model), lines).articles.f_score(1)


@click.command(help=__doc__)
@data_option
@click.argument("training", type=_FILE)
@click.argument("test", type=_FILE)
@click.argument("base", default="articles")
def main(data: Path, training: Path, test: Path, base: str) -> None:
    texts = {test.name: lines_of(test)} | {name: prose(data, name) for name in PROSE_SETS}
    try:
        with tempfile.TemporaryDirectory() as folder:
            build_model("articles", training, f"{folder}/adapted", base=base, running=RunOptions.of(1))
            models = Model.named(base), Model.open(f"{folder}/adapted")
            scores = {name: [f1(model.name, lines) for model in models] for name, lines in texts.items()}
    except PwsdError as error:
        raise click.ClickException(str(error)) from error
    words = sum(len(line.split()) for line in lines_of(training))
    sizes = " to ".join(f"{sum(map(len, model.files.values())) / 1e6:.0f}" for model in models)
    rows = [(name, before, after, f"{after - before:+.1f}") for name, (before, after) in scores.items()]
    print_table(f"F1 of restore, adapted to {words:,} words ({sizes} MB)", ("text", "base", "adapted", "change"), rows)


if __name__ == "__main__":
    main()
