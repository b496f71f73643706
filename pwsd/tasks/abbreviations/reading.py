"""Read each distinct written form once, and remember it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pwsd.kernels.strings import Strings, hashes_of
from pwsd.tasks.abbreviations.forms import AS_WRITTEN, Form, form_of
from pwsd.tasks.abbreviations.places import Place
from pwsd.tasks.abbreviations.sites import SAID, SPELLED, are_ordinary, capital_sites
from pwsd.tasks.abbreviations.wording import address_words, code_words, symbol_words, word_words
from pwsd.tasks.base import Request

WORD, SYMBOL, ADDRESS, CODE = range(4)
_KIND_NAMES = "word", "symbol", "address", "code"
CAPITAL_RUN = re.compile(r"(?<![A-ZÀ-Þ])(?![IVX]+(?![A-Z]))([A-Z]{2,})(s\b)?(?![^\W\d_])")
_NUMBER = re.compile(r"[0-9]+")
_LEAST_FOR_SPELLING = 0.4  # A wrong word is worse than a spelled one.
_LONGEST_BY_AMPERSAND = 2  # AT&T.


class Case(NamedTuple):
    written: str
    kind: int
    place: Place


class Reading(NamedTuple):
    words: str | None  # None where the text stays.
    label: str
    probability: float = 1.0
    keeps_stop: bool = False  # Whether the form's full stop also ends the sentence, and so stays.


def form_at(case: Case) -> Form | None:
    return form_of("abbreviations", case.written, case.place) if case.kind == WORD else None


def expansion(case: Case, form: Form, words: str, probability: float = 1.0) -> Reading:
    """The reading takes the written form's capital."""
    is_title = words == form.title and Place.BEFORE_NAME in case.place
    label = words.replace(" ", "_")
    words = words[0].upper() + words[1:] if case.written[0].isupper() and "/" not in case.written else words
    return Reading(words, label, probability, _ends_sentence(case) and not is_title)


def read_cases(cases: Sequence[Case], request: Request, slots: tuple[str, ...]) -> list[Reading]:
    """Where the model is to choose among expansions, give the reading that holds if it is unsure."""
    drafts = list(map(_draft, cases))
    asked = {
        (run[1], Place.SHOUTED in case.place)
        for case, draft in zip(cases, drafts, strict=True)
        for run in CAPITAL_RUN.finditer(draft.words or "")
    }
    spelled = _chances_of_spelling(sorted(asked), request, slots)
    numbers = _number_words({number for draft in drafts for number in _NUMBER.findall(draft.words or "")}, request)
    return [_finished(case, draft, spelled, numbers) for case, draft in zip(cases, drafts, strict=True)]


def _draft(case: Case) -> Reading:
    written, kind, place = case
    if (form := form_at(case)) and len(form.readings) == 1:
        return expansion(case, form, form.readings[0])
    if kind == SYMBOL:
        return Reading(symbol_words(written, place), _KIND_NAMES[kind])
    if kind != WORD:
        return Reading((address_words if kind == ADDRESS else code_words)(written), _KIND_NAMES[kind])
    if "/" in written:
        return Reading(code_words(written), _KIND_NAMES[kind])
    words = word_words(written)
    if written.endswith(".") and words == written[:-1] and len(words) > 1 and not words.isupper():
        return Reading(None, AS_WRITTEN)  # A synthesizer may know what we do not.
    label = SPELLED if words.split() == [*words.replace(" ", "")] else _KIND_NAMES[kind]
    return Reading(words, label, keeps_stop=_ends_sentence(case))


def _finished(case: Case, draft: Reading, spelled: dict[tuple[str, bool], float], numbers: dict[str, str]) -> Reading:
    if draft.words is None:
        return draft
    chances = []

    def letters(run: re.Match[str]) -> str:
        is_initials = Place.BY_AMPERSAND in case.place and len(run[1]) <= _LONGEST_BY_AMPERSAND
        chance = 1.0 if is_initials else spelled[run[1], Place.SHOUTED in case.place]
        if chance < _LEAST_FOR_SPELLING:
            return run[0]
        chances.append(chance)
        follows_letter = run.string[: run.start()][-1:].isalpha()
        return " " * follows_letter + " ".join(run[1]) + "'s" * bool(run[2])

    words = _NUMBER.sub(lambda number: numbers[number[0]], CAPITAL_RUN.sub(letters, draft.words))
    if words + "." * draft.keeps_stop == case.written:
        return Reading(None, SAID)
    label = SPELLED if chances and case.kind == WORD else draft.label
    return Reading(words, label, min(chances, default=1.0), draft.keeps_stop)


def _ends_sentence(case: Case) -> bool:
    return case.written.endswith(".") and Place.ENDS_SENTENCE in case.place


def _chances_of_spelling(
    words: Sequence[tuple[str, bool]], request: Request, slots: tuple[str, ...]
) -> dict[tuple[str, bool], float]:
    if not words:
        return {}
    nowhere = np.zeros(len(words), np.int32)
    sites = capital_sites(words, nowhere, nowhere, slots)
    scores, table = request.scorer.score(sites), request.scorer.table
    is_spelled = scores.labels == table.label_index.find(hashes_of([SPELLED]))
    chance = (scores.probabilities * is_spelled).sum(axis=1) * ~are_ordinary(sites, table)
    return dict(zip(words, chance.tolist(), strict=True))


def _number_words(numbers: Iterable[str], request: Request) -> dict[str, str]:
    if not (ordered := sorted(numbers)):
        return {}
    found = request.consult(request.job, Strings.of(ordered))
    return dict(zip(ordered, found.replacements.take(found.replacement).to_list(), strict=True))
