"""What WordNet adds to a model of all words: the words and senses that no example shows."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import compress

import numpy as np

from pwsd.english.inflection import regular_forms
from pwsd.english.lexicon import Lexicon
from pwsd.english.lookup import TAG_NAMES, look_up
from pwsd.english.tags import Tag
from pwsd.features.sites import Sites
from pwsd.features.slots import HEAD, Feature
from pwsd.formats.language import Language
from pwsd.kernels.arrays import Hashes
from pwsd.kernels.strings import hashes_of
from pwsd.scorers.base import Start
from pwsd.tables.table import Table
from pwsd.tasks.base import SideCounts
from pwsd.tasks.senses import forms
from pwsd.tasks.senses.context import ARTICLE_TAG
from pwsd.tasks.senses.pieces import Pieces
from pwsd.tasks.senses.wordnet import head_of, lexicographer_file, sense_numbers

_FEWEST_HEADS = 200  # Fewer are a chosen sample, whose user wants no other word tagged.
_ENDINGS = {"n": ("s",), "v": ("s", "ed", "ing"), "a": ("er", "est"), "r": ()}
_SHORTEST_STEM, _FULL_VOTE = 3, 5
_CONTENT_TAGS = {
    *(Tag.NOUN, Tag.PLURAL_NOUN, Tag.ADJECTIVE, Tag.COMPARATIVE, Tag.SUPERLATIVE, Tag.ORDINAL, Tag.ADVERB),
    *(Tag.VERB, Tag.VERB_S, Tag.PAST, Tag.PARTICIPLE, Tag.GERUND, Tag.BE),
}
_FALL_WITH_RANK = 0.6  # A sense's chance, before any example, is its rank to the minus this.
_SITES_OF_A_DOCUMENT = 1000


def is_all_words(sites: Sites) -> bool:
    labels = np.unique(sites.label)
    if len(labels) < _FEWEST_HEADS:
        return False
    return len(set(map(head_of, sites.spelled(labels))) - {None}) >= _FEWEST_HEADS


def dictionary_rows(pieces: Pieces, sites: Sites, language: Language) -> tuple[SideCounts, Hashes]:
    """Return what to count, and the heads that are not to be looked for in raw text."""
    first_senses = _first_senses()
    spelled = {head: head[:-2].replace("-", "_") for head in first_senses}
    balance = _phrase_balance(set(spelled.values()), pieces, sites, language)
    plain = {head for head, form in spelled.items() if not balance[form] > 0 and _is_sum_of_parts(head, first_senses)}
    unfound = plain | {head for head, form in spelled.items() if balance[form] < 0}
    spelled = {head: form for head, form in spelled.items() if head not in unfound}
    senses = ((head_of(key) or "", key, rank) for key, rank in sense_numbers().items())
    # Without these, "in" would be an inch and "John" a lavatory.
    skipped = [ARTICLE_TAG, *(TAG_NAMES[tag] for tag in Tag if tag not in _CONTENT_TAGS)]
    rows: dict[Feature, Sequence[Sequence[str]]] = {
        HEAD: [(head, key) for head, key, rank in senses for _ in range(1 + (rank == 1))],
        forms.FORM: [("", head, form) for head, form in (*spelled.items(), *_missed_inflections(spelled, language))],
        forms.SKIPPED_TAG: [("", "none", tag) for tag in skipped],
        forms.INFLECTED: [("", "all")],
    }
    steps = forms.steps_to(form.split("_") for form in set(spelled.values()))
    counts: SideCounts = [(forms.spelled_sites(listed, feature.slots), (feature,)) for feature, listed in rows.items()]
    return [*counts, (steps, (forms.LONGER_FORM,))], hashes_of(unfound)


def _first_senses() -> dict[str, str]:
    return {head_of(key) or "": key for key, rank in sense_numbers().items() if rank == 1}


def _is_sum_of_parts(head: str, first_senses: Mapping[str, str]) -> bool:
    """A "church bell" is a thing, as a bell is, so its words have senses of their own. A "hot dog" is no animal."""
    *before, last = head.split("_")
    of_last = first_senses.get(last, "") if len(before) == 1 and last.endswith("-n") else ""
    return lexicographer_file(of_last) == lexicographer_file(first_senses[head])


def _phrase_balance(spelled: Collection[str], pieces: Pieces, sites: Sites, language: Language) -> Counter[str]:
    """Weigh for each form of several words how often the examples tag it whole against how often not, as "go to"."""
    phrases = {tuple(hashes_of(form.split("_")).tolist()): form for form in spelled if "_" in form}
    openings, longest = {words[:2] for words in phrases}, max(map(len, phrases), default=0)
    words, stems = pieces.spelled.tolist(), look_up(pieces.words, language).stem.tolist()
    starts, ends = pieces.words.start.tolist(), pieces.words.end.tolist()
    tagged = dict(zip(sites.start.tolist(), sites.end.tolist(), strict=True))
    balance: Counter[str] = Counter()
    for at in range(len(words) - 1):
        for first in {words[at], stems[at]}:
            for last in range(at + 1, min(at + longest, len(words))) if (first, words[at + 1]) in openings else ():
                if form := phrases.get((first, *words[at + 1 : last + 1])):
                    # Where no part is tagged, the text may be one in which only verbs are.
                    against = _FULL_VOTE if any(start in tagged for start in starts[at : last + 1]) else 1
                    balance[form] += _FULL_VOTE if tagged.get(starts[at]) == ends[last] else -against
    return balance


def _missed_inflections(spelled: Mapping[str, str], language: Language) -> Iterator[tuple[str, str]]:
    """Yield the heads of the regular forms that the lexicon knows as words, but without a stem."""
    lexicon = Lexicon.load(language["lexicon.npz"])
    is_bare = lexicon.stem_entry == np.arange(len(lexicon.keys))
    bare = set(compress(lexicon.words.to_list(), is_bare.tolist()))
    for head, form in spelled.items():
        for ending in _ENDINGS[head[-1]] if len(form) >= _SHORTEST_STEM else ():
            yield from ((head, word) for word in sorted(bare.intersection(regular_forms(form, ending))))


def start_by_rank(table: Table) -> Start:
    """WordNet lists a word's senses commonest first."""
    ranks = np.array([sense_numbers().get(label, 1) for label in table.labels.to_list()], np.float32)
    heads = forms.spelled_sites([(head, "") for head in _first_senses()], ())
    is_head = np.zeros(len(table), np.bool_)
    is_head[table.head_entries(heads)] = True
    weights = -np.float32(_FALL_WITH_RANK) * np.log(ranks)[table.label] * is_head.repeat(np.diff(table.first))
    return Start(weights, np.ones(len(table), np.float32), _SITES_OF_A_DOCUMENT)
