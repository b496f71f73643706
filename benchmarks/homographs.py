"""Score the homograph model, from raw text, on sentences that it never saw."""

from pathlib import Path

import click

from benchmarks.common import data_option, print_table
from pwsd.evaluation.evaluation import evaluate_model
from pwsd.model.model import Model
from recipes.senses.__main__ import HELD_OUT, passages_in

WRITTEN = Path(__file__).with_name("data")  # Model-written and model-labelled, apart from the seeds.


@click.command(help=__doc__)
@data_option
@click.option("--model", "name", default="senses", help="A model to score in place of the bundled one.")
def main(data: Path, name: str) -> None:
    model = Model.named(name)
    sets = {
        "a tenth of Google's": passages_in(data / "senses" / "homographs.tar.xz")[HELD_OUT],
        "everyday": passages_in(WRITTEN / "everyday-homographs.tsv"),
        "inflected": passages_in(WRITTEN / "inflected-homographs.tsv"),
    }
    rows = []
    for title, passages in sets.items():
        summary = evaluate_model(model, model.task.examples_of(passages), raw_text=True).summary()
        rows.append((title, summary["examples"], summary["accuracy"], f"{summary['calibration_error']:.3f}"))
    print_table("Homographs", ("set", "sentences", "accuracy", "calibration error"), rows)


if __name__ == "__main__":
    main()
