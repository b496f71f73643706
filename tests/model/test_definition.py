"""A model follows its own features and language data, whatever a later release gives to new ones."""

import io
import shutil
from dataclasses import replace
from pathlib import Path

import jsonschema
import numpy as np
import pytest

import pwsd
from pwsd import api
from pwsd.errors import ModelError
from pwsd.features.slots import features
from pwsd.formats import language
from pwsd.formats.checksums import checksum
from pwsd.formats.schema import read_schema
from pwsd.model.model import Model
from pwsd.pipelines import build_model
from pwsd.tasks import BUILT_IN, spec_of

STORED = Path(__file__).with_name("stored")
EXAMPLES = Path(__file__).parents[2] / "examples"
TEXT = "In 1984 man caught bass near old bridge. He sold bass for $25."


def decisions(model):
    api._loaded.cache_clear()
    return pwsd.explain(TEXT, model=model)


def add_a_feature(monkeypatch, task):
    def design(settings):
        old, added = spec.design(settings), features("L2.class+R1.class", by_head=True)
        network = old.network and replace(old.network, counted=added + old.network.counted)
        return replace(old, rules=added + old.rules, rich=added + old.rich, network=network)

    spec = spec_of(task)
    monkeypatch.setattr(f"pwsd.tasks.{task}.SPEC", replace(spec, design=design))


def retrain_the_word_classes(monkeypatch, tmp_path):
    current = language.current_language()
    arrays = dict(np.load(language.edition_path("lexicon.npz", current["lexicon.npz"])))
    np.savez(content := io.BytesIO(), **arrays | {"fine_class": arrays["fine_class"][::-1]})
    monkeypatch.setattr(language, "LANGUAGE_FOLDER", shutil.copytree(language.LANGUAGE_FOLDER, tmp_path / "language"))
    monkeypatch.setitem(current, "lexicon.npz", checksum(content.getvalue()))
    language.edition_path("lexicon.npz", current["lexicon.npz"]).write_bytes(content.getvalue())


@pytest.mark.parametrize("stored", ["format-1", "format-2"])
@pytest.mark.parametrize("name", ["articles", "network", "senses", "numbers"])
def test_a_stored_model_is_untouched_by_new_features_and_word_classes(monkeypatch, tmp_path, stored, name):
    before = decisions(model := STORED / stored / name)
    add_a_feature(monkeypatch, before[0].task)
    retrain_the_word_classes(monkeypatch, tmp_path)
    assert decisions(model) == before


@pytest.mark.parametrize("stored", ["format-1", "format-2"])
@pytest.mark.parametrize("change", ["feature", "word classes"])
def test_counts_are_not_reused_after_a_change_of_meaning(monkeypatch, tmp_path, stored, change):
    shutil.copytree(STORED / stored / "cache", tmp_path / "cache")
    add_a_feature(monkeypatch, "articles") if change == "feature" else retrain_the_word_classes(monkeypatch, tmp_path)
    summary = build_model("articles", STORED / stored / "corpus.txt", tmp_path / "model", cache=tmp_path / "cache")
    assert summary["details"]["cached_inputs"] == 0


def test_a_new_feature_is_counted_listed_and_read(monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        add_a_feature(patch, "senses")
        build_model("senses", EXAMPLES / "bass.csv", tmp_path / "model")
    manifest = Model.open(tmp_path / "model").manifest
    assert manifest["features"]["rich"][0] == "L2.class+R1.class(head, L2.class, R1.class)"
    [decision] = pwsd.explain("We caught a bass in the lake.", model=tmp_path / "model")
    assert "L2.class+R1.class" in [row.position for row in decision.rows]


def test_language_data_that_is_missing_is_named(monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        retrain_the_word_classes(patch, tmp_path)
        build_model("senses", EXAMPLES / "bass.csv", tmp_path / "model")
    with pytest.raises(ModelError, match=r"lexicon\.npz that this pwsd lacks; upgrade"):
        Model.open(tmp_path / "model")


@pytest.mark.parametrize("task", BUILT_IN)
def test_the_bundled_manifests_follow_the_schema(task):
    jsonschema.validate(Model.bundled(task).manifest | {"sha256": ""}, read_schema("manifest"))
