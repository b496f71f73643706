"""What users stored with a release opens in every later one. Add a folder for a new format; never change an old one."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import pwsd
from pwsd.model.manifest import definition_in
from pwsd.model.model import Model
from pwsd.pipelines import build_model
from pwsd.pipelines.jobs import build
from pwsd.tasks import define
from tests.pipelines.dumps import contents

STORED = sorted(path for path in Path(__file__).with_name("stored").iterdir() if path.is_dir())
# What the release that made each model answered, through `pwsd.explain` and `pwsd.annotate`.
ANSWERS = [
    pytest.param(stored / case["model"], case, id=f"{stored.name}-{case['model']}-{case['scorer']}")
    for stored in STORED
    for case in map(json.loads, (stored / "answers.jsonl").read_text().splitlines())
]


@pytest.mark.parametrize(("model", "case"), ANSWERS)
def test_stored_models_answer_as_they_did(model, case):
    options = {"model": model, "scorer": case["scorer"]}
    chances = [decision.probabilities for decision in pwsd.explain(case["text"], **options)]
    assert chances == [pytest.approx(stored, abs=2e-4) for stored in case["probabilities"]]
    found = pwsd.annotate(case["text"], case["job"], **options)
    found = [{key: value for key, value in one.items() if not key.startswith("rewritten_")} for one in found]
    assert found == [pytest.approx(stored, abs=2e-4) for stored in case["annotations"]]


def built_as_fresh(stored, folder):
    """Build twice with the stored cache, and return how many inputs each build took from it."""
    shutil.copytree(stored / "cache", folder / "cache")
    build_model("articles", stored / "corpus.txt", folder / "fresh")
    for _ in range(2):
        summary = build_model("articles", stored / "corpus.txt", folder / "cached", cache=folder / "cache")
        assert contents(folder / "cached") == contents(folder / "fresh")
        yield summary["details"]["cached_inputs"]


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.name)
def test_a_stored_cache_holds_the_counts_for_the_features_of_its_release(stored, tmp_path, monkeypatch):
    then = definition_in(Model.open(stored / "network").manifest)
    monkeypatch.setattr(build, "define", lambda task, **_: replace(then, settings=define(task).settings))
    assert list(built_as_fresh(stored, tmp_path)) == [1, 1]


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.name)
def test_a_stored_cache_gains_the_counts_for_todays_features_and_loses_none(stored, tmp_path):
    assert list(built_as_fresh(stored, tmp_path)) == [0, 1]
    for folder in filter(Path.is_dir, (stored / "cache").iterdir()):
        assert contents(tmp_path / "cache" / folder.name) == contents(folder)
