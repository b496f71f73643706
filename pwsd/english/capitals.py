"""Whether a word that opens a sentence would keep its capital in mid-sentence."""

import numpy as np

from pwsd.arrays import Bytes, Flags, Floats, Hashes, Ints, Longs
from pwsd.english.lexicon import Lexicon, capital_context, entry_for_capitals
from pwsd.english.stripping import IN_CAPITALS, OPENS_SENTENCE
from pwsd.key_index import place_of
from pwsd.text.batch import LOOK_BACK_BYTES
from pwsd.text.jit import filling_kernel
from pwsd.text.tokens import ALL_CAPS, CAPITALIZED, DOCUMENT_START, HYPHENATED, Tokens

# How far the odds move towards the case of an earlier mention, alone or before the same next word.
_MENTION_ODDS, _SAME_PAIR_ODDS = 8.0, 60.0
_MENTIONS = 2


def capital_shares(lexicon: Lexicon, words: Tokens, notes: Bytes, places: Ints | Longs) -> Floats:
    """Weigh the corpus's habit against how the document has written the word so far."""
    shares = np.empty(len(places), np.float32)
    columns = words.batch.texts.data, words.start, words.end, words.word, words.flags, notes
    _fill_shares(shares, places.astype(np.int64), *columns, lexicon.index.slots, lexicon.capital_percent)
    return shares


@filling_kernel
def _fill_shares(
    shares: Floats,
    places: Longs,
    data: Bytes,
    start: Ints,
    end: Ints,
    word: Hashes,
    flags: Flags,
    notes: Bytes,
    slots: Hashes,
    capital_percent: Bytes,
) -> None:
    for index, at in enumerate(places):
        has_inner_capital = flags[at] & ALL_CAPS != 0  # "NASA", "McDonald"
        for byte in data[start[at] + 1 : end[at]]:
            if byte == 45 and flags[at] & HYPHENATED:
                break
            has_inner_capital |= 65 <= byte <= 90
        # In "IPhone" and "EBay", the first capital may be all that the sentence's start added.
        is_pair = end[at] - start[at] > 3 and 65 <= data[start[at] + 1] <= 90 and data[start[at] + 2] >= 97
        if has_inner_capital and not is_pair:
            shares[index] = 1
            continue

        entry, context = place_of(slots, word[at]), capital_context(word, flags, at)
        if entry < 0:
            entry = entry_for_capitals(data, start[at], end[at], flags[at], slots)
        odds = (capital_percent[entry, context] + 1) / (101 - capital_percent[entry, context])
        earlier, mentions, this, earliest = at, 0, word[at], start[at] - LOOK_BACK_BYTES
        while earlier > 0 and not flags[np.uint64(earlier)] & DOCUMENT_START and mentions < _MENTIONS:
            earlier -= 1
            if start[np.uint64(earlier)] < earliest:
                break
            if word[np.uint64(earlier)] != this or notes[earlier] & (OPENS_SENTENCE | IN_CAPITALS):
                continue
            is_capitalized = flags[earlier] & CAPITALIZED != 0
            same_pair = context > 0 and word[earlier + 1] == word[at + 1]
            # "City Council" says nothing of "the council".
            in_name = is_capitalized and flags[earlier - 1] & CAPITALIZED != 0
            if same_pair or (capital_context(word, flags, earlier) == context and not in_name):
                factor = _SAME_PAIR_ODDS if same_pair else _MENTION_ODDS
                odds, mentions = odds * factor if is_capitalized else odds / factor, mentions + 1
        shares[index] = odds / (1 + odds)
