from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from pwsd.errors import InputError, UsageError
from pwsd.evaluation import evaluate, findings
from pwsd.evaluation.evaluation import evaluate_model
from pwsd.kernels.strings import hashes_of
from pwsd.model.model import BUNDLED
from tests.made_senses import examples_of, model_of

BASS = Path(__file__).parents[2] / "examples/bass.csv"
TRAINED = ["muddy [bank=river]", "rich [bank=money]", "big [bank=money]"]
GOLD = ["muddy [bank=river]", "rich [bank=money]", "rich [bank=river]", "a [crane=bird]"]


@pytest.fixture(scope="module")
def evaluation():
    return evaluate_model(model_of(TRAINED), examples_of(GOLD), "pwsd")


def test_an_unknown_word_counts_as_wrong_but_not_as_answered(evaluation):
    figures = {"accuracy": 50, "baseline": 25, "coverage": 75, "precision": 66.67, "f1": 57.14}
    figures["calibration_error"] = 0.3333  # All three answers were given as certain, and one is wrong.
    assert evaluation.summary() == {"task": "senses", "scorer": "pwsd", "examples": 4, "unlabelled": 0, **figures}


def test_any_gold_label_is_right():
    gold = replace(examples_of(["rich [bank=river]"]), other_labels=hashes_of(["money"])[None])
    assert evaluate_model(model_of(TRAINED), gold, "pwsd").summary()["accuracy"] == 100


def test_gold_may_name_a_word_otherwise_than_the_model():
    evaluation = evaluate_model(model_of(TRAINED, head="bank-n"), examples_of(GOLD[:2]), "pwsd")
    assert evaluation.summary()["accuracy"] == 100


def test_findings_count_and_show_the_mistakes(evaluation):
    [outcomes], names = evaluation.runs, findings.names_of(evaluation)
    confusion = findings.confusion(outcomes, names, 10)
    assert confusion.answers == ["bird", "money", "river", "(no answer)"]
    assert confusion.counts == [[0, 0, 0, 1], [0, 1, 0, 0], [0, 1, 1, 0]]
    assert findings.worst_heads(outcomes, names, 10) == [("crane", 1, 1, 0, 0), ("bank", 3, 1, 66.67, 33.33)]
    surest = findings.mistakes(evaluation, names, 10)[0]
    assert surest[:6] == ("rich ", "bank", "", "bank", "river", "money")
    assert (surest.rows[0].position, surest.rows[0].word, surest.rows[0].counts) == ("L1", "rich", {"money": 1})


def test_coverage_grows_from_the_surest_answer(evaluation):
    outcomes = replace(evaluation.runs[0], probability=np.array([0.9, 0.6, 0.6, 0], np.float32))
    coverage, accuracy = findings.accuracy_by_coverage(outcomes)
    assert coverage.tolist() == [25, 75]
    assert accuracy.tolist() == pytest.approx([100, 200 / 3])


def test_splits_never_test_on_what_they_trained_on(tmp_path):
    rows = (f"{word} bank,bank,{word}\n" for word in ("red", "blue", "green", "pink"))
    (gold := tmp_path / "gold.csv").write_text("sentence,target,label\n" + "".join(rows))
    assert evaluate("senses", gold, train_size=3, runs=4).summary()["accuracy"] == 0
    assert evaluate("senses", gold, folds=2).summary()["accuracy"] == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": "m", "folds": 2}, "only one of"),
        ({"runs": 2}, "add --train-size"),
        ({"window": 2}, "--window is for training"),
        ({"train_size": 40}, "from 1 to 39"),
        ({"train_size": 4, "runs": 0}, "--runs must be 1 or more"),
        ({"folds": 0}, "--folds must be from 2"),
        ({"model": BUNDLED / "numbers"}, "is for numbers"),
    ],
)
def test_options_that_cannot_work_are_refused(options, cause):
    with pytest.raises(UsageError, match=cause):
        evaluate("senses", BASS, **options)


def test_a_model_with_other_labels_is_refused():
    with pytest.raises(InputError, match="knows none of these examples' labels"):
        evaluate_model(model_of(["A [bass=low] note."]), examples_of(["A [bass=fish] swam."]))


def test_a_model_for_other_words_is_refused():
    with pytest.raises(InputError, match="knows none of these"):
        evaluate_model(model_of(TRAINED), examples_of(GOLD[-1:]))
