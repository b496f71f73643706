"""Whether a sentence's first word keeps its capital once an article stands before it."""

import numpy as np

from pwsd.arrays import Bytes, Flags, Floats, Hashes, Ints, Longs, Mask
from pwsd.english.analysis import Analysis
from pwsd.english.stripping import IN_CAPITALS, OPENS_SENTENCE
from pwsd.text.batch import LOOK_BACK_BYTES
from pwsd.text.jit import filling_kernel
from pwsd.text.tokens import CAPITALIZED, DOCUMENT_START, SENTENCE_START

# Each clue's weight in a logistic regression, fitted on the words that follow an opening article in the corpus.
CLUE_WEIGHTS = {
    "constant": 0.0,
    "log-odds of a capital in the lexicon": 1.0,
    "next word has a capital": 0.0,
    "seen with a capital, before the same word": 4.0,
    "seen with a capital, on its own": 2.0,
    "seen with a capital, in another name": 0.5,
    "seen small, before the same word": -4.0,
    "seen small": -2.0,
}
_WEIGHTS = np.array(list(CLUE_WEIGHTS.values()), np.float32)
_CONSTANT, _LEXICON, _NEXT, _CAPITAL_PAIR, _CAPITAL_ALONE, _CAPITAL_IN_NAME, _SMALL_PAIR, _SMALL = range(len(_WEIGHTS))


def is_name(analysis: Analysis, places: Longs) -> Mask:
    return clues(analysis, places) @ _WEIGHTS > 0


def clues(analysis: Analysis, places: Longs) -> Floats:
    """Return [word, clue] for words that open a sentence."""
    words, found = analysis.words, np.zeros((len(places), len(_WEIGHTS)), np.float32)
    _fill_clues(found, places, analysis.capital_share_at(places), words.word, words.flags, words.start, analysis.notes)
    return found


@filling_kernel
def _fill_clues(
    found: Floats, places: Longs, shares: Floats, word: Hashes, flags: Flags, start: Ints, notes: Bytes
) -> None:
    last = len(word) - 1
    for index in range(len(places)):
        place, after = places[index], min(places[index] + 1, last)
        found[index, _CONSTANT] = 1
        found[index, _LEXICON] = np.log((shares[index] + 0.005) / (1.005 - shares[index]))
        found[index, _NEXT] = flags[after] & (CAPITALIZED | SENTENCE_START) == CAPITALIZED
        wanted, earliest, at = word[place], start[place] - LOOK_BACK_BYTES, place
        while not flags[np.uint64(at)] & DOCUMENT_START and at > 0 and start[np.uint64(at - 1)] >= earliest:
            at -= 1
            if word[np.uint64(at)] != wanted or notes[at] & (OPENS_SENTENCE | IN_CAPITALS):
                continue
            in_name = (flags[at - 1] | flags[at + 1] * (flags[at + 1] & SENTENCE_START == 0)) & CAPITALIZED
            is_pair = word[at + 1] == word[after]
            if not flags[at] & CAPITALIZED:
                found[index, _SMALL_PAIR if is_pair else _SMALL] = 1
            elif is_pair and (found[index, _NEXT] or not in_name):
                found[index, _CAPITAL_PAIR] = 1
            else:
                found[index, _CAPITAL_IN_NAME if in_name else _CAPITAL_ALONE] = 1
