"""Word senses: a site is a word that the tagged examples showed to be ambiguous."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

import numpy as np

from pwsd.english.lookup import look_up
from pwsd.features.sites import Sites
from pwsd.features.slots import places_around, slots_of
from pwsd.formats.batch import Batch
from pwsd.formats.examples.passages import Passage, Tag, refuse
from pwsd.kernels.arrays import Hashes, Ints
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.scorers.base import Scorer, Start
from pwsd.scorers.settings import MAX_WINDOW
from pwsd.tables.table import Table
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.base import Examples, Request, SideCounts, Task
from pwsd.tasks.senses import all_words, forms, lemmas, sounds
from pwsd.tasks.senses.context import TargetSentences, describe
from pwsd.tasks.senses.heads import name_heads
from pwsd.tasks.senses.pieces import Pieces, cut_into_pieces
from pwsd.tasks.senses.settings import Settings
from pwsd.tasks.senses.wordnet import gloss_of
from pwsd.tasks.spec import Definition
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import Tokens, window

_NO_STRINGS = Strings.of(())


class Senses(Task):
    settings: Settings

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        named = dict.fromkeys([*forms.SLOTS, *slots_of(self.design.window + self.design.rules + self.design.rich)])
        words = [slot for slot in named if slot in places_around(MAX_WINDOW)]
        self._offsets = np.array([int(slot[1:]) * (-1 if slot[0] == "L" else 1) for slot in words], np.int32)
        self._context_slots = tuple(slot for slot in named if "." in slot)
        self._slots = ("form", *words, *self._context_slots, sounds.SLOT)

    def sites(self, tokens: Tokens, scorer: Scorer | None = None) -> Sites:
        if scorer is None:
            raise ValueError("only a model can tell which words are targets")
        pieces, table = cut_into_pieces(tokens), scorer.table
        stems = lemmas.stems_of(pieces, self.language) if forms.finds_inflections(table) else None
        first, last, form = forms.find_forms(pieces, table, stems)
        if not len(first):
            values = np.empty((len(self._slots), 0), np.uint64)
            return Sites(first, last, form, form, self._slots, values, lambda: _NO_STRINGS)
        targets = pieces.owner.take(first)
        sentences = TargetSentences(tokens, targets, self.language)
        sites = self._described(sentences, pieces, first, last, form, table.labels)
        if stems is None:
            heads, skipped = forms.heads_of(table, sites)
        else:
            heads, skipped = lemmas.heads_of(table, sites, np.where(last == first, stems[first], form))
        skipped &= last == first
        if self.settings.english_only:
            skipped |= sentences.foreign_tokens().take(targets)
        sites = replace(sites, head=heads)
        return sites.take(~skipped) if skipped.any() else sites

    def read_examples(self, paths: Sequence[str], encoding: str = "utf-8") -> Examples:
        from pwsd.tasks.senses.reading import read_files  # Not at the top: the filters start without the readers.

        return self.examples_of(list(chain.from_iterable(read_files(paths, encoding).values())))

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
        known = look_up(pieces.words, self.language)
        english = np.flatnonzero(known.is_common[first] & (first == last))
        heads = name_heads(spelled, {spelled[at]: int(known.stem[first[at]]) for at in english}, tags)
        said = [tag.pronunciation for tag in tags]
        names = Strings.of(dict.fromkeys(chain(spelled, heads, said, *(tag.labels for tag in tags))))
        form, labels = hashes_of(spelled) * np.array(list(map(bool, spelled))), _ranked_labels(tags)
        sentences = TargetSentences(tokens, pieces.owner.take(first), self.language)
        sites = self._described(sentences, pieces, first, last, form, names)
        sites.values[-1] = hashes_of(said) * np.array(list(map(bool, said)))
        return Examples(batch, replace(sites, head=hashes_of(heads), label=labels[0]), labels[1:])

    def annotate(self, tokens: Tokens, request: Request) -> Annotations:
        sites = self.sites(tokens, scorer := request.scorer)
        if not len(sites):
            none = sites.start
            return Annotations(
                self.name, none, none, none, _NO_STRINGS, np.empty(0, np.float32), none, _NO_STRINGS, _NO_STRINGS
            )
        scores = scorer.score(sites)
        label, probability = scores.best()
        kept = label >= 0
        if request.job == "speak":  # A synthesizer knows a form that has one reading.
            kept &= (scores.labels >= 0).sum(axis=1) > 1
        sites = sites if kept.all() else sites.take(kept)
        label, labels, said = sounds.labels_with_sounds(scorer.table, sites, label[kept])
        columns = sites.start, sites.end, label, labels, probability[kept] * self.chance_of_site(scorer)
        found = Annotations(self.name, *columns, np.full(len(sites), -1, np.int32), _NO_STRINGS, said)
        return sounds.as_edits(found, tokens, request.taken) if request.job == "speak" else found

    def with_known_heads(self, sites: Sites, scorer: Scorer) -> Sites:
        heads, _ = forms.heads_of(scorer.table, sites)
        return replace(sites, head=np.where((scorer.table.head_entries(sites) < 0) & (heads != 0), heads, sites.head))

    def chance_of_site(self, scorer: Scorer) -> float:
        return lemmas.CHANCE_OF_HEAD if forms.finds_inflections(scorer.table) else 1.0

    def gloss(self, label: str) -> str | None:
        return gloss_of(label)

    def side_counts(self, tokens: Tokens, sites: Sites) -> SideCounts:
        counts, pieces, named = sounds.sound_rows(sites), cut_into_pieces(tokens), sites
        if self._takes_dictionary(sites):
            rows, unfound = all_words.dictionary_rows(pieces, sites, self.language)
            counts += rows + lemmas.part_rows(sites)
            named = sites.take(~np.isin(sites.head, unfound))
        counts.append((replace(named, label=named.head), (forms.FORM, forms.FORM_AND_TAG)))
        first, last = _pieces_within(pieces, sites.start, sites.end)
        if long_forms := forms.spell_forms(pieces, first[last > first], last[last > first]):
            counts.append((forms.steps_to(long_forms), (forms.LONGER_FORM,)))
        if acronyms := forms.acronym_rows(sites):
            counts.append((forms.spelled_sites(acronyms, forms.SKIPPED_SHAPE.slots), (forms.SKIPPED_SHAPE,)))
        return counts

    def start_of_fit(self, table: Table, sites: Sites) -> Start | None:
        return all_words.start_by_rank(table) if self._takes_dictionary(sites) else None

    def _takes_dictionary(self, sites: Sites) -> bool:
        return self.settings.wordnet and all_words.is_all_words(sites)

    def _described(
        self, sentences: TargetSentences, pieces: Pieces, first: Ints, last: Ints, form: Hashes, names: Strings
    ) -> Sites:
        """Return sites without heads or labels. `names` must spell those, and the forms of several words."""
        words = pieces.words
        context, spellings = describe(sentences, pieces, first, last, self._context_slots)
        none = np.zeros(len(first), np.uint64)
        values = np.concatenate(
            [form[None], window(words, words.word, first, last, self._offsets), context, none[None]]
        )
        spell_all = cache(lambda: Strings.joined([spellings(), names]))
        return Sites(words.start[first], words.end[last], none, none, self._slots, values, spell_all)


def _pieces_within(pieces: Pieces, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    first, after = pieces.words.end.searchsorted(start, "right"), pieces.words.start.searchsorted(end)
    return first.astype(np.int32), (after - 1).astype(np.int32)


def _ranked_labels(tags: Sequence[Tag]) -> Hashes:
    """Return [rank, example], padded with 0."""
    labels = np.zeros((max(len(tag.labels) for tag in tags), len(tags)), np.uint64)
    for rank, row in enumerate(labels):
        having = [at for at, tag in enumerate(tags) if len(tag.labels) > rank]
        row[having] = hashes_of(tags[at].labels[rank] for at in having)
    return labels
