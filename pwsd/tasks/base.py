"""What a task must say about itself. Counting, storage, scoring and evaluation do the rest."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from pwsd.features.design import Design, Feature
from pwsd.features.sites import Sites
from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Hashes
from pwsd.scorers.base import Scorer
from pwsd.scorers.settings import BuildSettings
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.settings import JobOptions
from pwsd.text.tokens import Tokens

SideCounts = list[tuple[Sites, tuple[Feature, ...]]]


@dataclass(frozen=True)
class Examples:
    """Sites with gold labels, and the text in which they stand."""

    batch: Batch
    sites: Sites
    other_labels: Hashes | None = None  # [alternative, site]: labels that are also right, padded with 0.


class Task(ABC):
    name: ClassVar[str]

    def __init__(self, settings: BuildSettings) -> None:
        self.settings = settings

    @property
    @abstractmethod
    def design(self) -> Design: ...

    @abstractmethod
    def sites(self, tokens: Tokens, scorer: Scorer | None = None) -> Sites:
        """Find the sites of raw text, with whatever labels the text itself shows.

        A task whose targets are learned finds them in the scorer's table.
        """

    @abstractmethod
    def read_examples(self, paths: Sequence[str], encoding: str = "utf-8") -> Examples:
        """Read files of gold labels, for training or for evaluation."""

    @abstractmethod
    def annotate(self, job: str, tokens: Tokens, scorer: Scorer, options: JobOptions) -> Annotations: ...

    def with_known_heads(self, sites: Sites, scorer: Scorer) -> Sites:
        """Give gold sites the heads by which a model knows them, where its examples named them otherwise."""
        return sites

    def side_counts(self, tokens: Tokens, sites: Sites) -> SideCounts:
        """Return what else to count into the tables for `annotate` to look up, such as the sounds of words."""
        return []

    def counted_sites(self, tokens: Tokens) -> tuple[Sites, SideCounts]:
        """Return `sites` and `side_counts` together, which a task may find with less work."""
        sites = self.sites(tokens)
        return sites, self.side_counts(tokens, sites)
