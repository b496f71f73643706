"""What WordNet adds to a model of all words: a sense for the words that no example shows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from pwsd.english.lookup import TAG_NAMES
from pwsd.english.tags import Tag
from pwsd.features.sites import Sites
from pwsd.features.slots import HEAD, Feature
from pwsd.kernels.key_index import KeyIndex
from pwsd.tasks.base import SideCounts
from pwsd.tasks.senses import forms
from pwsd.tasks.senses.context import ARTICLE_TAG
from pwsd.tasks.senses.wordnet import first_senses, head_of

_FEWEST_HEADS = 200  # Fewer are a chosen sample, whose user wants no other word tagged.
_TAG_OF_PART = {"n": Tag.NOUN, "v": Tag.VERB, "a": Tag.ADJECTIVE, "r": Tag.ADVERB}
_CONTENT_TAGS = {
    *(Tag.NOUN, Tag.PLURAL_NOUN, Tag.ADJECTIVE, Tag.COMPARATIVE, Tag.SUPERLATIVE, Tag.ORDINAL, Tag.ADVERB),
    *(Tag.VERB, Tag.VERB_S, Tag.PAST, Tag.PARTICIPLE, Tag.GERUND, Tag.BE),
}


def is_all_words(sites: Sites) -> bool:
    labels = np.unique(sites.label)
    if len(labels) < _FEWEST_HEADS:
        return False
    spellings = sites.spellings()
    keys = spellings.take(KeyIndex.of(spellings.hashes()).find(labels)).to_list()
    return len(set(map(head_of, keys)) - {None}) >= _FEWEST_HEADS


def dictionary_rows() -> SideCounts:
    """Return what to count: each lemma's first sense and its spelling, and the parts of speech that WordNet lacks."""
    senses = first_senses()
    spelled = {head: head[:-2].replace("-", "_") for head in senses}
    parts = Counter(spelled.values())
    tagged = [("", head, form, TAG_NAMES[_TAG_OF_PART[head[-1]]]) for head, form in spelled.items() if parts[form] > 1]
    # Without these, "in" would be an inch and "John" a lavatory.
    skipped = [ARTICLE_TAG, *(TAG_NAMES[tag] for tag in Tag if tag not in _CONTENT_TAGS)]
    rows: dict[Feature, Sequence[Sequence[str]]] = {
        HEAD: list(senses.items()),
        forms.FORM: [("", head, form) for head, form in spelled.items()],
        forms.FORM_AND_TAG: tagged,
        forms.SKIPPED_TAG: [("", "none", tag) for tag in skipped],
    }
    steps = forms.steps_to(form.split("_") for form in parts)
    counts: SideCounts = [(forms.spelled_sites(listed, feature.slots), (feature,)) for feature, listed in rows.items()]
    return [*counts, (steps, (forms.LONGER_FORM,))]
