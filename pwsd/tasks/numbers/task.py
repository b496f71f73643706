"""Number senses: a site is a number with the signs and units that belong to it, and its head is its form."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pwsd.features.sites import Sites
from pwsd.features.slots import HEAD, Feature, slots_of
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.scorers.base import Scorer
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.base import Examples, Request, Task
from pwsd.tasks.numbers.choosing import SENSE_NAMES, choose_senses
from pwsd.tasks.numbers.context import Numbers
from pwsd.tasks.numbers.forms import SENSES
from pwsd.tasks.numbers.reading import ALL_FORMS
from pwsd.tasks.numbers.spans import find_spans
from pwsd.tasks.numbers.speech import readings
from pwsd.text.tokens import Tokens

_WORD = SENSES.index("WORD")
_NO_STRINGS = Strings.of(())


class NumberSenses(Task):
    holds_gil = True  # Numbers are read in Python.

    @cached_property
    def all_slots(self) -> tuple[str, ...]:
        return slots_of((*self.design.window, *self.design.rules, *self.design.rich))

    def sites(self, tokens: Tokens, scorer: Scorer | None = None) -> Sites:
        numbers = Numbers(find_spans(tokens), self.language)
        return numbers.sites(self.all_slots, np.arange(len(numbers.spans)))

    def read_examples(self, paths: Sequence[str], encoding: str = "utf-8") -> Examples:
        from pwsd.tasks.numbers.examples import read_examples  # Not at the top: the filters start without the readers.

        return read_examples(paths, encoding, self.all_slots, self.language)

    def side_counts(self, tokens: Tokens, sites: Sites) -> list[tuple[Sites, tuple[Feature, ...]]]:
        """Count its usual sense once for each form that the examples lack, so that every number has an answer."""
        usual = {form.head: form.usual_sense for form in ALL_FORMS}
        heads, senses, nowhere = hashes_of(usual), hashes_of(usual.values()), np.zeros(len(usual), np.int32)
        spellings, no_values = Strings.of([*usual, *SENSES]), np.empty((0, len(usual)), np.uint64)
        forms = Sites(nowhere, nowhere, heads, senses, (), no_values, lambda: spellings)
        return [(forms.take(~np.isin(heads, sites.head)), (HEAD,))]

    def annotate(self, tokens: Tokens, request: Request) -> Annotations:
        spans = find_spans(tokens)
        if not len(spans):
            none = spans.start
            return Annotations(self.name, none, none, none, SENSE_NAMES, np.empty(0, np.float32), none, _NO_STRINGS)
        numbers = Numbers(spans, self.language)
        sense, probability = choose_senses(numbers, request.scorer)
        kept = sense != _WORD
        if request.job == "speak":
            replacement, replacements = readings(numbers, sense, request.options.locale)
        else:
            replacement, replacements = np.full(len(spans), -1, np.int32), _NO_STRINGS
            kept &= (probability > 0) | (not self.settings.abstain)
        columns = spans.start[kept], spans.end[kept], sense[kept], SENSE_NAMES, probability[kept]
        return Annotations(self.name, *columns, replacement[kept], replacements)
