import json
import shutil

import pytest

from pwsd.errors import ModelError
from pwsd.learning.training import train
from pwsd.model.model import Model
from pwsd.tasks import define
from pwsd.tasks.base import Examples
from tests.made_text import tokens_of


@pytest.fixture
def folder(tmp_path):
    task, tokens = define("articles").make_task(), tokens_of("I saw a dog in the park. Dogs like the park.")
    train(task, Examples(tokens.batch, task.sites(tokens))).save(tmp_path / "model")
    return tmp_path / "model"


def test_damage_to_any_file_is_caught(folder, tmp_path):
    for path in sorted(folder.iterdir()):
        whole = path.read_bytes()
        for damaged in whole[: len(whole) // 2], whole.replace(b"3", b"4"):
            path.write_bytes(damaged if damaged != whole else b"")
            with pytest.raises(ModelError, match=f"is damaged: {path.name}"):
                Model.open(folder)
        path.write_bytes(whole)
    assert Model.open(folder).manifest["sites"] == 4


def test_a_missing_shard_or_folder_is_named(folder):
    (shard := next(folder.glob("*.parquet"))).unlink()
    with pytest.raises(ModelError, match=f"{shard.name} is missing"):
        Model.open(folder)
    shutil.rmtree(folder)
    with pytest.raises(ModelError, match="There is no model at"):
        Model.open(folder)


def test_a_newer_format_is_refused_by_name(folder):
    manifest = json.loads((folder / "manifest.json").read_bytes())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"format_version": 3}))
    with pytest.raises(ModelError, match="format version 3"):
        Model.open(folder)
