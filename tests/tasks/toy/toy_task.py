"""A whole task outside the package: "then" against "than", learned from raw text."""

import numpy as np

from pwsd.features.design import Design
from pwsd.features.sites import Sites
from pwsd.features.slots import places_around, word_window
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.base import Task
from pwsd.tasks.settings import CorpusSettings
from pwsd.tasks.spec import Job, TaskSpec
from pwsd.text.tokens import window

HEAD = Strings.of(["then/than"])


def design(settings):
    near = word_window(1)
    return Design(word_window(settings.window), near, near, shared_labels=True)


class ThenOrThan(Task):
    def sites(self, tokens, scorer=None):
        at = np.flatnonzero(np.isin(tokens.word, hashes_of(["then", "than"])))
        slots = tuple(places_around(self.settings.window))
        values = window(tokens, tokens.word, at, at, [int(slot[1:]) * (-1 if "L" in slot else 1) for slot in slots])
        columns = tokens.start[at], tokens.end[at], HEAD.hashes().repeat(len(at)), tokens.word[at]
        return Sites(*columns, slots, values, lambda: Strings.joined([tokens.spellings(), HEAD]))

    def annotate(self, tokens, request):
        sites, labels = self.sites(tokens), request.scorer.table.labels
        label, probability = request.scorer.score(sites).best()
        return Annotations(self.name, sites.start, sites.end, label, labels, probability, label, labels)


SPEC = TaskSpec("toy_task:ThenOrThan", (Job("compare", "Mend then and than.", priority=1),), CorpusSettings, design)
