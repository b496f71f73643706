import random

import numpy as np
import pytest

from pwsd.annotating.explanation import rows_behind, spellings_of
from tests.made_senses import annotations_of, examples_of, model_of, tagged


def test_probabilities_follow_noisy_labels():
    chance = random.Random(0)
    sentences = [f"muddy [bank={'river' if chance.random() < 0.8 else 'money'}]" for _ in range(400)]
    sentences += [f"rich [bank={'river' if chance.random() < 0.2 else 'money'}]" for _ in range(400)]
    found = annotations_of(model_of(sentences), ["muddy bank", "rich bank"])
    assert [label for _, label, _ in found] == ["river", "money"]
    assert [probability for *_, probability in found] == pytest.approx([0.8, 0.8], abs=0.08)


def test_a_word_learns_from_others_with_labels_of_the_same_kind():
    taught = [
        f"{before} [{word}={word}_{kind}] ."
        for word in ("record", "permit", "insult", "export")
        for before, kind in (("we must", "vrb"), ("he saw my", "nou"))
    ]
    model = model_of([*taught * 3, "[object=object_nou]", "[object=object_vrb]"])
    assert [label for _, label in tagged(model, "we must object .\nhe saw my object .")] == ["object_vrb", "object_nou"]


def test_the_evidence_adds_up_to_the_log_odds():
    sentences = ["a muddy [bank=river] path", "my savings [bank=money] loan", "a steep [bank=river] loan"]
    scorer, site = model_of(sentences).scorer(), examples_of(sentences).sites.take(slice(2, 3))
    scores = scorer.score(site)
    rows = rows_behind(scorer, site, scores.labels[0, 0], spellings_of(site))
    odds = scores.probabilities[0, 0] / scores.probabilities[0, 1]
    assert sum(row.weight for row in rows) == pytest.approx(np.log(odds), abs=0.01)


def test_a_word_with_one_label_always_gets_it():
    assert annotations_of(model_of(["a [bank=river]"]), ["the bank"]) == [("bank", "river", 1.0)]
