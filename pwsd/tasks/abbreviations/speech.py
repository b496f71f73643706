"""Choose each candidate's reading, and fit it into its sentence."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pwsd.features.sites import FeatureSet
from pwsd.features.slots import features
from pwsd.kernels.arrays import Ints
from pwsd.kernels.strings import Strings
from pwsd.scorers.base import Scorer
from pwsd.tasks.abbreviations.cases import Cases
from pwsd.tasks.abbreviations.forms import AS_WRITTEN, Form
from pwsd.tasks.abbreviations.places import Place
from pwsd.tasks.abbreviations.reading import Reading, expansion, form_at, read_cases
from pwsd.tasks.abbreviations.spacing import spaced
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.base import Request

_REMEMBERED = 100_000
_TOWN = FeatureSet(features("L2", by_head=True))
_SURE = 0.7  # Between two expansions.
_SURE_OF_EXPANDING = 0.9  # Where the form may be no abbreviation at all.


class _Known(NamedTuple):
    words: bytes
    label: bytes
    probability: float
    is_edit: bool
    keeps_stop: bool
    choice: Form | None

    @classmethod
    def of(cls, reading: Reading, form: Form | None = None) -> _Known:
        words, label, probability, keeps_stop = reading
        choice = form if form and len(form.readings) > 1 else None
        return cls((words or "").encode(), label.encode(), probability, words is not None, keeps_stop, choice)


class Speaker:
    def __init__(self, task: str, slots: tuple[str, ...], window: int) -> None:
        self._task, self._slots, self._window = task, slots, window

    def annotate(self, cases: Cases, request: Request) -> Annotations:
        readings = self._readings(cases, request)
        reading = self._with_choices(cases, readings, request.scorer)
        words, labels, probability, is_edit, keeps_stop, _ = zip(*readings, strict=True) if readings else [()] * 6
        edited = np.array(is_edit, np.bool_)[reading]
        reading = reading[edited]
        start, end = cases.start[edited], cases.end[edited] - np.array(keeps_stop, np.int32)[reading]
        start, end, new = spaced(cases.tokens.batch.texts, start, end, Strings.of_bytes(words), reading, request.taken)
        chance, places = np.array(probability, np.float32)[reading], np.arange(len(start), dtype=np.int32)
        return Annotations(self._task, start, end, reading, Strings.of_bytes(labels), chance, places, new)

    def _readings(self, cases: Cases, request: Request) -> list[_Known]:
        memory, keys = _memory(request.scorer, request.options.locale), cases.keys.tolist()
        readings = list(map(memory.get, keys))
        if new := [case for case, reading in enumerate(readings) if reading is None]:
            if len(memory) > _REMEMBERED:
                memory.clear()
            unread = [cases[case] for case in new]
            for at, case, reading in zip(new, unread, read_cases(unread, request, self._slots), strict=True):
                readings[at] = memory[keys[at]] = _Known.of(reading, form_at(case))
        return readings  # type: ignore[return-value]

    def _with_choices(self, cases: Cases, readings: list[_Known], scorer: Scorer) -> Ints:
        """Add the expansions of which the model is sure to `readings`, and return each candidate's place there."""
        places = cases.case.copy()
        choices = {case: reading.choice for case, reading in enumerate(readings) if reading.choice}
        if choices:
            asked = np.isin(places, [*choices]).nonzero()[0]
            heads = [choices[case].head for case in places[asked].tolist()]
            sites = cases.choices(asked, heads, self._slots, self._window)
            (labels, chances), towns = scorer.score(sites).best(), scorer.table.entries(_TOWN, sites)[0]
            for at, label, chance, town in zip(*(one.tolist() for one in (asked, labels, chances, towns)), strict=True):
                form, name = choices[case := int(places[at])], scorer.table.labels[label] if label >= 0 else AS_WRITTEN
                if Place.AFTER_NAME_AND_COMMA in form.place:  # Boston, MA is a state, and Jane Doe, MA is not.
                    is_sure = chance >= _SURE and town >= 0 and name in scorer.table.counts_of(town)
                else:
                    is_sure = chance >= (_SURE_OF_EXPANDING if AS_WRITTEN in form.readings else _SURE)
                if is_sure and name != AS_WRITTEN and (words := name.replace("_", " ")) in form.readings:
                    places[at] = len(readings)
                    readings.append(_Known.of(expansion(cases[case], form, words, chance)))
        return places


@lru_cache(maxsize=8)
def _memory(scorer: Scorer, locale: str) -> dict[int, _Known]:
    return {}
