"""A weight for each table row: multinomial logistic regression, with a temperature fitted on held-out sites.

A label's score is the sum of the weights of its rows among the entries that match. Where heads have labels of their
own, back-off rows count a label's kind instead (the "vrb" of "record_vrb"), and so serve every head with such a label.
"""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pwsd.features.design import Design
from pwsd.features.sites import FeatureSet, Sites
from pwsd.features.slots import ALL_SITES, HEAD, Feature
from pwsd.kernels.arrays import Floats, Ints, Mask
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.scorers.base import Evidence, Learned, Scorer, Scores, Start
from pwsd.scorers.refined.regression import Problem, fit_rows, sums_of
from pwsd.scorers.refined.softmax import softmax
from pwsd.scorers.settings import BuildSettings
from pwsd.tables.table import Table

if TYPE_CHECKING:
    from pwsd.tables.counts import Counts

# Step sizes, which act as the weights' prior variances. They were chosen on several data sets together.
_RATE = 0.12
_BACK_OFF_RATE = 0.06
_FAINT_SHARE = 0.35
_MOST_SITES_FOR_BAGS_APART = 5000
_SITES_AT_ONCE = 20_000


class WeightsScorer(Scorer):
    def __init__(self, table: Table, design: Design, settings: BuildSettings, learned: Learned) -> None:
        super().__init__(table, design, settings, learned)
        self._features = _weighed_features(design)
        self._weights = learned["weights"].astype(np.float32)
        self._kinds = np.array(learned["kinds"])

    @staticmethod
    def features(design: Design) -> tuple[Feature, ...]:
        return tuple(feature for feature in design.rich if feature.by_head or not design.label_kind)

    @staticmethod
    def extra_counts(design: Design, sites: Sites, settings: BuildSettings) -> list[Counts]:
        """Count the back-off rows by kind of label, for the kinds that several heads have."""
        from pwsd.tables.counts import count_sites  # Not at the top: only building needs Arrow.

        back_off = [feature for feature in design.rich if not feature.by_head]
        if not (design.label_kind and back_off):
            return []
        pairs, pair_of_site = np.unique(np.stack([sites.head, sites.label]), axis=1, return_inverse=True)
        labels = sites.spelled(pairs[1])
        kinds = [design.label_kind(label) for label in labels]
        heads = Counter(kind for kind, _ in set(zip(kinds, pairs[0].tolist(), strict=True)))
        shared = hashes_of(kinds) * np.array([heads[kind] > 1 for kind in kinds], np.uint64)
        if not shared.any():
            return []
        with_kinds = Strings.joined([sites.spellings(), Strings.of(heads)])
        return [count_sites(replace(sites, label=shared[pair_of_site.ravel()], spellings=lambda: with_kinds), back_off)]

    def score(self, sites: Sites) -> Scores:
        problem = _problem(self.table, self.design, self._features, self._kinds, sites)
        return Scores(problem.candidates, softmax(sums_of(problem, self._weights), problem.candidates))

    def evidence(self, site: Sites, label: int) -> list[Evidence]:
        """Weigh each entry by how far it puts the label ahead of its strongest rival."""
        scores = self.score(site)
        candidates = scores.labels[0]
        rivals = np.where((candidates == label) | (candidates < 0), -1, scores.probabilities[0])
        rival = int(candidates[rivals.argmax()]) if rivals.max() >= 0 else -1
        entries = self.table.entries(self._features, site)[:, 0].tolist()
        found = [
            Evidence(feature, entry, self._weight_for(entry, label) - self._weight_for(entry, rival))
            for feature, entry in zip(self._features.features, entries, strict=True)
            if entry >= 0
        ]
        return sorted(found, key=lambda evidence: -abs(evidence.weight))

    def _weight_for(self, entry: int, label: int) -> float:
        rows = self.table.rows_of(entry)
        wanted = (label, self._kinds[label]) if label >= 0 else ()
        return float(self._weights[rows][np.isin(self.table.label[rows], wanted)].sum())


def fit_weights(table: Table, design: Design, sites: Sites, start: Start | None = None) -> Learned:
    """Fit the weights to labelled sites. The same sites in the same order give the same bytes."""
    features, kinds = _weighed_features(design), kinds_of(table, design)
    problem = _problem(table, design, features, kinds, sites)
    is_gold = problem.candidates == table.label_index.find(sites.label)[:, None]
    is_choice = (is_gold & (problem.candidates >= 0)).any(axis=1) & ((problem.candidates >= 0).sum(axis=1) > 1)
    chosen, gold = np.flatnonzero(is_choice), is_gold.argmax(axis=1)
    opinions = [_rates(features, design)]
    if len(chosen) <= _MOST_SITES_FOR_BAGS_APART and (in_bag := _is_in_bag(features, design)).any():
        # With few examples, the many features of the nearest words drown out what the sentence is about.
        opinions.append(np.float32(_RATE) * (in_bag | [not feature.slots for feature in features.features]))
    start = start or Start(np.zeros(len(table.label), np.float32), np.ones(len(table), np.float32))
    weights = fit_rows(problem, gold, chosen, opinions, start)
    return {"weights": weights.astype(np.float16), "kinds": kinds}


def _weighed_features(design: Design) -> FeatureSet:
    priors = [ALL_SITES, HEAD] if design.shared_labels else [HEAD]
    return FeatureSet(list(dict.fromkeys([*priors, *design.rich])))


def _rates(features: FeatureSet, design: Design) -> Floats:
    shares = [_FAINT_SHARE if feature in design.faint else 1 for feature in features.features]
    return (np.where(features.by_head | design.shared_labels, _RATE, _BACK_OFF_RATE) * shares).astype(np.float32)


def _is_in_bag(features: FeatureSet, design: Design) -> Mask:
    sizes = Counter((feature.position, feature.by_head) for feature in features.features)
    shares_position = np.array([sizes[feature.position, feature.by_head] > 1 for feature in features.features])
    return shares_position & (features.by_head | design.shared_labels)


def kinds_of(table: Table, design: Design) -> Ints:
    """Return the place of each label's kind among the labels, or -1 where it has none besides itself."""
    if not design.label_kind:
        return np.full(len(table.labels), -1, np.int32)
    kinds = table.label_index.find(hashes_of(map(design.label_kind, table.labels.to_list())))
    return np.where(kinds == np.arange(len(kinds)), np.int32(-1), kinds)


def _problem(table: Table, design: Design, features: FeatureSet, kinds: Ints, sites: Sites) -> Problem:
    entries = np.empty((len(sites), len(features)), np.int32)
    for part in sites.parts(_SITES_AT_ONCE):
        entries[part] = table.entries(features, sites if len(sites) <= _SITES_AT_ONCE else sites.take(part)).T
    return Problem(table.first, table.label, kinds, entries, table.candidates(sites, design.shared_labels))
