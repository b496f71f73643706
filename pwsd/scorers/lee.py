"""Lee's scorer: the weighted sum of P(label | word at a position), for each head apart."""

import numpy as np

from pwsd.features.design import Design
from pwsd.features.sites import FeatureSet, Sites
from pwsd.features.slots import HEAD, Feature
from pwsd.kernels.arrays import Doubles, Floats
from pwsd.kernels.jit import kernel
from pwsd.scorers.base import Evidence, Learned, Scorer, Scores
from pwsd.scorers.settings import BuildSettings
from pwsd.tables.table import Table

# Too light to outweigh a match: the head's own counts settle ties, and decide where nothing matches.
_HEAD_WEIGHT = 1e-9


class LeeScorer(Scorer):
    def __init__(self, table: Table, design: Design, settings: BuildSettings, learned: Learned) -> None:
        super().__init__(table, design, settings, learned)
        self._features = FeatureSet([*design.window, HEAD])
        self._weights = np.array([*np.repeat(settings.window_weights(), 2), _HEAD_WEIGHT])
        all_sites = table.counts_of(table.all_sites_entry)
        default = (
            design.default_label if design.default_label in all_sites else max(all_sites, key=all_sites.__getitem__)
        )
        self._default = table.labels.to_list().index(default)

    @staticmethod
    def features(design: Design) -> tuple[Feature, ...]:
        return design.window

    def score(self, sites: Sites) -> Scores:
        labels = self.table.candidates(sites, self.design.shared_labels)
        entries = self.table.entries(self._features, sites)
        sums = self.table.weighted_shares(entries, self._weights, labels)
        unknown = np.flatnonzero(entries[-1] < 0)
        sums[unknown] = labels[unknown] == self._default
        return Scores(labels, _normalized(sums))

    def evidence(self, site: Sites, label: int) -> list[Evidence]:
        found = []
        entries = self.table.entries(self._features, site)[:, 0].tolist()
        for feature, weight, entry in zip(self._features.features, self._weights.tolist(), entries, strict=True):
            if counts := self.table.counts_of(entry):
                share = counts.get(self.table.labels[label], 0) / sum(counts.values())
                found.append(Evidence(feature, entry, weight * share))
        return sorted(found, key=lambda evidence: -evidence.weight)


@kernel
def _normalized(sums: Doubles) -> Floats:
    probabilities = np.zeros(sums.shape, np.float32)
    for site in range(len(sums)):
        total, best = 0.0, 0
        for column in range(sums.shape[1]):
            total += sums[site, column]
            best = column if sums[site, column] > sums[site, best] else best
        if total > 0:
            for column in range(sums.shape[1]):
                probabilities[site, column] = sums[site, column] / total
            for column in range(best):
                if probabilities[site, column] == probabilities[site, best]:
                    probabilities[site, column] *= np.float32(1 - 2**-23)  # Rounding must not undo a settled tie.
    return probabilities
