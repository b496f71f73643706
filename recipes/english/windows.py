"""What the tagger reads: the forms of the words around each word."""

from dataclasses import dataclass

import numpy as np

from pwsd.english.network import CASES
from pwsd.english.vectors import WINDOW, WORDS_BEFORE
from pwsd.kernels.arrays import Flags, Ints, Longs
from pwsd.text.tokens import ALL_CAPS, CAPITALIZED, SENTENCE_START


def forms_of(entries: Ints, flags: Flags) -> Ints:
    """Return `entry * CASES + case` for each word."""
    return entries * CASES + np.maximum(2 * (flags & ALL_CAPS != 0), flags & CAPITALIZED != 0).astype(np.int32)


@dataclass(frozen=True)
class Windows:
    forms: Ints  # With -1 between sentences.
    first: Longs  # Where each word's window starts in `forms`.

    @classmethod
    def of(cls, forms: Ints, flags: Flags) -> Windows:
        places = np.arange(len(forms)) + WORDS_BEFORE * np.cumsum(flags & SENTENCE_START != 0)
        padded = np.full(places[-1] + WINDOW, -1, np.int32)
        padded[places] = forms
        return cls(padded, places - WORDS_BEFORE)

    def __len__(self) -> int:
        return len(self.first)

    def around(self, words: Longs) -> Ints:
        """Return the forms [word, place in the window]."""
        return self.forms[self.first[words, np.newaxis] + np.arange(WINDOW)]
