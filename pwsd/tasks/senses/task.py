"""Word senses: a site is a word that the tagged examples showed to be ambiguous."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain

import numpy as np

from pwsd.annotations import Annotations
from pwsd.arrays import Hashes, Ints
from pwsd.scorers.base import Design, Scorer
from pwsd.settings import JobOptions
from pwsd.sites import Feature, Sites
from pwsd.strings import Strings, hashes_of
from pwsd.tasks.base import Examples, Task
from pwsd.tasks.senses import forms
from pwsd.tasks.senses.all_words import dictionary_rows, is_all_words
from pwsd.tasks.senses.context import describe, lee_window
from pwsd.tasks.senses.features import design
from pwsd.tasks.senses.passages import Passage, Tag
from pwsd.tasks.senses.pieces import Pieces, cut_into_pieces
from pwsd.tasks.senses.settings import Settings
from pwsd.tasks.spreadsheet import refuse
from pwsd.text.batch import Batch
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import DOCUMENT_START, Tokens

_NO_STRINGS = Strings.of(())
_SHORTEST_BASE, _LONGEST_ENDING = 3, 3


class Senses(Task):
    name = "senses"
    settings: Settings

    @cached_property
    def design(self) -> Design:
        return design(self.settings.window)

    @cached_property
    def _slots(self) -> tuple[str, ...]:
        features = (forms.FORM_AND_TAG, *self.design.window, *self.design.rules, *self.design.rich)
        return tuple(dict.fromkeys(slot for feature in features for slot in feature.slots))

    def sites(self, tokens: Tokens, scorer: Scorer | None = None) -> Sites:
        if scorer is None:
            raise ValueError("only a model can tell which words are targets")
        pieces, table = cut_into_pieces(tokens), scorer.table
        first, last, form = forms.find_forms(pieces, table)
        if not len(first):
            values = np.empty((len(self._slots), 0), np.uint64)
            return Sites(first, last, form, form, self._slots, values, first, lambda: _NO_STRINGS)
        sites = self._described(tokens, pieces, first, last, form, table.labels)
        tags = self._tags(sites)
        sites, skipped = replace(sites, head=forms.heads_of(table, form, tags)), forms.is_skipped(table, tags)
        return sites.take(~skipped | (last > first)) if skipped.any() else sites

    def read_examples(self, paths: Sequence[str]) -> Examples:
        from pwsd.tasks.senses.reading import read_files  # Not at the top: the filters start without the readers.

        return self.examples_of(list(chain.from_iterable(read_files(paths).values())))

    def examples_of(self, passages: Sequence[Passage]) -> Examples:
        batch = Batch(Strings.of_bytes([passage.text for passage in passages]))
        tokens = tokenize(batch)
        pieces = cut_into_pieces(tokens)
        placed = zip(batch.texts.offsets.tolist(), passages, strict=False)
        spans = np.array([(at + span.start, at + span.end) for at, passage in placed for span in passage.targets])
        tags = [target.tag for passage in passages for target in passage.targets]
        first, last = _pieces_within(pieces, spans[:, 0], spans[:, 1])
        refuse([f"{tags[at].where}: the target is empty" for at in np.flatnonzero(last < first)])
        spelled = list(map(forms.joined, forms.spell_forms(pieces, first, last)))
        heads = _heads(spelled, tags)
        names = Strings.of(dict.fromkeys(chain(spelled, heads, *(tag.labels for tag in tags))))
        labels = np.zeros((max(len(tag.labels) for tag in tags), len(tags)), np.uint64)
        for rank, row in enumerate(labels):
            having = [at for at, tag in enumerate(tags) if len(tag.labels) > rank]
            row[having] = hashes_of(tags[at].labels[rank] for at in having)
        sites = self._described(tokens, pieces, first, last, hashes_of(spelled) * np.array(list(map(bool, spelled))), names)
        return Examples(batch, replace(sites, head=hashes_of(heads), label=labels[0]), labels[1:])

    def annotate(self, job: str, tokens: Tokens, scorer: Scorer, options: JobOptions) -> Annotations:
        sites = self.sites(tokens, scorer)
        label, probability = scorer.score(sites).best() if len(sites) else (sites.start, np.empty(0, np.float32))
        kept = label >= 0
        columns = sites.start[kept], sites.end[kept], label[kept], scorer.table.labels, probability[kept]
        return Annotations(self.name, *columns, np.full(np.count_nonzero(kept), -1, np.int32), _NO_STRINGS)

    def with_known_heads(self, sites: Sites, scorer: Scorer) -> Sites:
        heads = forms.heads_of(scorer.table, sites.values[sites.slots.index("form")], self._tags(sites))
        return replace(sites, head=np.where((scorer.table.head_entries(sites) < 0) & (heads != 0), heads, sites.head))

    def side_counts(self, tokens: Tokens, sites: Sites) -> list[tuple[Sites, tuple[Feature, ...]]]:
        pieces = cut_into_pieces(tokens)
        first, last = _pieces_within(pieces, sites.start, sites.end)
        long_forms = forms.spell_forms(pieces, first[last > first], last[last > first])
        counts = [(replace(sites, label=sites.head), (forms.FORM, forms.FORM_AND_TAG))]
        if long_forms:
            counts.append((forms.steps_to(long_forms), (forms.LONGER_FORM,)))
        return [*counts, *dictionary_rows()] if self.settings.wordnet and is_all_words(sites) else counts

    def _described(self, tokens: Tokens, pieces: Pieces, first: Ints, last: Ints, form: Hashes, names: Strings) -> Sites:
        """Return sites without heads or labels. `names` must spell those, and the forms of several words."""
        words = pieces.words
        slots, spellings = describe(tokens, pieces, first, last)
        slots |= lee_window(words, first, last, max(self.settings.window, 3)) | {"form": form}
        values = np.array([slots[name] for name in self._slots])
        document = np.flatnonzero(words.has(DOCUMENT_START)).searchsorted(first, "right").astype(np.int32)
        none, spell_all = np.zeros(len(first), np.uint64), cache(lambda: Strings.joined([spellings(), names]))
        return Sites(words.start[first], words.end[last], none, none, self._slots, values, document, spell_all)

    @staticmethod
    def _tags(sites: Sites) -> Hashes:
        return sites.values[sites.slots.index("tag")]


def _pieces_within(pieces: Pieces, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    first, after = pieces.words.end.searchsorted(start, "right"), pieces.words.start.searchsorted(end)
    return first.astype(np.int32), (after - 1).astype(np.int32)


def _heads(spelled: Sequence[str], tags: Sequence[Tag]) -> list[str]:
    """Name the word of each example. Without a lemma, "banks" joins "bank" if the two have a label in common."""
    labels = defaultdict(set)
    for form, tag in zip(spelled, tags, strict=True):
        if not tag.head:
            labels[form].add(tag.labels[0])
    bases: dict[str, str] = {}
    for form in sorted(labels):
        shorter = (form[:size] for size in range(max(len(form) - _LONGEST_ENDING, _SHORTEST_BASE), len(form)))
        bases[form] = next((bases[base] for base in shorter if labels.get(base, set()) & labels[form]), form)
    return [tag.head or bases[form] or "URL" for form, tag in zip(spelled, tags, strict=True)]


TASK = Senses
