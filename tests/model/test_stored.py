"""What users stored with a release opens in every later one. Add a folder for a new format; never change an old one."""

import json
import shutil
from pathlib import Path

import pytest

import pwsd
from pwsd.pipelines import build_model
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
    assert found == [pytest.approx(stored, abs=2e-4) for stored in case["annotations"]]


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.name)
def test_a_stored_cache_still_holds_the_counts_of_its_input(stored, tmp_path):
    shutil.copytree(stored / "cache", tmp_path / "cache")
    build_model("articles", stored / "corpus.txt", tmp_path / "fresh")
    for _ in range(2):
        summary = build_model("articles", stored / "corpus.txt", tmp_path / "cached", cache=tmp_path / "cache")
        assert summary["details"]["cached_inputs"] == 1
        assert contents(tmp_path / "cached") == contents(tmp_path / "fresh")
