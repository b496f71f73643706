"""What every scorer offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from pwsd.features.design import Design
from pwsd.features.sites import Sites
from pwsd.features.slots import Feature
from pwsd.kernels.arrays import Floats, Ints
from pwsd.scorers.settings import BuildSettings
from pwsd.tables.table import Table

if TYPE_CHECKING:
    from pwsd.tables.counts import Counts

Learned = Mapping[str, Any]  # Named NumPy arrays that a scorer keeps in a model, beside the counts.


@dataclass(frozen=True)
class Scores:
    """[site, candidate] arrays. With shared labels, a column holds the same label at every site."""

    labels: Ints  # Places in the table's labels, padded with -1.
    probabilities: Floats  # A row sums to 1, or to 0 where the scorer has no answer.

    def best(self) -> tuple[Ints, Floats]:
        """Return each site's label, or -1, and its probability."""
        sites, column = np.arange(len(self.labels)), self.probabilities.argmax(axis=1)
        probability = self.probabilities[sites, column]
        return np.where(probability > 0, self.labels[sites, column], -1).astype(np.int32), probability


@dataclass(frozen=True)
class Evidence:
    """A table row's part in one decision."""

    feature: Feature
    entry: int  # Its place in the table.
    weight: float  # For the label asked about if positive, against it if negative, on the scorer's own scale.


@dataclass(frozen=True)
class Start:
    """What is known before any site is seen: from a dictionary, or from the model that a build adds to."""

    weights: Floats  # [row]
    pliancy: Floats  # [entry]: how readily its weights move, from 0 to 1.
    run: int = 1  # So many neighbouring sites are alike, as those of one document are, and are held out together.


class Scorer(ABC):
    """Turns a table into probabilities. A site's result never depends on the other sites."""

    calibrated: ClassVar[bool] = False  # Whether its probabilities are frequencies, not just a ranking.

    def __init__(self, table: Table, design: Design, settings: BuildSettings, learned: Learned) -> None:
        self.table = table
        self.design = design

    @staticmethod
    @abstractmethod
    def features(design: Design) -> tuple[Feature, ...]:
        """Return what must be counted for this scorer, besides `ALL_SITES` and `HEAD`."""

    @staticmethod
    def extra_counts(design: Design, sites: Sites, settings: BuildSettings) -> list[Counts]:
        """Return further rows, whose features only the tagged examples can tell."""
        return []

    @staticmethod
    def fit(table: Table, design: Design, sites: Sites, start: Start | None = None) -> Learned:
        """Return what the scorer learns on top of the table, from the sites that the table counts."""
        return {}

    @abstractmethod
    def score(self, sites: Sites) -> Scores: ...

    @abstractmethod
    def evidence(self, site: Sites, label: int) -> list[Evidence]:
        """Return the rows behind the decision at a single site, weightiest first."""
