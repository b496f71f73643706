"""What stands around each word: its sentence's bounds, the nearest verbs, and its earlier mentions."""

from dataclasses import dataclass

import numpy as np

from pwsd.english.analysis import Analysis
from pwsd.english.lookup import FINE_CLASS_HASHES, FINE_CLASS_NAMES
from pwsd.english.tags import Tag
from pwsd.formats.batch import LOOK_BACK_BYTES
from pwsd.kernels.arrays import Bytes, Flags, Hashes, Ints
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.text.tokens import DOCUMENT_START, FULL_STOP, SENTENCE_START, letter_case

# Rows of `Surroundings.places`. Those that are missing hold -1.
SENTENCE_FIRST, SENTENCE_LAST, VERB_BEFORE, VERB_AFTER, MENTION, DOCUMENT_FIRST, SPEAKER = range(7)
# Rows of `Surroundings.views`.
WORD, CLASS, TAG = range(3)

_CASES = ("", ",CAPITAL", ",CAPITALS")
_TAG_NAMES = Strings.of(f"<{tag.name}{case}>" for tag in Tag for case in _CASES)
VIEW_NAMES = Strings.joined([_TAG_NAMES, FINE_CLASS_NAMES])
_TAG_HASHES = _TAG_NAMES.hashes()
_VERBS = sum(1 << tag for tag in (Tag.VERB, Tag.VERB_S, Tag.PAST, Tag.PARTICIPLE, Tag.BE, Tag.AUXILIARY))
_I, _WE, _YOU = hashes_of(["i", "we", "you"])
# Distances count words, since bytes would count the articles too.
_LOOK_BACK_WORDS = LOOK_BACK_BYTES // 8
_RECENT_SLOTS = 1 << 13


@dataclass(frozen=True)
class Surroundings:
    views: Hashes  # [view, word]
    places: Ints  # [word, kind of place]

    @classmethod
    def of(cls, analysis: Analysis) -> Surroundings:
        words, lexicon = analysis.words, analysis.lexicon
        views, places = np.empty((3, len(words)), np.uint64), np.empty((len(words), SPEAKER + 1), np.int32)
        lemmas, recent = np.empty(len(words), np.uint64), np.full(_RECENT_SLOTS, -1, np.int32)
        _fill_views(views, words.word, words.flags, analysis.tag, analysis.entry, lexicon.fine_class)
        _fill_lemmas(lemmas, words.word, analysis.entry, lexicon.keys, lexicon.singular_entry)
        _fill_places(places, recent, words.word, lemmas, words.flags, analysis.tag)
        return cls(views, places)


@inline
def in_reach(place: int, word: int, start: Ints) -> bool:
    """Only so much of a document's earlier text is at hand in every batch."""
    return place >= 0 and word - place <= _LOOK_BACK_WORDS and start[word] - start[place] <= LOOK_BACK_BYTES


@inline
def ends_in_stop(last: int, flags: Flags) -> bool:
    return flags[last] & FULL_STOP != 0


@filling_kernel
def _fill_views(views: Hashes, word: Hashes, flags: Flags, tags: Bytes, entries: Ints, fine_class: Flags) -> None:
    for at in range(len(word)):
        views[WORD, at], views[CLASS, at] = word[at], FINE_CLASS_HASHES[fine_class[np.uint32(entries[at])]]
        views[TAG, at] = _TAG_HASHES[np.uint32(tags[at] * len(_CASES) + letter_case(flags[at]))]


@filling_kernel
def _fill_lemmas(lemmas: Hashes, word: Hashes, entries: Ints, keys: Hashes, singular_entry: Ints) -> None:
    for at in range(len(word)):
        entry = np.uint32(entries[at])
        singular = keys[np.uint32(singular_entry[entry])]
        lemmas[at] = singular if keys[entry] == word[at] else word[at]


@filling_kernel
def _fill_places(places: Ints, recent: Ints, word: Hashes, lemmas: Hashes, flags: Flags, tags: Bytes) -> None:
    """Lemmas that share a slot of `recent` hide each other's mentions, which is rare, and the same in any batch."""
    document = sentence = 0
    verb = speaker = -1
    for at in range(len(word)):
        if flags[at] & SENTENCE_START:
            sentence, verb = at, -1
            if flags[at] & DOCUMENT_START:
                document, speaker = at, -1
        slot = lemmas[at] & np.uint64(_RECENT_SLOTS - 1)
        mention, recent[slot] = recent[slot], at
        is_same = (mention >= document) & (lemmas[np.uint32(max(mention, 0))] == lemmas[at])
        places[at, MENTION] = mention if is_same else -1
        places[at, SENTENCE_FIRST], places[at, DOCUMENT_FIRST], places[at, SPEAKER] = sentence, document, speaker
        places[at, VERB_BEFORE] = verb
        verb = at if _VERBS >> tags[at] & 1 else verb
        speaker = at if (word[at] == _I) | (word[at] == _WE) | (word[at] == _YOU) else speaker
    last, verb = len(word) - 1, -1
    for at in range(len(word) - 1, -1, -1):
        places[at, SENTENCE_LAST], places[at, VERB_AFTER] = last, verb
        verb = at if _VERBS >> tags[at] & 1 else verb
        if flags[at] & SENTENCE_START:
            last, verb = at - 1, -1
