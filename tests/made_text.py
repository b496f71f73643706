"""Tokens from plain strings, and strategies for awkward text."""

from itertools import pairwise

import numpy as np
from hypothesis import strategies as st

from pwsd.english import analysis, lookup
from pwsd.formats.batch import Batch
from pwsd.formats.language import current_language
from pwsd.kernels.strings import Strings
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import SENTENCE_START

_PIECES = [
    *"the The a A an THE dog Dog DOGS saw in I Dr no U.K etc international McDonald zorbles".split(),  # noqa: SIM905
    *["naïve", "Собака", "犬", "İ", "ß", "\u212a"],
    *"""n't 's 1 1,864 ½ . ... ! ? , : - -- — ' ’ " “ ” ( ) [ ] * ` ``` ~~~ < > { } % $ & / \\ @""".split(),  # noqa: SIM905
    *[
        "http://x.org/a",
        "www.",
        "<b>",
        "</p>",
        "{name}",
        "%s",
        "\u0301",
        "\u00ad",
        "\ufeff",
        "\u00a0",
        "\0",
        "\t",
        "\r",
    ],
    *[" "] * 30,
    *["\n"] * 6,
]
awkward_text = st.lists(st.sampled_from(_PIECES), min_size=8, max_size=80).map("".join) | st.text()


def tokens_of(*texts, wrapped=False):
    return tokenize(Batch(Strings.of(texts), wrapped))


def written(tokens, flags=None):
    """Return the tokens as they are written: all of them, or those with any of the flags."""
    return tokens.written(np.arange(len(tokens)) if flags is None else np.flatnonzero(tokens.has(flags))).to_list()


def sentences_of(text, wrapped=False):
    tokens, data = tokens_of(text, wrapped=wrapped), text.encode()
    firsts = [*np.flatnonzero(tokens.has(SENTENCE_START)), len(tokens)]
    return [data[tokens.start[first] : tokens.end[end - 1]].decode() for first, end in pairwise(firsts)]


def rows_of(tokens, since=0):
    """Return what is known of each token from the byte `since` on, apart from where it stands."""
    rows = zip(written(tokens), tokens.word.tolist(), tokens.flags.tolist(), strict=True)
    return [row for row, start in zip(rows, tokens.start, strict=True) if start >= since]


def analyse(tokens):
    return analysis.analyse(tokens, current_language())


def look_up(tokens):
    return lookup.look_up(tokens, current_language())
