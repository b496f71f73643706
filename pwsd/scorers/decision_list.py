"""Moore's decision list, after Yarowsky: of the rules that match a site, the strongest decides alone.

A rule is a table entry with its commonest label, and its strength is the log-likelihood
log((count of that label + alpha) / (count of the others + alpha)).
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pwsd.features.design import Design
from pwsd.features.sites import FeatureSet, Sites
from pwsd.features.slots import Feature
from pwsd.kernels.arrays import Doubles, Floats, Ints, Longs
from pwsd.kernels.jit import kernel
from pwsd.scorers.base import Evidence, Learned, Scorer, Scores
from pwsd.scorers.rule_pairs import RulePairs
from pwsd.scorers.settings import BuildSettings
from pwsd.tables.table import Table

if TYPE_CHECKING:
    import pyarrow as pa

    from pwsd.tables.counts import Counts

_SITES_AT_ONCE, _SITES_AT_ONCE_WITH_PAIRS = 20_000, 500


class Matches(NamedTuple):
    """Rules that match sites, and give them a label that they can take."""

    site: Ints
    entry: Ints
    feature: Ints  # A place in the design's rules.
    partner: Ints  # The second feature of a pair, or -1.
    label: Ints
    strength: Doubles


class DecisionList(Scorer):
    def __init__(self, table: Table, design: Design, settings: BuildSettings, learned: Learned) -> None:
        super().__init__(table, design, settings, learned)
        self._settings = settings
        self._features = FeatureSet(design.rules)
        self._pairs = RulePairs(self._features) if design.pair_rules else None

    @staticmethod
    def features(design: Design) -> tuple[Feature, ...]:
        return design.rules

    @staticmethod
    def extra_counts(design: Design, sites: Sites, settings: BuildSettings) -> list[Counts]:
        return [RulePairs(FeatureSet(design.rules)).count(sites, settings)] if design.pair_rules else []

    def score(self, sites: Sites) -> Scores:
        candidates = self.table.candidates(sites, self.design.shared_labels)
        entries = self.fired(sites)[0]
        if not self._settings.abstain:
            commonest = self.table.head_entries(sites)
            entries = np.where(entries >= 0, entries, np.where(commonest >= 0, commonest, self.table.all_sites_entry))
        rows = self.table.first, self.table.label, self.table.count
        return Scores(candidates, _smoothed_shares(*rows, entries.astype(np.int32), candidates, self._settings.alpha))

    def fired(self, sites: Sites) -> tuple[Ints, Ints, Doubles]:
        """Return the entry, label and strength of each site's first matching rule; or -1, -1 and 0."""
        entry, label = np.full((2, len(sites)), -1, np.int32)
        strength = np.zeros(len(sites))
        for part in self.parts(sites):
            found = self.matches(sites.take(part))
            best = _strongest(found.site, found.strength, len(entry[part]))
            for column, values in (entry, found.entry), (label, found.label), (strength, found.strength):
                column[part][best >= 0] = values[best[best >= 0]]
        return entry, label, strength

    def parts(self, sites: Sites) -> list[slice]:
        """Cut the sites into as many as `matches` should be given at once."""
        return sites.parts(_SITES_AT_ONCE_WITH_PAIRS if self._pairs else _SITES_AT_ONCE)

    def matches(self, sites: Sites) -> Matches:
        """Return the rules of one feature in the design's order, and then the pairs. Of equals, the earlier decides."""
        entries = self.table.entries(self._features, sites)
        feature, site = (places.astype(np.int32) for places in np.nonzero(entries >= 0))
        entry, partner = entries[feature, site], np.full(len(site), -1, np.int32)
        if self._pairs:
            is_mixed = (entries >= 0) & (self.table.first[entries + 1] - self.table.first[entries] > 1)
            *pairs, keys = self._pairs.keys(sites, is_mixed)
            found = self.table.index.find(keys)
            columns = zip((site, feature, partner, entry), (*pairs, found), strict=True)
            site, feature, partner, entry = (np.append(single, pair[found >= 0]) for single, pair in columns)
        label, strength = self._weigh(entry)
        candidates = self.table.candidates(sites, self.design.shared_labels)
        kept = np.flatnonzero(strength > self._settings.cutoff)
        kept = kept[(candidates[site[kept]] == label[kept, None]).any(axis=1)]
        return Matches(site[kept], entry[kept], feature[kept], partner[kept], label[kept], strength[kept])

    def evidence(self, site: Sites, label: int) -> list[Evidence]:
        found, evidence = self.matches(site), []
        for at in np.argsort(-found.strength, kind="stable"):
            feature = self.design.rules[found.feature[at]]
            if found.partner[at] >= 0:
                feature = RulePairs.paired(feature, self.design.rules[found.partner[at]])
            sign = 1 if found.label[at] == label else -1
            evidence.append(Evidence(feature, int(found.entry[at]), sign * float(found.strength[at])))
        return evidence

    def rules(self, rows: pa.Table) -> pa.Table:
        """Return the list itself, strongest first, given the model's `rows()`.

        The columns are head, position, word, label, count, others and log_likelihood.
        """
        import pyarrow as pa  # Not at the top: the filters start without it.
        import pyarrow.compute as pc

        first = self.table.first[:-1]
        entries = rows.select(["head", "position", "word"]).take(first)
        kinds = [*self.design.rules, *(self._pairs.features() if self._pairs else ())]
        is_rule = np.zeros(len(first), np.bool_)
        for by_head in False, True:
            positions = pa.array([kind.position for kind in kinds if kind.by_head == by_head], pa.string())
            is_placed = pc.is_in(entries["position"], positions).to_numpy()
            is_rule |= is_placed & (pc.not_equal(entries["head"], "").to_numpy() == by_head)
        label, strength = self._weigh(np.arange(len(first), dtype=np.int32))
        order = np.flatnonzero(is_rule & (strength > self._settings.cutoff))
        order = order[np.argsort(-strength[order], kind="stable")]
        count = np.maximum.reduceat(self.table.count, first)[order]
        added = {"label": self.table.labels.take(label[order]).to_arrow(), "count": count}
        added |= {"others": self.table.totals()[order] - count, "log_likelihood": strength[order]}
        return pa.table({**{name: entries[name].take(order) for name in entries.column_names}, **added})

    def _weigh(self, entries: Ints) -> tuple[Ints, Doubles]:
        table, settings = self.table, self._settings
        return _weigh(table.first, table.label, table.count, entries, float(settings.alpha), settings.min_rule_count)


@kernel
def _weigh(first: Ints, label: Ints, count: Longs, entries: Ints, alpha: float, least: int) -> tuple[Ints, Doubles]:
    """Return each entry's commonest label and its log-likelihood, which is 0 if the entry is too rare."""
    labels, strengths = np.empty(len(entries), np.int32), np.zeros(len(entries), np.float64)
    for at in range(len(entries)):
        total, best = 0, first[entries[at]]
        for row in range(first[entries[at]], first[entries[at] + 1]):
            total += count[row]
            best = row if count[row] > count[best] else best
        labels[at] = label[best]
        if total >= least:
            strengths[at] = np.log((count[best] + alpha) / (total - count[best] + alpha))
    return labels, strengths


@kernel
def _strongest(site: Ints, strength: Doubles, sites: int) -> Longs:
    best = np.full(sites, -1, np.int64)
    for at in range(len(site)):
        if best[site[at]] < 0 or strength[at] > strength[best[site[at]]]:
            best[site[at]] = at
    return best


@kernel
def _smoothed_shares(first: Ints, label: Ints, count: Longs, entries: Ints, candidates: Ints, alpha: float) -> Floats:
    shares = np.zeros(candidates.shape, np.float32)
    for site in range(len(entries)):
        if entries[site] >= 0:
            total = 0.0
            for column in range(candidates.shape[1]):
                if candidates[site, column] >= 0:
                    shares[site, column] = alpha
                    for row in range(first[entries[site]], first[entries[site] + 1]):
                        shares[site, column] += count[row] * (label[row] == candidates[site, column])
                    total += shares[site, column]
            for column in range(candidates.shape[1] if total else 0):
                shares[site, column] /= total
    return shares
