"""`build --base`."""

import io
import json
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import pwsd
from pwsd.errors import InputError, ModelError, UsageError
from pwsd.formats.checksums import checksum
from pwsd.learning.corpus import counting, finishing
from pwsd.model.manifest import definition_in
from pwsd.model.model import Model
from pwsd.pipelines import RunOptions, build_model
from pwsd.pipelines.cli import build
from pwsd.scorers.refined import descent
from pwsd.tables.shards import read_counts, write_shard
from tests.pipelines.dumps import contents, prose, write

STORED = Path(__file__).parents[1] / "model/stored"
BASE, OLD_BASE = STORED / "format-2/network", STORED / "format-1/network"
FIELD = "We restart the kubelet at night.\n" * 40 + "\n".join(prose(30)) + "\n"


def adapt(text, output, base=BASE, workers=1, **options):
    return build_model("articles", text, output, base=base, running=RunOptions.of(workers), **options)


def counts_of(model):
    rows = pq.read_table(sorted(model.glob("*.parquet"))).to_pylist()
    return Counter({(row["head"], row["position"], row["word"], row["label"]): row["count"] for row in rows})


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    return write(tmp_path_factory.mktemp("field") / "field.txt", FIELD)


@pytest.fixture(scope="module")
def adapted(text, tmp_path_factory):
    """Its base is gone."""
    folder = tmp_path_factory.mktemp("adapted")
    adapt(text, folder / "model", shutil.copytree(BASE, folder / "base"))
    shutil.rmtree(folder / "base")
    return folder / "model"


def test_the_model_knows_the_field_and_explains_it(adapted):
    assert pwsd.restore("We restart kubelet at night.", model=adapted) == "We restart the kubelet at night."
    rows = [row for decision in pwsd.explain("We restart kubelet at night.", model=adapted) for row in decision.rows]
    assert {"the": 40} in [row.counts for row in rows if row.head == "kubelet"]


@pytest.mark.parametrize("base", [BASE, OLD_BASE], ids=["format-2", "format-1"])
def test_the_rows_are_the_sum_of_both_under_the_bases_definition(text, tmp_path, monkeypatch, base):
    adapt(text, tmp_path / "model", base, min_examples=1)
    old, new = Model.open(base).manifest, Model.open(tmp_path / "model").manifest
    assert [new[name] for name in ("features", "language")] == [old[name] for name in ("features", "language")]
    monkeypatch.setattr("pwsd.pipelines.jobs.build.define", lambda task: definition_in(new))
    alone = build_model("articles", text, tmp_path / "alone")
    assert counts_of(tmp_path / "model") == counts_of(base) + counts_of(tmp_path / "alone")
    assert new["sites"] == old["sites"] + alone["details"]["sites"]


def test_limits_spare_the_bases_entries(text, adapted, tmp_path):
    adapt(text, tmp_path / "model", heads=1, max_entries=1000)
    limited, whole, base = map(counts_of, (tmp_path / "model", adapted, BASE))
    assert all(limited[row] == whole[row] for row in base)
    assert len(base) < len(limited) < len(whole)
    assert len({row[0] for row in limited} - {row[0] for row in base}) <= 1


def test_only_the_vectors_change(adapted):
    old, new = Model.open(BASE).learned(), Model.open(adapted).learned()
    assert [name for name in old if not np.array_equal(old[name], new[name])] == ["vectors"]


def test_the_shapes_are_the_bases(text, tmp_path, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(finishing, "SITES_FOR_A_NETWORK", 1)
        patched.setattr(descent, "HIDDEN_UNITS", (64, 64, 32))
        build_model("articles", text, tmp_path / "base", classes=4, window=2, running=RunOptions.of(1))
    adapt(write(tmp_path / "more.txt", "We saw a dog.\n"), tmp_path / "model", tmp_path / "base")
    model = Model.open(tmp_path / "model")
    assert model.learned()["vectors"].shape[1] == 64 and model.task.settings.window == 2
    assert len(pwsd.explain("Dog barked.", model=tmp_path / "model")[0].probabilities) == 4


def test_a_label_that_the_network_lacks_is_refused(text, tmp_path, monkeypatch):
    monkeypatch.setattr(finishing, "SITES_FOR_A_NETWORK", 1)
    corpus = write(tmp_path / "base.txt", "We saw the dog.\n" * 30)
    build_model("articles", corpus, tmp_path / "base", running=RunOptions.of(1))
    with pytest.raises(InputError, match="'a/an', which the base never saw"):
        adapt(text, tmp_path / "model", tmp_path / "base")


def test_workers_memory_and_the_bases_place_change_no_byte(text, adapted, tmp_path, monkeypatch):
    monkeypatch.setattr(RunOptions, "step_memory", 200_000)
    monkeypatch.setattr(counting, "_ROWS_WORTH_SPLITTING", 100)
    adapt(text, tmp_path / "model", workers=2)
    assert contents(tmp_path / "model") == contents(adapted)


def test_the_result_can_be_a_base(text, adapted, tmp_path, caplog):
    adapt(text, tmp_path / "model", adapted)
    assert "already learned from field.txt" in caplog.text
    named = json.loads((tmp_path / "model/manifest.json").read_bytes())["base"]
    assert named["sha256"] == checksum((adapted / "manifest.json").read_bytes())
    assert [found["name"] for found in named["inputs"]] == ["text.txt", "field.txt"]
    assert counts_of(tmp_path / "model")["kubelet", "any", "", "the"] == 80


def test_the_cache_keeps_the_counts_but_not_the_model_of_another_base(text, adapted, tmp_path):
    other = write(tmp_path / "other.txt", "They fed a llama.\n" * 5)
    adapt(other, tmp_path / "other")
    adapt(text, tmp_path / "model", tmp_path / "other", cache=tmp_path / "cache")
    assert adapt(text, tmp_path / "model", cache=tmp_path / "cache")["details"]["cached_inputs"] == 1
    assert contents(tmp_path / "model") == contents(adapted)


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_run_resumes_only_from_the_same_base(text, adapted, tmp_path, monkeypatch, is_replaced):
    def fail(*_):
        raise InputError("stopped")

    base = shutil.copytree(adapted if is_replaced else BASE, tmp_path / "base")
    with monkeypatch.context() as patched:
        patched.setattr(finishing, "fit_from_base", fail)
        with pytest.raises(InputError, match="stopped"):
            adapt(text, tmp_path / "model", base)
    shutil.copytree(BASE, base, dirs_exist_ok=True)
    assert bool(adapt(text, tmp_path / "model", base)["resumed"]) != is_replaced
    assert contents(tmp_path / "model") == contents(adapted)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"classes": 4}, UsageError, "built with --classes 3"),
        ({"window": 5}, UsageError, "built with --window 3"),
        ({"scorer": "pwsd"}, UsageError, "built without --scorer"),
        ({"widow": 2}, UsageError, "no setting 'widow'"),
        ({"base": STORED / "format-2/articles"}, ModelError, "has no network"),
        ({"base": STORED / "format-2/senses"}, UsageError, "is a model of senses"),
        ({"base": STORED / "nothing"}, ModelError, "no model at"),
        ({"base": ""}, UsageError, "--base is empty"),
    ],
)
def test_what_cannot_be_done_is_refused(text, tmp_path, options, error, message):
    with pytest.raises(error, match=message):
        adapt(text, tmp_path / "model", **options)
    assert not list(tmp_path.iterdir())


def test_the_output_may_not_replace_the_base(text, tmp_path):
    base = shutil.copytree(BASE, tmp_path / "base")
    with pytest.raises(UsageError, match="would be lost"):
        adapt(text, base, base)
    with pytest.raises(UsageError, match="cannot start from another"):
        build_model("abbreviations", text, tmp_path / "model", base="abbreviations")


def test_a_base_among_the_inputs_is_not_read_as_text(text, adapted, tmp_path):
    base = shutil.copytree(BASE, tmp_path / "corpus/base")
    shutil.copy(text, tmp_path / "corpus")
    adapt(tmp_path / "corpus", tmp_path / "model", base)
    assert contents(tmp_path / "model") == contents(adapted)


def test_the_commands_defaults_contradict_no_base(text, tmp_path):
    adapt(text, tmp_path / "base", alpha=0.5)
    arguments = ["articles", str(text), "-o", f"{tmp_path}/model", "--base", f"{tmp_path}/base", "--workers", "1"]
    assert CliRunner().invoke(build.command, [*arguments, "--classes", "3", "--cutoff", "1"]).exit_code == 0
    settings = Model.open(tmp_path / "model").task.settings
    assert (settings.alpha, settings.cutoff) == (0.5, 1)


def test_a_shard_read_as_counts_is_written_back_the_same(adapted):
    for path in adapted.glob("*.parquet"):
        write_shard(again := io.BytesIO(), [read_counts(path.read_bytes())], single_words=False)
        assert again.getvalue() == path.read_bytes()
