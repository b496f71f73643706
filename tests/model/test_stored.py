"""What users stored with a release opens in every later one. Add a folder for a new format; never change an old one."""

import shutil
from pathlib import Path

import pytest

import pwsd
from pwsd.pipelines import build_model
from tests.pipelines.dumps import contents

STORED = sorted(path for path in Path(__file__).with_name("stored").iterdir() if path.is_dir())


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.name)
@pytest.mark.parametrize("scorer", ["refined", "decision-list", "pwsd"])
def test_stored_models_answer_as_they_did(stored, scorer):
    assert pwsd.restore("We fed dog.", model=stored / "articles", scorer=scorer) == "We fed the dog."
    assert pwsd.speak("It opened in 1906.", model=stored / "numbers", scorer=scorer) == "It opened in nineteen oh six."
    [found] = pwsd.tag("We caught a bass.", model=stored / "senses", scorer=scorer)
    assert found["label"] == "fish"


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.name)
def test_a_stored_cache_still_holds_the_counts_of_its_input(stored, tmp_path):
    shutil.copytree(stored / "cache", tmp_path / "cache")
    summary = build_model("articles", stored / "corpus.txt", tmp_path / "cached", cache=tmp_path / "cache")
    build_model("articles", stored / "corpus.txt", tmp_path / "fresh")
    assert summary["details"]["cached_inputs"] == 1
    assert contents(tmp_path / "cached") == contents(tmp_path / "fresh")
