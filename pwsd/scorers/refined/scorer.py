"""The refined scorer. With few examples a weight for each row does best, and with many a small network."""

from pwsd.features.design import Design
from pwsd.features.sites import Sites
from pwsd.scorers.base import Evidence, Learned, Scorer, Scores
from pwsd.scorers.refined.network import NetworkScorer
from pwsd.scorers.refined.weights import WeightsScorer, fit_weights
from pwsd.scorers.settings import BuildSettings
from pwsd.tables.table import Table


class RefinedScorer(Scorer):
    calibrated = True
    features = staticmethod(WeightsScorer.features)
    extra_counts = staticmethod(WeightsScorer.extra_counts)
    fit = staticmethod(fit_weights)

    def __init__(self, table: Table, design: Design, settings: BuildSettings, learned: Learned) -> None:
        super().__init__(table, design, settings, learned)
        fitted_class = NetworkScorer if "vectors" in learned else WeightsScorer
        self._fitted: Scorer = fitted_class(table, design, settings, learned)

    def score(self, sites: Sites) -> Scores:
        return self._fitted.score(sites)

    def evidence(self, site: Sites, label: int) -> list[Evidence]:
        return self._fitted.evidence(site, label)
