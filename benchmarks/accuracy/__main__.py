"""Score restore, correct and speak on the dev sets: `python -m benchmarks.accuracy [PART...]`. Prints Markdown."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import click

import pwsd
from benchmarks.accuracy.correcting import changes_per_thousand_words, score_learners
from benchmarks.accuracy.dev_sets import PROSE_SETS, learner_sentences, prose, spoken_sentences
from benchmarks.accuracy.edits import percent
from benchmarks.accuracy.restoring import score_restoring
from benchmarks.accuracy.speaking import score_speaking
from benchmarks.common import data_option, print_table
from pwsd.errors import PwsdError

CONFIDENCES = (0.3, 0.5, 0.7)


def restoring(data: Path, models: Sequence[Path]) -> None:
    rows = []
    for name in PROSE_SETS:
        score = score_restoring(partial(pwsd.restore, model=models), prose(data, name))
        tally = score.articles
        rows.append((name, tally.wanted, tally.precision, tally.recall, tally.f_score(1), score.capitals))
    print_table("Restoring articles", ("text", "articles", "precision", "recall", "F1", "capitals"), rows)


def correcting(data: Path, models: Sequence[Path]) -> None:
    sentences, texts = learner_sentences(data), [prose(data, name) for name in PROSE_SETS]
    learners, changes = [], []
    for confidence in CONFIDENCES:
        correct = partial(pwsd.correct, model=models, confidence=confidence)
        tally = score_learners(correct, sentences)
        learners.append((confidence, tally.wanted, tally.made, tally.precision, tally.recall, tally.f_score(0.5)))
        changes.append((confidence, *(f"{changes_per_thousand_words(correct, text):.2f}" for text in texts)))
    columns = "confidence", "edits wanted", "edits made", "precision", "recall", "F0.5"
    print_table("Correcting learners' essays (conll2013)", columns, learners)
    print_table("Changes per 1,000 words of text taken to be right", ("confidence", *PROSE_SETS), changes)


def speaking(data: Path, models: Sequence[Path]) -> None:
    by_class = score_speaking(partial(pwsd.speak, model=models), spoken_sentences(data))
    groups = sorted(by_class.items(), key=lambda group: -len(group[1]))
    groups.append(("all", [*chain(*by_class.values())]))
    rows = [(name, len(verdicts), percent(sum(verdicts), len(verdicts))) for name, verdicts in groups]
    print_table("Speaking numbers (google-dev)", ("class", "numbers", "read right"), rows)


PARTS = {"restore": restoring, "correct": correcting, "speak": speaking}


@click.command(help=__doc__)
@data_option
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option(
    "--model",
    "models",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="A model to score in place of its task's bundled one.",
)
def main(data: Path, parts: Sequence[str], models: Sequence[Path]) -> None:
    try:
        for name in parts or PARTS:
            PARTS[name](data, models)
    except PwsdError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
