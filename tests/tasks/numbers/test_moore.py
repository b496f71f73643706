"""The features, the decision list and the first round of bootstrapping, against a plain reading of Moore."""

import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pwsd.annotating.explanation import spellings_of
from pwsd.formats.batch import Batch
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.learning.bootstrapping.rounds import first_labels
from pwsd.learning.training import train
from pwsd.tasks import define
from pwsd.tasks.base import Examples
from pwsd.text.tokenizer import tokenize
from tests import plain_moore

STEMS = {"cars": "car", "opened": "open"}
WORDS = ["cars", "car", "opened", "Since", "about", "the", ",", ";"]
NUMBERS = ["7", "007", "1500", "2499", "1,984", "3.50", "0.25", "21st", "70mph", "95"]
LABELS = ["NDIG", "NUM", "NYER"]


def stem(word):
    return STEMS.get(word, word)


def sites_of(task, sentences):
    batch = Batch(Strings.of(" ".join(tokens) for tokens in sentences))
    return Examples(batch, task.sites(tokenize(batch)))


def plain_sites(sentences):
    return [plain_moore.features(s, at, stem) for s in sentences for at, token in enumerate(s) if token[0].isdigit()]


@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(WORDS + NUMBERS)), min_size=1, max_size=20))
def test_features_are_moores(pairs):
    sentence = ["about", "1500", *(token for pair in pairs for token in pair)]
    task = define("numbers").make_task()
    sites = sites_of(task, [sentence]).sites
    spelled = spellings_of(sites)
    for values, expected in zip(sites.values.T.tolist(), plain_sites([sentence]), strict=True):
        by_slot = dict(zip(sites.slots, values, strict=True))
        found = [
            (rule.position, spelled[by_slot[rule.slots[0]]]) for rule in task.design.rules if by_slot[rule.slots[0]]
        ]
        assert sorted(found) == sorted(expected)


def trained(seed, **settings):
    """Return a model and the plain list, from sentences whose label depends on two words together, with noise."""
    draw = random.Random(seed)
    sentences = [[*draw.choices(WORDS, k=2), draw.choice(["1500", "1984"]), draw.choice(WORDS[:3])] for _ in range(200)]
    labels = [LABELS[(len(s[1]) + len(s[3])) % 3] if draw.random() < 0.85 else draw.choice(LABELS) for s in sentences]
    task = define("numbers", scorer="decision-list", **settings).make_task()
    examples = sites_of(task, sentences)
    spellings = Strings.joined([examples.sites.spellings(), Strings.of(LABELS)])
    examples = replace(examples, sites=replace(examples.sites, spellings=lambda: spellings))
    examples.sites.label[:150] = hashes_of(labels[:150])
    plain, given = plain_sites(sentences), task.settings
    pairs = zip(plain[:150], labels, strict=False)
    rules = plain_moore.decision_list(pairs, given.alpha, given.min_rule_count, given.cutoff)
    return train(task, examples), examples.sites, rules, plain


@pytest.mark.parametrize("settings", [{}, {"alpha": 1.0}, {"min_rule_count": 2}, {"cutoff": 2.0}])
@pytest.mark.parametrize("seed", range(3))
def test_the_first_matching_rule_decides(seed, settings):
    model, sites, rules, plain = trained(seed, **settings)
    _, label, strength = model.scorer().fired(sites)
    for place, got, found in zip(label.tolist(), strength.tolist(), plain, strict=True):
        expected, labels = plain_moore.decide(rules, found)
        assert got == pytest.approx(expected)
        assert model.table.labels[place] in labels if labels else place == -1


def test_the_printed_list_is_the_plain_one_without_needless_pairs():
    model, _, rules, _ = trained(0)
    printed = model.scorer().rules(model.rows()).to_pylist()
    listed = {
        (frozenset(zip(rule["position"].split("&"), rule["word"].split(), strict=True)), rule["label"]): rule
        for rule in printed
    }
    expected = {(rule, label): strength for strength, rule, label in plain_moore.without_needless_pairs(rules)}
    assert any(len(rule) == 2 for rule, _ in expected)
    assert {key: rule["log_likelihood"] for key, rule in listed.items()} == pytest.approx(expected)
    assert [rule["log_likelihood"] for rule in printed] == pytest.approx(sorted(expected.values(), reverse=True))


@pytest.mark.parametrize("abstain", [False, True])
def test_below_the_cutoff_it_abstains_or_takes_the_commonest(abstain):
    model, sites, _, _ = trained(0, cutoff=50.0, abstain=abstain)
    counts = model.table.counts_of(model.table.all_sites_entry)
    commonest = model.table.labels.to_list().index(max(counts, key=counts.get))
    assert set(model.scorer().score(sites).best()[0].tolist()) == {-1 if abstain else commonest}


def test_the_first_evidence_is_the_rule_that_fired():
    model, sites, _, _ = trained(1)
    entry, label, strength = model.scorer().fired(sites)
    for at in np.flatnonzero(entry >= 0)[:20]:
        first = model.scorer().evidence(sites.take(slice(at, at + 1)), label[at])[0]
        assert (first.entry, first.weight) == (entry[at], strength[at])


@pytest.mark.parametrize("seed", range(4))
def test_the_first_round_takes_three_rules_a_sense_and_skips_disputes(seed):
    model, sites, rules, plain = trained(seed)
    found = first_labels(model.scorer(), sites.take(slice(150)), sites).tolist()
    expected = [plain_moore.first_round(plain_moore.without_needless_pairs(rules), features) for features in plain]
    assert [model.table.labels[place] if place >= 0 else None for place in found] == expected
    assert None in expected and len(set(expected)) > 2
