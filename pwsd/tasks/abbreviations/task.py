"""Abbreviations: a site is a shortened word, and its labels are the words that it can stand for."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pwsd.features.sites import Sites
from pwsd.features.slots import slots_of
from pwsd.scorers.base import Scorer
from pwsd.tasks.abbreviations.cases import Cases
from pwsd.tasks.abbreviations.speech import Speaker
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.base import Examples, Request, Task
from pwsd.text.tokens import Tokens


class Abbreviations(Task):
    holds_gil = True  # New spellings are read in Python.

    @cached_property
    def all_slots(self) -> tuple[str, ...]:
        return slots_of((*self.design.window, *self.design.rules, *self.design.rich))

    @cached_property
    def _speaker(self) -> Speaker:
        return Speaker(self.name, self.all_slots, self.settings.window)

    def sites(self, tokens: Tokens, scorer: Scorer | None = None) -> Sites:
        return Cases.of(tokens, np.empty((0, 2), np.int64)).sites(self.all_slots, self.settings.window)

    def read_examples(self, paths: Sequence[str], encoding: str = "utf-8") -> Examples:
        from pwsd.tasks.abbreviations.examples import read_examples  # Not at the top: the filters need no readers.

        return read_examples(paths, encoding, self.sites)

    def annotate(self, tokens: Tokens, request: Request) -> Annotations:
        return self._speaker.annotate(Cases.of(tokens, request.taken), request)
