"""Articles: a site is the start of a noun phrase, and its label is the article that the text has there."""

from collections.abc import Sequence

import numpy as np

from pwsd.english.analysis import Analysis, analyse
from pwsd.english.stripping import ARTICLE_BITS, IN_TITLE
from pwsd.features.sites import Sites
from pwsd.kernels.arrays import Ints, Longs
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.scorers import scorer_class
from pwsd.scorers.base import Scorer
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.articles.editing import choose_changes
from pwsd.tasks.articles.settings import Settings
from pwsd.tasks.articles.slots import SLOT_VALUE_NAMES, Slots, Spans
from pwsd.tasks.articles.sound import sound_counts
from pwsd.tasks.articles.writing import as_edits
from pwsd.tasks.base import Examples, Request, SideCounts, Task
from pwsd.tasks.spec import Definition
from pwsd.text.tokens import Tokens

# By the number of classes: the labels of no article, a, an and the. With two, a phrase without one is no example.
_LABELS = {2: ("", "a/an", "a/an", "the"), 3: ("none", "a/an", "a/an", "the"), 4: ("none", "a", "an", "the")}


class ArticleTask(Task):
    settings: Settings

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        names = _LABELS[self.settings.classes]
        self._label_names = Strings.of(filter(None, names))
        # Indexed by a word's notes. An article that belongs to a title is no example either.
        self._labels = np.zeros(2 * IN_TITLE, np.uint64)
        self._labels[: len(names)] = hashes_of(names) * np.array([bool(name) for name in names])
        self._slots: dict[type[Scorer] | None, Slots] = {}

    def sites(self, tokens: Tokens, scorer: Scorer | None = None) -> Sites:
        return self._phrase_sites(analyse(tokens, self.language), slice(None), scorer)

    def counted_sites(self, tokens: Tokens) -> tuple[Sites, SideCounts]:
        analysis = analyse(tokens, self.language)
        return self._phrase_sites(analysis, slice(None), None), [sound_counts(analysis)]

    def side_counts(self, tokens: Tokens, sites: Sites) -> SideCounts:
        return [sound_counts(analyse(tokens, self.language))]

    def sites_at(self, analysis: Analysis, first: Ints, head: Ints, last: Ints) -> Sites:
        """Return the sites of phrases that someone else found, given as places among the analysis's words."""
        phrases = analysis.phrases
        chances = np.zeros((2, len(analysis.words)), np.float32)
        chances[:, phrases.start] = phrases.confidence, phrases.phrase_probability
        first, head, last = (np.ascontiguousarray(places, np.int32) for places in (first, head, last))
        return self._sites(analysis, Spans(first, head, last, chances.take(first, axis=1)), None)

    def read_examples(self, paths: Sequence[str], encoding: str = "utf-8") -> Examples:
        from pwsd.tasks.articles.gold import read_examples  # Not at the top: the filters read no examples.

        return read_examples(paths, encoding, self.sites, self.sites_at, self.language)

    def annotate(self, tokens: Tokens, request: Request) -> Annotations:
        analysis = analyse(tokens, self.language)
        changes = choose_changes(analysis, lambda chosen: self._phrase_sites(analysis, chosen, request.scorer), request)
        return as_edits(analysis, self.language, *changes)

    def _phrase_sites(self, analysis: Analysis, chosen: Longs | slice, scorer: Scorer | None) -> Sites:
        phrases = analysis.phrases
        chances = np.array([phrases.confidence[chosen], phrases.phrase_probability[chosen]])
        spans = Spans(phrases.start[chosen], phrases.head[chosen], phrases.last[chosen], chances)
        return self._sites(analysis, spans, scorer)

    def _sites(self, analysis: Analysis, spans: Spans, scorer: Scorer | None) -> Sites:
        words, slots = analysis.words, self._slots_for(scorer)
        return Sites(
            start=words.start.take(spans.first),
            end=words.end.take(spans.last),
            head=analysis.lemmas_at(spans.head),
            label=self._labels.take(analysis.notes.take(spans.first) & (ARTICLE_BITS | IN_TITLE)),
            slots=slots.names,
            values=slots.values(analysis, spans),
            spellings=lambda: Strings.joined([analysis.spellings(), SLOT_VALUE_NAMES, self._label_names]),
        )

    def _slots_for(self, scorer: Scorer | None) -> Slots:
        """Note only what one scorer reads, or else what any of the model's scorers does."""
        kind = type(scorer) if scorer else None
        if kind not in self._slots:
            kinds = [kind] if kind else [scorer_class(name) for name in self.settings.scorers()]
            self._slots[kind] = Slots(feature for one in kinds for feature in one.features(self.design))
        return self._slots[kind]
