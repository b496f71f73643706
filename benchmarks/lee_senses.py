"""Lee's experiments on word senses beside the paper's figures, and then the default scorer on four data sets."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain
from pathlib import Path

import click

from benchmarks.common import data_option, print_table
from pwsd.evaluation import charts, evaluate
from pwsd.evaluation.evaluation import evaluate_model, learning_curve
from pwsd.formats.examples.passages import Passage
from pwsd.learning.training import train
from pwsd.scorers.settings import SCORER_NAMES
from pwsd.tasks import define
from pwsd.tasks.senses.reading import read_files
from pwsd.tasks.senses.settings import Settings

Corpus = Mapping[str, list[Passage]]  # By file.

INTEREST_TRAIN_SIZE, LINE_TRAIN_SIZE, LEE_RUNS = 1769, 3110, 100
CURVE_SIZES = (25, 50, 100, 200, 400, 600, 800, 1000, 1400, INTEREST_TRAIN_SIZE, 2100)
COMMONEST = {"-n": 121, "-v": 70}
TEST_FILES = slice(6, None, 7)  # 50 of SemCor's 352, as in the paper's BC50.
WINDOWS = range(1, 6)
PAPER_WINDOWS = {
    "equal": {"BC50": (57.6, 58.3, 57.8, 56.8, 56.1), "WSJ6": (73.6, 74.3, 73.5, 72.9, 72.5)},
    "halving": {"BC50": (57.6, 58.9, 59.0, 58.9, 58.9), "WSJ6": (73.6, 74.8, 74.9, 74.8, 74.8)},
}


def interest(path: Path, plot: Path) -> None:
    evaluation = evaluate("senses", path, scorer="pwsd", train_size=INTEREST_TRAIN_SIZE, runs=LEE_RUNS)
    summary = evaluation.summary()
    rows = [("pwsd scorer", summary["accuracy"], 86.6), ("commonest sense", summary["baseline"], 53.0)]
    print_table(f"interest: {INTEREST_TRAIN_SIZE} training sentences, {LEE_RUNS} runs", ("", "here", "paper"), rows)
    curve = list(learning_curve(evaluation.model.task, evaluation.examples, CURVE_SIZES, LEE_RUNS))
    figure = charts.learning_chart(curve, "pwsd scorer")
    figure.axes[0].plot(INTEREST_TRAIN_SIZE, 86.6, "x", color="black", label="the paper's figure")
    figure.axes[0].legend(frameon=False)
    plot.write_bytes(charts.as_svg(figure))
    sizes, accuracy, _ = zip(*curve, strict=True)
    print_table(f"Figure 1, drawn in {plot}", ("training sentences", *sizes), [("accuracy", *accuracy)])


def with_commonest_words(semcor: Corpus) -> list[list[Passage]]:
    """Return each file's passages, tagged only for the commonest nouns and verbs."""
    counts = Counter(target.tag.head for passage in chain(*semcor.values()) for target in passage.targets)
    ranked = [head for head, _ in counts.most_common()]
    heads = set(chain(*([head for head in ranked if head.endswith(part)][:size] for part, size in COMMONEST.items())))
    return [
        [Passage(text, [target for target in targets if target.tag.head in heads]) for text, targets in passages]
        for passages in semcor.values()
    ]


def windows(semcor: Corpus) -> None:
    files, widest = with_commonest_words(semcor), define("senses", window=WINDOWS[-1]).make_task()
    tested = widest.examples_of(list(chain(*files[TEST_FILES])))
    del files[TEST_FILES]
    trained = widest.examples_of(list(chain(*files)))
    click.echo(
        "\nThe paper's corpus is not available. SemCor's 121 commonest nouns and 70 commonest verbs stand in, split by "
        f"file: {len(trained.sites):,} examples for training (the paper has 171,000) and {len(tested.sites):,} to test."
    )
    for weighting, paper in PAPER_WINDOWS.items():
        summaries = []
        for size in WINDOWS:
            settings = Settings(scorer="pwsd", window=size, weights=(1.0,) * size if weighting == "equal" else ())
            summaries.append(
                evaluate_model(train(define("senses", **vars(settings)).make_task(), trained), tested).summary()
            )
        rows = [
            ("SemCor, here", summaries[0]["baseline"], *(summary["accuracy"] for summary in summaries)),
            ("BC50, paper", 47.1, *paper["BC50"]),
            ("WSJ6, paper", 63.7, *paper["WSJ6"]),
        ]
        print_table(f"Window sizes with {weighting} weights", ("test set", "commonest sense", *WINDOWS), rows)


def beyond(folder: Path, semcor: Corpus) -> None:
    splits = {
        "interest.xml.xz": {"train_size": INTEREST_TRAIN_SIZE, "runs": 20},
        "line.xml.xz": {"train_size": LINE_TRAIN_SIZE, "runs": 20},
        "homographs.tar.xz": {"folds": 10},
    }
    results = {
        name.partition(".")[0]: [
            evaluate("senses", folder / name, scorer=one, **split).summary() for one in SCORER_NAMES
        ]
        for name, split in splits.items()
    }
    task = define("senses").make_task()
    model = train(task, task.examples_of(list(chain(*semcor.values()))))
    for name, passages in read_files([str(folder / "all-words.tar.xz")]).items():
        examples = task.examples_of(passages)
        results[Path(name).parent.name] = [evaluate_model(model, examples, one).summary() for one in SCORER_NAMES]
    rows = [(name, *(summary["f1"] for summary in each), each[0]["baseline"]) for name, each in results.items()]
    print_table("All scorers: F1, which is accuracy when all is answered", ("", *SCORER_NAMES, "commonest sense"), rows)


@click.command()
@data_option
@click.option(
    "--plot", type=click.Path(dir_okay=False, path_type=Path), default="interest-curve.svg", show_default=True
)
def main(data: Path, plot: Path) -> None:
    """Print the results on the files in DATA/senses as Markdown tables."""
    interest(data / "senses/interest.xml.xz", plot)
    semcor = read_files([str(data / "senses/semcor3.0.tar.xz")])
    windows(semcor)
    beyond(data / "senses", semcor)


if __name__ == "__main__":
    main()
