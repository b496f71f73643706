"""A or an before a number, by the reading that `speak` gives it."""

import re
from collections.abc import Callable

import numpy as np

from pwsd.kernels.arrays import Ints, Longs, Mask
from pwsd.kernels.strings import Strings
from pwsd.tasks.annotations import Annotations
from pwsd.text.tokens import SENTENCE_START, Tokens

# The first digits tell in every sense, unless they are such as 1864, 007 or 4/5.
_PLAIN = re.compile(
    rb"""(?: \$ | \xc2\xa3 | \xe2\x82\xac )?
    (?: (?P<vowel> 8 \d*+ | 11 | 18 ) | 1[18]\d | (?! 11 | 18 ) [1-9] \d*+ ) (?! [\d/] | [-.] \d+ [-.] \d )""",
    re.VERBOSE,
)
_ARTICLE, _TOKENS_OF_PHRASE = b"a ", 12
_VOWEL_SOUND = re.compile(r"\W*(?!one)[aeio]", re.IGNORECASE)

type Speak = Callable[[Strings], Annotations]


def opens_with_vowel(tokens: Tokens, token_indices: Ints | Longs, speak: Speak) -> Mask:
    """Tell whether the number that begins at each of these tokens is spoken with a vowel first."""
    data, offsets, starts = tokens.batch.texts.data.data, tokens.batch.texts.offsets, tokens.start[token_indices]
    limits = offsets[offsets.searchsorted(starts, "right")]
    plain = [_PLAIN.match(data, start, limit) for start, limit in zip(starts.tolist(), limits.tolist(), strict=True)]
    is_vowel = np.array([bool(match and match["vowel"]) for match in plain], np.bool_)
    if unsure := [at for at, match in enumerate(plain) if not match]:
        is_vowel[unsure] = _by_reading(
            Strings.of_bytes([_phrase(tokens, int(token_indices[at])) for at in unsure]), speak
        )
    return is_vowel


def _phrase(tokens: Tokens, first: int) -> bytes:
    """Return the number and the words after it, behind the article: "an 1864 mill" is no count of mills."""
    last = first
    while last + 1 < min(first + _TOKENS_OF_PHRASE, len(tokens)) and not tokens.flags[last + 1] & SENTENCE_START:
        last += 1
    return _ARTICLE + tokens.batch.texts.data[tokens.start[first] : tokens.end[last]].tobytes()


def _by_reading(phrases: Strings, speak: Speak) -> list[bool]:
    found = speak(phrases)
    reading_at = dict(zip(found.start.tolist(), found.replacement.tolist(), strict=True))
    starts = (phrases.offsets[:-1] + len(_ARTICLE)).tolist()
    return [at in reading_at and bool(_VOWEL_SOUND.match(found.replacements[reading_at[at]])) for at in starts]
