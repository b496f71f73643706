import io
import json
import lzma
import shutil

import numpy as np
import pytest

from pwsd.formats import language
from pwsd.model.model import BUNDLED, Model
from pwsd.text.characters import TABLE_PATH
from recipes import capitals
from recipes.corpus import all_genres


@pytest.fixture
def read_current(monkeypatch):
    """Return a function that reads a folder's current edition as the library would."""

    def read(folder, name):
        with monkeypatch.context() as patch:
            patch.setattr(language, "LANGUAGE_FOLDER", folder)
            return language.read_edition(name, json.loads((folder / "current.json").read_bytes())[name])

    return read


def test_the_table_of_characters_differs_only_where_unicode_has_grown(run, tmp_path):
    run("characters", "-o", tmp_path / "table.npz")
    made, bundled = (np.load(path)["entries"] for path in (tmp_path / "table.npz", TABLE_PATH))
    assert np.array_equal(made[bundled != 0], bundled[bundled != 0])


def test_synsets_are_listed_with_ranks_and_definitions(run, tmp_path):
    (tmp_path / "index.sense").write_text("zorp%1:14:00:: 00000001 2 20\nblip%1:14:01:: 00000001 1 25\n")
    for part in "noun", "verb", "adj", "adv":
        (tmp_path / f"data.{part}").write_text('00000001 14 n | a thing; "a zorp"  \n')
    run("wordnet", "--wordnet", tmp_path, "-o", tmp_path / "made.xz")
    assert lzma.decompress((tmp_path / "made.xz").read_bytes()) == b"zorp%1:14:00::#2 blip%1:14:01::\ta thing\n"


def test_a_new_edition_becomes_current_and_the_others_stay(run, read_current, tmp_path):
    (folder := tmp_path / "language").mkdir()
    (folder / "current.json").write_text('{"topics.npz": "abc"}')
    editions = [b'{"title": "king"}', b'{"title": "king queen"}']
    for content in editions:
        (tmp_path / "edited.json").write_bytes(content)
        run("kinds", tmp_path / "edited.json", "-o", folder)
    assert read_current(folder, "kinds.json") == editions[-1]
    assert {path.read_bytes() for path in folder.glob("kinds-*.json")} == set(editions)
    assert json.loads((folder / "current.json").read_bytes())["topics.npz"] == "abc"


@pytest.mark.parametrize("content", ["king", '["king"]', '{"title": ["king"]}'])
def test_faulty_kinds_are_refused(run, tmp_path, content):
    (tmp_path / "edited.json").write_text(content)
    assert "must be a JSON object" in run("kinds", tmp_path / "edited.json", "-o", tmp_path / "out", status=1)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "recipe", ["abbreviations", "all_words", "articles", "capitals", "numbers", "senses", "topics"]
)
def test_a_missing_input_is_named(run, tmp_path, recipe):
    assert str(tmp_path) in run(recipe, "--data", tmp_path, "-o", tmp_path / "out", status=1)
    assert not (tmp_path / "out").exists()


def test_a_feature_s_weight_follows_the_examples_that_count_for_more():
    features, has_capital = np.array([[1], [1], [2], [2]], np.int32), np.array([True, False, True, False])
    weights = capitals.fit(features, has_capital, np.array([9, 1, 1, 9], np.float32))
    assert weights[1] > 0 > weights[2] and np.count_nonzero(weights) == 2


@pytest.mark.filterwarnings("error::FutureWarning")
@pytest.mark.parametrize("recipe", ["capitals", "topics"])
def test_learned_language_data_is_laid_out_as_the_bundled(run, read_current, small_data, tmp_path, recipe):
    run(recipe, "--data", small_data, "--wikipedia-files", 1, "-o", tmp_path)
    made, bundled = (
        np.load(io.BytesIO(read_current(folder, f"{recipe}.npz"))) for folder in (tmp_path, language.LANGUAGE_FOLDER)
    )
    assert {name: made[name].dtype for name in made} == {name: bundled[name].dtype for name in bundled}
    assert all(made[name].any() for name in made)


@pytest.mark.parametrize("task", ["abbreviations", "articles", "numbers"])
def test_a_model_replaces_the_bundled_one_with_its_settings_and_card(run, small_data, tmp_path, task):
    folder = shutil.copytree(BUNDLED / task, tmp_path / task)
    run(task, "--data", small_data, "--wikipedia-files", 1, "--workers", 1, "-o", folder)
    made, bundled = Model.open(str(folder)).manifest, Model.bundled(task).manifest
    assert made["settings"] == bundled["settings"]
    assert all(new["name"] == old["name"] for new, old in zip(made["inputs"], bundled["inputs"], strict=False))
    unlisted = {path.name for path in folder.iterdir() if path.name not in json.dumps(made)}
    assert unlisted == {"README.md", "manifest.json"}


def test_the_homograph_recipe_holds_a_tenth_out_and_gives_each_seed_its_sound(run, small_data, data_dir, monkeypatch):
    """The teacher would take half an hour, so only what it is given is looked at."""
    given = {}
    monkeypatch.setattr("recipes.senses.__main__.build_model", lambda *arguments: given.update(arguments[-1]))
    monkeypatch.setattr("recipes.senses.__main__.all_genres", lambda *_: all_genres(small_data, 1))
    run("senses", "--data", data_dir)
    seeds = {name: [*map(json.loads, lines.splitlines())] for name, lines in given.items()}
    assert len(seeds["google-homographs.jsonl"]) == 14_487 - 1_448
    assert all(seed["pronunciation"] for some in seeds.values() for seed in some)
    sounds = {(seed["lemma"], seed["label"]): seed["pronunciation"] for some in seeds.values() for seed in some}
    assert sounds["leads", "lead_nou-vrb"] == "ˈliːdz"
