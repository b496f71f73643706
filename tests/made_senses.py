"""Sense examples written in place, as "We caught a [bass=fish]."."""

import re

from pwsd.formats.batch import Batch
from pwsd.formats.examples.passages import Passage, Tag, Target
from pwsd.kernels.strings import Strings
from pwsd.learning.training import train
from pwsd.tasks.senses.settings import Settings
from pwsd.tasks.senses.task import Senses
from pwsd.tasks.settings import JobOptions
from pwsd.text.tokenizer import tokenize


def examples_of(sentences, head="", **settings):
    passages = []
    for sentence in sentences:
        before, target, label, after = re.fullmatch(rb"(.*)\[(.*)=(.*)\](.*)", sentence.encode()).groups()
        span = Target(len(before), len(before + target), Tag(head, (label.decode(),), "made"))
        passages.append(Passage(before + target + after, [span]))
    return Senses(Settings(**settings)).examples_of(passages)


def model_of(sentences, head="", **settings):
    return train(Senses(Settings(**settings)), examples_of(sentences, head, **settings))


def annotations_of(model, texts, scorer=None):
    """Return each target as it is written, with its label and probability."""
    batch = Batch(Strings.of(texts))
    found = model.task.annotate("tag", tokenize(batch), model.scorer(scorer), JobOptions())
    return [
        (batch.texts.data[start:end].tobytes().decode(), found.labels[label], float(probability))
        for start, end, label, probability in zip(found.start, found.end, found.label, found.probability, strict=True)
    ]


def tagged(model, text, scorer=None):
    return [(target, label) for target, label, _ in annotations_of(model, [text], scorer)]
