"""Sense examples written in place, as "We caught a [bass=fish]."."""

import re

from pwsd.formats.batch import Batch
from pwsd.formats.examples.passages import Passage, Tag, Target
from pwsd.kernels.strings import Strings
from pwsd.learning.training import train
from pwsd.tasks import define
from pwsd.tasks.base import Request
from pwsd.tasks.settings import JobOptions
from pwsd.text.tokenizer import tokenize


def examples_of(sentences, head="", **settings):
    passages = []
    for sentence in sentences:
        before, target, label, after = re.fullmatch(rb"(.*)\[(.*)=(.*)\](.*)", sentence.encode()).groups()
        span = Target(len(before), len(before + target), Tag(head, (label.decode(),), "made"))
        passages.append(Passage(before + target + after, [span]))
    return define("senses", **settings).make_task().examples_of(passages)


def model_of(sentences, head="", **settings):
    return train(define("senses", **settings).make_task(), examples_of(sentences, head, **settings))


def annotations_of(model, texts, scorer=None):
    """Return each target as it is written, with its label and probability."""
    batch = Batch(Strings.of(texts))
    found = model.task.annotate(tokenize(batch), Request("tag", model.scorer(scorer), JobOptions(), None))
    return [
        (batch.texts.data[start:end].tobytes().decode(), found.labels[label], float(probability))
        for start, end, label, probability in zip(found.start, found.end, found.label, found.probability, strict=True)
    ]


def tagged(model, text, scorer=None):
    return [(target, label) for target, label, _ in annotations_of(model, [text], scorer)]
