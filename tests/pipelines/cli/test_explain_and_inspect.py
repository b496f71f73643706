import json

import pytest

from pwsd.learning.training import train
from pwsd.tasks import define
from tests.pipelines.cli.calling import call

CORPUS = "I saw a dog.\n" * 6 + "We fed the dog.\n" * 5 + "I saw the dog.\nWe like music.\n"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder, task = tmp_path_factory.mktemp("articles"), define("articles").make_task()
    (folder / "corpus.txt").write_text(CORPUS)
    train(task, task.read_examples([str(folder / "corpus.txt")])).save(folder / "model")
    return folder / "model"


@pytest.fixture
def lines(capfdbinary):
    def run(*arguments):
        status, output, errors = call(capfdbinary, *arguments)
        assert (status, errors) == (0, "")
        return [" ".join(line.split()) for line in output.decode().splitlines()]

    return run


def test_the_summary(lines, model):
    shown = lines("inspect", model)
    assert {"task articles", "sites 13", "labels a/an 6, the 6, none 1", "heads 2", "dog a/an 6, the 6"} <= set(shown)


def test_a_heads_rows_come_commonest_first(lines, model):
    shown = lines("inspect", model, "--head", "Dog", "--position", "L1")
    assert shown == ["head position word counts", "dog L1 saw a/an 6, the 1", "dog L1 fed the 5"]


def test_rules_come_strongest_first(lines, model):
    shown = lines("inspect", model, "--rules", "--position", "L1")
    assert shown[1:] == ["3.93 dog L1 fed the 5 0", "1.71 dog L1 saw a/an 6 1"]


def test_an_unknown_head_fails_by_name(capfdbinary, model):
    status, _, errors = call(capfdbinary, "inspect", model, "--head", "cat")
    assert status == 1
    assert "'cat'" in errors


def test_a_task_names_its_bundled_model(lines):
    assert lines("inspect", "senses")[0] == "task senses"


def test_explain_shows_the_rows_with_their_counts(lines, model):
    shown = lines("explain", "--model", model, "--scorer", "pwsd", "We fed dog.")
    assert shown[:2] == ["articles: We fed [dog].", "head dog"]
    assert shown[3:6] == ['result the, written "the "', "weight head position word counts", "+2.00 dog L1 fed the 5"]


@pytest.mark.parametrize("scorer", ["refined", "decision-list", "pwsd"])
def test_explain_as_json(lines, model, scorer):
    (decision,) = map(
        json.loads, lines("explain", "--model", model, "--scorer", scorer, "--json", "Éa: we fed dog.")[-1:]
    )
    assert (decision["start"], decision["end"], decision["head"], decision["label"]) == (11, 14, "dog", "the")
    assert sum(decision["probabilities"].values()) == pytest.approx(1, abs=0.001)
    assert {"the": 5} in [row["counts"] for row in decision["rows"]]
