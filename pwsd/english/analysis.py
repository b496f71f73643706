"""Words, tags and noun phrases, worked out without a glance at the articles."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from pwsd.english.lexicon import Lexicon
from pwsd.english.lookup import Lookup
from pwsd.english.network import Network, row_table
from pwsd.english.phrases import Phrases, find_phrases, word_rules
from pwsd.english.stripping import ARTICLE_BITS, IN_CAPITALS, IN_TITLE, OPENS_SENTENCE, strip_articles
from pwsd.formats.language import Language
from pwsd.kernels.arrays import Bytes, Flags, Hashes, Ints, Mask
from pwsd.text.tokens import Tokens


class WordColumns(NamedTuple):
    """An `Analysis` as a kernel takes it."""

    data: Bytes
    start: Ints
    end: Ints
    word: Hashes
    flags: Flags
    entry: Ints
    tag: Bytes
    notes: Bytes


@dataclass(frozen=True)
class Analysis(Lookup):
    """Columns over `words`: the tokens without articles and markup. `Lookup` adds classes and lemmas.

    The flags of `words` show no trace of an article. Where a sentence opens, or is all in capitals, CAPITALIZED tells
    the word's usual case, and `tokens.flags[source]` tells how it is written.
    """

    tokens: Tokens  # As they were given.
    source: Ints  # Each word's place in `tokens`.
    tag: Bytes  # A `Tag`.
    phrases: Phrases
    article_token: Ints  # The place in `tokens` of the article before each word, or -1.
    notes: Bytes

    @cached_property
    def columns(self) -> WordColumns:
        return WordColumns(*self.words.columns, self.entry, self.tag, self.notes)

    @cached_property
    def article(self) -> Bytes:
        """The article before each word, as a place in ARTICLE_NAMES. An opening quote or a $ takes it too."""
        return self.notes & np.uint8(ARTICLE_BITS)

    @cached_property
    def article_in_title(self) -> Mask:
        """Whether that article has a capital in mid-sentence, as in "at The Hague"."""
        return self.notes & IN_TITLE != 0

    @cached_property
    def opens_sentence(self) -> Mask:
        """Whether an article here needs a capital: nothing but punctuation precedes it, or it opens quoted speech."""
        return self.notes & OPENS_SENTENCE != 0

    @cached_property
    def in_capitals(self) -> Mask:
        """Whether the word's whole sentence is in capitals."""
        return self.notes & IN_CAPITALS != 0


class Analyser:
    def __init__(self, lexicon: Lexicon, network: Network) -> None:
        self.lexicon = lexicon
        self.network = network
        self._row_table = row_table(lexicon, network.own_rows)
        self._rules = word_rules(lexicon)

    def analyse(self, tokens: Tokens) -> Analysis:
        stripped = strip_articles(tokens)
        words = stripped.words
        entries = self.lexicon.entries(words, stripped.notes)
        tags, logits = self.network.predict(self._row_table, entries, words.flags)
        phrases = find_phrases(words.flags, entries, self._rules, tags, logits)
        return Analysis(
            words, entries, self.lexicon, tokens, stripped.source, tags, phrases, stripped.article_token, stripped.notes
        )


def analyse(tokens: Tokens, language: Language) -> Analysis:
    return _analyser(language["lexicon.npz"], language["tagger.npz"]).analyse(tokens)


@cache
def _analyser(lexicon: str, tagger: str) -> Analyser:
    return Analyser(Lexicon.load(lexicon), Network.load(tagger))
