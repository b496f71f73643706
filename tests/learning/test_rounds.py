"""Bootstrapping, on made text in which each sense has clues that the seeds show and clues that they do not."""

import random

import numpy as np
import pytest

from pwsd.evaluation.evaluation import evaluate_model
from pwsd.formats.batch import Batch
from pwsd.kernels.strings import Strings
from pwsd.learning.bootstrapping.rounds import Bootstrap, Sampler
from pwsd.learning.bootstrapping.sampling import Sample
from pwsd.learning.training import train
from pwsd.pipelines.jobs.build import build_model
from pwsd.pipelines.runtime.options import RunOptions
from pwsd.tasks import define

# Each task's target and labels. A label has two made-up words for each side, of which the seeds show the first.
TARGETS = {"numbers": ("1850", ("NYER", "NUM")), "senses": ("bass", ("fish", "music"))}
FILLERS = ["red", "old", "very", "then", "so", "we", "all", "just", "now", "once"]


def sentences(task, count, clue=None):
    draw, (target, labels) = random.Random(count), TARGETS[task]
    for _ in range(count // 2):
        fillers = " ".join(draw.choices(FILLERS, k=3))
        for label in labels:
            clues = draw.choices("xy", k=2) if clue is None else "xy"[clue] * 2
            before, after = (f"{letter}{side}{label.lower()}zorpish" for letter, side in zip(clues, "lr", strict=True))
            yield f"{fillers} {before} {target} {after}.", target, label


def table(path, rows):
    path.write_text("sentence,target,label\n" + "".join(",".join(row) + "\n" for row in rows))
    return str(path)


def raw_text(task):
    return [sentence for sentence, _, _ in sentences(task, 600)]


@pytest.mark.parametrize("scorer", ["decision-list", "refined"])
@pytest.mark.parametrize("name", TARGETS)
def test_raw_text_teaches_what_the_seeds_lack(tmp_path, name, scorer):
    task = define(name, scorer=scorer, rounds=10).make_task()
    seeds = task.read_examples([table(tmp_path / "seeds.csv", sentences(name, 40, clue=0))])
    unseen = task.read_examples([table(tmp_path / "test.csv", sentences(name, 100, clue=1))])
    sampler = Sampler.of(task, seeds)
    bootstrap = Bootstrap(task, seeds, sampler, sampler.sample([Batch(Strings.of(raw_text(name)))]))
    rounds = list(bootstrap.rounds())
    if not (task.design.self_training and scorer == "refined"):  # Self-training grows its quota to the last round.
        assert len(rounds) < 10 and np.array_equal(rounds[-1], rounds[-2])
    assert evaluate_model(train(task, bootstrap.examples(bootstrap.unlabelled)), unseen).summary()["accuracy"] < 70
    assert evaluate_model(train(task, bootstrap.examples(rounds[-1])), unseen).summary()["accuracy"] > 95


def test_the_sample_depends_on_neither_order_nor_batching(tmp_path):
    task = define("numbers", sample=50).make_task()
    sampler = Sampler.of(task, task.read_examples([table(tmp_path / "seeds.csv", sentences("numbers", 40, clue=0))]))
    texts = raw_text("numbers")
    whole = sampler.sample([Batch(Strings.of(["\n".join(texts)]))])
    parts = [sampler.sample([Batch(Strings.of(texts[at::7]))]).to_bytes() for at in (3, 1, 4, 0, 5, 2, 6, 1)]
    assert len(whole) == 50
    assert sampler.merged(map(Sample.from_bytes, parts)).sentences.to_list() == whole.sentences.to_list()


def test_a_sentence_longer_than_a_part_is_sampled_throughout(tmp_path):
    task = define("numbers").make_task()
    sampler = Sampler.of(task, task.read_examples([table(tmp_path / "seeds.csv", sentences("numbers", 40, clue=0))]))
    text = "".join(f"{1900 + at} {'word ' * 999}" for at in range(70))
    assert len(sampler.sample([Batch(Strings.of([text]))])) == 70


def test_the_job_gives_the_same_bytes_with_any_workers(tmp_path):
    seeds, texts = table(tmp_path / "seeds.csv", sentences("numbers", 40, clue=0)), raw_text("numbers")
    inputs = [tmp_path / name for name in ("a.txt", "b.txt", "none.txt")]
    for path, lines in zip(inputs, (texts[:300], texts[300:], ["No number."]), strict=True):
        path.write_text("\n".join(lines))
    manifests = []
    for workers in 1, 2:
        output, arguments = tmp_path / f"model-{workers}", list(map(str, inputs[:: 3 - 2 * workers]))
        summary = build_model("numbers", arguments, str(output), seeds=[seeds], running=RunOptions(workers, 1 << 30))
        assert summary["details"]["labelled_by_round"][-1] > 400
        manifests.append((output / "manifest.json").read_bytes())
    assert manifests[0] == manifests[1]


def test_raw_text_without_a_site_leaves_the_seeds_alone(tmp_path):
    seeds = table(tmp_path / "seeds.csv", sentences("numbers", 40, clue=0))
    (raw := tmp_path / "raw.txt").write_text("No number.\n")
    summary = build_model("numbers", [str(raw)], str(tmp_path / "model"), seeds=[seeds])
    assert (summary["details"]["sites"], summary["details"]["sampled"]) == (40, 0)
