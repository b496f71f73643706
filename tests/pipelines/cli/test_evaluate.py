import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from pwsd.errors import UsageError
from pwsd.formats.files import file_checksum
from pwsd.learning.training import train
from pwsd.pipelines.cli import evaluate
from pwsd.tasks import define

EXAMPLES = Path(__file__).parents[3] / "examples"
BASS = EXAMPLES / "bass.csv"


def run(*arguments):
    result = CliRunner().invoke(evaluate.command, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_splits_show_the_baseline():
    assert "most frequent label     50.00%" in run("senses", BASS, "--train-size", 30, "--runs", 2)


def test_training_options_reach_the_models():
    def accuracy(*options):
        return json.loads(run("senses", BASS, "--folds", 4, "--scorer", "pwsd", "--json", *options))["accuracy"]

    assert accuracy("--window", 1, "--weights", 0) == 50 != accuracy()


@pytest.mark.parametrize("task", ["articles", "numbers", "senses"])
def test_every_bundled_model_is_scored_and_reported(task, tmp_path):
    contents = {
        "articles": ("gold.txt", "The dog saw a cat in the park.\nI like music.\n"),
        "numbers": ("gold.csv", "sentence,target,label\nHe died in 1984.,1984,NYER\nIn 1900 I won.,1900,NUM\n"),
        "senses": ("gold.csv", "sentence,target,label\nI will read.,read,read_present\nWe use it.,use,use_nou\n"),
    }
    name, content = contents[task]
    (tmp_path / name).write_text(content)
    summary = json.loads(run(task, tmp_path / name, "--json", "--report", tmp_path / "report.html"))
    assert (summary["task"], summary["scorer"]) == (task, "refined")
    assert summary["accuracy"] >= 50
    assert f"<dd>{summary['accuracy']:.1f}%</dd>" in (tmp_path / "report.html").read_text("utf-8")


def test_testing_on_the_training_file_is_pointed_out(tmp_path):
    task = define("senses").make_task()
    train(task, task.read_examples([str(BASS)]), [("bass.csv", file_checksum(BASS))]).save(tmp_path / "model")
    (tmp_path / "new.csv").write_text("sentence,target,label\nA bass.,bass,fish\n")
    for gold, is_seen in (BASS, True), (tmp_path / "new.csv", False):
        result = CliRunner().invoke(evaluate.command, ["senses", str(gold), "--model", str(tmp_path / "model")])
        assert (result.exit_code, "was trained on" in result.stderr) == (0, is_seen)


def test_a_report_never_replaces_data():
    with pytest.raises(UsageError, match="give a new name"):
        run("senses", BASS, "--report", "more-gold.csv")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(evaluate, "find_spec", lambda name: None)
    with pytest.raises(UsageError, match=r"pwsd\[report\]"):
        run("senses", BASS, "--report", "report.html")
