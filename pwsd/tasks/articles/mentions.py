"""Was a word mentioned earlier in its document? What is known takes "the"."""

import numpy as np

from pwsd.arrays import Flags, Hashes, Ints
from pwsd.jit import inline
from pwsd.text.batch import LOOK_BACK_BYTES
from pwsd.text.jit import filling_kernel
from pwsd.text.tokens import DOCUMENT_START, Tokens

# Distances count words, since bytes would count the articles too.
LOOK_BACK_WORDS = LOOK_BACK_BYTES // 8
_RECENT_SLOTS = 1 << 15


def earlier_places(words: Tokens, keys: Hashes) -> tuple[Ints, Ints]:
    """Return for each word the last earlier one with its key in reach, or -1, and where its document starts."""
    earlier, document_start = np.empty((2, len(words)), np.int32)
    _find_earlier(earlier, document_start, np.full(_RECENT_SLOTS, -1, np.int32), keys, words.flags, words.start)
    return earlier, document_start


@inline
def in_reach(place: int, word: int, start: Ints) -> bool:
    return (place >= 0) & (word - place <= LOOK_BACK_WORDS) & (start[word] - start[place] <= LOOK_BACK_BYTES)


@filling_kernel
def _find_earlier(earlier: Ints, document_start: Ints, recent: Ints, keys: Hashes, flags: Flags, start: Ints) -> None:
    """Keys that share a slot hide each other's mentions, which is rare, and the same in any batch."""
    opening = 0
    for word in range(len(keys)):
        opening = word if flags[word] & DOCUMENT_START else opening
        slot = keys[word] & np.uint64(_RECENT_SLOTS - 1)
        place = recent[slot]
        found = (place >= opening) & (keys[place] == keys[word]) & in_reach(place, word, start)
        earlier[word], document_start[word], recent[slot] = place if found else -1, opening, word
