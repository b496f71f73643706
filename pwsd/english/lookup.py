"""The lexicon's columns for some tokens. Each is worked out when it is first asked for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pwsd.english.lexicon import Lexicon
from pwsd.english.tags import Tag
from pwsd.formats.language import Language
from pwsd.kernels.arrays import Bytes, Hashes, Ints, Longs, Mask
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.text import utf8
from pwsd.text.characters import fold
from pwsd.text.tokens import ABBREVIATION, CAPITALIZED, HAS_DIGIT, PROTECTED, PUNCTUATION, Tokens

FINE_CLASSES, COARSE_CLASSES = 900, 90
# The names that stand for tags and classes in a table's rows. No folded word has a capital.
TAG_NAMES = Strings.of(f"<{tag.name}>" for tag in Tag)
FINE_CLASS_NAMES = Strings.of(f"<F{number}>" for number in range(FINE_CLASSES))
COARSE_CLASS_NAMES = Strings.of(f"<C{number}>" for number in range(COARSE_CLASSES))
TAG_HASHES, FINE_CLASS_HASHES, COARSE_CLASS_HASHES = (
    names.hashes() for names in (TAG_NAMES, FINE_CLASS_NAMES, COARSE_CLASS_NAMES)
)


def regular_singular(word: str) -> str:
    """Guess from the spelling alone."""
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes", "zzes")) else word[:-1]


@dataclass(frozen=True)
class Lookup:
    words: Tokens
    entry: Ints  # In the lexicon. An unknown word has that of its ending, or of its last hyphenated part.
    lexicon: Lexicon

    @cached_property
    def fine_class(self) -> NDArray[np.uint16]:
        return self.lexicon.fine_class.take(self.entry)

    @cached_property
    def coarse_class(self) -> Bytes:
        return self.lexicon.coarse_class.take(self.entry)

    @cached_property
    def fine_class_hash(self) -> Hashes:
        return FINE_CLASS_HASHES.take(self.fine_class)

    @cached_property
    def coarse_class_hash(self) -> Hashes:
        return COARSE_CLASS_HASHES.take(self.coarse_class)

    @cached_property
    def is_known(self) -> Mask:
        return self.lexicon.keys.take(self.entry) == self.words.word

    @cached_property
    def is_common(self) -> Mask:
        """Whether each word is everyday English, in any case: not a name, a number, a mark or a foreign word."""
        return self.lexicon.is_common.take(self.entry) & self.is_known

    @cached_property
    def stem(self) -> Hashes:
        """The word without a noun's or a verb's inflection."""
        return np.where(self.is_known, self.lexicon.keys[self.lexicon.stem_entry.take(self.entry)], self.words.word)

    def lemmas_at(self, places: Ints | Longs) -> Hashes:
        """Return the singular of a plural noun, and any other word as it is."""
        entry, word, keys = self.entry.take(places), self.words.word.take(places), self.lexicon.keys
        lemmas = keys.take(self.lexicon.singular_entry.take(entry))
        unknown = np.flatnonzero(keys.take(entry) != word)
        if len(unknown):
            lemmas[unknown] = word[unknown]
            plural = unknown[self._may_be_plural(places[unknown])]
            if len(plural):
                lemmas[plural] = hashes_of(self._guess_singulars(places[plural]))
        return lemmas

    def spellings(self) -> Strings:
        """Return every string behind the words and the hash columns, some of them twice."""
        lexicon = self.lexicon
        is_used = np.zeros(len(lexicon.keys), np.bool_)
        is_used[self.entry] = True
        for pairs in (lexicon.singulars, lexicon.stems):
            is_used[pairs[is_used[pairs[:, 0]], 1]] = True
        known = lexicon.words.take(np.flatnonzero(is_used[: len(lexicon.words)]))
        unknown = np.flatnonzero(~self.is_known)
        guessed = Strings.of(dict.fromkeys(self._guess_singulars(unknown[self._may_be_plural(unknown)])))
        names = TAG_NAMES, FINE_CLASS_NAMES, COARSE_CLASS_NAMES
        return Strings.joined([known, self.words.spellings(unknown), guessed, *names])

    def _may_be_plural(self, places: Ints | Longs) -> Mask:
        words = self.words
        is_plain = words.flags[places] & (CAPITALIZED | HAS_DIGIT | PUNCTUATION | PROTECTED | ABBREVIATION) == 0
        return is_plain & (words.batch.texts.data[words.end[places] - 1] | utf8.SMALL_BIT == ord("s"))

    def _guess_singulars(self, places: Ints | Longs) -> list[str]:
        return [regular_singular(word) for word in fold(self.words.written(places)).to_list()]


def look_up(tokens: Tokens, language: Language) -> Lookup:
    """Look tokens up as they stand, articles included, at a fraction of the cost of `analyse`."""
    lexicon = Lexicon.load(language["lexicon.npz"])
    return Lookup(tokens, lexicon.entries(tokens), lexicon)
