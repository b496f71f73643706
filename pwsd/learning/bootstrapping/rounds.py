"""Grow a model from seeds and raw text, after Yarowsky and Moore: label what the rules are sure of, and learn again."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from math import ceil
from typing import cast

import numpy as np

from pwsd.features.sites import Sites
from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Hashes, Ints, Longs, Mask
from pwsd.kernels.strings import Strings
from pwsd.learning.bootstrapping.sampling import Sample
from pwsd.learning.bootstrapping.second_opinion import SecondOpinion
from pwsd.learning.bootstrapping.self_training import self_training_rounds
from pwsd.learning.training import train
from pwsd.model.model import Model
from pwsd.scorers.base import Scorer
from pwsd.scorers.decision_list import DecisionList
from pwsd.tasks.base import Examples, Task
from pwsd.tasks.settings import BootstrapSettings
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import SENTENCE_START, Tokens

FIRST_RULES = 3  # For each label, in the first round.
_TOKENS_AT_ONCE = 30_000  # Each may be a site, whose features take a few kilobytes.
_TIE = 1e-9
_FOLDS, _ENOUGH_HELD_OUT = 4, 1000
_DOUBT = 1.0  # In standard errors of a round's lead.


@dataclass(frozen=True)
class Sampler:
    """Draws the sites of raw text that are worth labelling: those of the heads that have several labels."""

    model_files: Mapping[str, bytes]  # Of a model of the seeds. Where a task learns its targets, it knows them.
    heads: Hashes
    per_head: int

    @classmethod
    def of(cls, task: Task, seeds: Examples) -> Sampler:
        files, labelled = train(_only(task, "pwsd"), seeds).files, seeds.sites.take(seeds.sites.label != 0)
        heads, labels = np.unique(np.unique(np.stack([labelled.head, labelled.label]), axis=1)[0], return_counts=True)
        heads = heads[labels > 1]
        return cls(files, heads, max(_settings(task).sample // max(len(heads), 1), 1))

    @cached_property
    def _model(self) -> Model:
        return Model(self.model_files, "of the seeds")

    def sites(self, tokens: Tokens) -> Sites:
        return self._model.task.sites(tokens, self._model.scorer())

    def sample(self, batches: Iterable[Batch]) -> Sample:
        return self.merged(self._all_of(part) for batch in batches for part in _parts(tokenize(batch)))

    def merged(self, samples: Iterable[Sample]) -> Sample:
        parts = [Sample.empty()]
        for sample in samples:
            parts.append(sample)
            if sum(map(len, parts[1:])) > len(parts[0]):
                parts = [Sample.drawn(parts, self.per_head)]
        return Sample.drawn(parts, self.per_head)

    def _all_of(self, tokens: Tokens) -> Sample:
        sites = self.sites(tokens)
        sites = replace(sites, slots=(), values=sites.values[:0])  # Only their places matter here.
        return Sample.of(tokens, sites.take(np.isin(sites.head, self.heads) & (sites.start >= tokens.batch.context)))


class Bootstrap:
    """The seeds and a sample of raw text, as one set of examples whose labels change from round to round."""

    def __init__(self, task: Task, seeds: Examples, sampler: Sampler, sample: Sample) -> None:
        self._task = task
        labelled = seeds.sites.take(seeds.sites.label != 0)
        raw = sampler.sites(tokenize(Batch(sample.sentences)))
        raw = raw.take(np.isin(raw.start, sample.sentences.offsets[:-1] + sample.start))
        shift = np.int32(len(seeds.batch.texts.data))
        self._batch = Batch(Strings.joined([seeds.batch.texts, sample.sentences]))
        self._sites = Sites.joined([labelled, replace(raw, start=raw.start + shift, end=raw.end + shift)]).detached()
        self._seed_count = len(labelled)
        self._last: tuple[str, Hashes, Scorer] | None = None
        self.texts = self._batch.texts
        self.unlabelled: Hashes = np.zeros(len(raw), np.uint64)

    def rounds(self) -> Iterator[Hashes]:
        """Yield the raw sites' labels after each round, with 0 for none, until nothing changes or the limit is met."""
        settings = _settings(self._task)
        if self._task.design.self_training:
            if "refined" not in settings.scorers():
                return self._rounds_of_rules(None)
            return self_training_rounds(partial(self.scorer, "refined"), self.raw_sites(), settings.rounds)
        return self._rounds_of_rules(SecondOpinion.of(self.scorer("refined", self.unlabelled), self.raw_sites()))

    def _rounds_of_rules(self, opinion: SecondOpinion | None) -> Iterator[Hashes]:
        settings, labels = _settings(self._task), self.unlabelled
        for number in range(settings.rounds):
            rules = cast(DecisionList, self.scorer("decision-list", labels))
            places = self._by_cutoff(rules, settings.label_cutoff) if number else self._by_best_rules(rules)
            earlier, labels = labels, rules.table.labels.hashes()[places] * (places >= 0)
            del rules
            if opinion:
                labels = opinion.completed(labels) if number else opinion.checked(labels)
            yield labels
            if number and np.array_equal(labels, earlier):
                return

    def examples(self, raw_labels: Hashes) -> Examples:
        label = np.concatenate([self._sites.label[: self._seed_count], raw_labels])
        return Examples(self._batch, replace(self._sites, label=label))

    def scorer(self, name: str, raw_labels: Hashes) -> Scorer:
        """The last is kept, since it is often asked for twice."""
        if not (self._last and self._last[0] == name and np.array_equal(self._last[1], raw_labels)):
            self._last = None  # Its memory is needed.
            self._last = name, raw_labels, train(_only(self._task, name), self.examples(raw_labels)).scorer()
        return self._last[2]

    def best_round(self) -> int:
        """Return the round that does best on seeds that are held out. Round 0 is the seeds alone."""
        fold_of = np.empty(self._seed_count, np.int64)
        fold_of[np.argsort(self.seed_sites().label, kind="stable")] = np.arange(self._seed_count) % _FOLDS
        folds = min(_FOLDS, ceil(_ENOUGH_HELD_OUT * _FOLDS / self._seed_count)) if self._seed_count >= _FOLDS else 0
        if not (folds and len(self.unlabelled)):
            return 0
        right = np.hstack([self._right_by_round(fold_of == fold) for fold in range(folds)])
        won, lost = (right > right[0]).sum(axis=1), (right < right[0]).sum(axis=1)
        lead = won - lost - _DOUBT * np.sqrt(won + lost)
        return int(np.flatnonzero(lead == lead.max())[-1])  # A round that changes no answer there may help elsewhere.

    def _right_by_round(self, is_held: Mask) -> Mask:
        """Return [round, held-out seed]. After the rounds have ended, the last stands for the rest."""
        held, rest, name = self.seed_sites().take(is_held), copy(self), self._task.settings.scorers()[0]
        rest._sites = self._sites.take(np.append(~is_held, np.ones(len(self.unlabelled), np.bool_)))
        rest._seed_count, rest._last = self._seed_count - len(held), None
        right = []
        for labels in chain([self.unlabelled], rest.rounds()):
            scorer = rest.scorer(name, labels)
            right.append(scorer.score(held).best()[0] == scorer.table.label_index.find(held.label))
        return np.array(right + right[-1:] * (_settings(self._task).rounds + 1 - len(right)))

    def seed_sites(self) -> Sites:
        return self._sites.take(slice(self._seed_count))

    def _by_best_rules(self, rules: DecisionList) -> Ints:
        return first_labels(rules, self.seed_sites(), self.raw_sites())

    def _by_cutoff(self, rules: DecisionList, cutoff: float) -> Ints:
        _, label, strength = rules.fired(self.raw_sites())
        return np.where(strength >= cutoff, label, np.int32(-1))

    def raw_sites(self) -> Sites:
        return self._sites.take(slice(self._seed_count, None))


def first_labels(rules: DecisionList, seeds: Sites, raw: Sites) -> Ints:
    """Apply only the best rules of each label. A site that two labels claim gets -1, as one that none does."""
    best = _best_rules(rules, seeds)
    lowest, highest = np.full(len(raw), len(rules.table.labels), np.int32), np.full(len(raw), -1, np.int32)
    for part in rules.parts(raw):
        found = rules.matches(raw.take(part))
        applies = np.isin(found.entry, best)
        np.minimum.at(lowest[part], found.site[applies], found.label[applies])
        np.maximum.at(highest[part], found.site[applies], found.label[applies])
    return np.where(lowest == highest, highest, np.int32(-1))


def _best_rules(rules: DecisionList, seeds: Sites) -> Longs:
    """Return the entries of each label's strongest rules, and of all that tie with the last of them.

    Where rules belong to a head, as a word's do, each head's labels count apart.
    """
    by_head = np.array([*(feature.by_head for feature in rules.design.rules), False])
    ranked: dict[tuple[int, int], dict[int, float]] = {}
    for part in rules.parts(seeds):
        found = rules.matches(seeds.take(part))
        head = seeds.head[part][found.site] * (by_head[found.feature] | by_head[found.partner])
        once = np.unique(found.entry, return_index=True)[1]
        columns = (column[once].tolist() for column in (head, found.label, found.entry, found.strength))
        for owner, label, entry, strength in zip(*columns, strict=True):
            ranked.setdefault((owner, label), {})[entry] = strength
    best: list[int] = []
    for strengths in ranked.values():
        weakest = sorted(strengths.values())[-FIRST_RULES:][0]
        best += [entry for entry, strength in strengths.items() if strength > weakest - _TIE]
    return np.array(best, np.int64)


def _parts(tokens: Tokens) -> Iterator[Tokens]:
    """Cut between sentences, or else within one that is longer than a part."""
    start = 0
    while start < len(tokens):
        end = start + _TOKENS_AT_ONCE
        if end < len(tokens):
            last_start = np.flatnonzero(tokens.flags[start : end + 1] & SENTENCE_START).max(initial=0)
            end = start + int(last_start) if last_start else end
        yield tokens.at(slice(start, end))
        start = end


def _settings(task: Task) -> BootstrapSettings:
    return cast(BootstrapSettings, task.settings)


def _only(task: Task, scorer: str) -> Task:
    return type(task)(replace(task.definition, settings=replace(task.settings, scorer=scorer)))
