import random
from dataclasses import replace

import numpy as np

from pwsd.learning.bootstrapping.self_training import self_training_rounds
from pwsd.learning.training import train
from pwsd.tasks import define
from tests.made_senses import examples_of

SEEDS = 40


def test_the_surest_sites_of_each_label_teach_the_rest():
    chance, labels = random.Random(0), ["rare", "common", "common", "common"] * 110

    def clue(label, side, number):
        return f"{'x' if number < SEEDS else chance.choice('xy')}{side}{label}zorp"

    made = examples_of(f"{clue(one, 'l', at)} [bank={one}] {clue(one, 'r', at)}" for at, one in enumerate(labels))
    raw = made.sites.take(slice(SEEDS, None))

    def trained_with(raw_labels):
        sites = replace(made.sites, label=np.append(made.sites.label[:SEEDS], raw_labels))
        return train(define("senses", scorer="refined").make_task(), replace(made, sites=sites)).scorer()

    def accuracy(raw_labels):
        scorer = trained_with(raw_labels)
        return (scorer.table.labels.hashes()[scorer.score(raw).best()[0]] == raw.label).mean()

    rounds = list(self_training_rounds(trained_with, replace(raw, label=raw.label * 0), 4))
    sizes = [np.count_nonzero(given) for given in rounds]
    assert sizes == sorted(set(sizes)) and len(sizes) == 4
    assert np.array_equal(rounds[-1][rounds[-1] != 0], raw.label[rounds[-1] != 0])
    assert accuracy(raw.label * 0) < accuracy(rounds[-1]) == 1
