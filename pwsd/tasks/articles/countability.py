"""Which words go with "a", and which nouns never do, as the model's counts show."""

from functools import cache

import numpy as np

from pwsd.english.analysis import Analysis
from pwsd.english.tags import Tag
from pwsd.features.sites import FeatureSet, Sites
from pwsd.features.slots import HEAD, Feature
from pwsd.kernels.arrays import Hashes, Ints, Longs
from pwsd.kernels.jit import filling_kernel
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.tables.table import Table
from pwsd.tasks.articles.choices import DEFINITE, INDEFINITE, NONE
from pwsd.text.tokens import ALL_CAPS, CAPITALIZED, HAS_DIGIT, HYPHENATED, PROTECTED, PUNCTUATION, SENTENCE_START

_BY_SHAPE = Feature("H.tag+shape", ("H.tag", "shape"))
_BY_BEFORE, _BY_FIRST, _BY_AFTER = (Feature(f"{at}+H.tag", (f"{at}.word", "H.tag")) for at in ("L1", "R1", "A1"))
_BY_TWO_BEFORE = Feature("L2+L1", ("L2.word", "L1.word"), by_head=False)
_PERSONS = hashes_of(["me", "you", "him", "us", "them"])
_SINGULAR, _PLURAL = hashes_of(["<NOUN>", "<PLURAL_NOUN>"])
_SHAPES = hashes_of(["<1-WORD>", "<2-WORDS>", "<3-WORDS>"])
_LABELS, _KIND_OF_LABEL = hashes_of(["none", "a/an", "a", "an"]), (NONE, INDEFINITE, INDEFINITE, INDEFINITE)
(_LITTLE,), _RESTRICTING = hashes_of(["little"]), hashes_of(["of", "that"])

# Shares of counted uses. Even "advice" has some: writers slip, and "an advice column" can be misread.
_NEVER, _HARDLY_EVER, _SELDOM, _AT_TIMES, _OFTEN = 0.006, 0.025, 0.03, 0.1, 0.25
_LEAST_BARE, _PLENTY_BARE, _LEAST_INDEFINITE = 40, 1000, 2
_NO_PLAIN_WORD = CAPITALIZED | ALL_CAPS | HAS_DIGIT | HYPHENATED | PROTECTED
_MODIFIERS = {Tag.ADJECTIVE, Tag.COMPARATIVE, Tag.ADVERB}
# Before any other kind of word, the noun may only modify the true head: "an equipment rack".
_ENDS_PHRASE = {Tag.STOP, Tag.PREPOSITION, Tag.TO, Tag.SUBORDINATOR, Tag.WH_WORD, Tag.BE, Tag.AUXILIARY, Tag.PRONOUN}
_OPENS_ANOTHER = _ENDS_PHRASE | {Tag.DETERMINER, Tag.POSSESSIVE_PRONOUN}
_BEFORE_OBJECT = {Tag.VERB, Tag.VERB_S, Tag.PAST, Tag.PARTICIPLE, Tag.GERUND, Tag.BE, Tag.PRONOUN}
_LINKS = {Tag.COMMA, Tag.CONJUNCTION, Tag.ADVERB}


def before_uncountables(analysis: Analysis, places: Longs, table: Table) -> Longs:
    """Return those of these words after "a" or "an" that start a phrase such as "useful advice"."""
    found = analysis.phrases
    if not len(found.start):
        return places[:0]
    phrases = np.minimum(found.start.searchsorted(places), len(found.start) - 1)
    heads = found.head[phrases]
    is_noun = (found.start[phrases] == places) & (analysis.tag[heads] == Tag.NOUN.value)
    places, heads = places[is_noun], heads[is_noun]
    counts = _counts(table, HEAD, analysis.words.word[heads])
    suspects = (counts[:, INDEFINITE] < _HARDLY_EVER * counts[:, NONE]).nonzero()[0].tolist()
    return places[[at for at in suspects if _is_slip(analysis, int(places[at]), int(heads[at]), table)]]


def is_counted(noun: np.uint64, table: Table, share: float = _SELDOM) -> bool:
    """Tell whether a word has "a" in this share of its uses as a head without "the"."""
    return _is_usual(_counts(table, HEAD, np.array([noun]))[0], share)


def takes_two_objects(verb: np.uint64, table: Table) -> bool:
    """Tell whether "a" often follows a verb and a person, as in "gave him a book"."""
    return _is_usual(_counts(table, _BY_TWO_BEFORE, _PERSONS, verb, _PERSONS).sum(axis=0), _OFTEN)


def _is_slip(analysis: Analysis, first: int, head: int, table: Table) -> bool:
    word, flags = analysis.words.word, analysis.words.flags
    if flags[head] & _NO_PLAIN_WORD or not analysis.lexicon.is_common[analysis.entry[head]]:
        return False
    if not _MODIFIERS.issuperset(analysis.tag[first:head].tolist()) or _LITTLE in word[first:head]:
        return False
    if not _ends_phrase(analysis, head):
        return False
    nouns = word[head].repeat(len(_SHAPES))
    singular, plural = (_counts(table, _BY_SHAPE, nouns, tag, _SHAPES) for tag in (_SINGULAR, _PLURAL))
    bare, counted = singular[:, NONE].sum(), singular[:, INDEFINITE].sum()
    if analysis.entry[head] in analysis.lexicon.singulars[:, 1]:  # Otherwise the tagger only took it for a plural.
        counted += plural.sum()
    if bare < _LEAST_BARE or counted >= _HARDLY_EVER * bare:
        return False
    if (bare < _PLENTY_BARE or counted >= _NEVER * bare) and not _is_plain_object(analysis, first, head):
        return False
    if head > first and _is_usual(singular[1:].sum(axis=0), _SELDOM):  # An adjective allows it: "a cold anger".
        return False
    contexts = [(_BY_FIRST, first), (_BY_AFTER, head + 1)]
    contexts += [] if flags[first] & SENTENCE_START else [(_BY_BEFORE, first - 1)]
    rows = (_counts(table, feature, nouns[:1], word[at], _SINGULAR)[0] for feature, at in contexts)
    return not any(_is_usual(counts, _AT_TIMES) for counts in rows)


def _is_plain_object(analysis: Analysis, first: int, head: int) -> bool:
    """Elsewhere a good writer may mean one kind of the thing: "with a rare agility", "a coverage of 90%"."""
    is_object = not analysis.words.flags[first] & SENTENCE_START and analysis.tag[first - 1] in _BEFORE_OBJECT
    return is_object and analysis.tag[head + 1] != Tag.WH_WORD and analysis.words.word[head + 1] not in _RESTRICTING


def _ends_phrase(analysis: Analysis, head: int) -> bool:
    if not _goes_on(analysis, head):
        return False  # The line may be wrapped.
    if not analysis.words.flags[head + 1] & PUNCTUATION and not _goes_on(analysis, head + 1):
        return False  # The last word may be a rare noun: "a furniture van".
    if analysis.tag[head + 1] in _LINKS:  # Not "a research and development unit".
        is_followed = _goes_on(analysis, head + 1)
        return is_followed and bool(analysis.article[head + 2] or analysis.tag[head + 2] in _OPENS_ANOTHER)
    return analysis.tag[head + 1] in _OPENS_ANOTHER


def _goes_on(analysis: Analysis, at: int) -> bool:
    return at + 1 < len(analysis.words) and not analysis.words.flags[at + 1] & SENTENCE_START


def _is_usual(counts: Longs, share: float) -> bool:
    return bool(counts[INDEFINITE] >= max(_LEAST_INDEFINITE, share * (counts[NONE] + counts[INDEFINITE])))


def _counts(table: Table, feature: Feature, heads: Hashes, *values: Hashes | np.uint64) -> Longs:
    """Return [head, kind of article]."""
    nowhere, parts = np.zeros(len(heads), np.int32), np.empty((len(values), len(heads)), np.uint64)
    for part, value in zip(parts, values, strict=True):
        part[:] = value
    sites = Sites(nowhere, nowhere, heads, heads, feature.slots, parts, lambda: Strings.of(()))
    entries = table.entries(_feature_set(feature), sites)[0]
    kinds = np.full(len(table.labels) + 1, DEFINITE)  # The last is for the labels that the model lacks.
    kinds[table.label_index.find(_LABELS)] = _KIND_OF_LABEL
    counts = np.empty((len(heads), DEFINITE + 1), np.int64)
    _fill_counts(counts, entries, table.first, table.label, table.count, kinds)
    return counts


@cache
def _feature_set(feature: Feature) -> FeatureSet:
    return FeatureSet([feature])


@filling_kernel
def _fill_counts(counts: Longs, entries: Ints, first: Ints, label: Ints, count: Longs, kinds: Longs) -> None:
    for site, entry in enumerate(entries):
        counts[site] = 0
        if entry >= 0:
            for row in range(first[entry], first[entry + 1]):
                counts[site, kinds[label[row]]] += count[row]
