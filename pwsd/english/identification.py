"""Which words stand in English text. Each word speaks for or against, so a line of a few words can be judged."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from pwsd.english.analysis import Analysis
from pwsd.english.lexicon import Lexicon
from pwsd.english.stripping import ARTICLE_BITS, IN_CAPITALS, OPENS_SENTENCE, THE
from pwsd.kernels.arrays import Bytes, Flags, Ints, Mask
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.text.tokens import (
    CAPITALIZED,
    HAS_DIGIT,
    LINE_START,
    NON_ASCII,
    PROTECTED,
    PUNCTUATION,
    SENTENCE_START,
    SPACE_BEFORE,
)

Votes = NDArray[np.int8]

_ONLY_ENGLISH = """and of with that this these those which who what when where they their there them she his you your
    it its are were been being has have had would could should from by about into than then not but or if our 's
    n't"""
_SHARED = """i in no me so as do on an to we he is was at am be by go us ten per via son come die man will war also
    her hat bin plus pour par car sale real social total final general natural error color nor ago era base dove fine
    fare ore male tag kind rat fast den dig men mine mat met door pain main or ton ma ha oh e x"""
_FOREIGN = """de la el que y en los las del se por un una con para es al lo como más pero sus le ya su está muy hay yo
    mi tu te nos ir va voy vamos este esta esto eso fue ser sin tiene puede también cuando donde qué él ella
    o os da das dos em um uma não ao aos na nas com foi são mais mas ele ela eu você vou vai é à seu sua pelo pela
    il di che non gli della delle dei nel nella alla sono è più anche si ci ho lui lei io vado questo sul essere
    der und ist nicht ein eine einen einem einer zu mit sich auf für von dem des im ich du er sie wir ihr dich mich
    dir mir auch aus bei nach oder wird sind werden aber wie wenn kann nur noch zum zur
    les et est une dans qui pas sur au aux je ne ce cette nous vous elle ils avec sont ou où sa ses été être
    het een niet van zijn voor ik op te wordt dat aan och att är som det på av inte ett og ikke til af
    nie się jest że je sa az és nem egy hogy meg ve bir bu için ei ja yang dan tidak untuk ang ng mga și în cu nu
    agus ar bhí tá níl yn yr"""
_CODE_MARKS = "= == != { } _ \\ && || += -> =>"

_ENGLISH_VOTE, _COMMON_VOTE, _RARE_VOTE, _UNKNOWN_VOTE, _FOREIGN_VOTE = 8, 4, -1, -3, -8
_ACCENT_VOTE = -3
_MOST_CARRIED = 3  # From one sentence to the next in its line.
_NEAR, _FOREIGN_PASSAGE = 2, -12  # A quotation: the words this near sum to no more than this.
_FOREIGN_SENTENCE = -5
_SURELY_ENGLISH = 5  # More than one common word: "A ideia central" has that.


def is_english(analysis: Analysis) -> Mask:
    return _judged(analysis)[0]


def is_foreign(analysis: Analysis) -> Mask:
    """Which words stand in a sentence that is plainly not English. A few rare words are neither this nor English."""
    sentence = analysis.words.has(SENTENCE_START).cumsum()
    return (np.bincount(sentence, _judged(analysis)[1]) <= _FOREIGN_SENTENCE).take(sentence)


def is_surely_english(analysis: Analysis, sentence: range, place: int) -> bool:
    """Judge one sentence more strictly, for an edit of the "a" before a word: other languages have an "a" too."""
    here = slice(sentence.start, sentence.stop)
    # A strange first word may have been taken for a name, so this goes by the capitals as they are written.
    flags, votes = analysis.tokens.flags[analysis.source[here]], np.empty(len(sentence), np.int8)
    flags[analysis.notes[here] & IN_CAPITALS != 0] &= ~np.uint16(CAPITALIZED)
    _fill_some_votes(votes, analysis.entry[here], flags, analysis.notes[here], _entry_votes(analysis.lexicon))
    if votes.max() >= _ENGLISH_VOTE:
        return True
    own, strange, common = int(votes[place - sentence.start]), int((votes < 0).sum()), int((votes > 1).sum())
    others = int(votes.sum()) - own
    return strange <= max(1, common // 2) and (others >= _SURELY_ENGLISH or (others >= 0 and own > 0))


def _judged(analysis: Analysis) -> tuple[Mask, Votes]:
    english, votes = np.empty(len(analysis.entry), np.bool_), np.empty(len(analysis.entry), np.int8)
    _judge(english, votes, analysis.entry, analysis.words.flags, analysis.notes, _entry_votes(analysis.lexicon))
    return english, votes


@cache
def _entry_votes(lexicon: Lexicon) -> Votes:
    votes = np.where(lexicon.is_common, _COMMON_VOTE, _RARE_VOTE).astype(np.int8)
    votes[len(lexicon.words) :] = _UNKNOWN_VOTE
    lists = (_ENGLISH_VOTE, _ONLY_ENGLISH), (1, _SHARED), (_FOREIGN_VOTE, f"{_FOREIGN} {_CODE_MARKS}")
    for vote, words in lists:
        votes[lexicon.entries_of(words)] = vote
    return votes


@inline
def _fill_votes(votes: Votes, entries: Ints, flags: Flags, notes: Bytes, entry_votes: Votes) -> None:
    """A name belongs to no language, though "El" or "Der" may open a sentence. Marks of code count against English."""
    for at in range(len(flags)):
        votes[at] = entry_votes[np.uint32(entries[at])]
    for at in range(len(flags)):  # Without branches, so that many words are worked on at once.
        listed, flag, is_foreign = votes[at], flags[at], votes[at] == _FOREIGN_VOTE
        as_mark = listed * is_foreign
        as_name = listed * ((listed > 0) | is_foreign & (notes[at] & OPENS_SENTENCE != 0)) >> 1  # Half a vote.
        as_word = listed + _ACCENT_VOTE * ((listed < 0) & (flag & NON_ASCII != 0))
        vote = as_mark if flag & (PUNCTUATION | HAS_DIGIT | PROTECTED) else as_name if flag & CAPITALIZED else as_word
        votes[at] = vote + _ENGLISH_VOTE * (notes[at] & ARTICLE_BITS == THE)
    for at in range(1, len(flags) - 1):
        within_name = flags[at - 1] & ~flags[at] & flags[at + 1] & CAPITALIZED != 0  # Rio de Janeiro
        is_inside = (flags[at] | flags[at + 1]) & (SENTENCE_START | PUNCTUATION) == 0
        votes[at] = max(votes[at], _RARE_VOTE) if within_name & is_inside else votes[at]


@filling_kernel
def _fill_some_votes(votes: Votes, entries: Ints, flags: Flags, notes: Bytes, entry_votes: Votes) -> None:
    _fill_votes(votes, entries, flags, notes, entry_votes)


@inline
def _is_statement(votes: Votes, flags: Flags, first: int, end: int) -> bool:
    """Whether a sentence has a mark of code and no full stop: "x = a if count else total"."""
    has_mark = False
    for at in range(first, end):
        has_mark |= (
            votes[at] == _FOREIGN_VOTE and flags[at] & (PUNCTUATION | SPACE_BEFORE) == PUNCTUATION | SPACE_BEFORE
        )
    return has_mark and not flags[end - 1] & PUNCTUATION


@filling_kernel
def _judge(english: Mask, votes: Votes, entries: Ints, flags: Flags, notes: Bytes, entry_votes: Votes) -> None:
    _fill_votes(votes, entries, flags, notes, entry_votes)
    first = carried = 0
    while first < len(flags):
        end, total, against = first, 0, 0
        while end < len(flags) and (end == first or not flags[np.uint64(end)] & SENTENCE_START):
            total, against = total + votes[np.uint64(end)], against + min(votes[np.uint64(end)], 0)
            end += 1
        total += 0 if flags[first] & LINE_START else carried
        verdict = total > 0 and not (against <= _FOREIGN_VOTE and _is_statement(votes, flags, first, end))
        for at in range(first, end):
            english[np.uint64(at)] = verdict
        if verdict and against <= _FOREIGN_PASSAGE:
            for at in range(first, end):
                near = 0
                for other in range(max(at - _NEAR, first), min(at + _NEAR + 1, end)):
                    near += votes[other]
                english[at] = near > _FOREIGN_PASSAGE
        first, carried = end, max(min(total, _MOST_CARRIED), -_MOST_CARRIED)
