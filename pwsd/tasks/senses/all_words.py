"""What WordNet adds to a model of all words: the words and senses that no example shows."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from pwsd.english.lookup import TAG_NAMES, look_up
from pwsd.english.tags import Tag
from pwsd.features.sites import Sites
from pwsd.features.slots import HEAD, Feature
from pwsd.formats.language import Language
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import hashes_of
from pwsd.scorers.base import Start
from pwsd.tables.table import Table
from pwsd.tasks.base import SideCounts
from pwsd.tasks.senses import forms
from pwsd.tasks.senses.context import ARTICLE_TAG
from pwsd.tasks.senses.pieces import Pieces
from pwsd.tasks.senses.wordnet import head_of, sense_numbers

_FEWEST_HEADS = 200  # Fewer are a chosen sample, whose user wants no other word tagged.
_TAG_OF_PART = {"n": Tag.NOUN, "v": Tag.VERB, "a": Tag.ADJECTIVE, "r": Tag.ADVERB}
_CONTENT_TAGS = {
    *(Tag.NOUN, Tag.PLURAL_NOUN, Tag.ADJECTIVE, Tag.COMPARATIVE, Tag.SUPERLATIVE, Tag.ORDINAL, Tag.ADVERB),
    *(Tag.VERB, Tag.VERB_S, Tag.PAST, Tag.PARTICIPLE, Tag.GERUND, Tag.BE),
}
_FALL_WITH_RANK = 1.0  # A sense's chance, before any example, is its rank to the minus this.
_SITES_OF_A_DOCUMENT = 1000


def is_all_words(sites: Sites) -> bool:
    labels = np.unique(sites.label)
    if len(labels) < _FEWEST_HEADS:
        return False
    spellings = sites.spellings()
    keys = spellings.take(KeyIndex.of(spellings.hashes()).find(labels)).to_list()
    return len(set(map(head_of, keys)) - {None}) >= _FEWEST_HEADS


def dictionary_forms() -> dict[str, str]:
    """Return how each of WordNet's heads is spelled."""
    heads = filter(None, map(head_of, sense_numbers()))
    return {head: head[:-2].replace("-", "_") for head in heads}


def dictionary_rows(spelled: dict[str, str]) -> SideCounts:
    """Return what to count: each head's senses, some heads' spellings, and the parts of speech that WordNet lacks."""
    parts = Counter(spelled.values())
    tagged = [("", head, form, TAG_NAMES[_TAG_OF_PART[head[-1]]]) for head, form in spelled.items() if parts[form] > 1]
    # Without these, "in" would be an inch and "John" a lavatory.
    skipped = [ARTICLE_TAG, *(TAG_NAMES[tag] for tag in Tag if tag not in _CONTENT_TAGS)]
    rows: dict[Feature, Sequence[Sequence[str]]] = {
        HEAD: [(head_of(key) or "", key) for key, rank in sense_numbers().items() for _ in range(1 + (rank == 1))],
        forms.FORM: [("", head, form) for head, form in spelled.items()],
        forms.FORM_AND_TAG: tagged,
        forms.SKIPPED_TAG: [("", "none", tag) for tag in skipped],
        forms.INFLECTED: [("", "all")],
    }
    steps = forms.steps_to(form.split("_") for form in parts)
    counts: SideCounts = [(forms.spelled_sites(listed, feature.slots), (feature,)) for feature, listed in rows.items()]
    return [*counts, (steps, (forms.LONGER_FORM,))]


def chance_phrases(spelled: Collection[str], pieces: Pieces, sites: Sites, language: Language) -> set[str]:
    """Return the forms of several words that mostly stand untagged in the examples, as "go to" and "in that" do."""
    phrases = {tuple(hashes_of(form.split("_")).tolist()): form for form in spelled if "_" in form}
    openings = {words[:2] for words in phrases}
    words, stems = pieces.spelled.tolist(), look_up(pieces.words, language).stem.tolist()
    tagged = set(zip(sites.start.tolist(), sites.end.tolist(), strict=True))
    starts, ends, longest = pieces.words.start.tolist(), pieces.words.end.tolist(), max(map(len, phrases))
    balance: Counter[str] = Counter()
    for at in range(len(words) - 1):
        for first in {words[at], stems[at]}:
            for last in range(at + 1, min(at + longest, len(words))) if (first, words[at + 1]) in openings else ():
                if form := phrases.get((first, *words[at + 1 : last + 1])):
                    balance[form] += 1 if (starts[at], ends[last]) in tagged else -1
    return {form for form, lead in balance.items() if lead < 0}


def start_by_rank(table: Table) -> Start:
    """WordNet lists a word's senses commonest first."""
    ranks = np.array([sense_numbers().get(label, 1) for label in table.labels.to_list()], np.float32)
    heads = forms.spelled_sites([(head, "") for head in dictionary_forms()], ())
    is_head = np.zeros(len(table), np.bool_)
    is_head[table.head_entries(heads)] = True
    weights = -np.float32(_FALL_WITH_RANK) * np.log(ranks)[table.label] * is_head.repeat(np.diff(table.first))
    return Start(weights, np.ones(len(table), np.float32), _SITES_OF_A_DOCUMENT)
