"""Tell an article from the variable or label a, a word that is talked of, and "an" as a slip for "and".

Only words that are about to be edited are judged. The tagger saw no "a", so its tags fit the reading without one.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pwsd.english.analysis import Analysis
from pwsd.english.identification import is_surely_english
from pwsd.english.stripping import AN, A
from pwsd.english.tags import Tag
from pwsd.kernels.strings import hashes_of
from pwsd.tables.table import Table
from pwsd.tasks.articles.countability import is_counted, takes_two_objects
from pwsd.tasks.articles.sound import sounded_words
from pwsd.text.tokens import (
    ALL_CAPS,
    CAPITALIZED,
    HAS_DIGIT,
    HYPHENATED,
    PLACEHOLDER,
    PROTECTED,
    SENTENCE_START,
    SPACE_BEFORE,
)

_ENDS_OPTION_OR_FORMULA = re.compile(rb"(?:[=/+^\\][Aa]|[ \t]-a)\Z")  # "n/a", "x+a", "the -a option"
_COLUMN_GAP = b"   "
_REACH = 20  # Words on each side, within the sentence.
# The finder's confidence in an article.
_EXPECTED, _PLAUSIBLE = 0.5, 0.15
_MOSTLY_COUNTED = 0.2  # A share of "a" among a noun's uses without "the", plurals included.
(_LET,) = hashes_of(["let"])

_SINGULARS = {Tag.NOUN, Tag.NAME}
_PLURALS = {Tag.PLURAL_NOUN, Tag.PLURAL_NAME}
_ADJECTIVES = {Tag.ADJECTIVE, Tag.COMPARATIVE, Tag.SUPERLATIVE, Tag.ORDINAL, Tag.NUMBER}
_VERB_FORMS = {Tag.VERB, Tag.PAST, Tag.PARTICIPLE, Tag.GERUND}
_MODIFIERS = _ADJECTIVES | _VERB_FORMS | {Tag.ADVERB, Tag.OPENING, Tag.CLOSING, Tag.SYMBOL, Tag.OTHER}
_IN_PHRASE = _SINGULARS | _PLURALS | _MODIFIERS
_DETERMINERS = {Tag.DETERMINER, Tag.POSSESSIVE_PRONOUN, Tag.POSSESSIVE}
_VERBS = _VERB_FORMS | {Tag.VERB_S, Tag.BE}
_BEFORE_AND = _SINGULARS | _PLURALS | _ADJECTIVES | {Tag.ADVERB}
_AFTER_NOUN = {None, Tag.STOP, Tag.COMMA, Tag.WH_WORD, Tag.BE, Tag.AUXILIARY}
_BEFORE_OBJECT = _VERBS | {Tag.PREPOSITION, Tag.TO}


@dataclass(frozen=True)
class Suspect:
    """The "a" or "an" before a word."""

    analysis: Analysis
    table: Table
    place: int

    def may_be_article(self) -> bool:
        """Whether nothing speaks against it. Its noun may still be wrong for it: "a books"."""
        if self._belongs_to_sign() or not is_surely_english(self.analysis, self._sentence, self._first):
            return False
        if not self._can_open_phrase():
            return False
        if self._confidence >= _EXPECTED:
            return True
        tag, is_an = self._tag(self._first), self.analysis.article[self.place] == AN
        if tag in _PLURALS and (is_an or self._tag(self.place - 1) not in _BEFORE_OBJECT):
            return False  # "When a approaches zero", "cats an dogs"
        if tag in _MODIFIERS and not self._has_noun():  # "Now a only grows"
            return False
        return not (self._may_mean_and() if is_an else self._may_be_letter())

    def may_be_doubled(self) -> bool:
        """Whether an "a" or "an" right before this one may be the same article: not so in "give plan a a try"."""
        is_letter = self.analysis.article[self.place] != AN and self._has_fellow_letter()
        return not is_letter and self._tag(self.place - 1) not in _SINGULARS and self.opens_singular()

    def opens_singular(self) -> bool:
        """Whether a phrase follows that "a" or "an" can stand before."""
        if self._tag(self._first) not in _PLURALS and self._confidence >= _EXPECTED:
            return True  # "a few days" too
        return self._head is not None

    @cached_property
    def _first(self) -> int:
        return int(sounded_words(self.analysis, np.array([self.place]))[0])

    @cached_property
    def _sentence(self) -> range:
        flags, first, end = self.analysis.words.flags, self.place, self.place + 1
        while self.place - first < _REACH and not flags[first] & SENTENCE_START:
            first -= 1
        while end < min(self.place + _REACH, len(flags)) and not flags[end] & SENTENCE_START:
            end += 1
        return range(first, end)

    @cached_property
    def _confidence(self) -> float:
        phrases = self.analysis.phrases
        at = phrases.start.searchsorted(self.place)
        return float(phrases.confidence[at]) if at < len(phrases.start) and phrases.start[at] == self.place else 0.0

    @cached_property
    def _head(self) -> int | None:
        """The first singular noun, if nothing but modifiers precedes it."""
        for at in range(self._first, self._sentence.stop):
            tag = self._tag(at)
            if at > self.place and self.analysis.article[at]:
                break
            if tag in _SINGULARS or (tag in _IN_PHRASE and self._is_mistaken_noun(at)):
                return at
            links_modifiers = tag in (Tag.COMMA, Tag.CONJUNCTION) and self._tag(at - 1) in _ADJECTIVES
            if (tag in _PLURALS and self._confidence < _PLAUSIBLE) or not (tag in _IN_PHRASE or links_modifiers):
                break
        return None

    def _tag(self, at: int) -> int | None:
        return int(self.analysis.tag[at]) if at in self._sentence else None

    def _has_noun(self) -> bool:
        tags = (self._tag(at) for at in range(self._first, self._sentence.stop))
        return self._head is not None or next((tag for tag in tags if tag not in _MODIFIERS), None) in _PLURALS

    def _is_mistaken_noun(self, at: int) -> bool:
        """Without its article, "need a update" seems to end in a verb."""
        if self.analysis.words.flags[at] & (ALL_CAPS | HAS_DIGIT | HYPHENATED):
            return True
        if self._tag(at) in _ADJECTIVES and self._tag(at + 1) not in _AFTER_NOUN:  # "Set a equal to b"
            return False
        return self._tag(at) != Tag.ADVERB and is_counted(self.analysis.words.word[at], self.table)

    def _belongs_to_sign(self) -> bool:
        tokens = self.analysis.tokens
        end, texts = int(tokens.end[self.analysis.article_token[self.place]]), tokens.batch.texts
        text_start = int(texts.offsets[texts.offsets.searchsorted(end) - 1])
        if texts.data[end : end + len(_COLUMN_GAP)].tobytes() == _COLUMN_GAP:
            return True
        return bool(_ENDS_OPTION_OR_FORMULA.search(texts.data[max(end - 3, text_start) : end].tobytes()))

    def _can_open_phrase(self) -> bool:
        words, first = self.analysis.words, self._first
        if (text := words.text(first)).islower() and text[1:2] in ("", "."):  # "where a x is given", "a e.g. zip"
            return False
        is_quoted = first > self.place
        return is_quoted or self._tag(first) in _IN_PHRASE or bool(words.flags[first] & (ALL_CAPS | HYPHENATED))

    def _may_be_letter(self) -> bool:
        before = self.place - 1
        if before in self._sentence and self.analysis.words.word[before] == _LET:  # "Let a approach zero"
            return self._tag(self._first + 1) not in _SINGULARS | _VERBS
        if self._confidence >= _PLAUSIBLE:
            return self._has_fellow_letter()
        return self._follows_bare_noun() or self._has_fellow_letter()

    def _follows_bare_noun(self) -> bool:
        before = self.place - 1
        if self._tag(before) not in _SINGULARS | {Tag.NUMBER} or self.analysis.words.flags[before] & PROTECTED:
            return False
        # Where no verb follows, the sentence's first word may be one: "Email a invoice".
        has_verb = any(self._tag(at) in _VERBS | {Tag.AUXILIARY} for at in range(self.place, self._sentence.stop))
        return (has_verb or before > self._sentence.start) and self._determined_from(before) is None

    def _has_fellow_letter(self) -> bool:
        """Whether a lone b stands nearby, in the same case."""
        words, tokens = self.analysis.words, self.analysis.tokens
        fellows = "bB" if tokens.flags[self.analysis.article_token[self.place]] & CAPITALIZED else "b"
        lone = (at for at in self._sentence if words.end[at] - words.start[at] == 1 and words.flags[at] & SPACE_BEFORE)
        return any(words.text(at) in fellows for at in lone)

    def _may_mean_and(self) -> bool:
        before, head, words = self.place - 1, self._head, self.analysis.words.word
        if self._tag(self._first) in _VERB_FORMS and self._confidence < _PLAUSIBLE:  # "sat an watched television"
            needs_article = head not in (None, self._first) and is_counted(words[head], self.table, _MOSTLY_COUNTED)
            return not needs_article and self._tag(before) not in (None, Tag.PREPOSITION, Tag.BE)
        if self._tag(before) not in _BEFORE_AND:
            return False
        # Two objects look much like a pair, but are seldom of one kind: "gave the dog an bone", "fed the dog an cat".
        start = self._determined_from(before)
        if head is None or start is None or self._tag(start - 1) not in _VERBS:
            return True
        if self.analysis.article[start] in (A, AN) or not takes_two_objects(words[start - 1], self.table):
            return True
        classes = self.analysis.lexicon.coarse_class[self.analysis.entry[[before, head]]]
        return bool(classes[0] == classes[1]) or not is_counted(words[head], self.table)

    def _determined_from(self, last: int) -> int | None:
        """Return where the phrase that ends at a noun starts, if it has an article or another determiner."""
        at = last
        while self._tag(at) in _SINGULARS | _PLURALS | _ADJECTIVES:
            if self.analysis.article[at] or self.analysis.words.word[at] == PLACEHOLDER:  # It may stand for one.
                return at
            at -= 1
        return at if self._tag(at) in _DETERMINERS else None
