import random

import pytest

from pwsd.errors import InputError
from pwsd.kernels.strings import Strings, hashes_of
from recipes import topics as train_topics
from recipes.corpus import Part

SUBJECTS = [["river", "lake", "boat", "trout"], ["piano", "violin", "song", "choir"]]


def test_words_that_occur_together_share_a_topic(monkeypatch):
    monkeypatch.setattr(train_topics, "_SKIPPED", 0)
    chance = random.Random(0)
    corpus = Part(Strings.of(" ".join(chance.choices(words, k=300)) for words in SUBJECTS))
    topic_of = dict(zip(*train_topics.train_topics([corpus], topics=2), strict=True))
    assert sorted(sorted({topic_of[stem] for stem in hashes_of(words)}) for words in SUBJECTS) == [[0], [1]]


def test_a_tiny_corpus_is_refused():
    with pytest.raises(InputError, match="too few English words"):
        train_topics.train_topics([Part(Strings.of(["A river."]))])
