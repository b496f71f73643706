import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pwsd
from pwsd.learning.corpus import finishing
from pwsd.model.model import Model
from pwsd.pipelines import RunOptions, build_model
from pwsd.scorers.refined.count_codes import held_out_codes
from pwsd.scorers.refined.descent import Descent, random_network
from pwsd.scorers.refined.importance import add_importance
from tests.made_text import tokens_of
from tests.pipelines.dumps import as_jsonl, contents, prose, write

ASIDE = ThreadPoolExecutor(1)


def made_batch(sites, seed=0):
    numbers = np.random.default_rng(seed)
    chosen = numbers.integers(0, 20, (sites, 3), dtype=np.int32)
    codes = numbers.integers(-60, 60, (sites, 2, 4), dtype=np.int8)
    return Descent(random_network(20, 2, 3, numbers)), chosen, codes, numbers.integers(0, 3, sites, dtype=np.int32)


def plain_probabilities(network, chosen, codes):
    values = codes.reshape(len(codes), -1) / 32
    for depth, layer in enumerate(network.layers):
        values = values @ layer[:-1] + layer[-1] + (0 if depth else network.vectors[chosen].sum(axis=1))
        values = np.maximum(values, 0) if depth < 2 else np.exp(values[:, :3])
    return values / values.sum(axis=1, keepdims=True)


@given(st.integers(1, 11))
def test_the_layers_compute_what_numpy_does_and_the_same_in_any_batch(sites):
    descent, chosen, codes, _ = made_batch(sites, seed=sites)
    for layer in descent.network.layers:
        layer[-1] = np.linspace(-0.5, 0.5, layer.shape[1])
    together = descent.network.activations(chosen, codes)[-1]
    assert together == pytest.approx(plain_probabilities(descent.network, chosen, codes), abs=1e-5)
    assert descent.network.activations(chosen[-1:], codes[-1:])[-1].tolist() == together[-1:].tolist()


def test_the_gradient_is_the_slope_of_the_loss():
    descent, chosen, codes, gold = made_batch(6)
    gradient = descent.step(chosen, codes, gold, 0, ASIDE).gradient.sum(axis=0)
    bias = descent.network.layers[0][-1]

    def loss():
        return -np.log(plain_probabilities(descent.network, chosen, codes)[np.arange(6), gold]).sum()

    before = loss()
    for unit in range(0, len(bias), 16):
        bias[unit] += 1e-5
        assert (loss() - before) / 1e-5 == pytest.approx(gradient[unit], abs=1e-3)
        bias[unit] -= 1e-5


def test_an_entry_that_decides_is_more_important_than_one_that_does_not():
    descent, chosen, codes, gold = made_batch(256)
    codes[:, 0] = 60 * np.eye(4, dtype=np.int8)[gold]
    for _ in range(60):
        examples = descent.step(chosen, codes, gold, 0.3, ASIDE)
    importance = np.zeros(2, np.float32)
    add_importance(importance, np.tile(np.array([0, 1], np.int32), (256, 1)), descent.network, examples)
    assert importance[0] > 5 * importance[1] > 0


def test_held_out_sites_leave_no_trace_in_their_codes():
    others = np.array([[9, 1, 0, 3], [0, 2, 0, 3], [0, 0, 0, 3]], np.int32)  # The last column is the least total.
    entries, gold = np.array([[0, 1, 1, 2, -1]], np.int32), np.array([2, 0, 0, 1, 1], np.int32)
    counts = others.copy()
    np.add.at(counts, (entries[0, :4], gold[:4]), 1)
    codes = held_out_codes(kept := counts.copy(), entries, gold)[:, 0]
    logs = np.log(np.array([9, 1, 0, 10]) + 0.3)
    assert codes[0].tolist() == np.rint([*16 * (logs[:3] - logs[:3].mean()), 5 * logs[3]]).tolist()
    assert not codes[1:].any()
    assert (kept == counts).all()


def test_a_network_is_built_reproducibly_and_pruned_to_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(finishing, "SITES_FOR_A_NETWORK", 1000)
    for seed in range(4):
        pick = random.Random(seed).choice
        varied = [f"{line} {' '.join(pick(line.split()) for _ in range(6))}" for line in prose(1200, seed)]
        write(tmp_path / f"corpus/{seed}.jsonl", as_jsonl([*varied, "It took an hour."]))
    for workers in 1, 2:
        output = tmp_path / f"model-{workers}"
        build_model("articles", tmp_path / "corpus", output, max_entries=8000, running=RunOptions.of(workers))
    assert contents(tmp_path / "model-1") == contents(output)
    entries = {(row["head"], row["position"], row["word"]) for row in Model.open(output).rows().to_pylist()}
    assert 7900 < sum(position != "sound" for _, position, _ in entries) <= 8000
    assert ("", "sound", "hour <SMALL>") in entries
    text = "They built bridge in 1912, and engineer wrote book about work."
    assert (
        pwsd.restore(text, model=output)
        == "They built the bridge in 1912, and an engineer wrote a book about the work."
    )
    assert pwsd.explain(text, "restore", model=output)[0].rows


def test_the_bundled_probabilities_are_calibrated(data_dir):
    model = Model.bundled("articles")
    sites = model.task.read_examples([str(data_dir / "articles/wikipedia-dev.txt.xz")]).sites
    labels, probability = model.scorer().score(sites).best()
    is_right = labels == model.table.label_index.find(sites.label)
    for low in 0.5, 0.7, 0.9:
        band = (low <= probability) & (probability < low + 0.2)
        assert is_right[band].mean() == pytest.approx(probability[band].mean(), abs=0.04)


def test_no_feature_shows_whether_an_article_stood_there():
    task = Model.bundled("articles").task
    written = 'The old man saw a dog in the park.\nA dog is the friend of a man, and "the park" was the best in the US.'
    bare = 'Old man saw dog in park.\nDog is friend of man, and "park" was best in US.'
    with_articles, without = (task.sites(tokens_of(text)) for text in (written, bare))
    assert len(without) >= 8
    assert with_articles.head.tolist() == without.head.tolist()
    assert with_articles.values.tolist() == without.values.tolist()
