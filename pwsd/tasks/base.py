"""What a task must say about itself. Counting, storage, scoring and evaluation do the rest."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import ClassVar

import numpy as np

from pwsd.features.sites import Sites
from pwsd.features.slots import Feature
from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Hashes, Longs
from pwsd.kernels.strings import Strings
from pwsd.scorers.base import Scorer, Start
from pwsd.tables.table import Table
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.settings import JobOptions
from pwsd.tasks.spec import Definition
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import Tokens

SideCounts = list[tuple[Sites, tuple[Feature, ...]]]


@dataclass(frozen=True)
class Examples:
    """Sites with gold labels, and the text in which they stand."""

    batch: Batch
    sites: Sites
    other_labels: Hashes | None = None  # [alternative, site]: labels that are also right, padded with 0.


@dataclass(frozen=True)
class Request:
    """What a task is asked to do with some text."""

    job: str
    scorer: Scorer
    options: JobOptions
    consult: Callable[[str, Strings], Annotations]  # Runs another task's job on some texts, with the same options.
    # [span, start or end], in order: what the user's lexicon, or another task in the same job, has read already.
    taken: Longs = field(default_factory=lambda: np.empty((0, 2), np.int64))


class Task(ABC):
    holds_gil: ClassVar[bool] = False  # Whether much of its work is done in Python, so that threads would not help.

    def __init__(self, definition: Definition) -> None:
        self.definition, self.name, self.settings = definition, definition.task, definition.settings
        self.design, self.language = definition.design, definition.language

    @abstractmethod
    def sites(self, tokens: Tokens, scorer: Scorer | None = None) -> Sites:
        """Find the sites of raw text, with whatever labels the text itself shows.

        A task whose targets are learned finds them in the scorer's table.
        """

    def read_examples(self, paths: Sequence[str], encoding: str = "utf-8") -> Examples:
        """Read files of gold labels, for training or for evaluation. By default, corpora that show their labels."""
        from pwsd.formats.examples.loading import load_texts  # Not at the top: the filters start without the readers.

        batch = Batch(Strings.of(chain.from_iterable(load_texts(paths, encoding).values())))
        return Examples(batch, self.sites(tokenize(batch)))

    @abstractmethod
    def annotate(self, tokens: Tokens, request: Request) -> Annotations: ...

    def with_known_heads(self, sites: Sites, scorer: Scorer) -> Sites:
        """Give gold sites the heads by which a model knows them, where its examples named them otherwise."""
        return sites

    def chance_of_site(self, scorer: Scorer) -> float:
        """Return how often a site that is found in raw text has the right head."""
        return 1.0

    def gloss(self, label: str) -> str | None:
        """Return what a label means, where its name does not say."""
        return None

    def side_counts(self, tokens: Tokens, sites: Sites) -> SideCounts:
        """Return what else to count into the tables for `annotate` to look up, such as the sounds of words."""
        return []

    def start_of_fit(self, table: Table, sites: Sites) -> Start | None:
        """Return what the task knows of the rows' weights, besides what the sites teach."""
        return None

    def counted_sites(self, tokens: Tokens) -> tuple[Sites, SideCounts]:
        """Return `sites` and `side_counts` together, which a task may find with less work."""
        sites = self.sites(tokens)
        return sites, self.side_counts(tokens, sites)
