"""From the network's outputs to the noun phrases that could take an article."""

from typing import NamedTuple

import numpy as np

from pwsd.english.lexicon import Lexicon
from pwsd.english.tags import Tag
from pwsd.english.vectors import FOLLOWS_ARTICLE, GOES_ON, IS_HEAD, LOGIT_SCALE, STARTS_PHRASE, Logits
from pwsd.kernels.arrays import Bytes, Flags, Floats, Ints
from pwsd.kernels.jit import filling_kernel
from pwsd.text.tokens import ALL_CAPS, CURRENCY_SIGN, OPENING, PROTECTED, PUNCTUATION, SENTENCE_START, SPACE_BEFORE

# A word starts a site if it probably starts a phrase, or if an article has a small chance of standing there. After what
# looks like another determiner, only a good chance will do: "said that the dog", "gave her a book".
_SMALL_CHANCE, _GOOD_CHANCE = (round(LOGIT_SCALE * np.log(chance / (1 - chance))) for chance in (0.04, 0.25))
_EVEN_ODDS = 128  # The place of the logit 0 among the probabilities.
_PROBABILITIES = (1 / (1 + np.exp(-np.arange(-_EVEN_ODDS, _EVEN_ODDS) / LOGIT_SCALE))).astype(np.float32)
_LONGEST_PHRASE = 12

_NEVER_STARTS, _NEVER_PRECEDES, _OFTEN_PRECEDES, _IS_DASH = (1 << bit for bit in range(4))
_RULES = {
    _NEVER_STARTS: """a an the my your his her its our their this that these those each every another any some no
        either neither whose which what i me you he him she it we us they them myself yourself himself herself
        itself ourselves themselves 's n't 're 've 'll 'd 'm""",
    _NEVER_PRECEDES: "a an the my your his its our their every whose",
    _OFTEN_PRECEDES: "all both half such quite",
    _IS_DASH: "— --",
}
_NAME, _NUMBER = int(Tag.NAME), int(Tag.NUMBER)
_DETERMINERS = sum(1 << tag for tag in (Tag.DETERMINER, Tag.POSSESSIVE_PRONOUN, Tag.POSSESSIVE))
_ADJECTIVES = sum(1 << tag for tag in (Tag.ADJECTIVE, Tag.COMPARATIVE, Tag.SUPERLATIVE, Tag.ORDINAL))


class Phrases(NamedTuple):
    """Places among the words, in order of `start`. Phrases can overlap, and then mostly share their head."""

    start: Ints
    head: Ints
    last: Ints  # The head, or the number after a name: "Apollo 11".
    confidence: Floats  # That an article stands before `start`, judged from the nearest words alone.
    phrase_probability: Floats  # That a phrase starts here at all, with or without an article.


def word_rules(lexicon: Lexicon) -> Bytes:
    """Return, for each entry, what grammar rules out whatever the network says."""
    rules = np.zeros(len(lexicon.keys), np.uint8)
    for rule, words in _RULES.items():
        rules[lexicon.entries_of(words)] |= rule
    return rules


def find_phrases(flags: Flags, entries: Ints, rules: Bytes, tags: Bytes, logits: Logits) -> Phrases:
    places, probabilities = np.empty((3, len(flags)), np.int32), np.empty((2, len(flags)), np.float32)
    count = _find_starts(places[0], flags, entries, rules, tags, logits)
    phrases = Phrases(*places[:, :count], *probabilities[:, :count])
    _complete_phrases(phrases, flags, tags, logits, _PROBABILITIES)
    return phrases


@filling_kernel
def _find_starts(starts: Ints, flags: Flags, entries: Ints, rules: Bytes, tags: Bytes, logits: Logits) -> int:
    count = 0
    is_barred = is_determined = has_room = False  # By the words before. Bitwise logic avoids unpredictable branches.
    for at in range(len(flags)):
        flag, rule, tag = flags[at], rules[np.uint64(entries[at])], 1 << tags[at]
        is_barred &= flag & SENTENCE_START == 0
        is_determined &= flag & SENTENCE_START == 0
        is_possible = (logits[at, STARTS_PHRASE] >= 0) | (logits[at, FOLLOWS_ARTICLE] >= _SMALL_CHANCE)
        is_wanted = is_possible & (not is_determined) | (logits[at, FOLLOWS_ARTICLE] >= _GOOD_CHANCE)
        is_word = (flag & (PUNCTUATION | PROTECTED) == 0) | (flag & (OPENING | CURRENCY_SIGN) != 0)
        may_start = (rule & _NEVER_STARTS == 0) | (flag & ALL_CAPS != 0)  # "the US"
        is_free = (not is_barred) & (has_room | (flag & (SENTENCE_START | SPACE_BEFORE) != 0))
        starts[np.uint64(count)] = at
        count += is_wanted & is_word & may_start & is_free
        is_barred = (rule & _NEVER_PRECEDES != 0) | is_barred & (flag & OPENING != 0)
        is_determined &= tag & _ADJECTIVES != 0
        is_determined |= (tag & _DETERMINERS != 0) & (rule & _OFTEN_PRECEDES == 0)
        has_room = (flag & OPENING != 0) | (rule & _IS_DASH != 0)
    return count


@filling_kernel
def _complete_phrases(phrases: Phrases, flags: Flags, tags: Bytes, logits: Logits, probabilities: Floats) -> None:
    """The head is the word that the phrase most probably reaches and ends at."""
    starts, heads, lasts, confidence, phrase_probability = phrases
    for phrase in range(len(starts)):
        start = head = at = np.int64(starts[phrase])
        best, reach = np.float32(0), np.float32(1)
        while True:
            score = reach * probabilities[np.uint64(logits[np.uint64(at), IS_HEAD] + _EVEN_ODDS)]
            head, best = (at, score) if score > best else (head, best)
            reach *= probabilities[np.uint64(logits[np.uint64(at), GOES_ON] + _EVEN_ODDS)]
            at += 1
            if reach <= best or at == min(len(flags), start + _LONGEST_PHRASE) or flags[np.uint64(at)] & SENTENCE_START:
                break
        after = np.uint64(head + (head + 1 < len(flags)))
        is_numbered = (tags[np.uint64(head)] == _NAME) & (tags[after] == _NUMBER) & (flags[after] & SENTENCE_START == 0)
        heads[phrase], lasts[phrase] = head, head + is_numbered
        confidence[phrase] = probabilities[np.uint64(logits[np.uint64(start), FOLLOWS_ARTICLE] + _EVEN_ODDS)]
        phrase_probability[phrase] = probabilities[np.uint64(logits[np.uint64(start), STARTS_PHRASE] + _EVEN_ODDS)]
